//! Takes off the frame that Terraform or k9s draws around text.

use super::pair::is_margin;
use crate::paste::text::{Row, look};

const BAR: char = '│';

/// Also joins the paragraphs of a framed diagnostic, which is wrapped at no fixed width.
pub fn strip(lines: &mut Vec<Row>) {
    let (mut in_diagnostic, mut in_paragraph) = (false, false);
    let mut joins = Vec::with_capacity(lines.len());
    for line in lines.iter_mut() {
        let inside = unframed(&line.text);
        let text = inside.as_deref().unwrap_or_default();
        let opens = text.starts_with("Error: ") || text.starts_with("Warning: ");
        in_diagnostic = inside.is_some() && (in_diagnostic || opens);
        let flows = in_diagnostic && text.starts_with(|c| c != ' ') && !look::starts_block(text);
        joins.push(flows && in_paragraph && !opens);
        in_paragraph = flows;
        if let Some(inside) = inside {
            line.text = inside.into();
        }
    }
    let mut joins = joins.into_iter().skip(1);
    lines.dedup_by(|next, line| {
        let joined = joins.next() == Some(true);
        if joined {
            line.text.to_mut().extend([" ", &next.text]);
            line.span.end = next.span.end;
        }
        joined
    });
}

fn unframed(line: &str) -> Option<String> {
    let is_drawn = |c: char| ('\u{2500}'..='\u{257f}').contains(&c);
    let line =
        Some(line.trim_start_matches(is_margin)).filter(|line| line.starts_with(is_drawn))?;
    let Some(inside) = line.trim_end().strip_prefix(BAR) else {
        let is_edge = line.chars().all(|c| is_drawn(c) || c.is_whitespace());
        return is_edge.then(|| if line.starts_with('├') { "---" } else { "" }.into());
    };
    if inside.trim_end_matches(BAR).contains(BAR) && inside.ends_with(BAR) {
        return Some(line.replace(BAR, "|"));
    }
    let inside = inside.strip_prefix(' ').unwrap_or(inside);
    Some(inside.replace(BAR, " ").trim_end().into())
}
