use crate::rule::prelude::*;

rule! {
    /// The cluster does not trust the certificate on its own routes.
    ///
    /// It lacks its chain, covers other names, or comes from a CA that is not in the proxy's
    /// `trustedCA`. Authentication and the console fail, while ingress may stay green and a browser
    /// that trusts the CA sees nothing wrong.
    id: "cert.ingress-untrusted",
    reach: Reach::Cluster,
    patience: Patience::Unusual(patience::POD),
    effects: &[
        WORKLOAD_DOWN,
        &[CRASHES],
        &[upsets_operators(Join::Cluster, "it checks its own route").to(Mark::NeedsRoutes)],
    ],
    plan: Plan {
        safety: Safety::Manual,
        risk: "a change of trustedCA is rolled out to every node, and may restart them",
        never: &[
            "trust a CA that you took from the wire",
            "replace a trustedCA that is already set: add to its ConfigMap",
        ],
        steps: &[
            step(
                "See which chain and names are served. If it is the API's certificate, the load \
                 balancer points at the wrong back end.",
                "openssl s_client -showcerts -connect <host>:443 -servername <host> </dev/null",
            ),
            step(
                "See whether a trusted CA is set.",
                "oc get proxy cluster -o jsonpath='{.spec.trustedCA.name}'",
            ),
            step(
                "If none is, store the root CA that you got from its owner.",
                "oc -n openshift-config create configmap custom-ca \
                 --from-file=ca-bundle.crt=<root-ca-file>",
            ),
            step(
                "Have the cluster trust it.",
                r#"oc patch proxy/cluster --type=merge -p '{"spec":{"trustedCA":{"name":"custom-ca"}}}'"#,
            ),
            note(
                "Make sure that the router's secret holds the wildcard certificate first, then \
                 every intermediate.",
            ),
        ],
        verify: &[verify("oc get clusteroperators authentication console")],
    },
    next: &[step(
        "Shows the chain that is served.",
        "openssl s_client -showcerts -connect <host>:443 -servername <host> </dev/null",
    )],
}

fn check(facts: &Facts) -> Vec<Draft> {
    let signals = facts.any_of(&[Sign::IngressUntrusted]);
    if signals.is_empty() {
        return Vec::new();
    }
    let host = signals.iter().find_map(|signal| signal.name.as_deref());
    let custom = facts.snapshot.field("IngressController", "spec.defaultCertificate.name");
    let no_ca = facts.snapshot.field("Proxy", "spec.trustedCA.name").filter(|name| name.is_empty());
    let summary = format!(
        "the cluster does not trust the certificate served for {}.",
        host.unwrap_or("its routes")
    );
    let why = custom.zip(no_ca).map(|(secret, _)| {
        format!("The custom certificate {} is set, and the proxy has no trusted CA.", secret.value)
    });
    let draft = Draft::new(
        Subject::new("IngressController", Some("openshift-ingress-operator"), "default"),
        summary,
    )
    .suffered_by(&signals)
    .citing(custom.into_iter().chain(no_ca).map(|field| field.cite()))
    .saying(why);
    vec![draft.with("host", host)]
}

#[test]
fn a_timeout_says_nothing_of_the_certificate() {
    use crate::testing::*;
    let console = |error| {
        operator(
            "console",
            &format!(
                r#"RouteHealthDegraded: failed to GET route: Get "https://console.apps.c1.example": {error}"#
            ),
        )
    };
    fires(
        &RULE,
        &console("x509: certificate signed by unknown authority"),
        "console.apps.c1.example",
    );
    quiet(&RULE, &console("context deadline exceeded"));
    quiet(&RULE, &console("x509: certificate has expired or is not yet valid"));
}
