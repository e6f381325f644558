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
        (is_check && !OF_HEALTH.contains(&check))
            .then(|| signal.named(Some(check)).detailed(Some(clause(error))))
    }),
    pattern(Sign::KubeadmRefused, &["Specified version to upgrade to "]).read(|hit, signal| {
        Some(signal.named(Some("version policy")).detailed(Some(clause(hit.onward))))
    }),
    pattern(Sign::NodeNotReady, &["there are NotReady control-planes in the cluster: ["])
        .read(|hit, signal| Some(signal.on_node(hit.after.split([' ', ']']).next()))),
];
