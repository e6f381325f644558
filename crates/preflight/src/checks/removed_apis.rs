//! APIs that the target no longer serves, and that something still calls.

use unstick_model::*;

use crate::{Version, context::Context, finding::*, outcome::*, version::kubernetes_minor};

pub const CHECK: Definition = Definition { id: "removed-apis", core: false, pages: PAGES, check };

const PAGES: &[Page] = &[Page {
    id: "update.removed-api-in-use",
    title: "An API that the target no longer serves was called in the last day.",
    explanation: "Its callers fail after the update. The platform's own controllers do not \
                  count, and calls by people alone give a warning. A caller that was idle for \
                  the last 24 hours is not seen.",
}];

/// These call every API that discovery lists, and stop when it is gone.
const FOLLOW_DISCOVERY: [&str; 4] = [
    "system:kube-controller-manager",
    "system:apiserver",
    "system:serviceaccount:kube-system:",
    "system:serviceaccount:openshift-infra:",
];

fn check(cx: &Context, outcome: &mut Outcome) -> Result<(), Stop> {
    let update = cx.minor_update(outcome)?;
    let counts = || cx.snapshot.resources_of("APIRequestCount");
    if !cx.openshift && counts().next().is_none() {
        let command =
            format!("{} get --raw /metrics | grep apiserver_requested_deprecated_apis", cx.cli);
        return Err(Gap::new("only OpenShift keeps a count of API requests", command).into());
    }
    let unknown =
        || Gap::new("the target's Kubernetes version is not known", "oc get apirequestcounts");
    let target = kubernetes_minor(update.to).ok_or_else(unknown)?;
    if !update.assumed {
        cx.expect_all(outcome, "APIRequestCount", "apirequestcounts");
    }
    outcome.findings.extend(counts().filter_map(|api| in_use(api, target, update.assumed)));
    outcome.passed =
        format!("in the last day, no workload called an API that Kubernetes 1.{target} lacks");
    Ok(())
}

fn in_use(api: &Resource, target: u32, assumed: bool) -> Option<Finding> {
    let field = |path, column| api.fields.get(path).or(api.fields.get(column));
    let removed = field("status.removedInRelease", "REMOVEDINRELEASE")?;
    let requests = field("status.requestCount", "REQUESTSINLAST24H")?;
    if removed.parse::<Version>().ok()?.minor > target || requests.parse::<u64>().ok()? == 0 {
        return None;
    }
    let all =
        || api.fields.iter().filter(|(path, _)| path.starts_with("caller.")).map(|(_, name)| name);
    let callers: Vec<_> =
        all().filter(|name| !FOLLOW_DISCOVERY.iter().any(|own| name.starts_with(own))).collect();

    let seen = all().next().is_some();
    if seen && callers.is_empty() {
        return None;
    }
    // A person's client, a must-gather's among them, also calls whatever is served.
    let only_people =
        seen && !callers.iter().any(|name| name.starts_with("system:serviceaccount:"));
    let by = if seen {
        format!(" by {}", listed(callers.iter().map(|name| &name.value)))
    } else {
        String::new()
    };
    let summary = format!(
        "{} is removed in Kubernetes {}, and was called in the last day{by}.",
        api.name, removed.value
    );
    let show = format!("oc get {} -o yaml", address("apirequestcounts", api));
    let cure = cure("A caller that is missed fails after the update. Idle ones are not counted.")
        .run("See the callers and their user agents.", &show)
        .then(
            "Move each to the API that replaces it. The count covers 24 hours, so it falls slowly.",
        )
        .verify(show);
    let finding = blocker("update.removed-api-in-use", subject("APIRequestCount", api), summary)
        .warning_if(assumed || only_people)
        .doubting(
            (!seen).then_some("Its callers were not seen, and may all be the platform's own."),
        )
        .citing([api.origin.cite(), removed.cite(), requests.cite()])
        .citing(callers.iter().map(|name| name.cite()));
    Some(finding.cured_by(cure))
}

#[test]
fn a_workload_that_calls_a_removed_api_blocks() {
    use crate::fixture::*;
    let result = |removed, requests, caller| {
        let mut snapshot = openshift();
        let fields = [
            ("status.removedInRelease", removed),
            ("status.requestCount", requests),
            ("caller.one", caller),
        ];
        add_resource(&mut snapshot, "APIRequestCount", "widgets.v1beta1.example.com", &fields);
        brief(&CHECK, &snapshot, Some("4.17"))
    };
    let workload = "system:serviceaccount:shop:web";
    assert_eq!(result("1.30", "7", workload), "failed update.removed-api-in-use");
    assert_eq!(result("1.31", "7", workload), "passed");
    assert_eq!(result("1.30", "0", workload), "passed");
    assert_eq!(result("1.30", "7", "system:kube-controller-manager"), "passed");
    assert_eq!(result("1.30", "7", "system:admin"), "warning update.removed-api-in-use");
}
