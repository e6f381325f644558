//! Network plugins, Go's resolver and CoreDNS.

use super::{Pattern, Sign, cluster_version::GRAPH, hit::*, images, pattern};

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
            "readinessindicatorfile",
            "ReadinessIndicatorFile",
            "/run/flannel/subnet.env: no such file",
            "/var/lib/calico/nodename: no such file",
            "unable to connect to Cilium",
            "failed to find plugin \"",
        ],
    )
    .in_host_logs(),
    pattern(Sign::PluginDown, &["failed to run ovnkube", "Failed to start sdn"]).in_pod_logs(),
    // `lookup NAME on ADDRESS:53: ANSWER`
    pattern(Sign::LookupFailed, &["lookup "])
        .read(|hit, signal| {
            let answers =
                ["no such host", "server misbehaving", "i/o timeout", "connection refused"];
            let (host, rest) = hit.just_after(260).split_once([' ', ':'])?;
            let from_resolver = rest.starts_with("on ") || rest.starts_with(' ');
            let answer =
                answers.iter().filter(|a| rest.contains(*a)).min_by_key(|a| rest.find(*a))?;
            (from_resolver && is_name(host) && !images::is_pull(hit) && !hit.before.contains(GRAPH))
                .then(|| signal.named(Some(host)).detailed(Some(answer)))
        })
        .in_pod_logs()
        .in_host_logs(),
    pattern(Sign::LookupFailed, &["canary HTTP request: DNS error"]),
    pattern(Sign::UpstreamDnsFailed, &["plugin/errors"])
        .read(|hit, signal| {
            let upstream = word_after(hit.after, "->")?.strip_suffix(":53")?;
            Some(signal.named(Some(upstream)))
        })
        .in_pod_logs(),
    pattern(Sign::UpstreamDnsFailed, &["plugin/loop: Loop"]).in_pod_logs(),
];
