//! A rolling update that may stop no old pod, while the old pods leave no room for a new one.

pub mod anti_affinity_deadlock;
pub mod host_port_deadlock;

use unstick_model::{
    Amount, Evidence, Node, Pod, PodSpec, Workload, WorkloadId, compatible, placement,
};

use crate::{
    facts::{node_of, workload_of},
    groups::Group,
    remedy::Line,
    rule::prelude::*,
};

const BLOCKS: &[Effect] =
    &[causes("workload.not-ready", Join::Workload, "its new pod is never scheduled")];
const STEPS: &[Line] = &[
    step(
        "Let the rollout stop one old pod before it starts a new one. This also keeps it \
                 from recurring.",
        r#"<n> patch deployment <workload> --type=merge -p '{"spec":{"strategy":{"rollingUpdate":{"maxUnavailable":1,"maxSurge":0}}}}'"#,
    ),
    step(
        "If an operator reverts that, scale the old ReplicaSet down by one instead. \
                 Deleting old pod <old-pod> usually works too, but its replacement can win the \
                 place.",
        "<n> scale replicaset <old-set> --replicas=<fewer>",
    ),
    note(
        "To keep it from recurring, have the Deployment's owner (its operator, chart or \
                 repository) set that strategy.",
    ),
];
const ROLLED_OUT: &[Line] = &[verify("<n> rollout status deployment/<workload>")];
const NEXT: &[Line] = &[
    step(
        "Shows the rollout strategy and the replica count.",
        "<n> get deployment <workload> -o yaml",
    ),
    step("Shows which revisions' pods run, and where.", "<n> get pods -o wide"),
];

/// A Deployment whose pod the scheduler has refused.
pub struct Refused<'a> {
    pub group: Group<'a, WorkloadId>,
    pub deployment: Option<&'a Workload>,
    pub pending: Option<&'a Pod>,
    /// Pods of other revisions that have a node.
    pub old: Vec<&'a Pod>,
    /// Pods of the refused one's revision that have a node.
    pub placed: Vec<&'a Pod>,
    /// Shows old pods where they are not listed themselves.
    old_revision: Option<Evidence>,
}

pub fn refused<'a>(facts: &'a Facts, sign: Sign) -> Vec<Refused<'a>> {
    let mut suspects = facts.workloads_in(&["Pending"]);
    if suspects.is_empty() {
        let deployments = facts.snapshot.deployments.iter();
        suspects.extend(
            deployments.map(|d| WorkloadId::new("Deployment", d.namespace.as_deref(), &d.name)),
        );
    }
    let groups = by_workload(facts.signals(sign), [], suspects);
    groups.into_iter().map(|group| Refused::new(facts, group)).collect()
}

/// Deadlocks that the scheduler has not described, but that the objects show: `repels` says whether
/// the template keeps its pods apart, and an old pod is on every node in sight that could take one.
pub fn unexplained<'a>(facts: &'a Facts, repels: impl Fn(&PodSpec) -> bool) -> Vec<Refused<'a>> {
    let deployments = facts
        .snapshot
        .deployments
        .iter()
        .filter(|d| repels(&d.template) && d.may_take_down() == Some(0));
    let ids = deployments.map(|d| WorkloadId::new("Deployment", d.namespace.as_deref(), &d.name));
    let silent = ids.filter(|id| !facts.was_refused_a_node(id));
    let refused =
        silent.map(|id| Refused::new(facts, Group { key: Some(id), signals: Vec::new() }));
    let has_no_room = |refused: &Refused| {
        let nodes = refused
            .deployment
            .map(|d| placement::eligible_nodes(facts.snapshot, &d.template))
            .unwrap_or_default();
        let waited = refused.pending.is_some_and(|pod| {
            pod.node.is_none() && !facts.trouble_age(pod).is_under(patience::POD)
        });
        waited && !nodes.is_empty() && refused.old.len() + refused.placed.len() >= nodes.len()
    };
    refused.filter(has_no_room).collect()
}

impl<'a> Refused<'a> {
    fn new(facts: &'a Facts, group: Group<'a, WorkloadId>) -> Self {
        let id = group.key.as_ref();
        let pods = id.map(|id| facts.pods_of(id)).unwrap_or_default();
        let named = group.signals.iter().find_map(|signal| facts.pod_at(&signal.site));
        let pending = named.or(pods.iter().copied().find(|pod| pod.state() == "Pending"));
        let hash = pending
            .and_then(Pod::template_hash)
            .or(group.pod().and_then(unstick_model::template_hash_of_pod_name));
        let running = pods.iter().copied().filter(|pod| {
            !placement::has_ended(pod)
                && (node_of(pod).is_some() || !matches!(pod.state(), "" | "Pending"))
        });
        let (placed, old) = running.partition(|pod| hash.is_none() || pod.template_hash() == hash);
        let deployment =
            id.and_then(|id| facts.snapshot.deployments.get(id.namespace.as_deref(), &id.name));
        // As many nodes repel it as there are replicas, so the refused pod is one more: a surge.
        let replicas = deployment.and_then(|deployment| deployment.replicas.as_ref());
        let repelling =
            group.signals.iter().filter(|s| s.sign == Sign::AntiAffinity).find_map(|s| s.counts);
        let surplus = replicas.filter(|wanted| {
            pods.is_empty() && repelling.is_some_and(|(nodes, _)| nodes == wanted.value)
        });
        let old_revision = id
            .and_then(|id| old_revision(facts, id, deployment, hash))
            .or(surplus.map(|wanted| wanted.cite()));
        Self { group, deployment, pending, old, placed, old_revision }
    }

    pub fn has_two_revisions(&self) -> bool {
        !self.old.is_empty() || self.old_revision.is_some()
    }

    /// Whether the pod is waiting for a cordoned or absent node as much as for anything else.
    pub fn awaits_a_node(&self, facts: &Facts) -> bool {
        let with_ours =
            |out: &Signal| self.group.signals.iter().any(|signal| signal.message == out.message);
        let out = facts.nodes_where(|node| node.is_cordoned() || node.is_ready() == Some(false));
        let spec = self.pending.filter(|pod| pod.whole).map(|pod| &pod.spec);
        // The scheduler looks at a cordon first, so it also counts nodes that would never do.
        let would_do = |node: &&Node| {
            spec.is_none_or(|spec| placement::is_eligible(spec, node) != Some(false))
                && !self
                    .old
                    .iter()
                    .chain(&self.placed)
                    .any(|pod| pod.is_serving() && pod.node.as_ref() == Some(&node.name))
        };
        facts.signals(Sign::CandidateNodeOut).any(with_ours)
            && (out.is_empty() || out.iter().any(would_do))
    }

    /// An old pod is on its way out, or has just gone, so the refusal is about to be out of date.
    pub fn is_making_room(&self) -> bool {
        let replicas = self.deployment.and_then(|deployment| value(&deployment.replicas));
        let whole = self.pending.is_some_and(|pod| pod.whole);
        let short = whole
            && replicas.is_some_and(|wanted| self.old.len() + self.placed.len() < wanted as usize);
        self.old.iter().any(|pod| pod.is_terminating()) || (short && self.has_two_revisions())
    }

    pub fn is_deadlocked(&self, facts: &Facts) -> bool {
        // With the default 25%, four replicas are the fewest that may lose one.
        let stops_none = match self.deployment.and_then(Workload::may_take_down) {
            Some(pods) => pods == 0,
            None => {
                self.replicas() < 4
                    && !self.group.key.as_ref().is_some_and(|id| id.name.starts_with("router-"))
            }
        };
        self.group.key.as_ref().is_some_and(|id| id.kind == "Deployment")
            && self.has_two_revisions()
            && stops_none
            && !self.is_making_room()
            && !self.awaits_a_node(facts)
    }

    pub fn replicas(&self) -> u32 {
        let wanted = self.deployment.and_then(|deployment| value(&deployment.replicas));
        wanted.unwrap_or((self.old.len() + self.placed.len()).max(1) as u32)
    }

    /// `obstacle` says what the old pods do to the new one.
    fn deadlock(&self, facts: &Facts, obstacle: &str) -> Draft {
        let limit = self.deployment.and_then(|deployment| deployment.max_unavailable.as_ref());
        let replicas = self.replicas();
        let arithmetic = match limit.map(|limit| limit.value) {
            Some(share @ Amount::Percent(1..)) => {
                format!("maxUnavailable ({share} of {replicas}, rounded down to 0)")
            }
            Some(_) => "maxUnavailable (0)".into(),
            None => "the rollout".into(),
        };
        let summary = format!(
            "{} cannot roll out: {obstacle}, and {arithmetic} lets no old pod stop \
                     first. Waiting will not help.",
            self.group.called()
        );
        let old = self.old.first();
        let old_set =
            old.and_then(|pod| Some(format!("{}-{}", workload_of(pod).name, pod.template_hash()?)));
        let old_set =
            old_set.or(self.deployment.and_then(|d| d.old_sets.first()).map(|set| set.0.clone()));
        let fewer = (self.old.len() as u32).checked_sub(1).unwrap_or(replicas.saturating_sub(1));
        let draft = Draft::workload(facts, self.group.key.as_ref(), summary)
            .seen(limit.map(|limit| limit.cite()))
            .seen(old.map(|pod| pod.origin.cite()).or(self.old_revision.clone()))
            .shown_by(self.group.signals.iter().copied())
            .likely_if(self.group.signals.is_empty(), "The scheduler's own reason is not shown.")
            .with("old-pod", old.map(|pod| &*pod.name))
            .with("old-set", old_set.as_deref())
            .with("fewer", &*fewer.to_string())
            .likely_if(
                limit.is_none(),
                "Its strategy is not shown; the default behaves so below four replicas.",
            );
        // Without the strategy only time tells a deadlock from an old pod that is about to stop.
        let young = limit.is_none() && draft.age.is_under(patience::POD);
        draft.standing_if(young, Standing::Unsettled)
    }
}

fn old_revision(
    facts: &Facts,
    id: &WorkloadId,
    deployment: Option<&Workload>,
    hash: Option<&str>,
) -> Option<Evidence> {
    let sets = facts.snapshot.replica_sets.iter().filter(|set| {
        set.name
            .rsplit_once('-')
            .is_some_and(|(owner, own)| owner == id.name && hash.is_some_and(|hash| hash != own))
            && compatible(set.namespace.as_deref(), id.namespace.as_deref())
            && set.ready > Some(0)
    });
    let described =
        deployment.into_iter().flat_map(|deployment| &deployment.old_sets).filter(|set| set.1 > 0);
    // Every wanted replica is ready, so the refused pod is one more: a surge.
    let surging = deployment.filter(|d| d.ready.is_some() && d.ready >= value(&d.replicas));
    let told = facts
        .signals(Sign::TwoRevisions)
        .filter(|s| s.site.workload.as_ref().is_some_and(|w| w.is(id)));
    (sets.map(|set| set.origin.cite()))
        .chain(described.map(|set| set.cite()))
        .chain(surging.map(|deployment| deployment.origin.cite()))
        .chain(told.map(|signal| signal.evidence.clone()))
        .next()
}

/// A paste of a stuck rollout, for the tests of the rules that tell its kinds apart.
#[cfg(test)]
pub fn stuck(reason: &str, max_unavailable: &str, other_pod: &str) -> String {
    use crate::testing::*;
    let spec = format!(
        "spec:\n  replicas: 1\n  strategy:\n    rollingUpdate:\n      maxUnavailable: \
                 {max_unavailable}"
    );
    pods(&format!(
        "shop gate-7d9c5b6f48-x2b4c 0/1 Pending 0 2h <none> <none>\nshop {other_pod} 0 \
                 9d 10.0.0.5 w1"
    )) + &output("oc -n shop get deployment gate -o yaml", &spec)
        + &event(
            "gate-7d9c5b6f48-x2b4c",
            "FailedScheduling",
            &format!("0/1 nodes are available: 1 node(s) {reason}."),
        )
}
