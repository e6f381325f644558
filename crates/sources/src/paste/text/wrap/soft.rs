//! Joins lines that a mail client or `fold -s` broke between words, dropping the blank.

use super::pair::{
    Pair, USUAL_WIDTHS, cut_width, has_text, is_margin, is_one_word, least_margin, margin_of,
    past_margin, plain,
};
use crate::paste::{
    command, table,
    text::{Row, look},
};

const WIDTHS: std::ops::RangeInclusive<usize> = 60..=160;
const LEAST_BREAKS: usize = 3;

#[derive(Clone, Copy)]
pub struct Filling {
    width: usize,
    cut_at: Option<usize>,
    margin: usize,
}

impl Filling {
    /// `None` unless most broken lines end short of the width because the next word did not fit.
    pub fn of(lines: &[Row], widths: &[usize]) -> Option<Self> {
        let with_text = || lines.iter().zip(widths).filter(|(line, _)| has_text(line));
        let breakable =
            with_text().filter(|(line, _)| line.text.trim_matches(is_margin).contains(' '));
        let width =
            breakable.map(|(_, width)| *width).max().filter(|width| WIDTHS.contains(width))?;
        let margin = least_margin(lines)?;
        let cut_at = cut_width(lines, widths, margin, width);
        let filling = Self { width: cut_at.unwrap_or(width), cut_at, margin };
        let (mut full, mut short) = (0, 0);
        for (pair, &length) in lines.windows(2).zip(widths) {
            if !filling.is_cut(&pair[0].text, length)
                && !command::is_command(&plain(&pair[0].text, filling.margin))
                && filling.overflows(length, &pair[1].text)
                && filling.is_broken(&pair[0].text, &pair[1].text)
            {
                *(if length == filling.width { &mut full } else { &mut short }) += 1;
            }
        }
        // `fold` counts the blank, so the lines that it fills are one short of its width.
        let is_folded = USUAL_WIDTHS.contains(&(filling.width + 1).saturating_sub(margin))
            && full > 0
            && short + full > 1
            && !with_text().any(|(line, length)| *length == width && line.text.ends_with(' '));
        let is_ragged = short > 2 * full && (short >= LEAST_BREAKS || cut_at.is_some());
        (is_folded || is_ragged).then_some(filling)
    }

    pub fn join(self, lines: &mut Vec<Row>, widths: Vec<usize>) {
        let mut widths = widths.into_iter();
        let mut piece = 0;
        lines.dedup_by(|next, line| {
            let (length, last) = (widths.next().unwrap_or_default(), std::mem::take(&mut piece));
            let (space, rest) = match past_margin(&next.text, self.margin) {
                Some(rest) if self.is_cut(&line.text[last..], length) => ("", rest),
                _ if !self.goes_on(&line.text, length, &next.text) => return false,
                _ if look::ends_at_hyphen(&line.text) => {
                    ("", next.text.trim_start_matches(is_margin))
                }
                _ => (" ", next.text.trim_start_matches(is_margin)),
            };
            piece = line.text.len() + space.len();
            line.text.to_mut().extend([space, rest]);
            line.span.end = next.span.end;
            true
        });
    }

    fn is_cut(self, piece: &str, length: usize) -> bool {
        Some(length) == self.cut_at && is_one_word(piece)
    }

    /// `length` is that of the line's last piece.
    fn goes_on(self, line: &str, length: usize, next: &str) -> bool {
        // The padding before a table's next cell is lost with the break.
        let start = line[..line.floor_char_boundary(self.width)].trim_start_matches(is_margin);
        let is_padded = start.contains("   ") && length * 3 > self.width;
        (is_padded || self.overflows(length, next)) && self.is_broken(line, next)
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
