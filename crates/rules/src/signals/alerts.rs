//! Prometheus alerts: their names, and the descriptions of those that name their object.

use super::{Pattern, Sign, Signal, hit::*, pattern};
use crate::facts::Site;

pub(super) const PATTERNS: &[Pattern] = &[
    alert(Sign::MemberUnhealthy, &["etcdMembersDown"]),
    alert(Sign::NoLeader, &["etcdNoLeader", "etcdInsufficientMembers"]),
    alert(Sign::SlowDisk, &["etcdHighFsyncDurations", "etcdHighCommitDurations"]),
    alert(Sign::DrainFailed, &["MCCDrainError", "MCDDrainError"]),
    alert(Sign::ClockUnsynchronised, &["NodeClockNotSynchronising"]),
    alert(Sign::ClockDrift, &["NodeClockSkewDetected"]),
    pattern(Sign::CrashLoop, &["is in waiting state (reason: \"CrashLoopBackOff"]).read(
        |hit, signal| {
            let (namespace, pod) = namespaced(word_after_last(hit.before, "Pod ")?)?;
            firing(hit, signal.at(Site::of_pod(Some(namespace), pod)))
        },
    ),
    pattern(
        Sign::NodeNotReady,
        &[" has been unready for more than", " is unreachable and some workloads"],
    )
    .read(|hit, signal| firing(hit, signal.on_node(Some(last_word(hit.before))))),
];

const fn alert(sign: Sign, names: &'static [&'static str]) -> Pattern {
    pattern(sign, names).read(firing)
}

fn firing(hit: &Hit, signal: Signal) -> Option<Signal> {
    let beside = [hit.just_before(40), hit.just_after(40)].concat().to_lowercase();
    (!has_any(&beside, &["not firing", "resolved", "inactive", "cleared"])).then_some(signal)
}
