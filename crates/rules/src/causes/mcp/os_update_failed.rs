use crate::rule::prelude::*;

rule! {
    /// rpm-ostree cannot stage or boot the new OS image on a node.
    ///
    /// Usual reasons are a layered package or an override that does not fit the new image, and a
    /// full `/boot` or `/sysroot`. The node stays drained and cordoned. A failed pull of the image
    /// is reported as an image cause.
    id: "mcp.os-update-failed",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[UPDATE_HELD],
    plan: Plan {
        safety: Safety::Manual,
        risk: "what a removed package or override provided is gone until it is added again",
        never: &["rebase two control plane nodes at once, or to an image outside the release"],
        steps: &[
            step(
                "See the deployments, layered packages and overrides.",
                "<on-node> rpm-ostree status",
            ),
            step(
                "Read the real error.",
                "<on-node> journalctl -u rpm-ostreed -u ostree-finalize-staged -n 100 --no-pager",
            ),
            step("Check for room.", "<on-node> df -h /boot /sysroot"),
            step(
                "Remove the layered package that is in the way (for an override, use rpm-ostree \
                 override reset), or free space. The daemon retries by itself.",
                "<on-node> rpm-ostree uninstall <package>",
            ),
        ],
        verify: &[verify("<oc> get machineconfigpools")],
    },
    next: &[step("Gives the whole error.", "<daemon-log>")],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let groups = super::by_failed_node(facts, &[Sign::OsUpdateFailed, Sign::OsUpdateRetried]);
    let drafts = groups.iter().map(|group| {
        let summary = format!("{} cannot update its OS{}.", group.called("node"), group.because());
        let retrying = group.has_only(Sign::OsUpdateRetried);
        let once = group
            .signals
            .iter()
            .all(|signal| signal.repeats == 1 && signal.message == group.signals[0].message);
        super::failed_node(facts, group, summary)
            .likely_if(retrying, "The daemon is still retrying.")
            .standing_if(retrying && (once || facts.pace == Pace::Moving), Standing::Echo)
    });
    drafts.collect()
}

#[test]
fn a_retry_is_not_a_failure() {
    use crate::testing::*;
    let log = |line| {
        output(
            "oc logs machine-config-daemon-x2b4c",
            &format!("E0101 10:00:00.000000 1 update.go:1] {line}"),
        )
    };
    fires(
        &RULE,
        &log("Marking Degraded due to: failed to update OS to img : error running \
                     rpm-ostree rebase: error: No space left on device"),
        "No space left",
    );
    quiet(
        &RULE,
        &log("Failed to update OS to img (will retry): error running rpm-ostree rebase: \
                     error: Transaction in progress"),
    );
}
