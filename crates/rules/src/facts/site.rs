//! Which node, pod, workload or pool something is about.

use std::net::IpAddr;

use unstick_model::{About, Node, Pod, Snapshot, WorkloadId};

use crate::platform::{self, Duty};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// A node's name; its address where no name is known for it.
    pub node: Option<String>,
    pub namespace: Option<String>,
    pub pod: Option<String>,
    pub workload: Option<WorkloadId>,
    pub pool: Option<String>,
}

impl Site {
    pub fn of_node(node: &str) -> Self {
        Self { node: Some(node.into()), ..Self::default() }
    }

    pub fn of_pod(namespace: Option<&str>, pod: &str) -> Self {
        Self { namespace: namespace.map(Into::into), pod: Some(pod.into()), ..Self::default() }
    }

    pub fn of_workload(kind: &str, namespace: Option<&str>, name: &str) -> Self {
        let workload = match kind {
            "ReplicaSet" => WorkloadId::of_replica_set(namespace, name),
            _ => WorkloadId::new(kind, namespace, name),
        };
        Self { namespace: namespace.map(Into::into), workload: Some(workload), ..Self::default() }
    }

    pub fn of(about: &About) -> Self {
        let namespace = about.namespace.as_deref();
        let site = match (about.kind.as_deref(), about.name.as_deref()) {
            (Some("Pod"), Some(name)) => Self::of_pod(namespace, name),
            (Some("Node"), Some(name)) => return Self::of_node(name),
            (Some("MachineConfigPool"), Some(name)) => {
                Self { pool: Some(name.into()), ..Self::default() }
            }
            (
                Some(kind @ ("Deployment" | "DaemonSet" | "StatefulSet" | "ReplicaSet" | "Job")),
                Some(name),
            ) => Self::of_workload(kind, namespace, name),
            _ => Self { namespace: about.namespace.clone(), ..Self::default() },
        };
        Self { node: about.node.clone(), ..site }
    }

    /// Fills in what `snapshot` knows: a pod's node and workload, a node's full name and pool.
    pub fn resolve(&mut self, snapshot: &Snapshot) {
        let known = self.node.as_deref().and_then(|node| node_name(snapshot, node));
        if let Some(name) = self.pod.as_deref() {
            let pod = snapshot.pods.get(self.namespace.as_deref(), name);
            self.namespace = self.namespace.take().or(pod.and_then(|pod| pod.namespace.clone()));
            let namespace = self.namespace.as_deref();
            let host = match pod {
                Some(pod) => node_of(pod),
                None => platform::node_pod(namespace, name).map(|pod| pod.node),
            };
            if known.is_none() && self.node.as_deref().is_none_or(is_address) {
                self.node = host.map(Into::into).or(self.node.take());
            }
            let workload = pod.map_or_else(|| workload_of_name(namespace, name), workload_of);
            self.workload = Some(WorkloadId { namespace: self.namespace.clone(), ..workload });
        }
        if let Some(name) = self.node.as_deref().and_then(|node| node_name(snapshot, node)) {
            let pool = snapshot.nodes.named(name).and_then(|node| snapshot.pool_of(node));
            self.pool = self.pool.take().or(pool.map(Into::into));
            self.node = Some(name.into());
        }
    }
}

/// The name of the node that has this name, short name or address.
fn node_name<'a>(snapshot: &'a Snapshot, text: &str) -> Option<&'a str> {
    let short = |name: &str| !is_address(text) && name.split('.').next() == Some(text);
    let listed = |node: &&Node| short(&node.name) || node.addresses.iter().any(|a| a == text);
    let node = snapshot.nodes.named(text).or_else(|| snapshot.nodes.iter().find(listed));
    node.map(|node| node.name.as_str()).or_else(|| {
        let mut members = snapshot.etcd.members.iter().filter(|member| member.has_started());
        let member = members.find(|member| member.address() == Some(text) || short(&member.name));
        member.map(|member| member.name.as_str())
    })
}

pub fn is_address(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

pub fn node_of(pod: &Pod) -> Option<&str> {
    let named_after = || Some(platform::node_pod(pod.namespace.as_deref(), &pod.name)?.node);
    pod.node.as_deref().or_else(named_after)
}

pub fn workload_of(pod: &Pod) -> WorkloadId {
    match platform::duty_of(pod) {
        Some(_) => workload_of_name(pod.namespace.as_deref(), &pod.name),
        None => pod.workload(),
    }
}

fn workload_of_name(namespace: Option<&str>, name: &str) -> WorkloadId {
    match platform::node_pod(namespace, name) {
        // Each retry has a new name, and a key must not change with it.
        Some(platform::NodePod { duty: Duty::Installer { .. }, node }) => {
            WorkloadId::new("Pod", namespace, &format!("installer-{node}"))
        }
        Some(_) => WorkloadId::new("Pod", namespace, name),
        None => WorkloadId::of_pod_name(namespace, name),
    }
}
