use crate::rule::prelude::*;

rule! {
    /// A managed file was changed on a node, and its daemon will not update from an unknown state.
    ///
    /// The daemon compares each file and unit with the rendered config before it does anything.
    /// The `ssh: accessed` annotation alone is no sign of this.
    id: "mcp.config-drift",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[UPDATE_HELD],
    plan: Plan {
        safety: Safety::Manual,
        risk: "the force file overwrites every local change and reboots the node",
        never: &[
            "set the node's state annotation to Done by hand",
            "force more than one node at a time",
        ],
        steps: &[
            step("Find the file that differs.", "<daemon-log>").when("!file"),
            step("Keep a copy of the changed file.", "<on-node> cp -a <file> /var/tmp/"),
            note(
                "Find what wrote it. If the change is wanted, put it in a MachineConfig for \
                 after the update.",
            ),
            note(
                "Restore the file's content and mode from the rendered config; the daemon then \
                 recovers by itself.",
            ),
            step(
                "If you cannot, have the daemon write its files again, which reboots the node.",
                "<on-node> touch /run/machine-config-daemon-force",
            ),
        ],
        verify: &[verify("<oc> get machineconfigpools")],
    },
    next: &[step("Names the file that differs.", "<daemon-log>")],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let groups = super::by_failed_node(facts, &[Sign::OnDiskDrift]);
    let drafts = groups.iter().map(|group| {
        let summary = format!(
            "{} on {} differs from its rendered config, so the daemon refuses to update the node.",
            group.name().unwrap_or("a managed file"),
            group.called("node"),
        );
        let draft = super::failed_node(facts, group, summary).with("file", group.name());
        draft.likely_if(group.name().is_none(), "Which file is not shown.")
    });
    drafts.collect()
}

#[test]
fn a_wrong_os_image_is_not_drift() {
    use crate::testing::*;
    let reporting = |error| {
        operator(
            "machine-config",
            &format!(
                r#"Node w1 is reporting: "unexpected on-disk state validating against rendered-worker-1a: {error}""#
            ),
        )
    };
    fires(
        &RULE,
        &reporting(r#"mode mismatch for file: \"/etc/motd\"; expected: 420"#),
        "/etc/motd on node w1",
    );
    quiet(&RULE, &reporting(r#"expected target osImageURL \"a\", have \"b\""#));
}
