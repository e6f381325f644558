//! How people mark time and change in a thread.

use jiff::civil::Date;

pub const WORDS_OF_A_HEADING: usize = 6;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
}

/// In minutes. People give hours and minutes; logs give seconds too.
pub fn time_of_day(word: &str) -> Option<u16> {
    let (hour, minute) = word.trim_end_matches(['a', 'p', 'm']).split_once(':')?;
    let under = |number: &str, limit| number.parse().ok().filter(|n: &u16| *n < limit);
    (hour.len() <= 2 && minute.len() == 2).then_some(under(hour, 24)? * 60 + under(minute, 60)?)
}

/// The heading of a comment, or of a diary's entry.
pub fn heads_an_entry(lower: &str) -> bool {
    const DAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    const HEADINGS: [&str; 6] = ["comment", "edit:", "reply", "update:", "today", "tonight"];
    const COUNTED: [&str; 4] = ["attempt", "day", "try", "week"];
    let start = lower.trim_start_matches(|c: char| !c.is_alphanumeric());
    let heading: Vec<_> = words(start).take(WORDS_OF_A_HEADING).collect();
    let first = heading.first().copied().unwrap_or_default();
    let is_date = |word: &str| word.len() == 10 && word.parse::<Date>().is_ok();
    let spells_a_date = |pair: &[&str]| {
        let text = format!("{} {} 2000", pair[0], pair[1]);
        let forms = ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];
        pair.iter().any(|word| word.parse::<u8>().is_ok())
            && forms.iter().any(|form| Date::strptime(form, &text).is_ok())
    };
    heading.iter().any(|word| DAYS.contains(word) || is_date(word))
        || heading.windows(2).take(2).any(spells_a_date)
        || (first.len() == 3 && DAYS.iter().any(|day| day.starts_with(first)))
        || (lower.starts_with('#') && first.parse::<u16>().is_ok())
        || (COUNTED.contains(&first) && heading.get(1).is_some_and(|n| n.parse::<u8>().is_ok()))
        || HEADINGS.iter().any(|heading| start.starts_with(heading))
}

pub fn tells_of_later(lower: &str) -> bool {
    [
        "later",
        "next day",
        "next morning",
        "after that",
        "afterwards",
        "since then",
        " now:",
        " shift",
    ]
    .iter()
    .any(|words| lower.contains(words))
}

pub fn tells_of_a_change(lower: &str) -> bool {
    const DONE: [&str; 22] = [
        "approved",
        "corrected",
        "deleted",
        "fixed",
        "freed",
        "mirrored",
        "patched",
        "raised",
        "re-added",
        "rebooted",
        "recreated",
        "removed",
        "renewed",
        "replaced",
        "restarted",
        "restored",
        "reverted",
        "rotated",
        "scaled",
        "uncordoned",
        "uninstalled",
        "unpaused",
    ];
    words(lower).any(|word| DONE.contains(&word))
}

pub fn makes_a_change(command: &str) -> bool {
    const VERBS: [&str; 17] = [
        "apply", "annotate", "approve", "defrag", "delete", "disarm", "edit", "label", "patch",
        "remove", "renew", "replace", "restart", "scale", "set", "taint", "uncordon",
    ];
    let call = command.split('|').next().unwrap_or_default();
    call.split(' ').skip(1).any(|word| VERBS.contains(&word))
        && !call.contains("--dry-run")
        && !call.contains("upgrade apply")
}

pub fn puts_the_newest_first(lower: &str) -> bool {
    ["newest first", "newest on top", "recent first", "latest first"]
        .iter()
        .any(|words| lower.contains(words))
}
