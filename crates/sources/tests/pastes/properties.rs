//! What holds for every paste.

use std::cell::RefCell;

use proptest::prelude::*;
use unstick_model::Snapshot;
use unstick_sources::{Options, paste};

use crate::{
    disguises::{Disguise, EACH, Encoding, cases, mixtures, seeded, wearing},
    summary::summary,
};

fn read(bytes: &[u8]) -> Snapshot {
    paste::read("ticket.txt", bytes, &Options::default()).unwrap()
}

/// The facts, and the words of the other lines. Where a line ends may differ, and without its
/// indentation an object cannot be trusted to be whole.
pub fn meaning(bytes: &[u8]) -> Vec<String> {
    let mut snapshot = read(bytes);
    snapshot.skipped.iter_mut().for_each(|skipped| skipped.line = None);
    let lines = std::mem::take(&mut snapshot.lines);
    let words: Vec<_> = lines.iter().flat_map(|line| line.text.split_whitespace()).collect();
    let mut meaning: Vec<_> =
        summary(&snapshot).iter().map(|fact| fact.replace(" whole=true", "")).collect();
    meaning.push(words.join(" "));
    meaning
}

pub fn difference(clean: &[String], disguised: &[u8]) -> Option<String> {
    let found = meaning(disguised);
    let at = (0..clean.len().max(found.len())).find(|at| clean.get(*at) != found.get(*at))?;
    let [clean, found] = [clean, &found].map(|facts| facts.get(at).cloned().unwrap_or_default());
    let same = clean.chars().zip(found.chars()).take_while(|(a, b)| a == b).count();
    let around =
        |text: &str| text.chars().skip(same.saturating_sub(50)).take(130).collect::<String>();
    Some(format!("\n  clean: {}\n  found: {}", around(&clean), around(&found)))
}

/// Each case wears every third disguise. The binary's tests compare the findings of all pairs.
#[test]
fn each_disguise_leaves_the_facts() {
    let mut differences = Vec::new();
    for (at, (name, report)) in cases().into_iter().enumerate() {
        let clean = meaning(report.as_bytes());
        for disguise in EACH.iter().skip(at % 3).step_by(3) {
            let found = difference(&clean, disguise.put_on(&report).as_bytes());
            differences.extend(found.map(|found| format!("{name} {disguise:?}{found}")));
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

/// At an odd width a piece now and then looks just like a line of its own.
#[test]
fn wraps_are_joined_at_nearly_any_width() {
    const DRAWS: u32 = 150;
    let (cases, differences) = (cases(), RefCell::new(Vec::new()));
    let check = |(case, width): (usize, usize)| {
        let (name, report) = &cases[case];
        let lengths = || report.lines().map(|line| line.chars().count());
        prop_assume!(lengths().all(|length| length == 0 || length % width != 0));
        prop_assume!(lengths().map(|length| length / width).sum::<usize>() >= 4);
        let wrapped = Disguise::HardWrap(width).put_on(report);
        let found = difference(&meaning(report.as_bytes()), wrapped.as_bytes());
        differences.borrow_mut().extend(found.map(|found| format!("{name} at {width}{found}")));
        Ok(())
    };
    seeded(DRAWS).run(&(0..cases.len(), 50..160_usize), check).unwrap();
    let differences = differences.into_inner();
    assert!(differences.len() as u32 * 50 <= DRAWS, "{}", differences.join("\n"));
}

#[test]
fn mixed_disguises_leave_the_facts() {
    let cases = cases();
    let check = |(case, (disguises, encoding)): (usize, (Vec<Disguise>, Encoding))| {
        let (name, report) = &cases[case];
        let disguised = encoding.encode(&wearing(report, &disguises));
        let found = difference(&meaning(report.as_bytes()), &disguised);
        prop_assert!(found.is_none(), "{name}{}", found.unwrap_or_default());
        Ok(())
    };
    seeded(100).run(&(0..cases.len(), mixtures()), check).unwrap();
}

#[test]
fn every_origin_is_the_source_as_written() {
    for (name, report) in cases() {
        for text in
            [report.clone(), wearing(&report, &[Disguise::Margin("> "), Disguise::HardWrap(80)])]
        {
            let lines: Vec<_> = text.lines().collect();
            let printed = format!("{:#?}", read(text.as_bytes()));
            let mut fields = printed.lines().map(str::trim);
            while fields.any(|field| field == "place: Line(") {
                let number: usize = fields.next().unwrap().trim_end_matches(',').parse().unwrap();
                let quoted = fields.nth(1).unwrap().strip_prefix("text: ").unwrap();
                let line = format!("{:?}", lines[number - 1]);
                assert!(quoted.starts_with(&line[..line.len() - 1]), "{name}:{number} {quoted}");
            }
        }
    }
}

#[test]
fn the_cases_are_read_but_for_tables_of_other_kinds() {
    for (name, report) in cases() {
        let mut skipped = read(report.as_bytes()).skipped;
        let expected = ["a table of a kind that is not read", "a later run of the same command"];
        skipped.retain(|part| !expected.iter().any(|reason| part.reason.starts_with(reason)));
        assert_eq!(skipped, [], "{name}");
    }
}

#[test]
fn no_damage_makes_the_reader_panic() {
    const DEBRIS: &[&str] = &[
        "",
        "\n",
        " ",
        "é",
        "…",
        "\"",
        "'",
        ":",
        ": ",
        "- ",
        "{",
        "}",
        "[",
        "|",
        "```",
        "\\",
        "\x1b[",
        "\t",
        "$ ",
        "0",
        "99999999999999999999",
        "/",
        "(",
        "> ",
        "\u{a0}",
        "\n  ",
        "=",
    ];
    let cases = cases();
    let edit = (any::<prop::sample::Index>(), 0..40_usize, prop::sample::select(DEBRIS));
    let check = |(case, edits): (usize, Vec<(prop::sample::Index, usize, &str)>)| {
        let mut text = cases[case].1.clone();
        for (at, length, debris) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(
                start..text.floor_char_boundary(start + length * length / 30),
                debris,
            );
        }
        let _ = paste::read("ticket.txt", text.as_bytes(), &Options::default());
        Ok(())
    };
    seeded(300).run(&(0..cases.len(), prop::collection::vec(edit, 1..60)), check).unwrap();
    let noise = |bytes: Vec<u8>| {
        let _ = paste::read("noise", &bytes, &Options::default());
        Ok(())
    };
    seeded(200).run(&prop::collection::vec(9..=255_u8, 0..400), noise).unwrap();
}
