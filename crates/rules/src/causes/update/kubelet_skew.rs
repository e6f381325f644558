use super::{NO_FORCE, REFUSES};
use crate::rule::prelude::*;

rule! {
    /// Some kubelets would be too far behind the API server after the next minor update.
    ///
    /// Their nodes were left behind by a paused or degraded pool, or are RHEL or Windows workers
    /// that are updated separately. Mixed versions during a rollout are normal.
    id: "update.kubelet-skew",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[REFUSES],
    plan: Plan {
        safety: Safety::Manual,
        risk: "the lagging nodes drain and reboot as they catch up",
        never: &[
            "delete nodes just to clear the condition",
            "take a kubelet past the API server's version, or update it on an undrained node",
            NO_FORCE,
        ],
        steps: &[
            step("See which nodes lag.", "<oc> get nodes -o wide"),
            step(
                "See whether their pool is paused or degraded.",
                "oc get machineconfigpools -o \
                 custom-columns=NAME:.metadata.name,PAUSED:.spec.paused,\
                 DEGRADED:.status.degradedMachineCount",
            )
            .when("openshift"),
            note(
                "Let them catch up: unpause or mend the pool, or update those workers by their \
                 own procedure.",
            ),
        ],
        verify: &[
            verify("oc adm upgrade").when("openshift"),
            verify("sudo kubeadm upgrade plan").when("!openshift"),
        ],
    },
    next: &[
        step("Shows whether an update was requested, and why it is refused.", "oc adm upgrade")
            .when("openshift"),
        step("Shows each kubelet's version.", "<oc> get nodes").when("!openshift"),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let list = facts.signals(Sign::KubeletSkew).find_map(|signal| signal.detail.as_deref());
    let summary = format!(
        "the kubelets on {} would be too far behind the API server.",
        list.unwrap_or("some nodes")
    );
    let Some(draft) = super::gate(facts, Sign::KubeletSkew, Vec::new(), &summary) else {
        return Vec::new();
    };
    let nodes = list
        .into_iter()
        .flat_map(|list| list.split([',', ' ']))
        .filter_map(|name| facts.node(name));
    vec![nodes.fold(draft, |draft, node| draft.in_pool(facts.snapshot.pool_of(node)))]
}

#[test]
fn refuses_only_when_asked() {
    let message = "Kubelet minor versions on nodes w1 and w2 will not be supported in the next \
             OpenShift minor version upgrade.";
    super::refuses_only_when_asked(&RULE, message, "w1 and w2");
}
