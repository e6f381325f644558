//! `Label: value` lines whose value may go on below.

use unstick_model::Text;

use crate::paste::{
    reader::Reader,
    text::{Row, extend_message, gap_within, look, squeeze},
};

/// The value of `label` in `text`, however the colon is padded.
pub fn labelled<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    Some(text.strip_prefix(label)?.trim_start().strip_prefix(':')?.trim_start())
}

/// Reads the fields with one of `labels` at the start of `rows`; says how many rows they take.
pub fn read(
    reader: &Reader,
    rows: &[Row],
    labels: &[&'static str],
) -> (Vec<(&'static str, Text)>, usize) {
    let field = |row: &Row| {
        labels.iter().find_map(|label| Some((*label, labelled(row.body(), label)?.to_owned())))
    };
    let (mut fields, mut used) = (Vec::new(), 0);
    while let Some(gap) = gap_within(&rows[used..], 2)
        && let rest = &rows[used + gap..]
        && let Some((label, first)) = field(&rest[0])
    {
        let is_message = matches!(label, "Message" | "Description");
        let ends = |row: &Row| field(row).is_some() || !is_message;
        let (text, taken) = message(reader, &first, rest, &ends);
        fields.push((label, text));
        used += gap + taken;
    }
    (fields, used)
}

/// The message that starts with `first` in the first row and goes on until `ends`, at the latest.
pub fn message(
    reader: &Reader,
    first: &str,
    rows: &[Row],
    ends: &dyn Fn(&Row) -> bool,
) -> (Text, usize) {
    let goes_on = |pair: &&[Row]| {
        let (last, next) = (&pair[0], &pair[1]);
        let hangs = next.indent() > rows[0].indent() + 1;
        let is_field = look::split_key(next.body()).is_some_and(|(key, _)| FIELDS.contains(&key));
        let reads_on = || {
            // With the indentation lost, a short line is still inside the message if more follows.
            let is_piece =
                !next.body().contains(' ') || next.body().starts_with(char::is_lowercase);
            let is_piece =
                is_piece && !look::starts_block(next.body()) && !look::is_personal(next.body());
            !is_field && (is_piece || look::continues_message(last.body(), next.body()))
        };
        !next.is_blank() && !ends(next) && !super::starts_here(next.body()) && (hangs || reads_on())
    };
    let rows = &rows[..1 + rows.windows(2).take_while(goes_on).count()];
    let width = rows.iter().map(|row| row.text.len()).max().unwrap_or_default();
    let mut words = squeeze(first);
    for pair in rows.windows(2) {
        match pair[0].text.len() == width && ends_inside_a_name(pair[0].body(), pair[1].body()) {
            true => words.push_str(&squeeze(pair[1].body())),
            false => extend_message(&mut words, pair[1].body()),
        }
    }
    (reader.text(words, rows), rows.len())
}

/// What `oc adm upgrade` prints after its conditions.
const FIELDS: [&str; 4] = ["Channel", "Upstream", "Recommended updates", "Updates"];

/// A tool that fills its lines breaks a word only if it is a long path or a generated name.
fn ends_inside_a_name(last: &str, next: &str) -> bool {
    let word = last.rsplit(' ').next().unwrap_or_default();
    let rest = next.split(' ').next().unwrap_or_default();
    let is_name = |word: &str| word.contains(['_', '-', '/']) || word.contains(char::is_numeric);
    word.len() >= 12
        && word.contains(['_', '/'])
        && word.ends_with(char::is_alphanumeric)
        && is_name(rest)
        && !look::starts_statement(next)
}
