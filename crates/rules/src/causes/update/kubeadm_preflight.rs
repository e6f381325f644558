use crate::rule::prelude::*;

rule! {
    /// kubeadm's own checks refuse the upgrade before anything is changed.
    ///
    /// The version is too far ahead, or CoreDNS, the kernel or the container runtime is not what
    /// the new release needs. Checks that only report an unwell cluster point to a deeper cause
    /// instead.
    id: "update.kubeadm-preflight",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[],
    plan: Plan {
        safety: Safety::Manual,
        risk: "none: kubeadm has changed nothing yet",
        never: &["pass --ignore-preflight-errors=all or --force"],
        steps: &[
            step("Run the checks again, with their details.", "sudo kubeadm upgrade plan -v=2"),
            note(
                "Mend what each check names. Move one minor version at a time, with that \
                 version's own kubeadm.",
            ),
        ],
        verify: &[verify("sudo kubeadm upgrade plan")],
    },
    next: &[step("Gives each check's details.", "sudo kubeadm upgrade plan -v=2")],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let signals = facts.not_ended_by(Sign::KubeadmSucceeded, &[Sign::KubeadmRefused]);
    let Some(first) = signals.first() else { return Vec::new() };
    let checks = listed(signals.iter().filter_map(|signal| signal.name.as_deref()));
    let summary = format!(
        "kubeadm refuses the upgrade ({checks}): {}.",
        first.detail.as_deref().unwrap_or_default()
    );
    vec![Draft::cluster(summary).shown_by(signals.iter().copied())]
}

#[test]
fn a_check_of_the_clusters_health_is_only_a_symptom() {
    use crate::testing::*;
    let failed = |check| {
        output(
            "kubeadm upgrade apply v1.30.1",
            &format!("[preflight] Some fatal errors occurred:\n\t[ERROR {check}]: not supported"),
        )
    };
    fires(&RULE, &failed("CoreDNSMigration"), "CoreDNSMigration");
    quiet(&RULE, &failed("CreateJob"));
}
