use std::collections::BTreeMap;

use crate::rule::prelude::*;

rule! {
    /// The API server rejects as invalid an object that an operator must update.
    ///
    /// The live object was edited, or was left by an earlier release in a form that cannot be
    /// changed into the new one. The operator retries for ever. A write conflict or a timeout
    /// passes.
    id: "operator.apply-rejected",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[&[causes("update.stalled", Join::Message, "the update cannot apply this object")]],
    plan: Plan {
        safety: Safety::Manual,
        risk: "whatever the object provides is missing between its deletion and the operator's \
               next attempt",
        never: &["delete a CRD, namespace, Secret, claim or volume: its data goes with it"],
        steps: &[
            step(
                "Save the object, and see who last set the field that the error names.",
                "<oc> get <kind> -A --field-selector metadata.name=<name> -o yaml \
                 --show-managed-fields > <name>.yaml",
            ),
            note(
                "Undo that change. If it cannot be undone and the object holds no data, delete \
                 the one in the operator's namespace; the operator makes it again.",
            ),
        ],
        verify: &[verify("<oc> get clusteroperators")],
    },
    next: &[step("Gives the whole error.", "<oc> get clusteroperators -o yaml")],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let mut objects: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for signal in facts.signals(Sign::ApplyRejected) {
        if let Some(object) = signal.name.as_deref().and_then(|name| name.split_once('/')) {
            objects.entry(object).or_default().push(signal);
        }
    }
    let drafts = objects.into_iter().map(|((kind, name), signals)| {
        let error = signals[0].detail.as_deref().unwrap_or_default();
        let summary =
            format!("the API server rejects the update of {kind} {name} as invalid: {error}.");
        let draft =
            Draft::new(Subject::new(kind, None, name), summary).shown_by(signals.iter().copied());
        draft.with("kind", &*kind.to_lowercase()).with("name", name)
    });
    drafts.collect()
}

#[test]
fn a_refused_connection_passes() {
    use crate::testing::*;
    let applying = |error| {
        operator(
            "network",
            &format!("could not apply (apps/v1, Kind=DaemonSet) edge/relay: {error}"),
        )
    };
    fires(
        &RULE,
        &applying(r#"DaemonSet.apps "relay" is invalid: spec.selector: field is immutable"#),
        "DaemonSet relay",
    );
    quiet(&RULE, &applying("dial tcp 192.0.2.1:6443: connect: connection refused"));
}
