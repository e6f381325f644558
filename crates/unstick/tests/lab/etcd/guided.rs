//! OpenShift's procedure. The test plays the person, who runs the printed commands, and the etcd
//! operator, who adds the member. etcd and the API server are real; `oc` is `oc.sh`.

use std::{fs, process::Command};

use serde_json::json;

use super::{Etcd, REPLACE, WIPED};
use crate::harness::{Lab, Run, wait_for, wait_until};

const OPERATOR_CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: etcds.operator.openshift.io}
spec:
  group: operator.openshift.io
  scope: Cluster
  names: {kind: Etcd, plural: etcds}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
";

fn furnish(lab: &Lab, etcd: &Etcd) {
    lab.apply(OPERATOR_CRD);
    lab.kubectl("wait crd/etcds.operator.openshift.io --for condition=Established");
    let spec = json!({"unsupportedConfigOverrides": {"another": "kept"}});
    lab.apply(json!({"apiVersion": "operator.openshift.io/v1", "kind": "Etcd", "metadata": {"name": "cluster"}, "spec": spec}));
    for (namespace, app) in
        [("openshift-etcd", "etcd"), ("openshift-machine-config-operator", "machine-config-daemon")]
    {
        lab.try_kubectl(&format!("create namespace {namespace}"));
        wait_until("an account", || {
            lab.try_kubectl(&format!("get sa default -n {namespace}")).ok()
        });
        for node in ["node-1", "node-2", "node-3"] {
            let is_broken = (app, node) == ("etcd", WIPED);
            let container = json!({"name": app, "image": if is_broken { "crashing" } else { app }});
            let log = format!(
                r#"member "{}" dataDir has been destroyed and must be removed from the cluster"#,
                etcd.variable("LAB_WIPED_PEER")
            );
            let annotations = if is_broken { json!({"lab/log": log}) } else { json!({}) };
            let metadata = json!({"name": format!("{app}-{node}"), "namespace": namespace, "annotations": annotations});
            let spec = json!({"nodeName": node, "terminationGracePeriodSeconds": 0, "containers": [container]});
            lab.apply(
                json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}),
            );
        }
        lab.kubectl(&format!("wait pod/{app}-node-3 -n {namespace} --for condition=Ready"));
    }
    lab.apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "etcd-peer-node-1", "namespace": "openshift-etcd"}}));
    for folder in ["etc/kubernetes/manifests", "var/lib/etcd/member"] {
        fs::create_dir_all(etcd.path(WIPED).join(folder)).unwrap();
    }
    fs::write(etcd.path(WIPED).join("etc/kubernetes/manifests/etcd-pod.yaml"), "").unwrap();
    etcd.stand_in("oc", include_str!("oc.sh"));
}

fn play_the_operator(etcd: &mut Etcd) {
    let add =
        format!("member add {WIPED} --learner --peer-urls {}", etcd.variable("LAB_WIPED_PEER"));
    let settings = wait_for("etcd to accept a learner", || {
        Some(Run::of(&mut etcd.etcdctl(&add), "")).filter(Run::ok)
    });
    let settings = settings.stdout.lines().filter(|line| line.starts_with("ETCD_INITIAL_CLUSTER"));
    etcd.start_wiped(&Vec::from_iter(settings).join(" ").replace('"', ""));
    let promote = format!("member promote {}", etcd.member_id(etcd.variable("LAB_WIPED_PEER")));
    wait_until("the learner to catch up", || Run::of(&mut etcd.etcdctl(&promote), "").ok());
}

#[test]
fn each_step_is_checked_before_the_next_and_no_member_is_added() {
    let (lab, mut etcd) = (Lab::new("etcd"), Etcd::broken());
    furnish(&lab, &etcd);
    let audit = lab.audit();
    let fix = |etcd: &Etcd| {
        let mut command = lab.unstick_command(&format!("fix -o json --start-timeout 2s {REPLACE}"));
        etcd.prepare(&mut command);
        Run::of(&mut command, "")
    };
    // With no terminal, each run stops at the first step whose result is missing.
    let steps = [
        "backup",
        "remove-member",
        "stop-member",
        "move-data",
        "remove-member",
        "guard-off",
        "delete-secrets",
        "redeploy",
        "guard-on",
    ];
    for action in steps {
        let run = fix(&etcd).expect_code(1);
        assert_eq!(run.json()["repairs"][0]["entry"]["steps"][0]["action"], action, "{run:#?}");
        let command = run.stderr.lines().rfind(|line| line.starts_with("    oc ")).unwrap();
        let mut person = Command::new("sh");
        etcd.prepare(person.args(["-c", command]).env("KUBECONFIG", lab.dir.join("kubeconfig")));
        Run::of(&mut person, "").expect_code(0);
        if action == "stop-member" {
            lab.kubectl("delete pod etcd-node-1 -n openshift-etcd --force");
        }
    }
    assert!(fix(&etcd).expect_code(1).stdout.contains("to be a voter again"));
    assert_eq!(etcd.ask("member list").lines().count(), 2);

    play_the_operator(&mut etcd);
    wait_until("the repair to end", || fix(&etcd).json()["repairs"][0]["outcome"] == "repaired");
    etcd.assert_whole();
    assert_eq!(
        lab.get("etcd/cluster")["spec"]["unsupportedConfigOverrides"],
        json!({"another": "kept"})
    );
    let asked = fs::read_to_string(etcd.path("oc.log")).unwrap();
    assert!(!asked.contains("member add") && !asked.contains("member promote"));
    assert!(audit.writes().is_empty(), "{:?}", audit.writes());
}
