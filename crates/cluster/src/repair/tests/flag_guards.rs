//! Each refusal to uncordon or to unpause, one fact away from a repair that is allowed.

use super::*;
use crate::repair::{uncordon, unpause};

const MACHINE: &str = "/apis/machine.openshift.io/v1beta1/machines/m1";
const POD: &str = "/api/v1/namespaces/shop/pods/web";
const POOL: &str = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools/worker";
const MASTER: &str = "/api/v1/nodes/master-0";
const ETCD: &str = "/apis/config.openshift.io/v1/clusteroperators/etcd";

fn annotate(object: &mut Value, key: &str, value: &str) {
    object["metadata"]["annotations"][key] = value.into();
}

fn report_update(node: &mut Value, name: &str, value: &str) {
    annotate(node, &format!("machineconfiguration.openshift.io/{name}"), value);
}

fn worker_at_rest() -> Value {
    let mut node = ready_node();
    report_update(&mut node, "currentConfig", "rendered-worker-1a");
    report_update(&mut node, "desiredConfig", "rendered-worker-1a");
    report_update(&mut node, "state", "Done");
    report_update(&mut node, "desiredDrain", "uncordon-rendered-worker-1a");
    report_update(&mut node, "lastAppliedDrain", "uncordon-rendered-worker-1a");
    node
}

#[test]
fn a_node_is_uncordoned_only_if_nothing_has_a_claim_on_it() {
    let mut cluster = Cluster::default();
    cluster.put(NODE, worker_at_rest());
    cluster.at(NODE)["spec"]["unschedulable"] = true.into();
    cluster.put(MACHINE, json!({"spec": {}, "status": {"nodeRef": {"name": "w1"}}}));
    cluster.put(POD, json!({"spec": {"nodeName": "w1"}, "status": {"phase": "Running"}}));
    let node = Subject::new("Node", None, "w1");
    let check = |verdict, rows: &[Row]| cluster.check(uncordon::CAUSE, &node, verdict, rows);

    check("Confirm", &[(|_| {}, ""), (|c| annotate(c.at(NODE), "unstick.opt-out", "false"), "")]);
    check("healed", &[(|c| c.at(NODE)["spec"] = json!({}), "")]);
    check(
        "Refused",
        &[
            (|c| annotate(c.at(NODE), "unstick.opt-out", ""), "unstick.opt-out"),
            (|c| report_update(c.at(NODE), "state", "Working"), "an update is at work"),
            (|c| report_update(c.at(NODE), "lastAppliedDrain", "drain-1a"), "an update is at work"),
            (|c| set_condition(c.at(NODE), "Ready", "Unknown"), "is not Ready"),
            (|c| delete(c.at(NODE)), "node w1 is being deleted"),
            (|c| delete(c.at(MACHINE)), "Machine m1 is being deleted"),
            (|c| c.put(&MACHINE.replace("m1", "m2"), c.0[MACHINE].clone()), "more than one"),
            (|c| annotate(c.at(NODE), "weave.works/kured-reboot-in-progress", "1"), "kured"),
            (|c| taint(c.at(NODE), "karpenter.sh/disrupted"), "under maintenance"),
            (|c| delete(c.at(POD)), "pod web is stopping"),
        ],
    );
}

#[test]
fn a_pool_is_unpaused_only_if_it_and_the_control_plane_are_well() {
    let mut cluster = Cluster::default();
    cluster.put(POOL, json!({"spec": {"paused": true}}));
    cluster.put(NODE, worker_at_rest());
    cluster.put(MASTER, ready_node());
    cluster.at(MASTER)["metadata"]["labels"]["node-role.kubernetes.io/master"] = "".into();
    cluster.put(ETCD, json!({"status": {"conditions": conditions(&[("Available", "True")])}}));
    let pool = Subject::new("MachineConfigPool", None, "worker");
    let check = |verdict, rows: &[Row]| cluster.check(unpause::CAUSE, &pool, verdict, rows);

    check(
        "Confirm",
        &[
            (|_| {}, ""),
            (|c| set_condition(c.at(NODE), "Ready", "False"), ""),
            (|c| *c.at(ETCD) = 404.into(), "etcd was not checked"),
        ],
    );
    check("healed", &[(|c| c.at(POOL)["spec"]["paused"] = false.into(), "")]);
    check(
        "Refused",
        &[
            (|c| annotate(c.at(POOL), "unstick.opt-out", "true"), "unstick.opt-out"),
            (|c| set_condition(c.at(POOL), "Degraded", "True"), "is Degraded"),
            (|c| set_condition(c.at(POOL), "NodeDegraded", "True"), "is NodeDegraded"),
            (|c| set_condition(c.at(POOL), "RenderDegraded", "True"), "is RenderDegraded"),
            (|c| report_update(c.at(NODE), "state", "Working"), "at work on node w1"),
            (|c| set_condition(c.at(MASTER), "Ready", "Unknown"), "master-0 is not Ready"),
            (|c| set_condition(c.at(ETCD), "Available", "False"), "the etcd operator"),
            (|c| *c.at(ETCD) = 403.into(), "the API server refused"),
        ],
    );
}
