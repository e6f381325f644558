//! Joins lines that a terminal broke at its width, often inside a word.
//!
//! The width is not stated, and a line can be exactly that long by chance. A width is believed
//! when it is the longest of its paragraphs and what follows such lines starts nothing of its own.

use std::collections::{BTreeMap, BTreeSet};

use super::{Row, look, markup};

const NARROWEST: usize = 32;
/// At these a single broken line is proof enough.
const USUAL_WIDTHS: [usize; 6] = [80, 100, 120, 132, 160, 200];
/// Wrapping between words leaves lines about this much short of the width.
const RAGGED: usize = 12;

/// What speaks for and against one width.
#[derive(Default)]
struct Tally<'a> {
    /// The ends of broken lines. A message that is logged again and again counts once.
    breaks: BTreeSet<&'a str>,
    ragged: usize,
    /// Indentation or quoting that was put on after the wrapping.
    margin: Option<usize>,
    keeps_trailing_space: bool,
}

#[derive(Clone, Copy)]
struct Wrapping {
    margin: usize,
    keeps_trailing_space: bool,
}

pub fn join_hard_wraps(lines: &mut Vec<Row>) {
    let widths: Vec<usize> = lines.iter().map(|line| line.text.chars().count()).collect();
    let limits = paragraph_widths(lines, &widths);
    let wrappings = believed_widths(lines, &widths, &limits);
    if wrappings.is_empty() {
        return;
    }
    let mut first = 0;
    let mut seams = vec![None; lines.len()];
    for at in 1..lines.len() {
        let (limit, width) = (limits[at - 1], widths[at - 1]);
        seams[at] = wrappings.get(&limit).and_then(|wrapping| {
            let rest = after_margin(&lines[at].text, wrapping.margin)?;
            let lost_a_space = width + 1 == limit && !wrapping.keeps_trailing_space;
            let goes_on = match lost_a_space {
                true => is_continuation(&lines[first].text, &lines[at].text),
                false => width == limit && !starts_anew(&lines[first].text, &lines[at].text),
            };
            goes_on.then_some((lost_a_space, lines[at].text.len() - rest.len()))
        });
        if seams[at].is_none() {
            first = at;
        }
    }
    let mut seams = seams.into_iter().skip(1);
    lines.dedup_by(|line, kept| {
        let Some((lost_a_space, margin)) = seams.next().flatten() else { return false };
        kept.text.to_mut().extend([if lost_a_space { " " } else { "" }, &line.text[margin..]]);
        kept.span.end = line.span.end;
        true
    });
}

/// For each line, the greatest width in its paragraph. What a person typed is not counted:
/// commands and remarks are often added to wrapped output afterwards.
fn paragraph_widths(lines: &[Row], widths: &[usize]) -> Vec<usize> {
    let mut limits = Vec::with_capacity(lines.len());
    let breaks = |line: &Row| {
        let body = line.text.trim_start_matches(is_margin);
        body.is_empty() || ["```", "~~~", "{code", "{noformat"].iter().any(|f| body.starts_with(f))
    };
    for paragraph in lines.split_inclusive(breaks) {
        let widths = &widths[limits.len()..][..paragraph.len()];
        let mut limit = 0;
        for (line, &width) in paragraph.iter().zip(widths) {
            if width > limit && !look::is_typed(&plain(&line.text)) {
                limit = width;
            }
        }
        // A typed line that is itself broken sets the width after all.
        let widest = widths.iter().copied().max().unwrap_or_default();
        let repeats = widths.iter().filter(|&&width| width == limit).count() > 1;
        limits.extend(std::iter::repeat_n(if repeats { limit } else { widest }, paragraph.len()));
    }
    limits
}

fn believed_widths(lines: &[Row], widths: &[usize], limits: &[usize]) -> BTreeMap<usize, Wrapping> {
    let mut tallies: BTreeMap<usize, Tally> = BTreeMap::new();
    for (at, pair) in lines.windows(2).enumerate() {
        let (line, next, width, limit) = (&*pair[0].text, &*pair[1].text, widths[at], limits[at]);
        let near = limit >= NARROWEST && width <= limit && width + RAGGED >= limit;
        if !near || line.ends_with('.') || !is_continuation(line, next) {
            continue;
        }
        let tally = tallies.entry(limit).or_default();
        if width == limit {
            tally.breaks.insert(&line[line.floor_char_boundary(line.len() - 8)..]);
            tally.margin = Some(tally.margin.unwrap_or(usize::MAX).min(margin_of(next)));
            tally.keeps_trailing_space |= line.ends_with(char::is_whitespace);
        } else if width + 1 < limit {
            tally.ragged += 1;
        }
    }
    // Continuations that hang below their first line were wrapped by whatever printed them.
    let mut least_margins: BTreeMap<usize, usize> = BTreeMap::new();
    for (line, limit) in lines.iter().zip(limits).filter(|(_, limit)| tallies.contains_key(limit)) {
        if line.text.contains(|c| !is_margin(c)) {
            let least = least_margins.entry(*limit).or_insert(usize::MAX);
            *least = margin_of(&line.text).min(*least);
        }
    }
    let believed = tallies.into_iter().filter_map(|(width, tally)| {
        let (margin, least) = (tally.margin?, *least_margins.get(&width)?);
        let needed = if USUAL_WIDTHS.contains(&(width - least.min(width))) { 1 } else { 2 };
        let proven = tally.breaks.len() >= needed && tally.breaks.len() > tally.ragged;
        let wrapping = Wrapping { margin, keeps_trailing_space: tally.keeps_trailing_space };
        (proven && margin <= least).then_some((width, wrapping))
    });
    believed.collect()
}

fn is_margin(c: char) -> bool {
    c == '>' || c.is_whitespace()
}

fn margin_of(text: &str) -> usize {
    text.chars().take_while(|&c| is_margin(c)).count()
}

fn after_margin(text: &str, margin: usize) -> Option<&str> {
    let (at, _) = text.char_indices().nth(margin)?;
    text[..at].chars().all(is_margin).then(|| &text[at..])
}

fn plain(text: &str) -> std::borrow::Cow<'_, str> {
    markup::plain(text.into())
}

/// Whether `next` can be nothing but the rest of the line that starts with `first`.
fn is_continuation(first: &str, next: &str) -> bool {
    let rest = plain(next);
    let body = rest.trim_start();
    !body.is_empty()
        && !starts_anew(first, next)
        && !look::starts_with_key(body)
        && !look::opens_like_a_message(body)
        && !look::starts_statement(body)
}

/// Whether `next` is surely a line of its own.
fn starts_anew(first: &str, next: &str) -> bool {
    let (first, next) = (plain(first), plain(next));
    let body = next.trim_start();
    let indent = next.len() - body.len();
    let is_field = look::starts_with_key(body)
        && (indent >= 2 || (look::starts_with_key(first.trim_start()) && look::is_section(body)));
    let is_fence = ["```", "~~~", "{code", "{noformat"].iter().any(|fence| body.starts_with(fence));
    is_fence || is_field || look::starts_block(body) || look::are_alike(&first, &next)
}
