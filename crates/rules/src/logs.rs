//! Which logs are worth fetching from a live cluster.

use std::collections::BTreeMap;

use unstick_model::{LogRequest, Pod, Snapshot};

use crate::{
    facts::{is_red, is_settled, node_of, workload_of},
    platform::{self, Duty},
};

/// A cluster in trouble should not also be asked for a thousand logs.
const MOST: usize = 40;

/// The logs that could show a deeper cause than the objects in `snapshot` do.
pub fn logs_wanted(snapshot: &Snapshot) -> Vec<LogRequest> {
    let red = |name| snapshot.operators.named(name).is_some_and(is_red);
    let updating =
        |node| snapshot.nodes.named(node).is_some_and(|n| n.is_under_update() == Some(true));
    let any_updating = snapshot.nodes.iter().any(|node| node.is_under_update() == Some(true));
    // One pod speaks for its workload; the platform's come first.
    let mut wanted = BTreeMap::new();
    for pod in snapshot.pods.iter().filter(|pod| pod.node.is_some()) {
        let workload = workload_of(pod);
        let reporter = match (platform::duty_of(pod), workload.name.as_str()) {
            (Some(Duty::Operand("etcd")), _) if red("etcd") => Some("etcd"),
            (_, name @ "machine-config-controller") if any_updating => Some(name),
            (_, name @ "machine-config-daemon") if node_of(pod).is_some_and(updating) => Some(name),
            (_, "dns-default") if red("authentication") || red("console") => Some("dns"),
            _ => None,
        };
        let request = failing(pod).or_else(|| Some(request(pod, reporter?, false)));
        let application = !pod.namespace.as_deref().is_some_and(platform::is_platform_namespace);
        let node = pod.node.clone().filter(|_| workload.name == "machine-config-daemon");
        if let Some(request) = request {
            wanted.entry((application, workload, node)).or_insert(request);
        }
    }
    wanted.into_values().take(MOST).collect()
}

fn failing(pod: &Pod) -> Option<LogRequest> {
    let containers = pod.containers.0.iter().filter(|_| !is_settled(pod));
    let mut failed = containers.filter(|container| container.ready != Some(true));
    let container =
        failed.find(|c| c.restarts > Some(0) || c.exit_code.is_some_and(|code| code != 0))?;
    Some(request(pod, &container.name, container.exit_code.is_none()))
}

fn request(pod: &Pod, container: &str, previous: bool) -> LogRequest {
    LogRequest {
        namespace: pod.namespace.clone().unwrap_or_default(),
        pod: pod.name.clone(),
        container: Some(container.into()),
        previous,
    }
}

#[test]
fn asks_for_the_previous_log_of_a_crashing_container_only() {
    let pod = |name: &str, ready: bool, state: &str| {
        format!(
            "kind: Pod\nmetadata:\n  name: {name}\n  namespace: shop\nspec:\n  nodeName: n1\nstatus:\n  phase: Running\n  \
             containerStatuses:\n  - name: app\n    ready: {ready}\n    restartCount: 9\n    state: {state}\n---\n"
        )
    };
    let text = pod("sick", false, "{waiting: {reason: CrashLoopBackOff}}")
        + &pod("well", true, "{running: {}}");
    let wanted = logs_wanted(&crate::testing::snapshot(&text));
    assert_eq!(
        wanted.iter().map(|log| (&*log.pod, log.previous)).collect::<Vec<_>>(),
        [("sick", true)]
    );
}
