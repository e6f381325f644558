//! The machine-config operator, controller and daemon.

use super::{Pattern, Sign, Signal, hit::*, pattern};

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(Sign::PoolNotReady, &[" is not ready, retrying", " has not progressed to latest"])
        .read(|hit, signal| {
            let degraded = hit.just_after(40).contains("pool degraded: true").then_some("degraded");
            Some(in_pool(last_word(hit.before), signal).detailed(degraded))
        }),
    pattern(Sign::PoolNotReady, &["syncRequiredMachineConfigPools"]),
    pattern(Sign::NodeDegraded, &["Marking Degraded due to", "Marking Unreconcilable due to"])
        .read(|hit, signal| Some(signal.detailed(Some(clause(hit.after)))))
        .in_pod_logs(),
    pattern(Sign::NodeDegraded, &[" is reporting: "]).read(|hit, signal| {
        Some(signal.on_node(Some(last_word(hit.before))).detailed(Some(clause(hit.after))))
    }),
    pattern(Sign::NodeManaged, &["anaging node: ", "to manage node: "])
        .read(|hit, signal| Some(signal.on_node(word(hit.after)))),
    pattern(Sign::NodeManaged, &[" is not labeled node-role", " is part of the control plane"])
        .read(|hit, signal| {
            let node = word_after(hit.before.rsplit_once(" daemon.go:")?.1, "] Node ")?;
            Some(signal.on_node(Some(node)))
        }),
    pattern(Sign::PoolPaused, &["Pool is paused; will not update to"]),
    pattern(
        Sign::RequiredPoolPaused,
        &[" is paused and can", " was paused with no pending updates"],
    )
    .read(|hit, signal| Some(in_pool(last_word(hit.before), signal))),
    pattern(Sign::NodeCordoned, &[" is reporting Unschedulable"])
        .read(|hit, signal| Some(signal.on_node(Some(last_word(hit.before))))),
    pattern(Sign::OnDiskDrift, &["content mismatch for file", "mode mismatch for file"])
        .read(|hit, signal| Some(signal.named(path(hit.after))))
        .in_pod_logs(),
    pattern(
        Sign::OnDiskDrift,
        &["could not stat file", "could not read file", "invalid unit masked setting. path"],
    )
    .read(|hit, signal| {
        hit.near(&["on-disk", "daemon.go", "rift"]).then(|| signal.named(path(hit.after)))
    })
    .in_pod_logs(),
    // Older daemons give the file only in their log.
    pattern(Sign::OnDiskDrift, &["unexpected on-disk state validating against"])
        .read(|hit, signal| {
            let other = ["osImageURL", "mismatch for file", "could not stat", "kernel argument"];
            (!has_any(hit.just_after(200), &other) && !hit.after.trim_end().ends_with("..."))
                .then_some(signal)
        })
        .in_pod_logs(),
    pattern(
        Sign::RenderedConfigMissing,
        &[
            "machineconfig.machineconfiguration.openshift.io ",
            "machineconfigs.machineconfiguration.openshift.io ",
        ],
    )
    .read(|hit, signal| {
        let (config, rest) = hit.after.split_once(' ')?;
        let config = word(config).filter(|_| rest.starts_with("not found"))?;
        // The daemon asks only for what its node's annotations name, however that is spelt.
        let mistyped = hit.near(&["Marking Degraded"]).then(|| signal.clone().named(Some(config)));
        rendered(config, signal).or(mistyped)
    })
    .in_pod_logs(),
    pattern(Sign::RenderedConfigMissing, &["missing MachineConfig "])
        .read(|hit, signal| rendered(word(hit.after)?, signal))
        .in_pod_logs(),
    pattern(
        Sign::OsUpdateFailed,
        &[
            "ailed to update OS ",
            "error running rpm-ostree",
            "failed to execute rpm-ostree",
            "failed to run pivot",
            "failed to finalize previous deployment",
            "error pulling extensions image",
            "ostree-finalize-staged.service: Failed",
        ],
    )
    .read(|hit, signal| {
        let error = hit.after.rsplit_once("error: ").map(|(_, error)| clause(error));
        let sign = if will_retry(hit) { Sign::OsUpdateRetried } else { signal.sign };
        Some(signal.with_sign(sign).detailed(error))
    })
    .in_pod_logs(),
    pattern(Sign::OsUpdateFailed, &["expected target osImageURL"])
        .read(|hit, signal| {
            let reason = hit.after.split_once("possible root cause: ").map(|(_, why)| clause(why));
            Some(signal.detailed(reason.or(Some("it booted into the old image"))))
        })
        .in_pod_logs(),
    pattern(Sign::RenderFailed, &["Failed to render configuration for pool "])
        .read(render_error)
        .in_pod_logs(),
    pattern(Sign::RenderFailed, &["Error syncing machineconfigpool "])
        .read(|hit, signal| render_error(hit, signal).filter(|_| hit.near(&["render_controller"])))
        .in_pod_logs(),
    pattern(Sign::Unreconcilable, &["can't reconcile config "])
        .read(|hit, signal| {
            Some(signal.detailed(hit.after.split_once(": ").map(|(_, why)| clause(why))))
        })
        .in_pod_logs(),
];

/// The daemon logs each attempt at an OS update, and marks the node only when all have failed.
pub(super) fn will_retry(hit: &Hit) -> bool {
    hit.near(&["(will retry)"]) && !hit.near(&["Marking Degraded", "is reporting"])
}

/// `POOL: error`
fn render_error(hit: &Hit, signal: Signal) -> Option<Signal> {
    const OTHER: [&str; 5] = [
        // Early in an update, until the config has been generated again.
        "generated by older version",
        "the object has been modified",
        "could not get current MachineConfig",
        "ControllerConfig",
        "dial tcp",
    ];
    let (pool, error) = hit.after.split_once(": ")?;
    (!has_any(error, &OTHER)).then(|| in_pool(pool, signal).detailed(Some(clause(error))))
}

fn in_pool(pool: &str, mut signal: Signal) -> Signal {
    signal.site.pool = is_name(pool).then(|| pool.into());
    signal
}

fn path(text: &str) -> Option<&str> {
    let cut_short = text.split(' ').nth(1).is_some_and(|path| path.ends_with("..."));
    word(text).filter(|path| path.starts_with('/') && !cut_short)
}

fn rendered(config: &str, signal: Signal) -> Option<Signal> {
    let pool = unstick_model::pool_of_config(config)?;
    Some(in_pool(pool, signal).named(Some(config)))
}
