use super::{BACKUP, SNAPSHOT, roster::Roster};
use crate::rule::prelude::*;

rule! {
    /// etcd's database has reached its quota, and an alarm blocks every write.
    ///
    /// Reads still work and statuses cannot be updated, so operators may look healthy. A full disk,
    /// and a large database with no alarm, are not this.
    id: "etcd.no-space",
    reach: Reach::Everything,
    patience: Patience::None,
    effects: &[WRITES_FAIL, WORKLOAD_DOWN, QUOTED, &[
        CRASHES,
        causes("etcd.member-down", Join::Cluster, "a member under an alarm fails its health check"),
    ]],
    plan: Plan {
        safety: Safety::Manual,
        risk: "a member does not answer while it is defragmented",
        never: &[
            "defragment all members at once",
            "disarm the alarm first",
            "delete keys from etcd directly",
        ],
        steps: &[
            BACKUP,
            SNAPSHOT,
            step(
                "Note the leader, and the current revision.",
                "<etcdctl> endpoint status --cluster -w json",
            ),
            step("Drop the history before that revision.", "<etcdctl> compact <revision>"),
            step(
                "Defragment one member, and wait a minute. Repeat for each, the leader last.",
                "<oc> -n openshift-etcd exec etcd-<voter> -c etcdctl -- sh -c 'unset \
                 ETCDCTL_ENDPOINTS; etcdctl --command-timeout=60s \
                 --endpoints=https://localhost:2379 defrag'",
            )
            .when("openshift"),
            step(
                "Defragment one member, and wait a minute. Repeat for each, the leader last.",
                "etcdctl --command-timeout=60s --endpoints <endpoint> defrag",
            )
            .when("!openshift"),
            step(
                "When every member is well under the quota, disarm the alarm.",
                "<etcdctl> alarm disarm",
            ),
            step(
                "Find which resource has the most objects, and stop its growth.",
                "<oc> get --raw /metrics | grep ^apiserver_storage_objects | sort -k2 -g | tail",
            ),
        ],
        verify: &[
            verify("<etcdctl> alarm list"),
            verify("<etcdctl> endpoint status --cluster -w table"),
        ],
    },
    next: &[
        step(
            "Shows the alarm, and each database's size.",
            "<etcdctl> endpoint status --cluster -w table",
        ),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let etcd = &facts.snapshot.etcd;
    let alarms: Vec<_> =
        etcd.alarms.iter().flatten().filter(|alarm| alarm.value == "NOSPACE").collect();
    let disarmed = etcd.alarms.is_some() && alarms.is_empty();
    let signals = facts.any_of(&[Sign::DatabaseFull]);
    if disarmed || (alarms.is_empty() && signals.is_empty()) {
        return Vec::new();
    }
    let largest = etcd.endpoints.iter().filter_map(|endpoint| value(&endpoint.db_bytes)).max();
    let size = largest.map(|bytes| format!(" at {:.1} GB", bytes as f64 / 1e9)).unwrap_or_default();
    let draft = Draft::cluster(format!(
        "etcd's database has reached its quota{size}, so every write fails."
    ))
    .seen(alarms.iter().map(|alarm| alarm.cite()))
    .suffered_by(&signals);
    vec![Roster::new(facts).complete(draft)]
}

#[test]
fn a_full_disk_is_not_the_quota() {
    use crate::testing::*;
    fires(
        &RULE,
        &output(
            "kubectl create ns a",
            "Error from server: etcdserver: mvcc: database space exceeded",
        ),
        "quota",
    );
    quiet(
        &RULE,
        &output(
            "kubectl logs etcd-m0",
            "error: write /var/lib/etcd/member/wal/0.tmp: no space left on device",
        ),
    );
}
