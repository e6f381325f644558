use crate::rule::prelude::*;

rule! {
    /// The requested release was not accepted, so the update has not begun.
    id: "update.refused",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[],
    next: &[
        step("Gives every reason for the refusal.", "oc adm upgrade"),
        step(
            "Shows the pod that downloads the release.",
            "<oc> -n openshift-cluster-version get pods,events",
        ),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let (mut refusals, condition) = (facts.refusals(), facts.rejected_release());
    // Green operators are no all-clear to someone whose update is turned down.
    refusals.extend(facts.signals(Sign::ReportedRejection).filter(|_| facts.pace == Pace::Idle));
    if refusals.is_empty() && condition.is_none() {
        return Vec::new();
    }
    let mut draft = Draft::version("the requested update was refused, and has not begun.")
        .shown_by(refusals)
        .seen(condition.map(|condition| condition.origin.cite()));
    draft.scope.namespaces.insert("openshift-cluster-version".into());
    vec![draft]
}

#[test]
fn an_unknown_reason_stays_unexplained() {
    use crate::testing::*;
    let text = output(
        "oc adm upgrade",
        "Cluster version is 4.15.2\n\nReleaseAccepted=False\n\n  Reason: \
                 PreconditionChecks\n  Message: Preconditions failed for payload loaded \
                 version=\"4.16.1\": something new",
    );
    plays(&RULE, unstick_model::Role::Unexplained, &text);
    quiet(&RULE, &output("oc adm upgrade", "Cluster version is 4.15.2"));
}
