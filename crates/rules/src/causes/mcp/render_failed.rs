use crate::rule::prelude::*;

rule! {
    /// A pool's MachineConfigs cannot be merged, so its nodes have nothing to update to.
    ///
    /// The pool is degraded with no degraded machine. The fault is nearly always in the newest
    /// MachineConfig, KubeletConfig or ContainerRuntimeConfig that a person made.
    id: "mcp.render-failed",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[&[
        causes("pool.stalled", Join::Pool, "the pool has no new configuration"),
        upsets_operators(Join::Pool, "the operator waits for the pool").to(Mark::NeedsPool),
    ]],
    plan: Plan {
        safety: Safety::Manual,
        risk: "once it renders, the pool's nodes start to drain and reboot; a deleted object's \
               settings are reverted on all of them",
        never: &["edit a generated or a rendered config"],
        steps: &[
            step(
                "Find the config that the error names, or else the newest that a person made.",
                "<oc> get machineconfigs,kubeletconfigs,containerruntimeconfigs \
                 --sort-by=.metadata.creationTimestamp",
            ),
            step("Save it.", "<oc> get <kind> <name> -o yaml > <name>.yaml"),
            note(
                "Correct it, or delete it. If no MachineConfig matches the pool's selector, mend \
                 the selector.",
            ),
        ],
        verify: &[verify("<oc> get machineconfigpool <pool>")],
    },
    next: &[step("Gives the error.", "<oc> get machineconfigpool <pool> -o yaml")],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let pools = &facts.snapshot.pools;
    let condition = |pool: &str| pools.named(pool)?.condition("RenderDegraded");
    // A condition whose message gave no signal tells of a passing conflict or of a missing config.
    let bare = |pool: &&str| {
        condition(pool).is_some_and(|c| c.status == Some(true) && c.message.is_none())
    };
    let no_machine_at_fault = |pool: &&str| {
        let object =
            pools.named(pool).filter(|object| object.condition("RenderDegraded").is_none());
        object.is_some_and(|object| {
            object.condition_is("Degraded", true).is_some() && object.degraded == Some(0)
        })
    };
    let names = pools.iter().map(|pool| pool.name.as_str());
    let known = names.filter(|pool| {
        bare(pool) || (no_machine_at_fault(pool) && !facts.has(Sign::RenderedConfigMissing))
    });
    let groups = by_pool(facts.signals(Sign::RenderFailed), known).into_iter();
    let drafts = groups.filter_map(|group| {
        let condition = group.key().and_then(condition);
        let summary = format!(
            "the configuration of {} cannot be rendered{}.",
            group.called("pool"),
            group.because()
        );
        let inferred = condition.is_none() && group.signals.is_empty();
        let row = group.key().and_then(|name| pools.named(name)).filter(|_| inferred);
        let draft = Draft::pool(group.key(), summary)
            .shown_by(group.signals.iter().copied())
            .seen(row.map(|pool| pool.origin.cite()))
            .likely_if(
                inferred,
                "That is inferred from its being degraded with no degraded machine.",
            );
        condition
            .is_none_or(|c| c.status != Some(false))
            .then(|| draft.seen(condition.map(|c| c.origin.cite())))
    });
    drafts.collect()
}

#[test]
fn a_write_conflict_passes() {
    use crate::testing::*;
    let failing = |error| {
        operator(
            "machine-config",
            &format!("Failed to render configuration for pool infra: {error}"),
        )
    };
    fires(&RULE, &failing("parsing Ignition config failed: unknown version"), "pool infra");
    quiet(&RULE, &failing("Operation cannot be fulfilled: the object has been modified"));
}
