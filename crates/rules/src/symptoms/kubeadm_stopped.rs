use crate::rule::prelude::*;

rule! {
    /// kubeadm found the cluster unwell, or gave up waiting for a new static pod.
    id: "update.kubeadm-stopped",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[],
    next: &[
        step(
            "On that node: shows which container exits; read it with crictl logs.",
            "sudo crictl ps -a",
        )
        .when("static"),
        step(
            "Says why the kubelet does not start it.",
            "sudo journalctl -u kubelet -n 100 --no-pager",
        )
        .when("static"),
        step("Says why kubeadm's test pod did not run.", "<oc> -n kube-system get events")
            .when("!static"),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let signals = facts
        .not_ended_by(Sign::KubeadmSucceeded, &[Sign::KubeadmFoundUnwell, Sign::KubeadmRolledBack]);
    let Some(first) = signals.first() else { return Vec::new() };
    let summary = match &first.name {
        Some(check) => format!("kubeadm stopped at its health check {check}."),
        None => "kubeadm gave up waiting for a new control plane pod.".into(),
    };
    vec![Draft::cluster(summary).flag("static", first.name.is_none()).shown_by(signals)]
}

#[test]
fn a_rollback_says_where_to_look() {
    use crate::testing::*;
    let apply = |line| output("kubeadm upgrade apply v1.30.1", line);
    let failed = apply("[upgrade/apply] FATAL: couldn't upgrade control plane.");
    plays(&RULE, unstick_model::Role::Unexplained, &failed);
    assert_eq!(diagnose(&failed).next[0].command, "sudo crictl ps -a");
    quiet(&RULE, &apply("[upgrade/staticpods] Component \"etcd\" upgraded successfully!"));
}
