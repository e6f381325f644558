//! Summaries of an update: `oc adm upgrade`, and what other tools say of ClusterOperators.

mod fields;
mod operators;
mod version;

pub use operators::{add_operator_condition, operator_insight};
pub use version::version_in;

use super::{reader::Reader, text::Row};

pub fn starts_here(text: &str) -> bool {
    version::starts_here(text) || operators::starts_here(text)
}

pub fn read(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let used = version::read(reader, rows).or_else(|| operators::read(reader, rows))?;
    reader.recognised = true;
    Some(used)
}
