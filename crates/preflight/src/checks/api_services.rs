//! Aggregated APIs that do not answer, which breaks discovery for every client.

use unstick_model::counted;

use crate::{context::Context, finding::*, outcome::*};

pub const CHECK: Definition = Definition { id: "api-services", core: false, pages: &[], check };

fn check(cx: &Context, outcome: &mut Outcome) -> Result<(), Stop> {
    cx.expect_all(outcome, "APIService", "apiservices");
    for api in cx.snapshot.api_services.iter() {
        let Some(condition) = api.condition_is("Available", false) else { continue };
        let (cli, name) = (cx.cli, address("apiservice", api));
        let summary = format!(
            "APIService {} has no working back end. Discovery fails, which stops garbage collection \
             and the deletion of namespaces.",
            api.name
        );
        let cure = cure("Deleting an APIService removes its API from the cluster.")
            .run("See which Service it needs, and restore that.", format!("{cli} describe {name}"))
            .run(
                "If its product was uninstalled, save the APIService, and then delete it.",
                format!("{cli} get {name} -o yaml > apiservice.yaml"),
            )
            .verify(format!("{cli} get apiservices"))
            .never("Delete one of the platform's APIServices.");
        let finding = blocker("apiservice.unavailable", subject("APIService", api), summary)
            .citing([api.origin.cite()].into_iter().chain(quotes(condition)));
        outcome.findings.push(finding.cured_by(cure));
    }
    outcome.passed = format!("{} available", counted(cx.snapshot.api_services.len(), "APIService"));
    Ok(())
}

#[test]
fn only_an_unavailable_api_blocks() {
    use unstick_model::ApiService;

    use crate::fixture::*;
    for (available, expected) in [(true, "passed"), (false, "failed apiservice.unavailable")] {
        let (mut snapshot, mut meta) = (kubernetes(2), meta(None, "v1.example.com"));
        set(&mut meta, "Available", available);
        snapshot.api_services.add(ApiService { meta, service: None });
        assert_eq!(brief(&CHECK, &snapshot, None), expected);
    }
}
