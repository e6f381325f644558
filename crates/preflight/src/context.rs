//! What every check needs to know: the kind of cluster, the update, and how much was seen.

use std::collections::BTreeSet;

use unstick_model::{placement::Placement, *};

use crate::{
    Version,
    outcome::{Gap, Need, Outcome, Stop},
};

pub struct Context<'a> {
    pub snapshot: &'a Snapshot,
    pub diagnosis: &'a Diagnosis,
    pub placement: Placement<'a>,
    pub openshift: bool,
    /// `oc` or `kubectl`.
    pub cli: &'static str,
    /// OpenShift's version, or else that of the newest kubelet.
    pub current: Option<Version>,
    pub target: Option<&'a Version>,
}

/// A change of minor version, as `(major, minor)` series.
#[derive(Clone, Copy)]
pub struct MinorUpdate {
    pub from: (u32, u32),
    pub to: (u32, u32),
    /// No `--to` was given, so nothing that stops only this update is a blocker.
    pub assumed: bool,
}

impl<'a> Context<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        diagnosis: &'a Diagnosis,
        target: Option<&'a Version>,
    ) -> Self {
        let openshift = snapshot.cluster_version.is_some()
            || !snapshot.operators.is_empty()
            || !snapshot.pools.is_empty()
            || snapshot.nodes.iter().any(|node| node.is_under_update().is_some());
        let current = if openshift {
            let cluster = snapshot.cluster_version.as_ref();
            cluster.and_then(|cluster| {
                cluster.version.as_ref().or(cluster.desired.as_ref())?.parse().ok()
            })
        } else {
            snapshot.nodes.iter().filter_map(kubelet_version).max_by_key(Version::series)
        };
        let cli = if openshift || snapshot.client == Some(Client::Oc) { "oc" } else { "kubectl" };
        Self {
            snapshot,
            diagnosis,
            placement: Placement::new(snapshot),
            openshift,
            cli,
            current,
            target,
        }
    }

    pub fn only_openshift(&self) -> Result<(), Stop> {
        if self.openshift {
            return Ok(());
        }
        let unseen = Gap::new("the ClusterVersion was not seen", "oc get clusterversion -o yaml");
        if self.snapshot.lost.contains("ClusterVersion") {
            Err(Gap { need: Need::Always, ..unseen }.into())
        } else if self.snapshot.nodes.iter().any(|node| node.whole) || self.snapshot.live {
            Err(Stop::NotApplicable("not an OpenShift cluster"))
        } else {
            Err(unseen.into())
        }
    }

    pub fn cluster_version(&self) -> Result<&'a ClusterVersion, Stop> {
        self.only_openshift()?;
        let cluster = self.snapshot.cluster_version.as_ref().filter(|cluster| cluster.whole);
        Ok(cluster.ok_or_else(|| self.unseen("ClusterVersion", "clusterversion"))?)
    }

    /// `SingleReplica`, `DualReplica`, `HighlyAvailable` or `External`.
    pub fn topology(&self) -> Option<&str> {
        self.snapshot
            .field("Infrastructure", "status.controlPlaneTopology")
            .map(|text| text.as_str())
    }

    pub fn only_where_nodes_are_drained(&self) -> Result<(), Stop> {
        let alone = self.snapshot.nodes.len() == 1 && self.snapshot.lists_all("Node", None);
        if alone || self.topology() == Some("SingleReplica") {
            return Err(Stop::NotApplicable("a single-node cluster is not drained"));
        }
        Ok(())
    }

    /// The pool of `node`, if that pool is paused and the node therefore left alone.
    pub fn paused_pool_of(&self, node: &'a Node) -> Option<&'a Pool> {
        let pool = self.snapshot.pools.named(self.snapshot.pool_of(node)?)?;
        (value(&pool.paused) == Some(true)).then_some(pool)
    }

    pub fn unseen(&self, kind: &str, resource: &str) -> Gap {
        let command = format!("{} get {resource} -o yaml", self.cli);
        if self.snapshot.lost.contains(kind) {
            let why = format!("{kind} objects were forbidden, damaged or cut off");
            Gap { need: Need::Always, ..Gap::new(why, command) }
        } else {
            Gap::new(format!("no full list of {kind} objects was seen"), command)
        }
    }

    /// Notes a gap unless every object of `kind` was seen, or as many as this kind of input holds.
    pub fn expect_all(&self, outcome: &mut Outcome, kind: &str, resource: &str) {
        if self.snapshot.lists_all(kind, None) {
            return;
        }
        let mut gap = self.unseen(kind, resource);
        let lost = self.snapshot.lost.contains(kind);
        match self.extent(kind).filter(|_| !lost) {
            Some(extent) => outcome
                .limits
                .push(NextStep { why: format!("{kind} objects {extent}"), ..gap.step }),
            None => {
                if resource.ends_with("-A") && !lost {
                    gap.step.why += "; keep the command above its output, to show that";
                }
                outcome.gaps.push(gap);
            }
        }
    }

    /// How far an input that is not the whole cluster reaches, if that is far enough to pass on.
    fn extent(&self, kind: &str) -> Option<&'static str> {
        let snapshot = self.snapshot;
        let is_listed = |namespace: &str| snapshot.lists_all(kind, Some(namespace));
        let lists = snapshot.listed.iter().filter(|(listed, _)| listed == kind).count();
        let platform: BTreeSet<_> =
            snapshot.operators.iter().flat_map(|operator| &operator.namespaces).collect();
        // Operators also name namespaces that do not exist on every platform.
        let has_platform = match self.openshift {
            true => platform.iter().filter(|name| is_listed(name)).count() * 2 > platform.len(),
            false => is_listed("kube-system") && lists > 1,
        };
        let is_sampled = match kind {
            "APIService" => !snapshot.api_services.is_empty(),
            _ => kind == "APIRequestCount" && snapshot.resources_of(kind).next().is_some(),
        };
        if has_platform {
            Some("were seen in the collected namespaces only")
        } else if is_sampled {
            Some("were seen, but perhaps not all")
        } else if lists == 0 && self.is_in_a_file_of_all_namespaces(kind) {
            Some("were taken to be those of every namespace")
        } else {
            None
        }
    }

    /// `kubectl get` reads one namespace or all, so a file with several was saved with `-A`.
    fn is_in_a_file_of_all_namespaces(&self, kind: &str) -> bool {
        let snapshot = self.snapshot;
        let objects = || {
            let pods = snapshot.pods.iter().map(|pod| ("Pod", &pod.meta));
            let deployments = snapshot.deployments.iter().map(|it| ("Deployment", &it.meta));
            let budgets = snapshot.budgets.iter().map(|it| ("PodDisruptionBudget", &it.meta));
            pods.chain(deployments).chain(budgets).filter(|(_, meta)| meta.whole)
        };
        objects().find(|(own, _)| *own == kind).is_some_and(|(_, first)| {
            objects().any(|(_, other)| {
                other.origin.source == first.origin.source && other.namespace != first.namespace
            })
        })
    }

    /// The update to judge by. A check that calls this has not passed without a `--to`.
    pub fn minor_update(&self, outcome: &mut Outcome) -> Result<MinorUpdate, Stop> {
        let need = if self.target.is_some() { Need::IfCore } else { Need::Never };
        let resource = if self.openshift { "clusterversion" } else { "nodes" };
        let command = format!("{} get {resource} -o yaml", self.cli);
        let unknown = || Gap { need, ..Gap::new("the cluster's version was not seen", &command) };
        let from = self.current.as_ref().ok_or_else(unknown)?.series();
        match self.target.map(Version::series) {
            None => {
                let to = (from.0, from.1 + 1);
                let command = format!("unstick preflight --to {}.{}", to.0, to.1);
                outcome.gaps.push(Gap::new("no target version was given", command).excused());
                Ok(MinorUpdate { from, to, assumed: true })
            }
            Some(to) if (to.0 == 1) != (from.0 == 1) => {
                Err(Stop::NotApplicable("the target is a version of another product"))
            }
            Some(to) if to > from => Ok(MinorUpdate { from, to, assumed: false }),
            Some(_) => Err(Stop::NotApplicable("this stops only a change of minor version")),
        }
    }

    /// What the diagnosis found under `id`, as blockers of `update`.
    pub fn diagnosed(&self, id: &str, update: MinorUpdate) -> Vec<Finding> {
        let found = self.diagnosis.findings.iter().filter(|finding| finding.id == id);
        let role = if update.assumed { Role::Warning } else { Role::Root };
        found.map(|finding| Finding { role, caused_by: Vec::new(), ..finding.clone() }).collect()
    }
}

pub fn kubelet_version(node: &Node) -> Option<Version> {
    node.kubelet_version.as_ref()?.parse().ok()
}
