//! Runs `etcdctl`, on this machine or in one of OpenShift's etcd pods.

use std::{env, ffi::OsString};

use serde::de::DeserializeOwned;
use tokio::process::Command;
use unstick_model::{Pod, Snapshot};

use super::{
    Access,
    program::{Answer, finish_soon},
};
use crate::repair::{Error, Result};

pub(super) const NAMESPACE: &str = "openshift-etcd";
const OPENSHIFT_KEY: &str = "/kubernetes.io/config.openshift.io/clusterversions/version";

#[derive(Clone, Debug)]
pub(super) enum Etcdctl {
    Local { environment: Vec<(&'static str, OsString)> },
    InPod { oc_flags: Vec<String>, pod: String },
}

impl Etcdctl {
    /// Only ever for endpoints that the user chose: `etcdctl`'s own default is never tried.
    pub fn local(access: &Access) -> Option<Self> {
        let endpoints = access.endpoints.as_ref().filter(|list| !list.trim().is_empty())?;
        let mut environment = access.environment.clone();
        environment.push(("ETCDCTL_ENDPOINTS", endpoints.into()));
        Some(Self::Local { environment })
    }

    pub fn in_pods(access: &Access, snapshot: &Snapshot) -> Vec<Self> {
        let route =
            |pod: &Pod| Self::InPod { oc_flags: access.oc_flags.clone(), pod: pod.name.clone() };
        member_pods(snapshot).filter(|pod| pod.is_serving()).map(route).collect()
    }

    /// Whether this machine's own connections go where those of `etcdctl` do.
    pub fn is_direct(&self) -> bool {
        let proxied = ["HTTPS_PROXY", "https_proxy"]
            .iter()
            .any(|name| env::var_os(name).is_some_and(|url| !url.is_empty()));
        matches!(self, Self::Local { .. }) && !proxied
    }

    /// Options go in variables, as `etcdctl` refuses a flag whose variable is also set.
    pub fn command(&self, endpoint: Option<&str>, format: &str, arguments: &[&str]) -> Command {
        let mut options = vec![("ETCDCTL_API", "3"), ("ETCDCTL_WRITE_OUT", format)];
        options.extend(endpoint.map(|url| ("ETCDCTL_ENDPOINTS", url)));
        let mut command = match self {
            Self::Local { environment } => {
                let mut command = Command::new("etcdctl");
                command.envs(environment.iter().cloned()).envs(options);
                command.env_remove("ETCDCTL_HEX").env_remove("ETCDCTL_DISCOVERY_SRV");
                command
            }
            Self::InPod { oc_flags, pod } => {
                let mut command = Command::new("oc");
                command
                    .args(oc_flags)
                    .args(["exec", "-n", NAMESPACE, "-c", "etcdctl", pod, "--", "env"]);
                command
                    .args(options.iter().map(|(name, value)| format!("{name}={value}")))
                    .arg("etcdctl");
                command
            }
        };
        command.args(arguments);
        command
    }

    /// Not as JSON, which 3.4 cannot print for a promotion that it has made.
    pub async fn run(&self, endpoint: Option<&str>, arguments: &[&str]) -> Result<Answer> {
        finish_soon(self.command(endpoint, "simple", arguments)).await
    }

    /// The answer counts even if the exit status is not 0, as with an unhealthy endpoint.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        endpoint: Option<&str>,
        arguments: &[&str],
    ) -> Result<T> {
        let answer = finish_soon(self.command(endpoint, "json", arguments)).await?;
        serde_json::from_str(&answer.stdout).map_err(|error| {
            let reason = if answer.ok { error.to_string() } else { answer.complaint };
            // This is all that etcdctl says of a wrong address, a refused certificate or lost quorum.
            let hint = if reason.ends_with("deadline exceeded") {
                " (check the endpoints, the certificates, and that etcd has quorum)"
            } else {
                ""
            };
            Error::Refused(format!("`etcdctl {}` failed: {reason}{hint}", arguments.join(" ")))
        })
    }

    /// Asks etcd itself, since the API server may be down. No value is read.
    pub async fn holds_openshift(&self) -> Result<bool> {
        let arguments = ["get", OPENSHIFT_KEY, "--keys-only", "--consistency=s"];
        Ok(self.ask::<serde_json::Value>(None, &arguments).await?["kvs"].is_array())
    }
}

pub(super) fn member_pods(snapshot: &Snapshot) -> impl Iterator<Item = &Pod> {
    snapshot.pods.iter().filter(|pod| {
        pod.namespace.as_deref() == Some(NAMESPACE)
            && pod.node.as_ref().is_some_and(|node| pod.name == format!("etcd-{node}"))
    })
}
