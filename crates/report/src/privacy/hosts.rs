//! Tells a private host name from a file name, a field path and a public name.

/// Endings of files and units. Some are countries too, but far less often in a cluster's messages.
const EXTENSIONS: &[&str] = &[
    "go",
    "sh",
    "py",
    "rs",
    "js",
    "md",
    "gz",
    "xz",
    "bz2",
    "zst",
    "tar",
    "tgz",
    "zip",
    "db",
    "so",
    "txt",
    "log",
    "yaml",
    "yml",
    "json",
    "html",
    "conf",
    "cfg",
    "toml",
    "crt",
    "key",
    "pem",
    "csr",
    "sock",
    "service",
    "socket",
    "target",
    "mount",
    "timer",
    "slice",
    "scope",
    "bak",
    "tmp",
    "lock",
    "kubeconfig",
    "ign",
    "env",
    "rpm",
    "wal",
    "snap",
    "d",
];
/// With any two letters, these make even a name of two labels a domain.
const TOP_LEVEL: &[&str] = &[
    "com",
    "net",
    "org",
    "edu",
    "gov",
    "mil",
    "int",
    "info",
    "biz",
    "cloud",
    "dev",
    "app",
    "tech",
    "xyz",
    "site",
    "online",
    "local",
    "localdomain",
    "lan",
    "internal",
    "intra",
    "intranet",
    "corp",
    "home",
    "lab",
    "private",
    "example",
    "test",
    "testing",
    "invalid",
];
/// API groups, label prefixes and in-cluster names: these and all below them.
const PUBLIC_DOMAINS: &[&str] = &[
    "kubernetes.io",
    "k8s.io",
    "x-k8s.io",
    "openshift.io",
    "operators.coreos.com",
    "monitoring.coreos.com",
    "ovn.org",
    "cncf.io",
    "etcd.io",
    "metal3.io",
    "kubevirt.io",
    "operatorframework.io",
    "nmstate.io",
    "svc",
    "cluster.local",
];
/// Only these themselves: their owners have private machines under the same domains.
const PUBLIC_HOSTS: &[&str] = &[
    "quay.io",
    "docker.io",
    "ghcr.io",
    "gcr.io",
    "github.com",
    "registry.redhat.io",
    "access.redhat.com",
    "issues.redhat.com",
    "bugzilla.redhat.com",
    "docs.redhat.com",
    "console.redhat.com",
    "api.openshift.com",
    "docs.openshift.com",
    "mirror.openshift.com",
];
/// The same in every cluster, and they tell the reader what the host is for.
const ROLE_PREFIXES: &[&str] = &[
    "api.",
    "api-int.",
    "apps.",
    "oauth-openshift.apps.",
    "console-openshift-console.apps.",
    "canary-openshift-ingress-canary.apps.",
    "downloads-openshift-console.apps.",
];
const FIELD_ROOTS: &[&str] = &["spec", "status", "metadata", "items", "data", "io"];

/// `word` without its file extensions: a dump names files after nodes.
pub fn without_extensions(mut word: &str) -> &str {
    while let Some((stem, _)) = word.rsplit_once('.').filter(|(_, end)| EXTENSIONS.contains(end)) {
        word = stem;
    }
    word
}

pub fn is_public(host: &str) -> bool {
    let is_below = |domain: &&str| {
        host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    PUBLIC_HOSTS.contains(&host) || PUBLIC_DOMAINS.iter().any(is_below)
}

/// Whether the spelling of `word` alone marks it as a domain name.
pub fn is_domain(word: &str) -> bool {
    let labels: Vec<_> = word.split('.').collect();
    let [first, .., last] = labels[..] else { return false };
    let is_top_level = last.len() == 2 || TOP_LEVEL.contains(&last.to_ascii_lowercase().as_str());
    let has_one_case = !word.contains(char::is_uppercase);
    let is_version = first.trim_start_matches('v').bytes().all(|b| b.is_ascii_digit())
        || is_api_version(labels[1]);
    last.bytes().all(|b| b.is_ascii_alphabetic())
        && !labels.contains(&"")
        && !FIELD_ROOTS.contains(&first)
        && (is_top_level || labels.len() > 2 && has_one_case && !is_version)
}

/// The second label of `ingresses.v1beta1.extensions`.
fn is_api_version(label: &str) -> bool {
    let rest = label.strip_prefix('v').filter(|rest| rest.starts_with(char::is_numeric));
    rest.is_some_and(|rest| matches!(rest.trim_matches(char::is_numeric), "" | "alpha" | "beta"))
}

/// The cluster's domain, if `host` is one of its standard names.
pub fn cluster_domain(host: &str) -> Option<&str> {
    ROLE_PREFIXES.iter().find_map(|prefix| host.strip_prefix(prefix)).filter(|d| d.contains('.'))
}

/// The node in the name of a static pod, its helpers or its Secrets: `etcd-guard-NODE`, `installer-7-NODE`.
pub fn node_of_pod(pod: &str) -> Option<&str> {
    const PREFIXES: &[&str] = &[
        "etcd-",
        "kube-apiserver-",
        "kube-controller-manager-",
        "kube-scheduler-",
        "openshift-kube-scheduler-",
        "installer-",
        "revision-pruner-",
    ];
    let mut rest = PREFIXES.iter().find_map(|prefix| pod.strip_prefix(prefix))?;
    while let Some((part, after)) = rest.split_once('-')
        && (matches!(part, "guard" | "retry" | "peer" | "serving" | "metrics")
            || part.parse::<u32>().is_ok())
    {
        rest = after;
    }
    (!rest.starts_with("operator") && !rest.starts_with("quorum-guard")).then_some(rest)
}
