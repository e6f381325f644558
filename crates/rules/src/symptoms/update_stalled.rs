use crate::{facts::Speaker, platform, rule::prelude::*};

rule! {
    /// The update has stopped, or the cluster-version operator is failing.
    id: "update.stalled",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[],
    next: &[
        step("Shows the pods that the update waits for.", "<n> get pods -o wide")
            .when("api namespace"),
        step("Says why a pod there does not start.", "<n> get events --field-selector type=Warning")
            .when("api namespace"),
        step("Says what the update is waiting for.", "oc adm upgrade").when("api"),
    ],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let version = facts.snapshot.cluster_version.as_ref();
    let failing = version.and_then(|version| version.condition_is("Failing", true));
    let awaited = facts.awaited_operators();
    // The condition lags behind operators that have recovered.
    let stale = !awaited.is_empty()
        && awaited.iter().all(|name| {
            facts.snapshot.operators.named(name).is_some_and(|o| !crate::facts::is_red(o))
        });
    let failing = failing.filter(|_| !stale && !facts.has(Sign::ReleaseRefused));
    if !facts.release_is_rolling_out() && failing.is_none() {
        return Vec::new();
    }
    let mut said =
        facts.any_of(&[Sign::UnableToApply, Sign::WorkingTowards, Sign::WaitsForWorkload]);
    said.retain(|signal| {
        signal.operator().is_none()
            && (signal.sign != Sign::WaitsForWorkload || signal.speaker != Speaker::Event)
    });
    let workloads: Vec<_> = said.iter().filter_map(|signal| signal.site.workload.clone()).collect();
    let names =
        awaited.iter().map(|name| name.to_string()).chain(workloads.iter().map(|w| w.name.clone()));
    let waiting = Some(listed(names))
        .filter(|names| !names.is_empty())
        .map(|names| format!(", waiting for {names}"));
    let state = match facts.release_is_rolling_out() {
        true => format!("the update {}", facts.update_age().in_state("running")),
        false => "the cluster-version operator is failing".into(),
    };
    let progressing = version.and_then(|version| version.condition_is("Progressing", true));
    let mut draft = Draft::version(format!("{state}{}.", waiting.unwrap_or_default()))
        .seen(
            failing
                .or(progressing)
                .map(|c| c.message.as_ref().map_or(&c.origin, |m| &m.origin).cite()),
        )
        .seen(
            facts
                .any_of(&[Sign::UnableToApply, Sign::WorkingTowards])
                .first()
                .map(|s| s.evidence.clone()),
        )
        .with("namespace", workloads.first().and_then(|workload| workload.namespace.as_deref()))
        .standing_if(facts.pace == Pace::Moving, Standing::Passing);
    draft.scope.workloads.extend(workloads);
    draft.scope.namespaces.extend(awaited.iter().flat_map(|name| platform::namespaces_of(name)));
    draft.scope.operators.extend(awaited.into_iter().map(Into::into));
    vec![draft]
}

#[test]
fn needs_a_sign_that_the_update_has_stopped() {
    use crate::testing::*;
    plays(&RULE, unstick_model::Role::Unexplained, STUCK);
    quiet(&RULE, MOVING);
}
