//! The kinds that rules read, by the names that the API and dumps give them.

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
pub fn static_pod_operator(kind: &str) -> Option<&'static str> {
    match kind {
        "Etcd" => Some("etcd"),
        "KubeAPIServer" => Some("kube-apiserver"),
        "KubeControllerManager" => Some("kube-controller-manager"),
        "KubeScheduler" => Some("kube-scheduler"),
        _ => None,
    }
}

#[test]
fn every_resource_that_rules_ask_for_has_a_kind() {
    for (name, _) in unstick_model::RESOURCE_FIELDS {
        assert!(Kind::named(name).is_some(), "{name}");
    }
}
