use crate::{CONFIG_V1, Desk, Ran};

fn diagnose_with(config: &str) -> Ran {
    Desk::new()
        .with("site.yaml", config)
        .run("unstick diagnose ticket.txt --config site.yaml -o json")
}

#[test]
fn a_version_1_file_ignores_a_cause_with_its_effects_and_says_so() {
    let ran = diagnose_with(CONFIG_V1);
    let report = ran.json();
    assert_eq!((ran.code, report["findings"].as_array().unwrap().len()), (0, 0), "{ran:?}");
    assert_eq!(report["ignored"][0]["finding"]["id"], "rollout.host-port-deadlock");
    assert_eq!(report["ignored"][1]["finding"]["role"], "effect");
    assert_eq!(report["known"][0]["evidence"][0]["line"], 41);

    let desk = Desk::new().with(".config/unstick/config.yaml", CONFIG_V1);
    let text = desk.run("unstick diagnose ticket.txt").stdout;
    for shown in ["IGNORED  1 finding", "waits for the", "https://wiki.example.com/edge-ports"] {
        assert!(text.contains(shown), "{text}");
    }
}

#[test]
fn an_entry_for_something_else_ignores_nothing() {
    for (from, to) in [("edge-routing/*", "shop/*"), ("rollout.host-port-deadlock", "etcd.*")] {
        let ran = diagnose_with(&CONFIG_V1.replace(from, to));
        assert_eq!((ran.code, &ran.json()["ignored"]), (1, &serde_json::json!([])));
    }
}

#[test]
fn a_subject_can_be_named_in_any_way_that_is_printed() {
    for subject in [
        "route-webhook",
        "edge-routing/route-webhook",
        "Deployment/edge-routing/route-webhook",
        "Deployment edge-routing/route-webhook",
        "deployment/route-webhook",
    ] {
        assert_eq!(diagnose_with(&CONFIG_V1.replace("edge-routing/*", subject)).code, 0);
    }
}

#[test]
fn an_expired_entry_ignores_nothing_and_is_pointed_out() {
    let ran = diagnose_with(&CONFIG_V1.replace("2999", "2020"));
    assert_eq!(ran.code, 1);
    assert!(
        ran.stderr.contains("site.yaml:4: the entry for rollout.host-port-deadlock has expired")
    );
}

#[test]
fn an_empty_file_is_no_mistake_but_an_absent_one_is() {
    assert_eq!(diagnose_with("# nothing yet\n").json()["verdict"], "broken");
    Desk::new()
        .run("UNSTICK_CONFIG=gone.yaml unstick diagnose ticket.txt")
        .assert_refused("gone.yaml");
}

#[test]
fn each_mistake_gets_its_line() {
    for (from, to, line, what) in [
        ("version: 1", "version: 2", 2, "reads version 1"),
        ("ignore:", "ignores:", 3, "ignores"),
        ("host-port-deadlock", "hostport-deadlock", 4, "Did you mean rollout.host-port-deadlock?"),
        ("  - cause:", "    cause:", 4, "expected a list"),
        ("edge-routing/*", "*", 5, "needs quotes"),
        ("subject:", "subjet:", 5, "subjet"),
        ("waits for the maintenance window", "''", 6, "`reason` is empty"),
        ("2999-12-31", "31.12.2999", 7, "not a date"),
        ("    summary:", "    summary: a:", 10, "mapping"),
        ("https://wiki", "javascript://wiki", 11, "http"),
    ] {
        let ran = diagnose_with(&CONFIG_V1.replace(from, to));
        ran.assert_refused(&format!("site.yaml:{line}: "));
        ran.assert_refused(what);
    }
    diagnose_with("ignore:\n  - cause: mcp.paused\n")
        .assert_refused("site.yaml:2: missing field `reason`");
}

#[test]
fn a_known_message_is_enough_for_a_paste_to_be_read() {
    let desk = Desk::new().with("log.txt", "the llama gateway said no\n");
    let desk = desk.with("site.yaml", "known: [{message: llama gateway, summary: Feed it.}]");
    desk.run("unstick diagnose log.txt").assert_refused("log.txt");
    let ran = desk.run("unstick diagnose log.txt --config site.yaml -o json");
    assert_eq!((ran.code, &ran.json()["known"][0]["summary"]), (1, &"Feed it.".into()));
}

#[test]
fn a_message_copied_from_a_wiki_still_matches() {
    let ran = diagnose_with(&CONFIG_V1.replace("didn't have free", "didn’t\u{a0}have  free"));
    assert_eq!(ran.json()["known"][0]["count"], 1);
}
