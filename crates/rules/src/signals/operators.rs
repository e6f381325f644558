//! How operators and controllers say what they are waiting for.

use super::{Pattern, Sign, Signal, hit::*, pattern};
use crate::facts::Site;

pub(super) const PATTERNS: &[Pattern] = &[
    // The network operator: `DaemonSet "/ns/name" is not available (awaiting 1 nodes)`.
    pattern(Sign::WaitsForWorkload, &["DaemonSet \"", "Deployment \"", "StatefulSet \""])
        .read_many(network_workload),
    // library-go: `1 of 3 requested instances are unavailable for name.namespace (why)`.
    pattern(Sign::ShortOfControlPlaneReplica, &["requested instances are unavailable for "]).read(
        |hit, signal| {
            let (name, namespace) = word(hit.after)?.split_once('.')?;
            Some(signal.at(Site::of_workload("Deployment", Some(namespace), name)))
        },
    ),
    pattern(
        Sign::ShortOfControlPlaneReplica,
        &[
            "pods have been updated to the latest generation",
            "available replica(s)",
            "kube-apiserver endpoint",
            "kube-apiservers, got",
            "kube-apiserver oauth endpoint",
            "pods available on any node",
        ],
    ),
    pattern(
        Sign::CrashLoop,
        &[
            "crashlooping in ",
            "crashlooping container is waiting in ",
            "crashlooping containers are waiting in ",
        ],
    )
    .read(|hit, signal| {
        let owner = word_after_last(hit.before, "unavailable for ");
        let namespace = owner.and_then(|owner| Some(owner.split_once('.')?.1));
        let pod = hit.after.split_once(" pod").map(|(words, _)| last_word(words))?;
        Some(signal.at(Site::of_pod(namespace, pod)))
    }),
    pattern(Sign::WaitsForWorkload, &["the workload "]).read(|hit, signal| {
        let (namespace, name) = namespaced(word(hit.after)?)?;
        Some(signal.at(Site::of_workload("Deployment", Some(namespace), name)))
    }),
    // The monitoring operator.
    pattern(Sign::WaitsForWorkload, &["waiting for DeploymentRollout of "])
        .read(|hit, signal| workload_after(hit, "Deployment", signal)),
    pattern(Sign::WaitsForWorkload, &["waiting for StatefulsetRollout of "])
        .read(|hit, signal| workload_after(hit, "StatefulSet", signal)),
    // These name the custom resource, after which its StatefulSet is called.
    pattern(Sign::WaitsForWorkload, &["waiting for Prometheus ", "waiting for Alertmanager "])
        .read(|hit, signal| {
            let (namespace, name) = namespaced(word(hit.after)?)?;
            let name = format!("{}-{name}", last_word(hit.phrase).to_lowercase());
            Some(signal.at(Site::of_workload("StatefulSet", Some(namespace), &name)))
        }),
    pattern(Sign::ShortOfDaemonPods, &["waiting for DaemonSetRollout of "])
        .read(|hit, signal| workload_after(hit, "DaemonSet", signal)),
    pattern(
        Sign::ShortOfDaemonPods,
        &[
            "available DNS pods, want",
            "node-resolver pods, want",
            "up-to-date DNS pods, want",
            "node-ca is deploying",
            "node-ca is updating",
            "node-ca does not have",
            "Waiting for DaemonSet to ",
            "machine-config-daemon is not ready",
            "machine-config-server is not ready",
            "waitForDaemonsetRollout",
            "Profiles to be applied",
        ],
    ),
    pattern(Sign::RolloutHung, &["has timed out progressing", "exceeded its progress deadline"]),
    pattern(
        Sign::RouteDown,
        &[
            "OAuthServerRouteEndpointAccessibleController",
            "RouteHealth",
            "CanaryChecksSucceeding=False",
            "CanaryChecksRepetitiveFailures",
            "OAuthRouteCheckEndpointAccessibleController",
            "IngressStateEndpoints",
            "IngressControllerUnavailable",
            "DeploymentReplicasAllAvailable=False",
            "OAuthServerRouteDegraded",
        ],
    ),
    pattern(Sign::CandidateNodeOut, &["requires at least one schedulable and ready node"]),
    pattern(
        Sign::WaitsForWorkload,
        &[
            " replicas available",
            "Waiting for Deployment to ",
            "The deployment has not completed",
            "does not have available replicas",
        ],
    ),
    pattern(Sign::GarbageCollectorStuck, &["GarbageCollectorSyncFailed"]),
    pattern(
        Sign::Vague,
        &[
            "Rollout of the monitoring stack failed",
            "Rolling out the stack",
            "Cluster not available for",
            "credentials requests are failing to sync",
        ],
    ),
];

fn workload_after(hit: &Hit, kind: &str, signal: Signal) -> Option<Signal> {
    let (namespace, name) = namespaced(word(hit.after)?)?;
    Some(signal.at(Site::of_workload(kind, Some(namespace), name)))
}

fn network_workload(hit: &Hit, signal: Signal) -> Vec<Signal> {
    let kind = hit.phrase.trim_end_matches([' ', '"']);
    let Some(waiting) = workload_after(hit, kind, signal) else { return Vec::new() };
    let state = hit.after.split('"').nth(1).unwrap_or_default();
    let mut signals = vec![waiting.clone()];
    let mut also = |sign| signals.push(waiting.clone().with_sign(sign));
    if kind == "DaemonSet" {
        also(Sign::ShortOfDaemonPods);
    } else if state.starts_with(" update is rolling out") {
        also(Sign::TwoRevisions);
    } else if state.contains("(awaiting") {
        also(Sign::ShortOfControlPlaneReplica);
    }
    if state.starts_with(" rollout is not making progress") {
        also(Sign::RolloutHung);
    }
    if let Some(pod) = word_after(state, " - pod ").filter(|_| state.contains("CrashLoopBackOff")) {
        let site = Site::of_pod(waiting.site.namespace.as_deref(), pod);
        signals.push(waiting.at(site).with_sign(Sign::CrashLoop));
    }
    signals
}
