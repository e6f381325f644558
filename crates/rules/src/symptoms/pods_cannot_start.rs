use crate::rule::prelude::*;

rule! {
    /// The kubelet cannot create pods' sandboxes on a node.
    id: "node.pods-cannot-start",
    reach: Reach::Service,
    patience: Patience::Routine(patience::POD),
    effects: &[PODS_STOPPED_ON_NODE, &[
        causes(
            "staticpod.installer-failed",
            Join::NodeOrHidden,
            "the installer pod needs the pod network",
        ),
        causes("workload.not-ready", Join::Workload, "its pods get no sandbox"),
    ]],
    next: &[
        step(
            "Shows whether the node's network plugin runs.",
            "<oc> get pods -A -o wide --field-selector spec.nodeName=<node>",
        )
        .when("api"),
        step("Gives the runtime's own error.", "<ssh> journalctl -u crio -n 100 --no-pager")
            .when("openshift"),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let groups = by_node(facts.signals(Sign::SandboxFailed), [], []).into_iter();
    groups
        .map(|group| {
            let summary = format!(
                "pods cannot start on {}: they get no network sandbox.",
                group.called("node")
            );
            Draft::node(facts, group.key(), summary).suffered_by(&group.signals)
        })
        .collect()
}

#[test]
fn is_history_once_the_pod_runs() {
    use crate::testing::*;
    let failed = event(
        "web-0",
        "FailedCreatePodSandBox",
        "Failed to create pod sandbox: rpc error: code = Unknown",
    );
    plays(&RULE, unstick_model::Role::Unexplained, &failed);
    quiet(&RULE, &(failed + &pods("shop web-0 1/1 Running 0 2h 10.0.0.4 w1")));
}
