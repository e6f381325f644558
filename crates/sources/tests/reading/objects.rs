//! From documents to typed facts.

use base64::{Engine, engine::general_purpose::STANDARD};
use unstick_model::{Amount, Moment, Snapshot, value, words};
use unstick_sources::{Options, live, objects::Hint};

use crate::sample::*;

#[test]
fn a_fragment_takes_its_name_from_the_hint_and_is_not_whole() {
    for text in [
        "spec:\n  strategy:\n    rollingUpdate:\n      maxUnavailable: 25%\n",
        "\n\nrollingUpdate:\n  maxUnavailable: 25%\n",
    ] {
        let snapshot = facts("Deployment", text);
        let deployment = snapshot.deployments.get(Some("shop"), "web").unwrap();
        let limit = deployment.max_unavailable.as_ref().unwrap();
        assert_eq!((limit.value, limit.origin.line()), (Amount::Percent(25), Some(14)));
        assert!(!deployment.whole && deployment.ready.is_none());
    }
}

#[test]
fn replicas_mean_what_their_section_says() {
    let counts = |text| {
        let deployment = facts("Deployment", text).deployments.named("web").unwrap().clone();
        (value(&deployment.replicas), deployment.current, deployment.ready)
    };
    assert_eq!(counts("replicas: 2\npaused: true"), (Some(2), None, None));
    assert_eq!(counts("replicas: 2\nreadyReplicas: 1"), (None, Some(2), Some(1)));
    assert_eq!(
        counts("metadata: {name: web}\nspec: {replicas: 1}\nstatus: {replicas: 2}"),
        (Some(1), Some(2), Some(0))
    );
}

#[test]
fn only_a_count_that_is_left_out_is_zero() {
    let text = "metadata: {name: web}\nspec: {}\nstatus: {machineCount: 3.0, readyMachineCount: x}";
    let snapshot = facts("MachineConfigPool", text);
    let pool = snapshot.pools.named("web").unwrap();
    assert_eq!((pool.machines, pool.ready, pool.updated), (Some(3), None, Some(0)));
}

#[test]
fn conditions_are_found_at_any_level() {
    let condition = "{type: Degraded, status: 'True', message: broken}";
    for text in [condition.into(), format!("[{condition}]"), format!("conditions: [{condition}]")] {
        let snapshot = facts("ClusterOperator", &text);
        let degraded = snapshot.operators.named("web").unwrap().condition_is("Degraded", true);
        assert_eq!(words(&degraded.unwrap().message), Some("broken"), "{text}");
    }
}

#[test]
fn a_cluster_version_is_the_last_completed_one() {
    let version = facts("ClusterVersion", "
spec:
  desiredUpdate: {version: '', image: registry.example/release}
  overrides:
  - {kind: Deployment, namespace: a, name: b, unmanaged: true}
  - {kind: Deployment, namespace: a, name: c, unmanaged: false}
status:
  desired: {version: 4.10}
  history: [{state: Partial, version: 4.10, completionTime: null}, {state: Completed, version: 4.9.1}]
").cluster_version.unwrap();
    let seen =
        [&version.version, &version.desired, &version.requested].map(|text| words(text).unwrap());
    assert_eq!(seen, ["4.9.1", "4.10", "registry.example/release"]);
    assert_eq!(
        version.unmanaged.iter().map(|text| &*text.value).collect::<Vec<_>>(),
        ["Deployment a/b"]
    );
}

#[test]
fn a_namesake_from_another_group_is_not_taken() {
    let text = "apiVersion: config.openshift.io/v1\nkind: Node\nmetadata: {name: cluster}\n";
    assert!(facts("Node", text).nodes.is_empty());
}

#[test]
fn credentials_stay_behind() {
    let text = "
items:
- {kind: Secret, metadata: {name: a}, data: {key: hunter2}}
- {kind: ConfigMap, metadata: {name: b, namespace: openshift-config}, data: {key: hunter2}}
- {kind: ConfigMap, metadata: {name: admin-acks, namespace: openshift-config}, data: {ack: 'true'}}
- {kind: MachineConfig, metadata: {name: c}, spec: {config: hunter2}}
- {kind: Pod, metadata: {name: d, annotations: {token: hunter2}}, spec: {containers: [{env: [{value: hunter2}]}]}}
";
    let snapshot =
        facts_with(text, Hint::default(), &Options { certificates: true, ..Options::default() });
    assert!(!format!("{snapshot:?}").contains("hunter2"));
    assert_eq!(snapshot.field("ConfigMap", "data.ack").unwrap().value, "true");
    assert_eq!((snapshot.resources_of("MachineConfig").count(), snapshot.pods.len()), (1, 1));
}

#[test]
fn a_request_gives_its_common_name_and_is_pending_until_decided() {
    let request = STANDARD.encode(include_str!("request.pem"));
    for (status, pending) in [("{}", true), ("{conditions: [{type: Denied}]}", false)] {
        let snapshot = facts(
            "CertificateSigningRequest",
            &format!("spec: {{request: {request}}}\nstatus: {status}"),
        );
        let csr = snapshot.csrs.named("web").unwrap();
        assert_eq!(
            (csr.common_name.as_deref(), value(&csr.pending)),
            (Some("system:node:n1"), Some(pending))
        );
    }
}

#[test]
fn certificate_dates_are_read_only_when_asked_for() {
    let text = format!(
        "- metadata: {{name: a}}\n  data: {{tls.crt: {}}}\n\
         - metadata: {{name: b, annotations: {{auth.openshift.io/certificate-not-after: '2031-01-01T00:00:00Z'}}}}\n",
        STANDARD.encode(include_str!("certificate.pem"))
    );
    assert_eq!(facts("Secret", &text).certificates, []);
    let hint = Hint { kind: Some("Secret"), ..Hint::default() };
    let snapshot = facts_with(&text, hint, &Options { certificates: true, ..Options::default() });
    let dates: Vec<_> =
        snapshot.certificates.iter().map(|known| known.expires.unwrap().to_string()).collect();
    assert_eq!(
        (dates, snapshot.latest),
        (vec!["2027-01-24T08:52:58Z".into(), "2031-01-01T00:00:00Z".into()], None)
    );
}

#[test]
fn events_fall_back_on_other_times_and_idle_ones_are_dropped() {
    let snapshot = facts(
        "Event",
        "
- {type: Normal, reason: Pulled, lastTimestamp: '2026-01-03T00:00:00Z'}
- type: Warning
  note: failed
  regarding: {kind: Pod, name: a, fieldPath: 'spec.containers{app}'}
  lastTimestamp: null
  eventTime: '2026-01-01T00:00:00.000001Z'
  series: {count: 4, lastObservedTime: '2026-01-02T00:00:00Z'}
",
    );
    let [event] = &snapshot.events[..] else { panic!("{:?}", snapshot.events) };
    assert_eq!(event.last, Some(Moment::At("2026-01-02T00:00:00Z".parse().unwrap())));
    assert_eq!((event.count, event.about.container.as_deref()), (Some(4), Some("app")));
    assert_eq!(snapshot.latest, "2026-01-03T00:00:00Z".parse().ok());
}

#[test]
fn etcd_ids_keep_all_64_bits() {
    let text = r#"
{"members": [{"ID": 18446744073709551614, "peerURLs": ["https://192.0.2.1:2380"], "isLearner": true},
  {"ID": "10", "name": "hex", "peerURLs": []}]}
---
[{"Endpoint": "a", "Status": {"header": {"member_id": 16}, "leader": 16, "dbSize": 9}}]
---
[{"endpoint": "a", "health": false, "error": "deadline"}]
---
{"header": {}, "alarms": [{"memberID": 16, "alarm": 1}]}
"#;
    let etcd = facts_with(text, Hint::default(), &Options::default()).etcd;
    let members: Vec<_> = etcd.members.iter().map(|member| (member.id.0, member.learner)).collect();
    assert_eq!(members, [(16, false), (u64::MAX - 1, true)]);
    let endpoint = &etcd.endpoints[0];
    assert_eq!(
        (endpoint.member.map(|id| id.0), value(&endpoint.healthy), value(&endpoint.db_bytes)),
        (Some(16), Some(false), Some(9))
    );
    assert_eq!(etcd.alarms.unwrap()[0].value, "NOSPACE");
}

#[test]
fn live_objects_are_cited_by_field_and_can_be_removed() {
    let body = br#"{"metadata":{"continue":"next","resourceVersion":"5"},"items":[{"metadata":{"name":"a","namespace":"shop"},
        "status":{"conditions":[{"type":"Other","status":"True"},{"type":"Ready","status":"False","message":"why"}]}}]}"#;
    let (mut snapshot, options) = (Snapshot::default(), Options::default());
    let page = live::add(&mut snapshot, "Pod", body, &options).unwrap();
    assert_eq!(
        (page.continue_token.as_deref(), page.resource_version.as_deref()),
        (Some("next"), Some("5"))
    );
    let cited = snapshot
        .pods
        .named("a")
        .unwrap()
        .condition("Ready")
        .unwrap()
        .message
        .as_ref()
        .unwrap()
        .cite();
    assert_eq!(
        (&*cited.source, cited.line, &*cited.text),
        ("Pod shop/a status.conditions[1].message", None, "why")
    );
    live::remove(&mut snapshot, "Pod", Some("shop"), "a");
    assert!(snapshot.pods.is_empty());
    assert!(live::add(&mut snapshot, "Pod", &body[..90], &options).is_err());
}
