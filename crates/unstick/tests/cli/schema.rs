//! The published schemas are the types' own, and real output meets them.

#[expect(dead_code, reason = "only its types are wanted, and a binary exports none")]
#[path = "../../src/commands/fix/reports.rs"]
mod fix;

use std::{env, fs};

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::Value;
use unstick_model::Diagnosis;
use unstick_report::{Configured, Diff};

use crate::{CONFIG_V1, Desk, HEALTHY, REPORT_V1, repository};

/// Returns a check against `schema/COMMAND.json`, which must be the schema of `T`.
fn published<T: JsonSchema>(command: &str) -> impl Fn(&Value) -> Result<(), String> + use<T> {
    let path = repository().join(format!("schema/{command}.json"));
    let mut schema = SchemaGenerator::default().into_root_schema_for::<T>();
    schema.insert("title".into(), format!("unstick {command} --output json").into());
    let generated = unstick_report::json(&schema).unwrap();
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let is_current = fs::read_to_string(&path).is_ok_and(|text| text == generated);
    assert!(is_current, "schema/{command}.json is stale: run this test with UPDATE_SCHEMA=1");

    let mut schemas = boon::Schemas::new();
    let index = boon::Compiler::new().compile(path.to_str().unwrap(), &mut schemas).unwrap();
    move |output| schemas.validate(output, index).map_err(|error| format!("{error:#}"))
}

fn desk() -> Desk {
    Desk::new().with("healthy.txt", HEALTHY).with("site.yaml", CONFIG_V1).with("v1.json", REPORT_V1)
}

#[test]
fn diagnose() {
    let (check, desk) = (published::<Configured<Diagnosis>>("diagnose"), desk());
    for inputs in ["ticket.txt", "healthy.txt", "ticket.txt --redact --config site.yaml"] {
        check(&desk.run(&format!("unstick diagnose {inputs} -o json")).json()).unwrap();
    }
    let mut saved: Value = serde_json::from_str(REPORT_V1).unwrap();
    check(&saved).unwrap();
    saved["findings"][0]["role"] = "culprit".into();
    assert!(check(&saved).is_err());
}

#[test]
fn diff() {
    let check = published::<Configured<Diff>>("diff");
    check(&desk().run("unstick diff v1.json ticket.txt -o json").json()).unwrap();
}

#[test]
fn preflight() {
    let check = published::<Configured<unstick_model::Forecast>>("preflight");
    let desk = desk().with("cluster.yaml", crate::preflight::SINGLE_NODE);
    for input in ["cluster.yaml --to 1.34", "healthy.txt"] {
        check(&desk.run(&format!("unstick preflight {input} -o json")).json()).unwrap();
    }
}

#[test]
fn fleet() {
    let check = published::<unstick_report::fleet::Fleet>("fleet");
    for task in ["", "--preflight"] {
        let command = format!("unstick fleet ticket.txt healthy.txt absent {task} -o json");
        check(&desk().run(&command).json()).unwrap();
    }
}

/// Every lab test of `fix` checks its output against this schema too.
#[test]
fn fix() {
    #[derive(JsonSchema)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "only its schema is wanted")]
    enum Output {
        Summary(fix::Summary),
        History(fix::History),
    }
    let check = published::<Output>("fix");
    let journal = include_str!("../../../cluster/src/repair/journal-v1.json");
    let mut history: Value = serde_json::from_str(journal).unwrap();
    history["place"] = "a fixture".into();
    check(&history).unwrap();
    history["entries"][0]["steps"][0]["state"] = "half-done".into();
    assert!(check(&history).is_err());
}
