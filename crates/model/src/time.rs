//! Moments as sources give them: a date, or an age at the time of capture.

pub use jiff::{SignedDuration, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    At(Timestamp),
    /// The `AGE` of a table.
    Ago(SignedDuration),
}

/// Reads an age as `kubectl` prints it: `45s`, `5m10s`, `2d1h`, `2y10d`.
pub fn parse_age(text: &str) -> Option<SignedDuration> {
    let mut seconds: i64 = 0;
    for part in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (digits, unit) = part.split_at_checked(part.len() - 1)?;
        let unit = match unit {
            "s" => 1,
            "m" => 60,
            "h" => 3600,
            "d" => 86_400,
            "y" => 365 * 86_400,
            _ => return None,
        };
        seconds = seconds.checked_add(i64::from(digits.parse::<u32>().ok()?) * unit)?;
    }
    (!text.is_empty()).then(|| SignedDuration::from_secs(seconds))
}

/// A duration for a sentence: `3 hours`.
pub fn spoken(duration: SignedDuration) -> String {
    match duration.as_secs().max(0) {
        seconds @ 0..120 => format!("{seconds} seconds"),
        seconds @ 120..7200 => format!("{} minutes", seconds / 60),
        seconds @ 7200..172_800 => format!("{} hours", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_ages_and_nothing_else() {
        assert_eq!(parse_age("5m10s"), Some(SignedDuration::from_secs(310)));
        assert_eq!(parse_age("2d1h"), Some(SignedDuration::from_hours(49)));
        for other in ["", "5", "m", "<invalid>", "5é", "1/1", "10ms"] {
            assert_eq!(parse_age(other), None, "{other}");
        }
    }
}
