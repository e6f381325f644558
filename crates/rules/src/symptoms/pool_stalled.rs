use crate::{facts::is_degraded, rule::prelude::*};

rule! {
    /// A machine config pool is degraded, or its update has stopped.
    id: "pool.stalled",
    reach: Reach::Cluster,
    patience: Patience::Routine(patience::NODE),
    effects: &[&[
        upsets_operators(Join::Pool, "the operator waits for this pool").to(Mark::NeedsPool),
        upsets_operators(
            Join::NodeOrHidden,
            "a control plane node is left cordoned, with no room for a replica",
        )
        .from(Mark::ControlPlane)
        .to(Mark::NeedsEveryMaster),
        causes("update.kubelet-skew", Join::Pool, "the pool's nodes are left on an old release")
            .from(Mark::Degraded),
        causes("update.refused", Join::Pool, "a degraded pool blocks minor updates")
            .from(Mark::Degraded)
            .to(Mark::NeedsPool),
    ]],
    next: &[
        step("Shows what the pool's nodes report.", "<oc> get machineconfigpool <pool> -o yaml")
            .when("pool !whole"),
        step(
            "Shows each node's update state and error.",
            "<oc> describe nodes | grep -E '^Name:|machineconfiguration|^Unschedulable'",
        )
        .when("!whole"),
        step("Names the pod that holds up a drain.", "<controller-log>"),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let stalled = |pool: &&unstick_model::Pool| {
        is_degraded(pool)
            || (facts.pace == Pace::Stalled && pool.condition_is("Updating", true).is_some())
    };
    let known = facts.snapshot.pools.iter().filter(stalled).map(|pool| pool.name.as_str());
    let groups = by_pool(facts.signals(Sign::PoolNotReady), known).into_iter();
    groups
        .map(|group| {
            let pool = group.key().and_then(|name| facts.snapshot.pools.named(name));
            let degraded = pool.is_some_and(is_degraded) || group.detail() == Some("degraded");
            let progress = pool.and_then(|pool| pool.updated.zip(pool.machines));
            let progress =
                progress.map(|(updated, all)| format!(", with {updated} of {all} nodes updated"));
            let state = if degraded { "is degraded" } else { "is not finishing its update" };
            let summary =
                format!("{} {state}{}.", group.called("pool"), progress.unwrap_or_default());
            Draft::pool(group.key(), summary)
                .seen(pool.map(|pool| pool.origin.cite()))
                .shown_by(group.signals.iter().copied())
                .flag("whole", pool.is_some_and(|pool| pool.whole))
                .mark_if(degraded, Mark::Degraded)
        })
        .collect()
}

#[test]
fn an_updating_pool_is_normal_until_it_degrades() {
    use crate::testing::*;
    let pool = |degraded, machines| {
        format!(
            "{MOVING}$ oc get mcp\nNAME CONFIG UPDATED UPDATING DEGRADED MACHINECOUNT \
                     READYMACHINECOUNT UPDATEDMACHINECOUNT DEGRADEDMACHINECOUNT AGE\nworker \
                     rendered-worker-1a False True {degraded} 3 1 1 {machines} 9d\n"
        )
    };
    plays(&RULE, unstick_model::Role::Unexplained, &pool("True", 1));
    quiet(&RULE, &pool("False", 0));
}
