//! The facts in a row of `get`.

use unstick_model::*;

use super::Entry;
use crate::paste::{
    command::{Verb, kinds::is_namespaced},
    facts::{self, flag},
    reader::Reader,
    update,
};

/// The columns of a [`Resource`] that stand for a field, which rules may ask for instead.
const FIELDS: &[(&str, &str)] = &[
    ("ACCESS MODES", "spec.accessModes"),
    ("ATTACHED", "status.attached"),
    ("NODE", "spec.nodeName"),
    ("PHASE", "status.phase"),
    ("PV", "spec.source.persistentVolumeName"),
    ("REMOVEDINRELEASE", "status.removedInRelease"),
    ("REQUESTSINLAST24H", "status.requestCount"),
    ("STATUS", "status.phase"),
    ("VOLUME", "spec.volumeName"),
];

pub fn add(reader: &mut Reader, row: &Entry) -> bool {
    let Some(meta) = meta(reader, row) else { return false };
    let selected_node = reader.command.node.clone().filter(|_| reader.command.asks_for("Pod"));
    let to = &mut reader.snapshot;
    match row.kind {
        "APIService" => to.api_services.add(api_service(meta, row)),
        "CertificateSigningRequest" => to.csrs.add(csr(meta, row)),
        "ClusterOperator" => to.operators.add(operator(meta, row)),
        "ClusterVersion" => to.add_cluster_version(cluster_version(meta, row)),
        "Endpoints" => to.endpoints.add(endpoints(meta, row)),
        "Machine" => to.machines.add(machine(meta, row)),
        "MachineConfigPool" => to.pools.add(pool(meta, row)),
        "Node" => to.nodes.add(node(meta, row, &to.nodes)),
        "Pod" => to.pods.add(pod(meta, row, selected_node)),
        "PodDisruptionBudget" => to.budgets.add(budget(meta, row)),
        kind if kind.ends_with("WebhookConfiguration") => return facts::add_meta(to, kind, meta),
        kind => match facts::workloads(to, kind) {
            Some(store) => store.add(workload(meta, row)),
            None => to.resources.entry(kind.into()).or_default().add(resource(meta, row)),
        },
    }
    true
}

fn meta(reader: &Reader, row: &Entry) -> Option<Meta> {
    let name = row.cells.get("NAME").filter(|_| crate::kinds::Kind::named(row.kind).is_some())?;
    let name = name.split_once('/').map_or(name, |(_, name)| name);
    let command = &reader.command;
    let is_its_output = command.verb == Verb::Get && command.asks_for(row.kind);
    let asked = command.namespace.as_deref().filter(|_| is_its_output && is_namespaced(row.kind));
    Some(Meta {
        created: row.age("AGE"),
        labels: row.cells.get("LABELS").map(facts::labels).unwrap_or_default(),
        ..facts::meta(row.kind, row.cells.get("NAMESPACE").or(asked), name, &row.origin)
    })
}

/// Adds the columns that are conditions; the first of them is the one that SINCE dates.
fn add_conditions(meta: &mut Meta, row: &Entry, kinds: &[&str]) {
    for (at, kind) in kinds.iter().enumerate() {
        let Some(status) = row.cells.get(&kind.to_ascii_uppercase()) else { continue };
        let since = row.age("SINCE").filter(|_| at == 0);
        meta.conditions
            .add(Condition { since, ..facts::condition(kind, flag(status), &row.origin) });
    }
}

fn cluster_version(mut meta: Meta, row: &Entry) -> ClusterVersion {
    add_conditions(&mut meta, row, &["Progressing", "Available"]);
    meta.notes.0.extend(row.cell("STATUS"));
    ClusterVersion {
        meta,
        version: row.cell("VERSION"),
        desired: row.cells.get("STATUS").and_then(update::version_in).map(|to| row.text(to)),
        ..ClusterVersion::default()
    }
}

fn operator(mut meta: Meta, row: &Entry) -> Operator {
    add_conditions(&mut meta, row, &["Available", "Progressing", "Degraded", "Failing"]);
    meta.notes.0.extend(row.cell("MESSAGE"));
    Operator { meta, version: row.cell("VERSION"), ..Operator::default() }
}

fn pool(mut meta: Meta, row: &Entry) -> Pool {
    add_conditions(&mut meta, row, &["Updated", "Updating", "Degraded"]);
    Pool {
        meta,
        paused: row.cells.get("PAUSED").and_then(flag).map(|paused| row.fact(paused)),
        current_config: row.cells.get("CONFIG").map(Into::into),
        machines: row.number("MACHINECOUNT"),
        ready: row.number("READYMACHINECOUNT"),
        updated: row.number("UPDATEDMACHINECOUNT"),
        degraded: row.number("DEGRADEDMACHINECOUNT"),
        ..Pool::default()
    }
}

fn node(mut meta: Meta, row: &Entry, known: &Store<Node>) -> Node {
    let status = row.cells.get("STATUS");
    if let Some(status) = status {
        // `NotReady` also stands for `Unknown`, which an earlier `describe` may have shown.
        let earlier = known.named(&meta.name).and_then(|node| node.condition("Ready"));
        let ready = status.starts_with("Ready");
        if ready || earlier.is_none_or(|earlier| earlier.status.is_some()) {
            meta.conditions.add(facts::condition("Ready", Some(ready), &row.origin));
        }
    }
    for role in row.cells.get("ROLES").into_iter().flat_map(|roles| roles.split(',')) {
        meta.labels.entry(format!("node-role.kubernetes.io/{role}")).or_default();
    }
    let addresses = ["INTERNAL-IP", "EXTERNAL-IP"].iter().filter_map(|ip| row.cells.get(ip));
    Node {
        meta,
        unschedulable: status.map(|status| row.fact(status.contains("SchedulingDisabled"))),
        kubelet_version: row.cell("VERSION"),
        addresses: addresses.map(Into::into).collect(),
        all_labels: row.cells.has("LABELS"),
        ..Node::default()
    }
}

fn fraction(row: &Entry) -> Option<(u32, u32)> {
    let (ready, all) = row.cells.get("READY")?.split_once('/')?;
    ready.parse().ok().zip(all.parse().ok())
}

fn pod(meta: Meta, row: &Entry, selected_node: Option<String>) -> Pod {
    let restarted = row.cells.get("RESTARTS").and_then(|restarts| restarts.split_once('('));
    Pod {
        meta,
        node: selected_node.or(row.cells.get("NODE").map(Into::into)),
        status: row.cell("STATUS"),
        ready: fraction(row).map(|(ready, all)| ready == all),
        restarts: row.number("RESTARTS"),
        last_restart: restarted
            .and_then(|(_, age)| parse_age(age.split(' ').next()?))
            .map(Moment::Ago),
        ip: row.cells.get("IP").map(Into::into),
        ..Pod::default()
    }
}

fn workload(meta: Meta, row: &Entry) -> Workload {
    let (ready, wanted) = fraction(row).unzip();
    let node_selector = row.cells.get("NODE SELECTOR").map(|pairs| row.fact(facts::labels(pairs)));
    Workload {
        meta,
        replicas: wanted.or(row.number("DESIRED")).map(|count| row.fact(count)),
        current: row.number("CURRENT"),
        updated: row.number("UP-TO-DATE"),
        ready: ready.or(row.number("READY")),
        available: row.number("AVAILABLE"),
        selector: row.cells.get("SELECTOR").and_then(facts::selector),
        template: PodSpec { node_selector, ..PodSpec::default() },
        ..Workload::default()
    }
}

fn budget(meta: Meta, row: &Entry) -> Budget {
    let amount = |column| Some(row.fact(Amount::parse(row.cells.get(column)?)?));
    Budget {
        meta,
        min_available: amount("MIN AVAILABLE"),
        max_unavailable: amount("MAX UNAVAILABLE"),
        allowed: row.number("ALLOWED DISRUPTIONS").map(|allowed| row.fact(allowed)),
        ..Budget::default()
    }
}

fn csr(mut meta: Meta, row: &Entry) -> Csr {
    let state = row.cells.get("CONDITION");
    facts::add_decisions(&mut meta, state.unwrap_or_default(), &row.origin);
    Csr {
        meta,
        signer: row.cells.get("SIGNERNAME").map(Into::into),
        requester: row.cells.get("REQUESTOR").map(Into::into),
        common_name: None,
        pending: state.map(|state| row.fact(state == "Pending")),
    }
}

fn api_service(mut meta: Meta, row: &Entry) -> ApiService {
    if let Some(available) = row.cells.get("AVAILABLE") {
        let (status, reason) = available.split_once(' ').unwrap_or((available, ""));
        let reason = Some(reason.trim_matches(['(', ')', ' '])).filter(|reason| !reason.is_empty());
        meta.conditions.add(Condition {
            reason: reason.map(|reason| row.text(reason)),
            ..facts::condition("Available", flag(status), &row.origin)
        });
    }
    let service = row.cells.get("SERVICE").and_then(|service| service.split_once('/'));
    let service = service
        .map(|(namespace, name)| ServiceRef { namespace: namespace.into(), name: name.into() });
    ApiService { meta, service }
}

fn endpoints(meta: Meta, row: &Entry) -> Endpoints {
    let mut words = row.cells.get("ENDPOINTS").unwrap_or_default().split_ascii_whitespace();
    let shown = words.next().map_or(0, |addresses| addresses.split(',').count() as u32);
    let more: u32 = words.nth(1).and_then(|count| count.parse().ok()).unwrap_or(0);
    Endpoints { meta, ready: Some(row.fact(shown.saturating_add(more))), pods: Vec::new() }
}

fn machine(meta: Meta, row: &Entry) -> Machine {
    let node = row.cells.get("NODE").map(Into::into);
    Machine { meta, phase: row.cell("PHASE"), node, addresses: Vec::new() }
}

fn resource(meta: Meta, row: &Entry) -> Resource {
    let mut resource = Resource { meta, ..Resource::default() };
    for (column, cell) in row.cells.iter() {
        if !["", "NAME", "NAMESPACE", "AGE"].contains(&column) {
            let path = FIELDS.iter().find(|(name, _)| *name == column).map(|(_, path)| *path);
            let keys = path.into_iter().chain([column]);
            resource.fields.extend(keys.map(|key| (key.to_owned(), row.text(cell))));
        }
    }
    resource
}
