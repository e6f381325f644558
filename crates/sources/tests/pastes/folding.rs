//! Text that went through `fold -s`.

use crate::{
    disguises::cases,
    properties::{difference, meaning},
};

/// Breaks each line after the last blank that fits, or else at the width.
fn folded(text: &str, width: usize, keeps_blanks: bool) -> String {
    let mut folded = String::new();
    for mut line in text.lines() {
        while let Some((limit, _)) = line.char_indices().nth(width) {
            let (piece, rest) = line.split_at(line[..limit].rfind(' ').map_or(limit, |at| at + 1));
            folded.extend([if keeps_blanks { piece } else { piece.trim_end() }, "\n"]);
            line = rest;
        }
        folded.extend([if keeps_blanks { line } else { line.trim_end() }, "\n"]);
    }
    folded
}

/// Of the cases, each at one of three widths, at most `per_cent` may read differently.
fn assert_mostly_joined(keeps_blanks: bool, per_cent: usize) {
    let (cases, mut differences) = (cases(), Vec::new());
    for ((name, report), width) in cases.iter().zip([80, 100, 120].into_iter().cycle()) {
        let folded = folded(report, width, keeps_blanks);
        let found = difference(&meaning(report.as_bytes()), folded.as_bytes());
        differences.extend(found.map(|found| format!("{name} at {width}{found}")));
    }
    let count = differences.len();
    assert!(count * 100 <= cases.len() * per_cent, "{count} differ:\n{}", differences.join("\n"));
}

#[test]
fn lines_that_end_with_their_blank_are_joined() {
    assert_mostly_joined(true, 0);
}

/// A row that lost its padding does not show whether its next cell would have fitted.
#[test]
fn most_lines_that_lost_their_blank_are_joined() {
    assert_mostly_joined(false, 20);
}

#[test]
fn blanks_at_the_end_of_whole_lines_join_nothing() {
    // One more column would pass for a terminal's wrap.
    let nearly_fills = |line: &str| [79, 99, 119].contains(&line.chars().count());
    for (name, report) in cases().iter().filter(|case| !case.1.lines().any(nearly_fills)) {
        let blank = report.replace('\n', " \n");
        assert_eq!(difference(&meaning(report.as_bytes()), blank.as_bytes()), None, "{name}");
    }
}
