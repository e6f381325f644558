use super::roster::Roster;
use crate::rule::prelude::*;

rule! {
    /// etcd's disk is too slow, so leaders change and requests time out.
    ///
    /// Unrelated operators flap with `etcdserver: request timed out`. An occasional slow request,
    /// and leader changes with syncs under 10 ms, are not this.
    id: "etcd.slow-disk",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[
        WRITES_FAIL,
        &[causes("etcd.member-down", Join::NodeOrHidden, "the member misses its health checks")],
    ],
    plan: Plan {
        safety: Safety::Manual,
        risk: "a member is down while its disk is moved, so move one at a time, with the others \
               healthy",
        never: &[
            "benchmark the disk of a member that is already struggling",
            "raise etcd's timeouts as a cure: that only hides it",
        ],
        steps: &[
            step(
                "See how often syncs are slow.",
                "<oc> -n <etcd-namespace> logs etcd-<node> -c etcd --since=1h | grep -c 'slow \
                 fdatasync'",
            ),
            note(
                "Find what else loads that storage (backups, snapshots, other machines), and \
                 move it away.",
            ),
            note(
                "Give etcd a faster or a dedicated disk: 99 of 100 syncs should take under 10 \
                 ms, by the metric etcd_disk_wal_fsync_duration_seconds.",
            ),
        ],
        verify: &[verify(
            "<oc> -n <etcd-namespace> logs etcd-<node> -c etcd --since=10m | grep -c 'slow \
                 fdatasync'",
        )],
    },
    next: &[step(
        "Shows how slow the syncs are.",
        "<oc> -n <etcd-namespace> logs etcd-<node> -c etcd --since=1h | grep 'slow fdatasync'",
    )],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let signals = facts.any_of(&[Sign::SlowDisk, Sign::SlowSync]);
    if signals.is_empty() {
        return Vec::new();
    }
    let mut nodes: Vec<_> =
        signals.iter().filter_map(|signal| signal.site.node.as_deref()).collect();
    nodes.sort_unstable();
    nodes.dedup();
    let place = if nodes.is_empty() { String::new() } else { format!(" on {}", listed(&nodes)) };
    let took = signals
        .iter()
        .find_map(|signal| signal.detail.as_deref())
        .map(|took| format!(": a sync took {took}"));
    let node = nodes.first().copied().filter(|_| nodes.len() == 1);
    let times: u32 = signals.iter().map(|signal| signal.repeats).sum();
    let occasional = times < 2 && !facts.has(Sign::SlowDisk);
    let draft = Draft::node(
        facts,
        node,
        format!("etcd's disk is too slow{place}{}.", took.unwrap_or_default()),
    )
    .with("node", nodes.first().copied())
    .shown_by(signals.iter().copied())
    .citing(facts.signals(Sign::EtcdTimeout).take(1).map(|signal| signal.evidence.clone()))
    .likely_if(occasional, "Only one slow sync is shown.");
    let harmless = (occasional || facts.is_calm() || facts.pace == Pace::Moving)
        && !facts.has(Sign::EtcdTimeout);
    // With no request timing out, slow syncs are no reason for whatever else ails the cluster.
    let unfelt = !draft.firm && facts.signals(Sign::EtcdTimeout).all(|signal| signal.echo);
    if unfelt {
        return Vec::new();
    }
    vec![Roster::new(facts).complete(draft.standing_if(harmless, Standing::Forecast))]
}

#[test]
fn needs_slow_syncs_not_slow_requests() {
    use crate::testing::*;
    let log = |message| {
        output(
            "oc logs -n openshift-etcd etcd-m2",
            &format!("{{\"level\":\"warn\",\"msg\":\"{message}\",\"took\":\"3.9s\"}}\n").repeat(2),
        )
    };
    fires(&RULE, &log("slow fdatasync"), "on m2");
    quiet(&RULE, &log("apply request took too long"));
}
