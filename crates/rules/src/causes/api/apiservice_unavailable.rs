use std::collections::BTreeMap;

use crate::rule::prelude::*;

rule! {
    /// An aggregated API is registered, but its back end does not answer.
    ///
    /// Discovery then fails for every client that needs the full list: namespaces stay Terminating,
    /// the garbage collector stops, and Helm fails. A blip while API pods roll is normal.
    id: "apiservice.unavailable",
    reach: Reach::Service,
    patience: Patience::Routine(patience::POD),
    effects: &[&[
        upsets_operators(Join::Cluster, "its garbage collector needs every API")
            .to(Mark::NeedsDiscovery),
        causes("workload.crash-loop", Join::Message, "it exits when discovery fails"),
    ]],
    plan: Plan {
        safety: Safety::Manual,
        risk: "deleting the APIService removes that API until its product is installed again",
        never: &["delete one of the platform's APIServices", "strip finalizers from namespaces"],
        steps: &[
            step(
                "See which Service it points at, and what fails.",
                "<oc> describe apiservice <apiservice>",
            ),
            step(
                "Restore the back end if its product is still wanted.",
                "<n> get pods,endpointslices",
            ),
            step(
                "If the product was uninstalled and its Service is gone, save the APIService.",
                "<oc> get apiservice <apiservice> -o yaml > <apiservice>.yaml",
            )
            .when("!platform"),
            step("Then delete it.", "<oc> delete apiservice <apiservice>").when("!platform"),
        ],
        verify: &[verify("<oc> api-resources > /dev/null")],
    },
    next: &[step(
        "Shows which APIs are unavailable, and why.",
        "<oc> get apiservices | grep -v True",
    )],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let services = &facts.snapshot.api_services;
    let down = services.iter().filter(|service| service.condition_is("Available", false).is_some());
    let mut failures: BTreeMap<&str, Vec<&Signal>> =
        down.map(|service| (&*service.name, Vec::new())).collect();
    for signal in facts.signals(Sign::DiscoveryFailed) {
        let recovered = |name: &&str| {
            services.named(name).is_some_and(|s| s.condition_is("Available", true).is_some())
        };
        if let Some(name) = signal.name.as_deref().filter(|name| !recovered(name)) {
            failures.entry(name).or_default().push(signal);
        }
    }
    let drafts = failures.into_iter().map(|(name, signals)| {
        let object = services.named(name);
        let condition = object.and_then(|object| object.condition("Available"));
        let reason = condition.and_then(|condition| words(&condition.reason));
        let service = object.and_then(|object| object.service.as_ref());
        let at = service
            .map(|service| format!(" at Service {}/{}", service.namespace, service.name))
            .unwrap_or_default();
        let why = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        let platform = name.ends_with(".openshift.io") || name.ends_with(".coreos.com");
        // OpenShift ships the metrics API too, but its back end does fail by itself.
        let shipped = platform
            || (facts.openshift
                && name.ends_with(".metrics.k8s.io")
                && name.matches('.').count() == 3);
        let draft = Draft::new(
            Subject::new("APIService", None, name),
            format!("API {name} does not answer{at}{why}, so discovery fails."),
        )
        .seen(condition.map(|condition| condition.origin.cite()))
        .shown_by(signals)
        .aged(facts.clock.age(condition.and_then(|condition| condition.since)))
        .with("apiservice", name)
        .flag("platform", shipped)
        .possible_if(
            platform,
            "It is the platform's own, so whatever stops its pods or their network lies deeper.",
        )
        .standing_if(reason == Some("ServiceNotFound"), Standing::Lasting);
        super::served_by(facts, draft, service)
    });
    drafts.collect()
}

#[test]
fn a_blip_in_a_moving_update_is_normal() {
    use crate::testing::*;
    let table = output(
        "oc get apiservice",
        "NAME SERVICE AVAILABLE AGE\nv1.billing.example billing/api False (MissingEndpoints) 9d",
    );
    fires(&RULE, &table, "v1.billing.example");
    quiet(&RULE, &format!("{MOVING}{table}"));
}
