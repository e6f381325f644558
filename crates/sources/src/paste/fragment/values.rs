//! Bare values, which only the command's query gives a meaning: a JSONPath, `jq -r`, custom columns.

use super::{
    json::pieces_at,
    query::{Path, Query},
    read_pieces, subject,
};
use crate::{
    paste::{
        command::{Verb, kinds::is_name},
        reader::Reader,
        table::is_placeholder,
        text::{Row, look, message_of},
    },
    tree::{Node, Source, Value, json},
};

/// Fields whose value may be several words.
const WORDY: [&str; 3] = ["message", "reason", "lastFailedRevisionErrors"];
const ERRORS: [&str; 4] = ["error:", "Error from server", "jq:", "No resources"];

type Values = Vec<(Path, String)>;

pub fn read(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let body = rows[0].body();
    let is_error = ERRORS.iter().any(|error| body.starts_with(error));
    if reader.command.verb != Verb::Get || is_error || reader.has_output && !reader.attached {
        return None;
    }
    let (query, about) = (Query::of(&reader.command)?, subject(reader));
    about.kind.as_ref().filter(|kind| *kind != "Event")?;
    let labels = query.fields.iter().map(|field| field.0.as_deref());
    if labels.eq(body.split_ascii_whitespace().map(Some)) {
        return Some(1);
    }
    let is_first = about.name.is_some() && !reader.has_output;
    let (values, used) = match query.fields.len() {
        0 => lone_value(&query.base, rows).filter(|_| about.name.is_some())?,
        count => (columns(&query, body).map(|values| (values, 1)))
            .or_else(|| Some((one_to_a_row(&query, rows).filter(|_| is_first)?, count)))?,
    };
    let origin = reader.origin(&rows[..used]);
    let origin_of = |_| origin.clone();
    for values in by_condition(&query, values) {
        let pieces = values.iter().flat_map(|(path, value)| {
            let node = document(value).unwrap_or(Node::new(Value::Scalar(value.into()), 1, "\n"));
            pieces_at(path, &node, Source::Rewritten(&origin_of))
        });
        read_pieces(reader, pieces.collect(), &about, false);
    }
    Some(used)
}

/// The values of a row, once for each condition that its columns select.
fn by_condition(query: &Query, mut values: Values) -> Vec<Values> {
    let mut types: Vec<_> = query.column_types.iter().flatten().collect();
    types.dedup();
    if types.len() < 2 {
        values.retain(|(_, value)| !value.is_empty());
        complete_condition(&query.selected, &mut values);
        return vec![values];
    }
    let of_type = |kind: &String| {
        let columns = values.iter().zip(&query.column_types);
        let own = columns.filter(|((_, value), of)| {
            !value.is_empty() && of.as_ref().is_none_or(|of| of == kind)
        });
        let mut values = own.map(|(value, _)| value.clone()).collect();
        complete_condition(&[("type", kind.clone())], &mut values);
        values
    };
    types.into_iter().map(of_type).collect()
}

/// Adds what the selection shows of a condition, and puts its type last, where a condition ends.
fn complete_condition(selected: &[(&str, String)], values: &mut Values) {
    let in_condition =
        |path: &&Path| path.iter().rev().nth(1).is_some_and(|key| key == "conditions");
    let Some(sibling) = values.iter().map(|(path, _)| path).find(in_condition).cloned() else {
        return;
    };
    for (key, value) in selected {
        let path = [&sibling[..sibling.len() - 1], &[(*key).into()]].concat();
        if values.iter().all(|(known, _)| *known != path) {
            values.push((path, value.clone()));
        }
    }
    values.sort_by_key(|(path, _)| path.last().is_some_and(|key| key == "type"));
}

fn is_wordy(key: &str) -> bool {
    WORDY.contains(&key.rsplit('/').next().unwrap_or(key))
}

fn is_json(text: &str) -> bool {
    text.starts_with(['{', '['])
}

fn document(text: &str) -> Option<Node<'_>> {
    let mut parsed = json::parse(Some(text).filter(|text| is_json(text))?);
    parsed.documents.pop().filter(|_| parsed.error.is_none())
}

fn lone_value(path: &Path, rows: &[Row]) -> Option<(Values, usize)> {
    let body = Some(rows[0].body()).filter(|body| !is_json(body))?;
    if !is_wordy(path.last()?) {
        // zsh marks a missing line break with a per cent sign.
        let word = body.strip_suffix('%').filter(|word| !word.ends_with(char::is_numeric));
        let word = word.unwrap_or(body).trim_matches('"');
        return (!word.contains(' ') && !word.ends_with(':'))
            .then(|| (vec![(path.clone(), word.into())], 1));
    }
    let goes_on = |pair: &&[Row]| look::continues_message(pair[0].body(), pair[1].body());
    let used = 1 + rows.windows(2).take_while(goes_on).count();
    let words = message_of(body, &rows[1..used]);
    Some((vec![(path.clone(), serde_json::from_str(&words).unwrap_or(words))], used))
}

fn one_to_a_row(query: &Query, rows: &[Row]) -> Option<Values> {
    let value = |((_, field), row): (&(_, Path), &Row)| {
        let body = row.body();
        let fits = match is_json(body) {
            true => document(body).is_some(),
            false => !body.is_empty() && (!body.contains(' ') || is_wordy(field.last()?)),
        };
        fits.then(|| (query.path_of(field), body.trim_matches('"').into()))
    };
    query.fields.iter().zip(rows.get(..query.fields.len())?).map(value).collect()
}

/// One value for each field, empty where it is unset; the last may be a message.
fn columns(query: &Query, row: &str) -> Option<Values> {
    let mut rest = row.trim_matches('"');
    let mut values = Vec::new();
    for (at, (_, field)) in query.fields.iter().enumerate() {
        let key = field.last()?;
        let takes_rest = at + 1 == query.fields.len() && is_wordy(key);
        let end = match is_json(rest) {
            true => json::parse_first(rest).1,
            false => rest.find([' ', '=']).filter(|_| !takes_rest).unwrap_or(rest.len()),
        };
        let value = rest.get(..end)?.trim_end_matches([':', ',']);
        rest = rest[end..].trim_start_matches([' ', '=']);
        let fits = match key.as_str() {
            _ if is_json(value) => {
                document(value).is_some() && query.fields[at].0.is_none() && query.fields.len() > 1
            }
            "name" | "namespace" => is_name(value),
            "status" => matches!(value, "True" | "False" | "Unknown") || is_placeholder(value),
            _ => is_wordy(key) || !value.is_empty(),
        };
        if !fits {
            return None;
        }
        let shown = !is_placeholder(value) && value != "null";
        values.push((query.path_of(field), if shown { value.into() } else { String::new() }));
    }
    (rest.is_empty() && values.iter().any(|(_, value): &(_, String)| !value.is_empty()))
        .then_some(values)
}
