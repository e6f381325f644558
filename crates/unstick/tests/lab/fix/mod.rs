//! `unstick fix`.

mod consent;
mod faults;
mod gate;
mod guards;
mod nodes;
mod pod_history;
mod rollouts;

use std::{process::Command, sync::mpsc, thread, time::Duration};

use serde_json::{Value, json};

use self::pod_history::PodHistory;
use crate::harness::{App, Lab, Run, wait_until};

const HOST_PORT: &str = "rollout.host-port-deadlock";
const ANTI_AFFINITY: &str = "rollout.anti-affinity-deadlock";

/// Runs `fix` on one finding, with a journal and a Lease of its own.
struct Fix<'a> {
    lab: &'a Lab,
    key: String,
    journal: String,
}

impl<'a> Fix<'a> {
    /// The journal's namespace is left for `fix` to create.
    fn new(lab: &'a Lab, key: &str) -> Self {
        let journal = format!("{}-{}", lab.namespace, key.rsplit('/').next().unwrap());
        lab.afterwards(&format!("delete namespace {journal} --ignore-not-found --wait=false"));
        Self { lab, key: key.into(), journal }
    }

    fn of(lab: &'a Lab, cause: &str, app: &App) -> Self {
        Self::new(lab, &format!("{cause}/Deployment/{}/{}", lab.namespace, app.name))
    }

    /// Without `--finding`.
    fn all(&self, flags: &str) -> Command {
        self.lab.unstick_command(&format!("fix --journal-namespace {} {flags}", self.journal))
    }

    fn command(&self, flags: &str) -> Command {
        self.all(&format!("--finding {} {flags}", self.key))
    }

    fn run(&self, flags: &str) -> Run {
        Run::of(&mut self.command(&format!("-o json {flags}")), "")
    }

    /// Checks the exit code and the last outcome, and returns that item of the report.
    #[track_caller]
    fn expect(&self, flags: &str, code: i32, outcome: &str) -> Value {
        let run = self.run(flags).expect_code(code);
        let item = list(&run.json()["repairs"]).pop().unwrap_or_default();
        assert_eq!(item["outcome"], outcome, "{}\n{}", run.stdout, run.stderr);
        item
    }

    #[track_caller]
    fn expect_refusal(&self, reason: &str) {
        let audit = self.lab.audit();
        assert_says(&self.expect("--yes", 1, "refused")["message"], reason);
        assert!(audit.writes().is_empty(), "{:#?}", audit.writes());
    }

    #[track_caller]
    fn expect_confirm(&self, reason: &str) {
        let item = self.expect("--dry-run", 0, "planned");
        assert_eq!(item["plan"]["safety"], "confirm", "{item:#}");
        assert_says(&item["notes"], reason);
    }

    #[track_caller]
    fn expect_safe(&self) {
        let item = self.expect("--dry-run", 0, "planned");
        assert_eq!(item["plan"]["safety"], "safe", "{item:#}");
    }

    fn entries(&self) -> Vec<Value> {
        let get = format!("get configmap unstick-journal -n {} -o json", self.journal);
        let map: Value =
            serde_json::from_str(&self.lab.try_kubectl(&get).stdout).unwrap_or_default();
        let text = map["data"]["journal.json"].as_str().unwrap_or("{}");
        list(&serde_json::from_str::<Value>(text).unwrap()["entries"])
    }

    /// Each entry as `state: step, step`.
    fn states(&self) -> Vec<String> {
        let word = |of: &Value| of["state"].as_str().unwrap().to_owned();
        let steps =
            |entry: &Value| Vec::from_iter(list(&entry["steps"]).iter().map(word)).join(", ");
        self.entries().iter().map(|entry| format!("{}: {}", word(entry), steps(entry))).collect()
    }

    fn await_first_step(&self) {
        wait_until("the first step", || self.states() == ["unfinished: applied"]);
    }
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

#[track_caller]
fn assert_says(said: &impl ToString, phrase: &str) {
    let said = said.to_string();
    assert!(said.contains(phrase), "expected {phrase:?} in {said}");
}

fn manifests(apps: &[App]) -> Value {
    let items: Vec<_> = apps.iter().map(|app| &app.manifest).collect();
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

/// Deploys all of `apps` at once, then lets `change` give them a revision that deadlocks.
fn deadlock_all(lab: &Lab, apps: &mut [App], mut change: impl FnMut(&mut App)) {
    let names: Vec<_> = apps.iter().map(|app| app.name.clone()).collect();
    let is_ours = |name: &Value| names.iter().any(|ours| name == ours);
    let apply = |apps: &[App]| {
        let file = lab.write("apps.json", &manifests(apps).to_string());
        lab.kubectl(&format!("apply -n {} -f {}", lab.namespace, file.display()));
    };
    apply(apps);
    wait_until("the first revisions", || {
        let all = lab.list("deployments");
        let mut ours = all.iter().filter(|one| is_ours(&one["metadata"]["name"]));
        ours.all(|one| one["status"]["availableReplicas"] == one["spec"]["replicas"])
    });
    for app in apps.iter_mut() {
        app.pod_spec()["containers"][0]["image"] = format!("{}:2", app.name).into();
        change(app);
    }
    apply(apps);
    wait_until("the deadlocks", || {
        let refused = |pod: &&Value| pod["status"]["conditions"][0]["reason"] == "Unschedulable";
        let pods = lab.list("pods");
        let ours = pods.iter().filter(|pod| is_ours(&pod["metadata"]["labels"]["app"]));
        ours.filter(refused).count() == names.len()
    });
}

fn deadlock<'a>(lab: &Lab, app: App<'a>, change: impl FnMut(&mut App)) -> App<'a> {
    let mut apps = [app];
    deadlock_all(lab, &mut apps, change);
    let [app] = apps;
    app
}

fn at_once<T: Sync, R: Send>(items: &[T], work: impl Fn(usize, &T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let work = &work;
        let started = items.iter().enumerate().map(|(n, item)| scope.spawn(move || work(n, item)));
        started.collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Repeats `busy` on another thread for as long as `work` takes.
fn meanwhile<R>(busy: impl Fn() + Sync, work: impl FnOnce() -> R) -> R {
    let (done, is_done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let busy = &busy;
        scope.spawn(move || {
            while is_done.recv_timeout(Duration::from_millis(500))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                busy();
            }
        });
        let _done = done;
        work()
    })
}
