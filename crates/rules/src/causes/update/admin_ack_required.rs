use super::{ACCEPTED, NO_FORCE, REFUSES, STATUS};
use crate::rule::prelude::*;

rule! {
    /// The release has a gate, usually for removed APIs, that an administrator must acknowledge.
    ///
    /// It stops only minor updates. The acknowledgement records a person's judgement, so unstick
    /// never gives it.
    id: "update.admin-ack-required",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[REFUSES],
    plan: Plan {
        safety: Safety::Manual,
        risk: "whatever still calls a removed API breaks in the update; idle workloads and outside tools do not show in the counts",
        never: &["acknowledge before you have checked", NO_FORCE],
        steps: &[
            step("Read the gate, and note its key.", "oc -n openshift-config-managed get configmap admin-gates -o yaml"),
            step("Find the removed APIs that are still called, and migrate their callers.", "oc get apirequestcounts | awk 'NR==1 || NF==4'"),
            step("Acknowledge the gate.", r#"oc -n openshift-config patch configmap admin-acks --type=merge -p '{"data":{"<gate>":"true"}}'"#),
        ],
        verify: ACCEPTED,
    },
    next: STATUS,
}

fn check(facts: &Facts) -> Vec<Draft> {
    let keys = |map: &str| {
        let maps = facts.snapshot.resources_of("ConfigMap").filter(|object| object.name == map);
        maps.flat_map(|object| object.fields.keys())
            .filter_map(|key| key.strip_prefix("data."))
            .collect::<Vec<_>>()
    };
    let (gates, acknowledged) = (keys("admin-gates"), keys("admin-acks"));
    let gate = crate::groups::only(gates.into_iter().filter(|gate| !acknowledged.contains(gate)));
    let draft = super::gate(
        facts,
        Sign::AdminAck,
        "an administrator has not acknowledged the release's gate.",
    );
    draft.map(|draft| draft.with("gate", gate)).into_iter().collect()
}

#[test]
fn refuses_only_when_asked() {
    super::refuses_only_when_asked(
        &RULE,
        "Kubernetes 1.29 removes APIs which require admin consideration.",
        "acknowledged",
    );
}
