//! kubeadm's checks before an upgrade.

use super::{Pattern, Sign, hit::*, pattern};

/// These only report that the cluster or a registry is unwell.
const OF_HEALTH: [&str; 6] = [
    "CreateJob",
    "ControlPlaneNodesReady",
    "MasterNodesReady",
    "APIServerHealth",
    "StaticPodManifest",
    "ImagePull",
];

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(Sign::KubeadmRefused, &["[ERROR "]).read(|hit, signal| {
        let (check, error) = hit.after.split_once("]: ")?;
        let is_check = is_name(check) && check.starts_with(char::is_uppercase);
        let sign = if OF_HEALTH.contains(&check) { Sign::KubeadmFoundUnwell } else { signal.sign };
        is_check.then(|| signal.with_sign(sign).named(Some(check)).detailed(Some(clause(error))))
    }),
    pattern(
        Sign::KubeadmRefused,
        &[
            "Specified version to upgrade to ",
            "can only be used to upgrade to",
            "only supports deploying clusters with",
        ],
    )
    .read(|hit, signal| {
        (!hit.near(&["--force flag is set"]))
            .then(|| signal.named(Some("version policy")).detailed(Some(clause(hit.onward))))
    }),
    pattern(
        Sign::KubeadmSucceeded,
        &["SUCCESS! Your cluster was upgraded", "SUCCESS! A control plane node of your cluster"],
    ),
    pattern(
        Sign::KubeadmRolledBack,
        &["couldn't upgrade control plane", "tatic Pod hash for component "],
    ),
    pattern(
        Sign::NodeNotReady,
        &[
            "NotReady control-planes in the cluster: [",
            "NotReady masters in the cluster: [",
            "NotReady Nodes in the cluster: [",
        ],
    )
    .read(|hit, signal| {
        Some(signal.on_node(hit.after.split([' ', ']']).next().filter(|node| is_name(node))))
    }),
];
