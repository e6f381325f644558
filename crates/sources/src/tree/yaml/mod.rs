//! YAML with positions. A quick parser reads what Kubernetes tools write, and hands everything
//! else to the full one. Both give the same tree.

mod full;
mod quick;

use super::{Parsed, TakeItem};

/// Reads every document of `text`.
pub fn parse(text: &str) -> Parsed<'_> {
    parse_taking(text, &mut |_, _| false)
}

pub fn parse_taking<'a>(text: &'a str, take: TakeItem<'_, 'a>) -> Parsed<'a> {
    let mut answers = Vec::new();
    let document = quick::parse(text, &mut |item, head| {
        answers.push(take(item, head));
        answers.last() == Some(&true)
    });
    if let Some(document) = document {
        return Parsed { documents: vec![document], error: None };
    }
    // The items that the quick parser got through are not offered twice.
    let mut answers = answers.into_iter();
    full::parse(text, &mut |item, head| answers.next().unwrap_or_else(|| take(item, head)))
}

fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null" | "Null" | "NULL")
}

/// What each parser makes of `text`, for the tests that compare them. The quick one may decline.
pub fn parse_both_ways(text: &str) -> (Option<Parsed<'_>>, Parsed<'_>) {
    let quick = quick::parse(text, &mut |_, _| false);
    let quick = quick.map(|document| Parsed { documents: vec![document], error: None });
    (quick, full::parse(text, &mut |_, _| false))
}
