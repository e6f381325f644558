//! Go's `crypto/x509`. The same error means different things for different peers.

use unstick_model::host_of;

use super::{
    Pattern, Sign, Signal, cluster_version::is_graph_request, hit::*, images, kubelet, pattern,
};

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(
        Sign::KubeletUntrusted,
        &[
            "x509: certificate signed by unknown",
            "x509: certificate is valid for",
            "x509: certificate is not valid for any",
            "x509: cannot validate certificate for",
            "x509: certificate relies on legacy Common Name",
        ],
    )
    .read(untrusted)
    .in_pod_logs()
    .in_host_logs(),
    pattern(Sign::CertificateExpired, &["has expired or is not yet valid"])
        .read(out_of_date)
        .in_pod_logs()
        .in_host_logs(),
    pattern(Sign::KubeletCertificateExpired, &["bootstrap client certificate"])
        .read(|hit, signal| hit.just_after(120).contains("is expired").then_some(signal))
        .in_host_logs(),
    pattern(Sign::KubeletCertificateExpired, &["currently active client certificate has expired"])
        .in_host_logs(),
    pattern(
        Sign::CertificateNotYetValid,
        &["token is not valid yet", "token is issued in the future", "used before issued"],
    )
    .in_pod_logs(),
    // `issuer=CN = NODE-ca@1697535611`
    pattern(Sign::SelfSignedKubelet, &["-ca@1"]).read(|hit, signal| {
        let node = last_word(hit.before).rsplit('=').next();
        hit.near(&["issuer", "Issuer"]).then(|| signal.on_node(node))
    }),
];

const ROUTES: &[&str] =
    &[".apps.", "RouterCerts", "RouteHealth", "OAuthServerRoute", "route hostname"];

/// The host in the request that failed.
fn peer<'a>(hit: &Hit<'a>) -> Option<&'a str> {
    let request = hit.just_before(400);
    let url = request.rfind("https://").and_then(|at| word(&request[at..]));
    url.map(host_of).or_else(|| word_after_last(request, "route hostname "))
}

/// A registry's or the update service's certificate is part of their own causes.
fn is_outside_the_cluster(hit: &Hit) -> bool {
    images::is_pull(hit) || is_graph_request(hit)
}

fn untrusted(hit: &Hit, signal: Signal) -> Option<Signal> {
    let request = hit.just_before(400);
    let signal = signal.named(peer(hit));
    if is_outside_the_cluster(hit) || request.contains("calling webhook") {
        None
    } else if let Some(site) = kubelet::kubelet_endpoint(hit) {
        Some(kubelet::at_kubelet(site, signal))
    } else if has_any(request, &["Unable to register node", "Error updating node status"]) {
        let node = word_after(request, "register node \"");
        Some(signal.on_node(node).with_sign(Sign::ApiServerUntrusted))
    } else {
        has_any(request, ROUTES).then(|| signal.with_sign(Sign::IngressUntrusted))
    }
}

fn out_of_date(hit: &Hit, signal: Signal) -> Option<Signal> {
    let times = hit.just_after(100);
    let signal = signal.named(peer(hit));
    if times.contains(" is before ") {
        let since = word_after(times, " is before ");
        return Some(signal.with_sign(Sign::CertificateNotYetValid).detailed(since));
    }
    let signal = signal.detailed(word_after(times, " is after "));
    match kubelet::kubelet_endpoint(hit) {
        _ if is_outside_the_cluster(hit) => None,
        Some(site) => {
            Some(kubelet::at_kubelet(site, signal).with_sign(Sign::KubeletCertificateExpired))
        }
        None => Some(signal),
    }
}
