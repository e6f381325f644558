//! A kubelet's certificate request, and whether it is what it claims to be.

use std::net::IpAddr;

use k8s_openapi::ByteString;
use serde::Deserialize;
use serde_json::Value;
use unstick_model::{Machine, Node};
use x509_parser::{
    certification_request::X509CertificationRequest,
    extensions::{GeneralName, ParsedExtension},
    pem::parse_x509_pem,
    prelude::FromDer,
    x509::AttributeTypeAndValue,
};

use crate::repair::{
    Error, Result,
    api::{items, text},
    error::guard,
    hosts::same_host,
};

const NODES: &str = "system:nodes";
const NODE_PREFIX: &str = "system:node:";
const OPENSHIFT_BOOTSTRAPPER: &str =
    "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Client,
    Serving,
}

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub purpose: Purpose,
    pub requester: String,
    pub groups: Vec<String>,
    pub usages: Vec<String>,
    pub common_names: Vec<String>,
    pub organisations: Vec<String>,
    /// Host names and addresses; any other kind of name is kept in a form that matches none.
    pub alternative_names: Vec<String>,
    pub wants_authority: bool,
}

/// What the cluster knows of the node that a request names.
pub(super) struct Identity<'a> {
    pub name: &'a str,
    pub node: Option<&'a Node>,
    pub machine: Option<&'a Machine>,
}

impl Request {
    /// `None` for another signer's. The API server has already checked the PEM and its signature.
    pub fn of(manifest: &Value) -> Option<Self> {
        let spec = &manifest["spec"];
        let purpose = match text(&spec["signerName"]) {
            "kubernetes.io/kube-apiserver-client-kubelet" => Purpose::Client,
            "kubernetes.io/kubelet-serving" => Purpose::Serving,
            _ => return None,
        };
        let ByteString(pem) = ByteString::deserialize(&spec["request"]).ok()?;
        let (_, pem) = parse_x509_pem(&pem).ok()?;
        let (_, parsed) = X509CertificationRequest::from_der(&pem.contents).ok()?;
        let subject = &parsed.certification_request_info.subject;
        let strings = |field: &str| items(&spec[field]).map(|item| text(item).into()).collect();
        let word = |part: &AttributeTypeAndValue| part.as_str().unwrap_or("?").to_owned();
        let mut request = Self {
            purpose,
            requester: text(&spec["username"]).into(),
            groups: strings("groups"),
            usages: strings("usages"),
            common_names: subject.iter_common_name().map(word).collect(),
            organisations: subject.iter_organization().map(word).collect(),
            alternative_names: Vec::new(),
            wants_authority: false,
        };
        // Every request for extensions, since a signer need not stop at the first.
        for attribute in parsed.certification_request_info.iter_attributes() {
            use x509_parser::cri_attributes::ParsedCriAttribute::ExtensionRequest;
            if let ExtensionRequest(wanted) = attribute.parsed_attribute() {
                wanted.extensions.iter().for_each(|one| request.note(one.parsed_extension()));
            }
        }
        Some(request)
    }

    fn note(&mut self, extension: &ParsedExtension) {
        match extension {
            ParsedExtension::SubjectAlternativeName(names) => {
                self.alternative_names.extend(names.general_names.iter().map(spelled));
            }
            ParsedExtension::BasicConstraints(constraints) => {
                self.wants_authority |= constraints.ca
            }
            ParsedExtension::ParseError { .. } => {
                self.alternative_names.push("an extension that cannot be read".into());
            }
            _ => {}
        }
    }

    /// Whether it asks for the identity of `node`, or comes from it.
    pub fn concerns(&self, node: &str) -> bool {
        let names = |user: &String| user.strip_prefix(NODE_PREFIX) == Some(node);
        self.common_names.iter().any(names) || names(&self.requester)
    }

    /// Refuses with a clause about the request.
    pub fn check(&self, identity: &Identity) -> Result<()> {
        let user = format!("{NODE_PREFIX}{}", identity.name);
        guard!(
            self.common_names == [user.as_str()] && self.organisations == [NODES],
            "its subject is not exactly {user} in {NODES}"
        );
        guard!(!self.wants_authority, "it asks to be a certificate authority");
        guard!(
            identity.node.is_some() || identity.machine.is_some(),
            "no Node or Machine is known as {}",
            identity.name
        );
        match self.purpose {
            Purpose::Client => self.check_client(identity),
            Purpose::Serving => self.check_serving(identity, &user),
        }
    }

    fn check_client(&self, identity: &Identity) -> Result<()> {
        let requester = &self.requester;
        let has_token =
            requester.starts_with("system:bootstrap:") && self.is_in("system:bootstrappers");
        guard!(
            requester == OPENSHIFT_BOOTSTRAPPER || has_token,
            "it comes from {requester}, which is not the bootstrap account"
        );
        self.check_usages("client auth")?;
        guard!(self.alternative_names.is_empty(), "a client request must name no address");
        guard!(
            identity.node.and_then(Node::is_ready) != Some(true),
            "node {} is Ready, so it already has an identity",
            identity.name
        );
        Ok(())
    }

    fn check_serving(&self, identity: &Identity, user: &str) -> Result<()> {
        let requester = &self.requester;
        guard!(
            requester == user && self.is_in(NODES),
            "it comes from {requester}, not from the node itself"
        );
        self.check_usages("server auth")?;
        guard!(!self.alternative_names.is_empty(), "it names no address");
        // A node reports its own addresses, so its Machine is the better witness.
        let (witness, known) = match (identity.machine, identity.node) {
            (Some(machine), _) if !machine.addresses.is_empty() => ("Machine", &machine.addresses),
            (_, Some(node)) => ("Node", &node.addresses),
            _ => return Err(Error::refused("no address of the node is known yet")),
        };
        for name in &self.alternative_names {
            let is_own = known
                .iter()
                .map(String::as_str)
                .chain([identity.name])
                .any(|own| same_host(own, name));
            guard!(is_own, "it names {name}, which is not an address of its {witness}");
        }
        Ok(())
    }

    fn check_usages(&self, purpose: &str) -> Result<()> {
        let allowed = ["digital signature", "key encipherment", purpose];
        let as_expected = self.usages.iter().all(|usage| allowed.contains(&usage.as_str()))
            && self.usages.iter().any(|usage| usage == purpose);
        guard!(as_expected, "its usages ({}) are not a kubelet's", self.usages.join(", "));
        Ok(())
    }

    fn is_in(&self, group: &str) -> bool {
        self.groups.iter().any(|own| own == group)
    }
}

fn spelled(name: &GeneralName) -> String {
    let address = |bytes: &[u8]| {
        let v4 = <[u8; 4]>::try_from(bytes).map(IpAddr::from);
        v4.or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from)).ok()
    };
    match name {
        GeneralName::DNSName(host) => Some((*host).to_owned()),
        GeneralName::IPAddress(bytes) => address(bytes).map(|address| address.to_string()),
        _ => None,
    }
    .unwrap_or_else(|| format!("<{name}>"))
}
