//! Why a node is never emptied.

pub mod pdb_blocked;
pub mod pod_stuck_terminating;

use unstick_model::compatible;

use crate::rule::prelude::*;

/// Nothing later says that the pod went, or that the drain ended.
fn is_outstanding(facts: &Facts, signal: &Signal) -> bool {
    let (site, later) = (&signal.site, |other: &&Signal| other.message > signal.message);
    let evicted =
        facts.signals(Sign::Evicted).filter(later).any(|other| other.site.pod == site.pod);
    let drained = (facts.signals(Sign::DrainSucceeded).filter(later))
        .any(|other| compatible(other.site.node.as_deref(), site.node.as_deref()));
    let gone = site.pod.is_some()
        && facts.pod_at(site).is_none()
        && facts.wholesale
        && facts.snapshot.lists_all("Pod", site.namespace.as_deref());
    let back = site.node.as_deref().and_then(|node| facts.node(node)).is_some_and(|node| {
        !node.is_cordoned() && node.is_under_update() != Some(true) && signal.echo
    });
    !(evicted || drained || gone || back)
}

/// The nodes whose drain has failed, and those that are cordoned and up.
fn draining_nodes<'a>(facts: &'a Facts) -> Vec<&'a str> {
    let cordoned = facts.nodes_where(|node| {
        node.is_cordoned()
            && node.is_ready() != Some(false)
            && node.is_under_update() != Some(false)
    });
    let failed = facts.signals(Sign::DrainFailed).filter_map(|signal| signal.site.node.as_deref());
    failed.chain(cordoned.into_iter().map(|node| node.name.as_str())).collect()
}

fn drained_node<'a>(facts: &'a Facts, signals: &[&'a Signal]) -> Option<&'a str> {
    let failed = facts.signals(Sign::DrainFailed).filter_map(|signal| signal.site.node.as_deref());
    (signals.iter().find_map(|signal| signal.site.node.as_deref()))
        .or_else(|| only(failed))
        .or_else(|| only(draining_nodes(facts)))
}
