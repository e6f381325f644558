//! Joins lines that a mail client broke between words, throughout the text.

use super::pair::{Pair, is_margin, margin_of, plain};
use crate::paste::{
    command, table,
    text::{Row, look},
};

const WIDTHS: std::ops::RangeInclusive<usize> = 60..=160;
const LEAST_BREAKS: usize = 3;

#[derive(Clone, Copy)]
pub struct Filling {
    width: usize,
    margin: usize,
}

impl Filling {
    /// `None` unless most broken lines end short of the width because the next word did not fit.
    pub fn of(lines: &[Row], widths: &[usize]) -> Option<Self> {
        let with_text =
            || lines.iter().zip(widths).filter(|(line, _)| line.text.contains(|c| !is_margin(c)));
        let breakable =
            with_text().filter(|(line, _)| line.text.trim_matches(is_margin).contains(' '));
        let width =
            breakable.map(|(_, width)| *width).max().filter(|width| WIDTHS.contains(width))?;
        let filling =
            Self { width, margin: with_text().map(|(line, _)| margin_of(&line.text)).min()? };
        let (mut full, mut short) = (0, 0);
        for (pair, &length) in lines.windows(2).zip(widths) {
            if !command::is_command(&plain(&pair[0].text, filling.margin))
                && filling.overflows(length, &pair[1].text)
                && filling.is_broken(&pair[0].text, &pair[1].text)
            {
                *(if length == width { &mut full } else { &mut short }) += 1;
            }
        }
        (short >= LEAST_BREAKS && short > 2 * full).then_some(filling)
    }

    pub fn join(self, lines: &mut Vec<Row>, widths: Vec<usize>) {
        let mut widths = widths.into_iter();
        lines.dedup_by(|next, line| {
            let length = widths.next().unwrap_or_default();
            // The padding before a table's next cell is lost with the break.
            let start = line.text[..line.text.floor_char_boundary(self.width)]
                .trim_start_matches(is_margin);
            let is_padded = start.contains("   ") && length * 3 > self.width;
            if !(is_padded || self.overflows(length, &next.text))
                || !self.is_broken(&line.text, &next.text)
            {
                return false;
            }
            let space = if look::ends_at_hyphen(&line.text) { "" } else { " " };
            line.text.to_mut().extend([space, next.text.trim_start_matches(is_margin)]);
            line.span.end = next.span.end;
            true
        });
    }

    fn overflows(self, length: usize, next: &str) -> bool {
        let word = next.trim_start_matches(is_margin).split(' ').next().unwrap_or_default();
        length + 1 + word.len() >= self.width
    }

    fn is_broken(self, line: &str, next: &str) -> bool {
        let (start, rest) = (plain(line, self.margin), plain(next, self.margin));
        let follows_header =
            table::is_header(start.trim_start()) && rest.contains(char::is_lowercase);
        (margin_of(next) == self.margin && !follows_header && !table::is_row(&rest))
            && Pair::new(line, line, next, self.margin).is_surely_one_line()
    }
}
