use crate::rule::prelude::*;

rule! {
    /// A namespace's ResourceQuota leaves no room for a workload's next pod.
    ///
    /// A rolling update needs room for one more pod than the workload runs, so a quota that fits
    /// exactly stops it. No pod is created, so there is none to look at.
    id: "schedule.quota-exceeded",
    reach: Reach::Workload,
    patience: Patience::Unusual(patience::POD),
    effects: &[WORKLOAD_SHORT, WORKLOAD_DOWN],
    plan: Plan {
        safety: Safety::Manual,
        risk: "the namespace may then use more than its owner agreed to",
        never: &["delete the quota"],
        steps: &[
            step("See what is used, and what is allowed.", "<n> describe resourcequota <quota>"),
            note(
                "With its owner, raise the quota by what the error lists as requested, or scale \
                 down something else. The controller's next try can be 17 minutes away.",
            ),
            note("A rollout with maxSurge 0 and maxUnavailable 1 needs no spare quota."),
        ],
        verify: &[verify("<n> get <kind> <workload>")],
    },
    next: &[step("Shows what is used, and what is allowed.", "<n> describe resourcequota <quota>")],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let groups = by_workload(facts.signals(Sign::QuotaExceeded), [], []);
    let drafts = groups.iter().map(|group| {
        let summary = format!(
            "{} cannot create a pod: quota {} is used up.",
            group.called(),
            group.name().unwrap_or("of its namespace")
        );
        group.draft(facts, summary).with("quota", group.name())
    });
    drafts.collect()
}

#[test]
fn a_full_node_is_not_a_quota() {
    use crate::testing::*;
    fires(
        &RULE,
        &event(
            "db-0",
            "FailedCreate",
            r#"pods "db-0" is forbidden: exceeded quota: compute, requested: cpu=1"#,
        ),
        "quota compute",
    );
    quiet(
        &RULE,
        &event("db-0", "FailedScheduling", "0/1 nodes are available: 1 Insufficient cpu."),
    );
}
