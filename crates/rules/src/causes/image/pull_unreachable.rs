use super::{EFFECTS, MIRRORS, PULL, PULLED};
use crate::rule::prelude::*;

rule! {
    /// A node cannot complete a connection to the registry.
    ///
    /// The name, the route, a proxy, the registry itself or its certificate is at fault. The
    /// kubelet retries by itself, so one failure that a successful pull follows is nothing.
    id: "image.pull-unreachable",
    reach: Reach::Workload,
    patience: Patience::Unusual(patience::POD),
    effects: EFFECTS,
    plan: Plan {
        safety: Safety::Manual,
        risk: "a change of the cluster's proxy or trusted CAs is rolled out to every node",
        never: &["mark a registry insecure"],
        steps: &[
            step(
                "See at which stage the node's connection fails: name, route or certificate. If \
                 the cluster has a proxy, add it with --proxy.",
                "<on-node> curl -v --max-time 20 https://<registry>/v2/",
            ),
            MIRRORS,
            note("Restore that. The pull is retried by itself."),
        ],
        verify: PULLED,
    },
    next: &[PULL],
}

fn check(facts: &Facts) -> Vec<Draft> {
    super::failed_pulls(facts, Sign::PullUnreachable, |registry| {
        format!("{registry} cannot be reached")
    })
}

#[test]
fn is_history_once_the_pod_runs() {
    use crate::testing::*;
    let failing = super::failing(
        "pinging container registry registry.example: dial tcp 192.0.2.1:443: i/o timeout",
    );
    fires(&RULE, &failing, "registry.example cannot be reached");
    quiet(&RULE, &(failing + &pods("shop web-0 1/1 Running 0 2h 10.0.0.4 w1")));
}
