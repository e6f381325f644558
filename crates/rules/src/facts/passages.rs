//! Lines of output that make sense only together.

use std::sync::Arc;

use unstick_model::{Line, Voice};

/// More than the head of a `systemctl status`, or any error that someone broke up by hand.
const MOST_LINES: usize = 12;

pub fn passages(mut lines: &[Line]) -> impl Iterator<Item = &[Line]> {
    std::iter::from_fn(move || {
        let first = lines.first()?;
        let of_a_unit = first.text.contains(".service - ") && first.time.is_none();
        let goes_on = |pair: &&[Line]| {
            let (last, next) = (&pair[0], &pair[1]);
            let unfinished = match of_a_unit {
                true => !last.text.starts_with("Active:"),
                false => last.text.ends_with(':') && last.text.contains([' ', '@']),
            };
            unfinished
                && next.context.voice == Voice::Output
                && next.time.is_none()
                && Arc::ptr_eq(&last.context, &next.context)
        };
        let further = lines.windows(2).take(MOST_LINES - 1).take_while(goes_on).count();
        let (passage, rest) = lines.split_at(1 + further);
        lines = rest;
        Some(passage)
    })
}
