//! Network plugins, Go's resolver and CoreDNS.

use super::{Pattern, Sign, cluster_version::is_graph_request, hit::*, images, pattern};

const ANSWERS: [&str; 8] = [
    "no such host",
    "server misbehaving",
    "i/o timeout",
    "connection refused",
    "no route to host",
    "network is unreachable",
    "no answer from DNS server",
    "lame referral",
];

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(
        Sign::PluginUnconfigured,
        &[
            "NetworkPluginNotReady",
            "o CNI configuration file in",
            "Missing CNI default network",
            "cni plugin not initialized",
            "cni config uninitialized",
        ],
    )
    .in_host_logs(),
    pattern(
        Sign::PluginDown,
        &[
            "failed to send CNI request",
            "CmdAdd (shim): timed out waiting",
            "waiting for readinessindicatorfile",
            "waiting for ReadinessIndicatorFile",
            "Daemon not reachable over socketfile",
            "timed out waiting for OVS port binding",
            "failed to get pod annotation: timed out",
            "error getting ClusterInformation",
            "/run/flannel/subnet.env: no such file",
            "/var/lib/calico/nodename: no such file",
            "unable to connect to Cilium",
            "failed to find plugin \"",
        ],
    )
    .in_host_logs(),
    pattern(
        Sign::PluginDown,
        &[
            "failed to run ovnkube",
            "Failed to start sdn",
            "failed to start node network",
            "failed to start default node network",
        ],
    )
    .in_pod_logs(),
    // `lookup NAME on ADDRESS:53: ANSWER`
    pattern(Sign::LookupFailed, &["lookup "])
        .read(|hit, signal| {
            let (host, rest) = hit.just_after(260).split_once([' ', ':'])?;
            let from_resolver = rest.starts_with("on ") || rest.starts_with(' ');
            let answer =
                ANSWERS.iter().filter(|a| rest.contains(*a)).min_by_key(|a| rest.find(*a))?;
            (from_resolver && is_name(host) && !images::is_pull(hit) && !is_graph_request(hit))
                .then(|| signal.named(Some(host)).detailed(Some(answer)))
        })
        .in_pod_logs()
        .in_host_logs(),
    pattern(Sign::LookupFailed, &["canary HTTP request: DNS error"]),
    // nslookup.
    pattern(Sign::LookupFailed, &["server can't find "]).read(|hit, signal| {
        let answer = if hit.near(&["NXDOMAIN"]) { ANSWERS[0] } else { ANSWERS[1] };
        Some(signal.named(word(hit.after)).detailed(Some(answer)))
    }),
    pattern(Sign::UpstreamDnsFailed, &["plugin/errors"])
        .read(|hit, signal| {
            // `HINFO` is the query with which CoreDNS looks for a loop as it starts.
            let address = word_after(hit.after, "->").or(word_after(hit.after, "dial tcp "));
            let upstream = address?.strip_suffix(":53")?.trim_matches(['[', ']']);
            (!hit.after.contains(" HINFO: ")).then(|| signal.named(Some(upstream)))
        })
        .in_pod_logs(),
    pattern(Sign::UpstreamDnsFailed, &["plugin/loop: Loop"]).in_pod_logs(),
];
