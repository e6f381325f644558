//! kubectl's drain library, and the machine-config controller that runs it.

use super::{Pattern, Sign, Signal, hit::*, pattern};
use crate::facts::Site;

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(Sign::EvictionRefused, &["Cannot evict pod as it would violate"])
        .read(|hit, signal| Some(about_pod(hit, evicting(hit.just_before(400)), signal)))
        .in_pod_logs(),
    // Only a refusal is retried until the drain's own time runs out.
    pattern(Sign::EvictionRefused, &["error when evicting pod"])
        .read(|hit, signal| {
            let own = hit.after.split("error when").next().unwrap_or_default();
            let end = hit.phrase.len() + own.len();
            let overlap = own.contains("more than one PodDisruptionBudget").then_some("overlap");
            ((overlap.is_some() || own.contains("global timeout reached"))
                && !own.contains("terminating namespace"))
            .then(|| about_pod(hit, evicting(&hit.onward[..end]), signal.detailed(overlap)))
        })
        .in_pod_logs(),
    pattern(Sign::EvictionUnfinished, &["error when waiting for pod "])
        .read(|hit, signal| {
            let namespace = word_after(hit.just_after(200), "in namespace ");
            Some(about_pod(hit, Some((namespace, word(hit.after)?)), signal))
        })
        .in_pod_logs(),
    pattern(Sign::Evicted, &["Evicted pod ", "Successfully evicted pod "])
        .read(|hit, signal| {
            let (namespace, pod) = namespaced(word(hit.after)?)?;
            Some(about_pod(hit, Some((Some(namespace), pod)), signal))
        })
        .in_pod_logs(),
    pattern(Sign::Evicted, &[" evicted"]).read(|hit, signal| {
        let pod = last_word(hit.before).strip_prefix("pod/")?;
        Some(signal.at(Site::of_pod(None, pod)))
    }),
    pattern(Sign::DrainFailed, &["failed to drain node", "unable to drain node"])
        .read(|hit, signal| Some(signal.on_node(drained_node(hit.after))))
        .in_pod_logs(),
    pattern(Sign::DrainFailed, &["Drain has been failing for more than", "drain exceeded timeout"])
        .read(|hit, signal| Some(about_pod(hit, None, signal)))
        .in_pod_logs(),
    // The API server's own reason for a refusal, which clients other than kubectl show.
    pattern(Sign::EvictionRefused, &[" healthy pods and has "]).read(|hit, signal| {
        (!hit.near(&["Cannot evict pod"]))
            .then(|| signal.named(word_after_last(hit.before, "disruption budget ")))
    }),
    // AKS words the refusal itself, and checks budgets before it begins.
    pattern(Sign::EvictionRefused, &[" failed with Too Many Requests"]).read(|hit, signal| {
        Some(signal.at(Site::of_pod(None, word_after_last(hit.before, "evicting pod ")?)))
    }),
    pattern(Sign::EvictionRefused, &[") >= expectedPods("]).read(|hit, signal| {
        let (_, budget) = namespaced(word_after_last(hit.before, "PDB ")?)?;
        Some(signal.named(Some(budget)))
    }),
    // EKS and AKS, when they give up on a node.
    pattern(Sign::DrainFailed, &["PodEvictionFailure", "PodDrainFailure", "Drain failed for node"]),
    pattern(
        Sign::DrainSucceeded,
        &["operation successful; applying", "drain complete", "Successful drain took"],
    )
    .read(|hit, signal| Some(about_pod(hit, None, signal)))
    .in_pod_logs(),
    pattern(Sign::DrainSucceeded, &[" drained"]).read(|hit, signal| {
        Some(signal.on_node(Some(last_word(hit.before).strip_prefix("node/")?)))
    }),
];

/// `error when evicting pods/"POD" -n "NAMESPACE"`, or the older `evicting pod "POD"`.
fn evicting(text: &str) -> Option<(Option<&str>, &str)> {
    let rest = text.rsplit_once("when evicting pod")?.1;
    let pod = word(rest.strip_prefix("s/").unwrap_or(rest))?;
    Some((word_after(rest, " -n "), pod))
}

/// The word after `drain node`, unless it counts attempts: `failed to drain node (5 tries)`.
fn drained_node(text: &str) -> Option<&str> {
    word(text).filter(|node| !text.trim_start().starts_with('(') && is_name(node))
}

/// The controller may run on any node, so only the daemon's own node is the drained one.
fn about_pod(hit: &Hit, pod: Option<(Option<&str>, &str)>, signal: Signal) -> Signal {
    let mut site = pod.map(|(namespace, pod)| Site::of_pod(namespace, pod)).unwrap_or_default();
    let from_controller = hit.near(&["drain_controller.go"]);
    let named = ["] node ", "drain node ", "pods in node "]
        .iter()
        .find_map(|marker| drained_node(hit.before.rsplit_once(marker)?.1));
    site.node = named.map(Into::into).or(signal.site.node.clone().filter(|_| !from_controller));
    signal.at(site)
}
