//! etcd, its operator, and OpenShift's check before a member starts.

use unstick_model::host_of;

use super::{Pattern, Sign, Signal, hit::*, pattern};
use crate::facts::Site;

/// etcd itself warns of a sync, or a drift, of more than one second.
const SLOW_SECONDS: f64 = 1.0;

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(Sign::MembersAvailable, &[" members are available"])
        .read(|hit, signal| Some(Signal { counts: Some(ratio_before(hit.before)?), ..signal })),
    pattern(Sign::MemberUnhealthy, &[" is unhealthy"]).read(|hit, signal| {
        let name = last_word(hit.before);
        (hit.before.contains("members are available") && !name.starts_with(PENDING))
            .then(|| signal.at(Site::of_node(name)))
    }),
    pattern(Sign::MemberUnhealthy, &["which is not fault tolerant"]).read(|hit, signal| {
        let sick = hit.after.split_once("Healthy:false").map(|(start, _)| start);
        let node = sick.and_then(|start| word_after_last(start, "name:"));
        Some(signal.at(node.map(Site::of_node).unwrap_or_default()))
    }),
    pattern(Sign::MemberUnhealthy, &["Unhealthy etcd member found: "]).read(|hit, signal| {
        Some(signal.at(Site::of_node(word(hit.after).filter(|name| !name.starts_with(PENDING))?)))
    }),
    pattern(Sign::MemberUnhealthy, &["etcd member "]).read(|hit, signal| {
        let (id, state) = hit.after.split_once(' ')?;
        state.starts_with("is not healthy").then(|| signal.at(Site::default()).named(Some(id)))
    }),
    pattern(Sign::MemberUnstarted, &[PENDING])
        .read(|hit, signal| Some(signal.at(Site::default()).named(word(hit.after)))),
    pattern(Sign::DataDirDestroyed, &["dataDir has been destroyed"])
        .read(|hit, signal| Some(signal.named(Some(last_word(hit.before)).filter(is_url))))
        .in_pod_logs(),
    // Plain etcd, started on an empty folder under an id that its peers remember.
    pattern(
        Sign::DataDirDestroyed,
        &["is out of range [lastIndex(0)]", "has already been bootstrapped"],
    )
    .in_pod_logs(),
    pattern(Sign::LocalMember, &["starting local member"])
        .read(|hit, signal| Some(signal.named(Some(word_after(hit.after, "local-member-id")?))))
        .in_pod_logs(),
    pattern(Sign::LocalMember, &[" became follower at term 0"])
        .read(|hit, signal| Some(signal.named(Some(last_word(hit.before))))),
    pattern(Sign::MemberListed, &["target={name=\""])
        .read(|hit, signal| {
            let url = word_after(hit.after, "peerURLs=[");
            Some(signal.at(Site::of_node(word(hit.after)?)).named(url))
        })
        .in_pod_logs(),
    pattern(
        Sign::DataCorrupt,
        &[
            "walpb: crc mismatch",
            "wal: crc mismatch",
            "wal: max entry size limit exceeded",
            "freepages: failed to get all reachable pages",
            "failed to find database snapshot file",
            "failed to recover v3 backend from snapshot",
            "snap: crc mismatch",
            "alarm:CORRUPT",
            "has been permanently removed from the cluster",
        ],
    )
    .in_pod_logs(),
    pattern(
        Sign::NoLeader,
        &[
            "; no leader",
            ": no leader",
            "no leader at term",
            "RAFT NO LEADER",
            "etcd_server_has_leader 0",
        ],
    )
    .in_pod_logs(),
    pattern(Sign::Election, &["is starting a new election"]).in_pod_logs(),
    pattern(Sign::Candidacy, &[" became pre-candidate at term", " became candidate at term"])
        .in_pod_logs(),
    pattern(
        Sign::PeerUnreachable,
        &["prober detected unhealthy status", "failed to reach the peer"],
    )
    .read(|hit, signal| {
        let keys = ["remote-peer-id", "remote-member-id"];
        Some(signal.named(keys.iter().find_map(|key| word_after(hit.after, key))))
    })
    .in_pod_logs(),
    pattern(Sign::PeerUnreachable, &["health check for peer "])
        .read(|hit, signal| Some(signal.named(word(hit.after)))),
    pattern(
        Sign::DatabaseFull,
        &["mvcc: database space exceeded", "NOSPACE", "etcdserver: no space"],
    )
    .in_pod_logs(),
    pattern(Sign::SlowSync, &["slow fdatasync"])
        .read(|hit, signal| Some(signal.detailed(word_after(hit.after, "took"))))
        .in_pod_logs(),
    pattern(Sign::SlowSync, &["wal: sync duration of "])
        .read(|hit, signal| Some(signal.detailed(word(hit.after))))
        .in_pod_logs(),
    pattern(Sign::SlowSync, &["leader is overloaded likely from slow disk"]).in_pod_logs(),
    pattern(
        Sign::SlowDisk,
        &["disk metrics exceeded known", "fsync is greater than the recommended"],
    ),
    pattern(Sign::SlowDisk, &[" fsync duration value: "]).read(|hit, signal| {
        Some(signal.at(Site::of_node(last_word(hit.before).strip_prefix("etcd-")?)))
    }),
    pattern(Sign::SlowDisk, &["disk metrics are: "]).read_many(slow_members),
    pattern(
        Sign::EtcdTimeout,
        &["etcdserver: request timed out", "etcdserver: leader changed", "etcdserver: too many"],
    )
    .in_pod_logs(),
    pattern(Sign::ClockDrift, &["prober found high clock drift"])
        .read(|hit, signal| {
            let rtt = word_after(hit.after, "\"rtt\"").and_then(seconds).unwrap_or(0.0);
            let peer = word_after(hit.after, "remote-peer-id");
            drift(word_after(hit.after, "clock-drift")?, rtt, signal.named(peer))
        })
        .in_pod_logs(),
    pattern(Sign::ClockDrift, &["the clock difference against peer "])
        .read(|hit, signal| drift(word_after(hit.after, "[")?, 0.0, signal.named(word(hit.after))))
        .in_pod_logs(),
];

const PENDING: &str = "NAME-PENDING-";

fn is_url(text: &&str) -> bool {
    text.contains("://") && !host_of(text).is_empty()
}

/// A slow round trip is measured as drift too.
fn drift(measured: &str, rtt: f64, signal: Signal) -> Option<Signal> {
    (seconds(measured)? > SLOW_SECONDS + 2.0 * rtt).then(|| signal.detailed(Some(measured)))
}

/// `etcd-NODE=0.007410,etcd-NODE=4.096000`, the 99th percentile of each member's sync.
fn slow_members(hit: &Hit, signal: Signal) -> Vec<Signal> {
    // Ten times the 10 ms that etcd asks of a disk.
    const SLOW_PERCENTILE: f64 = 0.1;
    let figures = hit.after.split(' ').next().unwrap_or_default().split(',');
    let slow = figures.filter_map(|figure| {
        let (pod, took) = figure.split_once('=')?;
        let took: f64 = took.trim_end_matches('.').parse().ok()?;
        let site = Site::of_node(pod.strip_prefix("etcd-")?);
        (took > SLOW_PERCENTILE)
            .then(|| signal.clone().at(site).detailed(Some(&format!("{took:.1}s"))))
    });
    slow.collect()
}
