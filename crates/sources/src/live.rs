//! Responses of the API server, cited by object and field.

use unstick_model::{Snapshot, Subject};

use crate::{
    Error, Options, kinds,
    objects::{Hint, Reader},
    tree::{Node, Source, json},
};

/// What a response says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub resource_version: Option<String>,
    /// Set when a list has another page.
    pub continue_token: Option<String>,
}

/// Adds one object, or one page of a list, of `kind`. Events are appended, so [`remove`] one
/// before adding its update.
pub fn add(
    snapshot: &mut Snapshot,
    kind: &str,
    body: &[u8],
    options: &Options,
) -> Result<Page, Error> {
    let text = std::str::from_utf8(body).map_or_else(|_| String::from_utf8_lossy(body), Into::into);
    let hint = Hint { kind: Some(kind), ..Hint::default() };
    let mut reader = Reader::new(snapshot, Source::Live, hint, options);
    let parsed = json::parse_taking(&text, &mut |item, head| reader.take_item(item, head));
    let (None, [document]) = (&parsed.error, &parsed.documents[..]) else {
        let reason = parsed.error.map_or("expected one JSON object".into(), |error| error.reason);
        return Err(Error::Damaged {
            place: format!("the API server's answer for {kind}"),
            reason,
        });
    };
    reader.read(document);
    let field = |key| {
        let value = document.get("metadata")?.get(key).and_then(Node::as_str);
        value.filter(|value| !value.is_empty()).map(str::to_owned)
    };
    Ok(Page { resource_version: field("resourceVersion"), continue_token: field("continue") })
}

/// Forgets an object that was deleted.
pub fn remove(snapshot: &mut Snapshot, kind: &str, namespace: Option<&str>, name: &str) {
    macro_rules! from {
        ($store:ident) => {
            drop(snapshot.$store.remove(namespace, name))
        };
    }
    let source = Subject::new(kind, namespace, name).to_string();
    match kind {
        "APIService" => from!(api_services),
        "CertificateSigningRequest" => from!(csrs),
        "ClusterOperator" => from!(operators),
        "ClusterVersion" => snapshot.cluster_version = None,
        "Endpoints" => from!(endpoints),
        "Event" => snapshot.events.retain(|event| *event.message.origin.source != source),
        "Machine" => from!(machines),
        "MachineConfigPool" => from!(pools),
        "MutatingWebhookConfiguration" => from!(mutating_webhooks),
        "Node" => from!(nodes),
        "Pod" => from!(pods),
        "PodDisruptionBudget" => from!(budgets),
        "Secret" => snapshot.certificates.retain(|known| *known.origin.source != source),
        "ValidatingWebhookConfiguration" => from!(validating_webhooks),
        _ => {
            if let Some(store) = snapshot.workloads_mut(kind) {
                store.remove(namespace, name);
            } else if let Some(operator) = kinds::static_pod_operator(kind) {
                snapshot.static_pod_operators.remove(None, operator);
            } else if let Some(store) = snapshot.resources.get_mut(kind) {
                store.remove(namespace, name);
            }
        }
    }
}
