//! The names by which commands and tables call a kind.

use crate::kinds::{KINDS, Kind, static_pod_operator};

const SHORT_NAMES: &[(&str, &str)] = &[
    ("cm", "ConfigMap"),
    ("co", "ClusterOperator"),
    ("csr", "CertificateSigningRequest"),
    ("csv", "ClusterServiceVersion"),
    ("deploy", "Deployment"),
    ("ds", "DaemonSet"),
    ("ep", "Endpoints"),
    ("ev", "Event"),
    ("mc", "MachineConfig"),
    ("mcp", "MachineConfigPool"),
    ("no", "Node"),
    ("ns", "Namespace"),
    ("pdb", "PodDisruptionBudget"),
    ("po", "Pod"),
    ("project", "Namespace"),
    ("projects", "Namespace"),
    ("pvc", "PersistentVolumeClaim"),
    ("rs", "ReplicaSet"),
    ("sts", "StatefulSet"),
    ("svc", "Service"),
];

/// `Deployment` for `deploy`, `deployments` or `deployment.apps`.
pub fn kind_named(word: &str) -> Option<&'static str> {
    let (name, group) = word.split_once('.').unwrap_or((word, ""));
    let short = SHORT_NAMES.iter().find(|(short, _)| *short == name);
    let name = short.map_or(name, |(_, kind)| kind);
    let called = |kind: &&Kind| kind.name.eq_ignore_ascii_case(name) || kind.plural == name;
    let served = |kind: &&Kind| kind.group.starts_with(group) || kind.is_in(group);
    KINDS.iter().find(called).filter(served).map(|kind| kind.name)
}

/// A kind that is not known keeps the spelling that it came in.
pub fn kind_or_word(word: &str) -> String {
    kind_named(word).unwrap_or(word).to_owned()
}

pub fn is_namespaced(kind: &str) -> bool {
    Kind::named(kind).is_none_or(|kind| kind.namespaced)
}

/// The name of the only object of `kind` that a cluster has.
pub fn only_name(kind: &str) -> Option<&'static str> {
    match kind {
        "ClusterVersion" => Some("version"),
        "CloudCredential" | "Config" | "Infrastructure" | "Network" | "Proxy" => Some("cluster"),
        _ => static_pod_operator(kind).map(|_| "cluster"),
    }
}

/// Could be the name of an object, and is no placeholder or shell variable.
pub fn is_name(word: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._:*".contains(&byte);
    word.len() <= 253
        && word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !word.ends_with(':')
        && word.bytes().all(plain)
}
