use crate::{facts::Speaker, rule::prelude::*};

rule! {
    /// Clients cannot reach the API server.
    id: "api.unreachable",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[],
    next: &[
        step(
            "On a control plane node: shows whether etcd and the API server run.",
            "<ssh> crictl ps -a",
        ),
        step(
            "Says why the kubelet does not start them.",
            "<ssh> journalctl -u kubelet -n 100 --no-pager",
        ),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    // A reporter's word changes the commands we print, but is too loose to account for.
    let errors: Vec<_> =
        facts.signals(Sign::ApiUnreachable).filter(|s| s.speaker != Speaker::Reporter).collect();
    if errors.is_empty() {
        return Vec::new();
    }
    // The only API server restarts several times in a single node's update.
    let restarting = facts.pace == Pace::Moving && facts.snapshot.nodes.len() == 1;
    vec![
        Draft::cluster("the API server cannot be reached.")
            .shown_by(errors)
            .standing_if(restarting, Standing::Passing),
    ]
}

#[test]
fn only_a_clients_error_counts() {
    use crate::testing::*;
    plays(
        &RULE,
        unstick_model::Role::Unexplained,
        &output("kubectl get nodes", "Unable to connect to the server: EOF"),
    );
    quiet(&RULE, &format!("The cluster is not accessible.\n\n{}", nodes("a Ready worker")));
}
