//! Small makers of facts that several readers share.

use unstick_model::{
    ApiService, Budget, ClusterVersion, Condition, Csr, Endpoints, Labels, Machine, Meta, Node,
    Operator, Origin, Pod, Pool, RESOURCE_FIELDS, ROLE_LABEL, Requirement, Resource, Selector,
    Snapshot, WebhookConfiguration, Workload,
};

use crate::kinds::is_namespaced;

pub fn meta(kind: &str, namespace: Option<&str>, name: &str, origin: &Origin) -> Meta {
    Meta {
        name: name.into(),
        namespace: namespace.filter(|_| is_namespaced(kind)).map(Into::into),
        origin: origin.clone(),
        ..Meta::default()
    }
}

pub fn condition(kind: &str, status: Option<bool>, origin: &Origin) -> Condition {
    Condition { kind: kind.into(), status, origin: origin.clone(), ..Condition::default() }
}

/// The labels behind a node's `infra,worker`. One that was shown keeps its value.
pub fn add_roles(meta: &mut Meta, roles: &str) {
    for role in roles.split(',').filter(|role| !role.is_empty()) {
        meta.labels.entry(format!("{ROLE_LABEL}{role}")).or_default();
    }
}

/// The conditions in a certificate request's `Approved,Issued`.
pub fn add_decisions(meta: &mut Meta, state: &str, origin: &Origin) {
    for decision in
        state.split(',').filter(|word| matches!(*word, "Approved" | "Denied" | "Failed"))
    {
        meta.conditions.add(condition(decision, Some(true), origin));
    }
}

/// `a=b,c=d`, or the same one to a line.
pub fn labels(text: &str) -> Labels {
    let pairs = text.split([',', ' ', '\n']).filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

/// `None` for a selector that does more than compare for equality.
pub fn selector(text: &str) -> Option<Selector> {
    let requirement = |pair: &str| {
        let (key, value) = pair.split_once('=').filter(|_| !pair.contains(['!', ' ']))?;
        Some(Requirement::equals(key, value))
    };
    text.split(',').map(requirement).collect::<Option<_>>().map(Selector)
}

/// The phase in an excerpt says less than the STATUS that a table gave, so it does not replace it.
pub fn add_excerpt_of_pod(snapshot: &mut Snapshot, mut pod: Pod) {
    let known = snapshot.pods.get(pod.namespace.as_deref(), &pod.name);
    let is_phase = matches!(pod.state(), "Running" | "Pending" | "Failed" | "Succeeded");
    if is_phase && !pod.whole && known.is_some_and(|known| known.status.is_some()) {
        pod.status = None;
    }
    snapshot.pods.add(pod);
}

/// Adds an object of which only what every object has is known. False if no rule reads `kind`.
pub fn add_meta(to: &mut Snapshot, kind: &str, meta: Meta) -> bool {
    macro_rules! only {
        ($type:ident) => {
            $type { meta, ..$type::default() }
        };
    }
    match kind {
        "APIService" => to.api_services.add(only!(ApiService)),
        "CertificateSigningRequest" => to.csrs.add(only!(Csr)),
        "ClusterOperator" => to.operators.add(only!(Operator)),
        "ClusterVersion" => to.add_cluster_version(only!(ClusterVersion)),
        "Endpoints" => to.endpoints.add(only!(Endpoints)),
        "Machine" => to.machines.add(only!(Machine)),
        "MachineConfigPool" => to.pools.add(only!(Pool)),
        "MutatingWebhookConfiguration" => to.mutating_webhooks.add(only!(WebhookConfiguration)),
        "Node" => to.nodes.add(only!(Node)),
        "Pod" => to.pods.add(only!(Pod)),
        "PodDisruptionBudget" => to.budgets.add(only!(Budget)),
        "ValidatingWebhookConfiguration" => to.validating_webhooks.add(only!(WebhookConfiguration)),
        _ if RESOURCE_FIELDS.iter().any(|(name, _)| *name == kind) => {
            to.resources.entry(kind.into()).or_default().add(only!(Resource));
        }
        _ => return to.workloads_mut(kind).map(|store| store.add(only!(Workload))).is_some(),
    }
    true
}
