//! `unstick fleet` on live contexts, and its Jobs.

use std::{fs, net::TcpListener};

use serde_json::{Value, json};

use crate::harness::{Lab, in_repository};

#[test]
fn a_dead_cluster_costs_only_its_own_row() {
    let lab = Lab::new("fleet");
    // It accepts a connection, and never answers.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("https://{}", silent.local_addr().unwrap());
    let file = lab.kubeconfig("fleet", |config| {
        let mut dead = config["contexts"][0].clone();
        (dead["name"], dead["context"]["cluster"]) = (json!("dead"), json!("dead"));
        let mut cluster = config["clusters"][0].clone();
        (cluster["name"], cluster["cluster"]["server"]) = (json!("dead"), json!(server));
        config["contexts"].as_array_mut().unwrap().push(dead);
        config["clusters"].as_array_mut().unwrap().push(cluster);
    });

    let (file, state) = (file.display(), lab.write("state", ""));
    let flags = format!("--kubeconfig {file} --request-timeout 2s -o json");
    let alone = lab.unstick(&format!("diagnose --context lab {flags}")).json();
    let command = format!("fleet --all-contexts --state {} {flags}", state.display());
    let report = lab.unstick(&command).expect_code(1).json();
    let row = |at: usize| [&report["clusters"][at]["name"], &report["clusters"][at]["verdict"]];
    assert_eq!(row(0), ["dead", "unreadable"]);
    assert_eq!(row(1), [&json!("lab"), &alone["verdict"]]);

    // A finished run's live results are stale; an interrupted one's are taken up.
    assert!(!lab.unstick(&command).stderr.contains("Resuming"));
    let saved = fs::read_to_string(&state).unwrap();
    fs::write(&state, saved.trim_end().rsplit_once('\n').unwrap().0).unwrap();
    assert!(lab.unstick(&command).stderr.contains("Resuming: 1 of 2"));
}

#[test]
fn the_jobs_are_accepted_and_their_arguments_cover_the_fleet() {
    let lab = Lab::new("fleet-job");
    let namespace = &lab.namespace;
    lab.kubectl(&format!("label namespace {namespace} pod-security.kubernetes.io/warn=restricted"));
    let accepted = |manifest: &str| -> Value {
        let path = in_repository(&format!("deploy/fleet/{manifest}"));
        let flags = "--dry-run=server --validate=strict --warnings-as-errors -o json";
        let job = lab.kubectl(&format!("create -n {namespace} -f {} {flags}", path.display()));
        serde_json::from_str(&job).unwrap()
    };
    let (shards, merge) = (accepted("job.yaml"), accepted("merge.yaml"));
    assert_eq!(shards["spec"]["completionMode"], "Indexed");

    // The lab starts no containers, so each pod's command runs here, on folders for its volumes.
    let volume = lab.write("volumes", "").with_extension("d");
    let (dumps, results) = (volume.join("dumps"), volume.join("results"));
    [&dumps, &results].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    for case in ["a01", "a02", "a21", "b01", "b02", "b14", "lab-pdb"] {
        let report = in_repository(&format!("tests/cases/{case}/report.txt"));
        fs::copy(report, dumps.join(format!("{case}.txt"))).unwrap();
    }
    let run = |job: &Value, index: u64| {
        let arguments =
            job["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
        let line = Vec::from_iter(arguments.iter().map(|word| word.as_str().unwrap())).join(" ");
        let line = (line.replace("$(JOB_COMPLETION_INDEX)", &index.to_string()))
            .replace("/dumps", dumps.to_str().unwrap())
            .replace("/results", results.to_str().unwrap());
        lab.unstick(&line)
    };
    for index in 0..shards["spec"]["completions"].as_u64().unwrap() {
        run(&shards, index).expect_code(0);
    }
    let whole = lab.unstick(&format!("fleet --each {}", dumps.display())).expect_code(1);
    assert_eq!(run(&merge, 0).expect_code(0).stdout, whole.stdout);
}
