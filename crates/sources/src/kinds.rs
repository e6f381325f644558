//! The kinds that rules read, by the names that the API, dumps and commands give them.

#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    pub name: &'static str,
    pub plural: &'static str,
    /// Empty for the core group. Other groups have kinds named `Node`, `Config` and `Network`.
    pub group: &'static str,
    pub namespaced: bool,
}

const fn cluster(name: &'static str, plural: &'static str, group: &'static str) -> Kind {
    Kind { name, plural, group, namespaced: false }
}

const fn namespaced(name: &'static str, plural: &'static str, group: &'static str) -> Kind {
    Kind { name, plural, group, namespaced: true }
}

const ADMISSION: &str = "admissionregistration.k8s.io";
const CONFIG: &str = "config.openshift.io";
const MACHINE_CONFIG: &str = "machineconfiguration.openshift.io";
const OPERATOR: &str = "operator.openshift.io";

pub const KINDS: &[Kind] = &[
    namespaced("Event", "events", ""),
    namespaced("Pod", "pods", ""),
    cluster("APIRequestCount", "apirequestcounts", "apiserver.openshift.io"),
    cluster("APIService", "apiservices", "apiregistration.k8s.io"),
    cluster("CertificateSigningRequest", "certificatesigningrequests", "certificates.k8s.io"),
    cluster("CloudCredential", "cloudcredentials", OPERATOR),
    cluster("ClusterOperator", "clusteroperators", CONFIG),
    namespaced("ClusterServiceVersion", "clusterserviceversions", "operators.coreos.com"),
    cluster("ClusterVersion", "clusterversions", CONFIG),
    cluster("Config", "configs", "imageregistry.operator.openshift.io"),
    namespaced("ConfigMap", "configmaps", ""),
    namespaced("DaemonSet", "daemonsets", "apps"),
    namespaced("Deployment", "deployments", "apps"),
    namespaced("Endpoints", "endpoints", ""),
    cluster("Etcd", "etcds", OPERATOR),
    cluster("Infrastructure", "infrastructures", CONFIG),
    namespaced("IngressController", "ingresscontrollers", OPERATOR),
    cluster("KubeAPIServer", "kubeapiservers", OPERATOR),
    cluster("KubeControllerManager", "kubecontrollermanagers", OPERATOR),
    cluster("KubeScheduler", "kubeschedulers", OPERATOR),
    namespaced("Machine", "machines", "machine.openshift.io"),
    cluster("MachineConfig", "machineconfigs", MACHINE_CONFIG),
    cluster("MachineConfigPool", "machineconfigpools", MACHINE_CONFIG),
    cluster("MutatingWebhookConfiguration", "mutatingwebhookconfigurations", ADMISSION),
    cluster("Namespace", "namespaces", ""),
    cluster("Network", "networks", CONFIG),
    cluster("Node", "nodes", ""),
    namespaced("PersistentVolumeClaim", "persistentvolumeclaims", ""),
    namespaced("PodDisruptionBudget", "poddisruptionbudgets", "policy"),
    cluster("Proxy", "proxies", CONFIG),
    namespaced("ReplicaSet", "replicasets", "apps"),
    namespaced("Secret", "secrets", ""),
    namespaced("Service", "services", ""),
    namespaced("StatefulSet", "statefulsets", "apps"),
    cluster("ValidatingWebhookConfiguration", "validatingwebhookconfigurations", ADMISSION),
    cluster("VolumeAttachment", "volumeattachments", "storage.k8s.io"),
];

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

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }

    pub fn with_plural(plural: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.plural == plural)
    }

    /// Whether `group` serves this kind, now or in an older release.
    pub fn is_in(&self, group: &str) -> bool {
        group == self.group
            || (self.name, group) == ("Event", "events.k8s.io")
            || (self.group, group) == ("apps", "extensions")
    }
}

/// The ClusterOperator of a kind that manages static pods.
pub(crate) fn static_pod_operator(kind: &str) -> Option<&'static str> {
    match kind {
        "Etcd" => Some("etcd"),
        "KubeAPIServer" => Some("kube-apiserver"),
        "KubeControllerManager" => Some("kube-controller-manager"),
        "KubeScheduler" => Some("kube-scheduler"),
        _ => None,
    }
}

/// `Deployment` for `deploy`, `deployments` or `deployment.apps`.
pub(crate) fn kind_of_word(word: &str) -> Option<&'static str> {
    let (name, group) = word.split_once('.').unwrap_or((word, ""));
    let short = SHORT_NAMES.iter().find(|(short, _)| *short == name);
    let name = short.map_or(name, |(_, kind)| kind);
    let called = |kind: &&Kind| kind.name.eq_ignore_ascii_case(name) || kind.plural == name;
    let served = |kind: &&Kind| kind.group.starts_with(group) || kind.is_in(group);
    KINDS.iter().find(called).filter(served).map(|kind| kind.name)
}

/// A kind that is not known keeps the spelling that it came in.
pub(crate) fn kind_or_word(word: &str) -> String {
    kind_of_word(word).unwrap_or(word).to_owned()
}

pub(crate) fn is_namespaced(kind: &str) -> bool {
    Kind::named(kind).is_none_or(|kind| kind.namespaced)
}

/// The name of the only object of `kind` that a cluster has.
pub(crate) fn only_name(kind: &str) -> Option<&'static str> {
    match kind {
        "ClusterVersion" => Some("version"),
        "CloudCredential" | "Config" | "Infrastructure" | "Network" | "Proxy" => Some("cluster"),
        _ => static_pod_operator(kind).map(|_| "cluster"),
    }
}

#[test]
fn every_resource_that_rules_ask_for_has_a_kind() {
    for (name, _) in unstick_model::RESOURCE_FIELDS {
        assert!(Kind::named(name).is_some(), "{name}");
    }
}
