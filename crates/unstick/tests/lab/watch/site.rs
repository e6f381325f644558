//! A cluster with `deploy/` applied, and `unstick watch` run as its Deployment would run it.

use std::{
    io::{self, Write},
    net::TcpStream,
    path::PathBuf,
};

use serde_json::{Value, json};

use crate::harness::{
    Audit, Background, HOST_PORT, Lab, Request, in_repository, wait_for, wait_until,
};

pub struct Site {
    pub lab: Lab,
    kubeconfig: PathBuf,
    deployment: Value,
}

pub struct Watch {
    pub process: Background,
    address: String,
}

impl Site {
    /// The test's namespace is a platform one, and the cluster is upgrading.
    pub fn install(folder: &str) -> Self {
        let lab = Lab::new("openshift-watch");
        let manifests = in_repository(&format!("deploy/{folder}"));
        let applied = lab.try_kubectl(&format!("apply -k {}", manifests.display())).expect_code(0);
        assert!(!applied.stderr.contains("PodSecurity"), "{}", applied.stderr);
        // The namespace stays, since deleting it would hold up the next test.
        let records = "lease/unstick-repair configmap/unstick-journal";
        lab.kubectl(&format!("delete -n unstick {records} --ignore-not-found"));
        lab.afterwards(&format!("delete -n unstick {records}"));
        lab.afterwards("delete -n unstick deployment,role,rolebinding --all");
        lab.afterwards("delete clusterrole,clusterrolebinding unstick-observe unstick-repair");
        lab.kubectl("rollout status -n unstick deployment/unstick --timeout 120s");
        let kubeconfig = lab.kubeconfig_of("unstick", "unstick");
        let site = Self { deployment: lab.get("-n unstick deployment/unstick"), kubeconfig, lab };
        site.set_upgrading(true);
        site
    }

    pub fn set_upgrading(&self, upgrading: bool) {
        let (status, state) = if upgrading { ("True", "Partial") } else { ("False", "Completed") };
        let now = format!("{:.0}", jiff::Timestamp::now());
        self.lab.apply(json!({
            "apiVersion": "config.openshift.io/v1",
            "kind": "ClusterVersion",
            "metadata": {"name": "version"},
            "status": {
                "desired": {"version": "4.20.1"},
                "conditions": [{"type": "Progressing", "status": status, "lastTransitionTime": now}],
                "history": [
                    {"version": "4.20.1", "state": state, "startedTime": now},
                    {"version": "4.19.16", "state": "Completed"},
                ],
            },
        }));
    }

    /// Starts it with the shipped policy, if there is one, but for these two numbers.
    pub fn start(&self, grace_seconds: i64, per_hour: u32) -> Watch {
        let watch = self.launch(grace_seconds, per_hour);
        watch.wait_ready();
        watch
    }

    pub fn launch(&self, grace_seconds: i64, per_hour: u32) -> Watch {
        let pod = &self.deployment["spec"]["template"]["spec"];
        if let Some(name) = pod["volumes"][0]["configMap"]["name"].as_str() {
            let file = self.lab.scratch.path().join("policy.yaml");
            let shipped = || self.lab.get(&format!("-n unstick configmap/{name}"));
            if !file.exists() {
                let policy = (shipped()["data"]["policy.yaml"].as_str().unwrap())
                    .replace("grace: 5m", &format!("grace: {grace_seconds}s"))
                    .replace("perHour: 3", &format!("perHour: {per_hour}"));
                self.lab.write("policy.yaml", &policy);
            }
        }
        let container = &pod["containers"][0];
        let mount = container["volumeMounts"][0]["mountPath"].as_str().unwrap_or("/nowhere");
        let args = container["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let args = args.map(|arg| arg.replace("$(POD_IP)", "127.0.0.1").replace(mount, "."));
        let mut command = self.lab.unstick_command("");
        command.args(args).arg("--port=0");
        let process = Background::start(command.env("KUBECONFIG", &self.kubeconfig));
        let address = wait_for("the first line of the log", || {
            let first = serde_json::from_str::<Value>(process.output().lines().next()?).ok()?;
            Some(first["listen"].as_str()?.to_owned())
        });
        Watch { process, address }
    }

    /// The messages of the Events on a Deployment that have this reason.
    pub fn events(&self, name: &str, reason: &str) -> Vec<String> {
        let uid = &self.lab.get(&format!("deployment/{name}"))["metadata"]["uid"];
        let selector = format!("involvedObject.uid={},reason={reason}", uid.as_str().unwrap());
        let events = self.lab.list(&format!("events --field-selector {selector}"));
        events.iter().map(|event| event["message"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    pub fn wait_event(&self, name: &str, reason: &str) -> String {
        wait_for(reason, || self.events(name, reason).pop())
    }

    /// The state of each of a Deployment's entries in the journal.
    pub fn journal(&self, name: &str) -> Vec<String> {
        let entries = self.lab.journal("unstick").into_iter();
        let own = entries.filter(|entry| entry["subject"]["name"] == name);
        own.map(|entry| entry["state"].as_str().unwrap().into()).collect()
    }

    pub fn remove(&self, name: &str) {
        self.lab.kubectl(&format!("delete deployment {name}"));
    }
}

impl Watch {
    /// The status and the body.
    pub fn get(&self, path: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: lab\r\n\r\n").unwrap();
        let answer = io::read_to_string(stream).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    pub fn wait_ready(&self) {
        wait_until("/readyz", || self.get("/readyz").0 == 200);
    }

    /// Waits for the series of [`HOST_PORT`] with this one other label to have `value`.
    #[track_caller]
    pub fn wait_metric(&self, name: &str, (label, word): (&str, &str), value: u32) {
        let line = format!("unstick_{name}{{cause=\"{HOST_PORT}\",{label}=\"{word}\"}} {value}\n");
        wait_until(&line, || self.get("/metrics").1.contains(&line));
    }
}

/// The accepted writes to anything but Events, the journal and the Lease.
pub fn changes(audit: &Audit) -> Vec<Request> {
    let is_record = |write: &Request| write.resource == "events" || write.namespace == "unstick";
    audit.writes().into_iter().filter(|write| !is_record(write) && write.code < 300).collect()
}
