//! The annotation that keeps every repair away from its object, with any value but `false`.

use serde_json::Value;
use unstick_model::{Meta, Subject};

use super::{Result, error::guard};

const OPT_OUT: &str = "unstick.opt-out";

pub(super) fn check_opt_out(subject: &Subject, object: &Meta) -> Result<()> {
    check(subject, object.annotation(OPT_OUT).map(|value| value.as_str()))
}

pub fn check_opt_out_of_manifest(subject: &Subject, manifest: &Value) -> Result<()> {
    check(subject, manifest["metadata"]["annotations"][OPT_OUT].as_str())
}

fn check(subject: &Subject, annotation: Option<&str>) -> Result<()> {
    guard!(matches!(annotation, None | Some("false")), "{subject} has the annotation {OPT_OUT}");
    Ok(())
}
