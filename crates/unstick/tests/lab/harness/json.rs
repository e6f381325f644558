//! Reading API objects and reports.

use serde_json::Value;

/// Empty if `value` is unset.
pub fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

/// `field` of each root among a report's findings.
pub fn roots<'a>(report: &'a Value, field: &str) -> Vec<&'a str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|found| found["role"] == "root")
        .map(|root| root[field].as_str().unwrap())
        .collect()
}

/// Ready, and not being deleted.
pub fn is_serving(pod: &Value) -> bool {
    conditions(pod).any(|c| c["type"] == "Ready" && c["status"] == "True")
        && pod["metadata"]["deletionTimestamp"].is_null()
}

pub fn is_unschedulable(pod: &Value) -> bool {
    conditions(pod).any(|c| c["reason"] == "Unschedulable")
}

fn conditions(object: &Value) -> impl Iterator<Item = &Value> {
    object["status"]["conditions"].as_array().into_iter().flatten()
}

#[track_caller]
pub fn assert_says(said: &impl ToString, phrase: &str) {
    let said = said.to_string();
    assert!(said.contains(phrase), "expected {phrase:?} in {said}");
}
