use super::{ACCEPTED, NO_FORCE, REFUSES, STATUS};
use crate::rule::prelude::*;

rule! {
    /// A component is marked unmanaged in the ClusterVersion, so an update could not reconcile it.
    ///
    /// Unlike the other gates, on most releases this one stops patch updates too. An operator's own
    /// `unsupportedConfigOverrides` is something else.
    id: "update.overrides-set",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[REFUSES],
    plan: Plan {
        safety: Safety::Manual,
        risk: "every local change to the overridden objects is reverted",
        never: &[NO_FORCE],
        steps: &[
            step(
                "Save the overrides, and find out why they were set.",
                "oc get clusterversion version -o jsonpath='{.spec.overrides}' > overrides.json",
            ),
            note("Save each object that they name."),
            step(
                "Remove them.",
                r#"oc patch clusterversion version --type=json -p '[{"op":"remove","path":"/spec/overrides"}]'"#,
            ),
        ],
        verify: ACCEPTED,
    },
    next: STATUS,
}

fn check(facts: &Facts) -> Vec<Draft> {
    let unmanaged = facts
        .snapshot
        .cluster_version
        .as_ref()
        .map(|version| &version.unmanaged[..])
        .unwrap_or_default();
    let objects = if unmanaged.is_empty() {
        "a component".into()
    } else {
        listed(unmanaged.iter().map(|o| &o.value))
    };
    let summary = format!("the ClusterVersion's overrides mark {objects} as unmanaged.");
    let state = unmanaged.iter().map(|object| object.cite()).collect();
    super::gate(facts, Sign::OverridesSet, state, &summary).into_iter().collect()
}

#[test]
fn refuses_only_when_asked() {
    super::refuses_only_when_asked(
        &RULE,
        "Disabling ownership via cluster version overrides prevents upgrades.",
        "unmanaged",
    );
}
