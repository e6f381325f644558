//! Bare values, which only the command's query gives a meaning: a JSONPath, `jq -r`, custom columns.

use std::collections::BTreeSet;

use unstick_model::{About, Origin, keeps_annotation};

use super::{
    Piece,
    json::pieces_at,
    query::{Path, Query},
    read_pieces, subject,
};
use crate::{
    paste::{
        command::Verb,
        net,
        reader::Reader,
        table::is_placeholder,
        text::{
            Row,
            look::{self, is_name},
            message_of, squeeze,
        },
    },
    tree::{Node, Source, Value, json},
};

/// Fields whose value may be several words.
const WORDY: [&str; 3] = ["message", "reason", "lastFailedRevisionErrors"];
/// Lists other than conditions whose items people print.
const LISTS: [&str; 6] =
    ["addresses", "containerStatuses", "history", "nodeStatuses", "ports", "taints"];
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
    if query.keys {
        return Some(read_keys(reader, &query, &about, &rows[..1]));
    }
    let is_first = about.name.is_some() && !reader.has_output;
    let records_at = |rows: &[Row]| match query.fields.len() {
        0 => lone_value(&query.base, rows)
            .filter(|_| about.name.is_some())
            .map(|(values, used)| (vec![values], used)),
        _ if query.template.has_marks() => between_marks(&query, rows),
        count => (columns(&query, rows[0].body()).map(|values| (vec![values], 1)))
            .or_else(|| Some((vec![one_to_a_row(&query, rows).filter(|_| is_first)?], count))),
    };
    // The items of one object's list are read together, or each would replace the last.
    let is_one_list = about.name.is_some()
        && !query.fields.is_empty()
        && query.base.last().is_some_and(|key| LISTS.contains(&key.as_str()));
    let (mut used, mut pieces) = (0, Vec::new());
    while used == 0 || is_one_list && rows.get(used).is_some_and(|row| !row.is_blank()) {
        let Some((records, count)) = records_at(&rows[used..]) else { break };
        let rows = &rows[used..used + count];
        if records.iter().flatten().any(is_lost_message) {
            net::keep(reader, rows);
        }
        for values in records.into_iter().flat_map(|values| by_condition(&query, values)) {
            pieces.extend(pieces_of(&item_by_item(values), reader.origin(rows)));
            if !is_one_list {
                read_pieces(reader, std::mem::take(&mut pieces), &about, false);
            }
        }
        used += count;
    }
    if !pieces.is_empty() {
        read_pieces(reader, pieces, &about, false);
    }
    (used > 0).then_some(used)
}

/// Few annotations are kept, so the net has to see a message in one.
fn is_lost_message((path, value): &(Path, String)) -> bool {
    matches!(&path[..], [.., map, key] if map == "annotations" && !keeps_annotation(key))
        && value.contains([' ', '{'])
}

/// A custom column joins the values of a list's items with commas. Columns that differ in length
/// cannot be paired, and are dropped.
fn item_by_item(values: Values) -> Values {
    let is_joined = |(path, value): &(Path, String)| {
        path.iter().any(|key| LISTS.contains(&key.as_str()))
            && !is_json(value)
            && !value.contains(' ')
    };
    let (joined, mut values): (Values, Values) = values.into_iter().partition(is_joined);
    let mut columns: Vec<_> = joined.iter().map(|(path, value)| (path, value.split(','))).collect();
    let lengths = BTreeSet::from_iter(columns.iter().map(|(_, items)| items.clone().count()));
    let mut items = Values::new();
    for _ in 0..lengths.first().filter(|_| lengths.len() == 1).copied().unwrap_or(0) {
        items.extend(
            columns
                .iter_mut()
                .filter_map(|(path, items)| Some((path.to_vec(), items.next()?.into()))),
        );
    }
    items.append(&mut values);
    items
}

fn pieces_of(values: &Values, origin: Origin) -> Vec<Piece> {
    let origin_of = |_| origin.clone();
    let pieces = values.iter().flat_map(|(path, value)| {
        let node = document(value).unwrap_or(Node::new(Value::Scalar(value.into()), 1, "\n"));
        pieces_at(path, &node, Source::Rewritten(&origin_of))
    });
    pieces.collect()
}

/// Keys say all that matters only of the gates. Elsewhere, a value that is not shown decides.
fn read_keys(reader: &mut Reader, query: &Query, about: &About, row: &[Row]) -> usize {
    let keys = row[0].body().split(['[', ']', '"', ',']).filter(|key| is_name(key));
    let values: Values = keys.map(|key| (query.path_of(&vec![key.into()]), key.into())).collect();
    match about.name.as_deref() {
        Some("admin-gates") if !values.is_empty() => {
            read_pieces(reader, pieces_of(&values, reader.origin(row)), about, false);
        }
        _ => net::keep(reader, row),
    }
    1
}

/// The records that a template with text of its own printed, and the rows that they take.
fn between_marks(query: &Query, rows: &[Row]) -> Option<(Vec<Values>, usize)> {
    let rows = rows.get(..query.template.height())?;
    let text = squeeze(&rows.iter().map(Row::body).collect::<Vec<_>>().join(" "));
    let quoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let has_blanks = |at: usize, value: &str| {
        let is_last = at + 1 == query.fields.len();
        is_json(value)
            || query.fields[at]
                .1
                .last()
                .is_some_and(|key| is_wordy(key) && (is_last || key != "reason"))
    };
    let record = |round: Vec<&str>| -> Option<Values> {
        round.into_iter().enumerate().map(|(at, value)| checked(query, at, value)).collect()
    };
    let rounds = query.template.cut(quoted.unwrap_or(&text), has_blanks)?;
    Some((rounds.into_iter().map(record).collect::<Option<_>>()?, rows.len()))
}

/// The value of the field `at`, empty where it is unset. `None` if it cannot be that field's.
fn checked(query: &Query, at: usize, value: &str) -> Option<(Path, String)> {
    let (label, field) = &query.fields[at];
    let is_unset = is_placeholder(value)
        || value == "null"
        || query.defaults.iter().any(|default| default == value);
    let fits = match field.last()?.as_str() {
        _ if is_json(value) => {
            document(value).is_some() && label.is_none() && query.fields.len() > 1
        }
        "name" | "namespace" if field[0] == "metadata" => {
            is_name(value)
                && value.contains(char::is_lowercase)
                && !value.starts_with(char::is_uppercase)
        }
        "name" | "namespace" | "nodeName" => is_name(value) || is_unset || value.is_empty(),
        "status" => matches!(value, "True" | "False" | "Unknown" | "") || is_unset,
        _ => true,
    };
    fits.then(|| (query.path_of(field), if is_unset { String::new() } else { value.into() }))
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
    // An object that was selected by a whole condition has it, whatever is printed.
    let implied =
        || (selected.len() == 2).then(|| ["status", "conditions", "type"].map(Into::into).into());
    let sibling: Option<Path> = values.iter().map(|(path, _)| path).find(in_condition).cloned();
    let Some(sibling) = sibling.or_else(implied) else { return };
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
    // `@csv` quotes each string, and `jq -c` puts brackets around that.
    let list = format!("[{}]", row.trim_start_matches('[').trim_end_matches(']'));
    if let Some(list) = document(&list)
        .filter(|list| list.items().len() == query.fields.len() && query.fields.len() > 1)
    {
        let cell = |(at, item): (usize, &Node)| match &item.value {
            Value::Null => checked(query, at, "null"),
            _ => checked(query, at, item.as_str()?),
        };
        return list.items().iter().enumerate().map(cell).collect();
    }
    let mut rest = row.trim_matches('"');
    let mut values = Vec::new();
    for (at, (_, field)) in query.fields.iter().enumerate() {
        let key = field.last()?;
        // Where fields are stacked, a row of many words is one message, not values before one.
        let takes_rest = at + 1 == query.fields.len() && is_wordy(key) && !query.stacked;
        let end = match is_json(rest) {
            true => json::parse_first(rest).1,
            false => rest.find([' ', '=']).filter(|_| !takes_rest).unwrap_or(rest.len()),
        };
        let value = rest.get(..end)?.trim_end_matches([':', ',']);
        rest = rest[end..].trim_start_matches([' ', '=']);
        if value.is_empty() && !is_wordy(key) {
            return None;
        }
        values.push(checked(query, at, value)?);
    }
    (rest.is_empty() && values.iter().any(|(_, value): &(_, String)| !value.is_empty()))
        .then_some(values)
}
