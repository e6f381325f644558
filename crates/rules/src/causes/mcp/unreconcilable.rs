use crate::rule::prelude::*;

rule! {
    /// A MachineConfig asks for a change that cannot be made to a running node.
    ///
    /// Disks, file systems, users other than `core` and the FIPS mode are set once, at
    /// installation. The daemon marks the node Unreconcilable and stops.
    id: "mcp.unreconcilable",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[UPDATE_HELD],
    plan: Plan {
        safety: Safety::Manual,
        risk: "once the config is corrected, the pool's nodes start to drain and reboot",
        never: &["edit a rendered config, or force the node to take it"],
        steps: &[
            step(
                "Find the MachineConfig that makes the change.",
                "<oc> get machineconfigs --sort-by=.metadata.creationTimestamp",
            ),
            step("Save it.", "<oc> get machineconfig <name> -o yaml > <name>.yaml"),
            note(
                "Take that change out, or delete the object. The pool renders a new config, and \
                 the node takes it.",
            ),
        ],
        verify: &[verify("<oc> get machineconfigpools")],
    },
    next: &[step("Gives the whole error.", "<daemon-log>")],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let groups = super::by_failed_node(facts, &[Sign::Unreconcilable]);
    let drafts = groups.iter().map(|group| {
        let summary = format!(
            "{} cannot take its new configuration{}.",
            group.called("node"),
            group.because()
        );
        super::failed_node(facts, group, summary)
    });
    drafts.collect()
}

#[test]
fn needs_the_daemons_refusal() {
    use crate::testing::*;
    let reporting =
        |error| operator("machine-config", &format!(r#"Node w1 is reporting: "{error}""#));
    fires(
        &RULE,
        &reporting(
            "can't reconcile config rendered-worker-1a with rendered-worker-2b: ignition \
                     disks section contains changes: unreconcilable",
        ),
        "disks section",
    );
    quiet(&RULE, &reporting("failed to drain node: w1 after 1 hour"));
}
