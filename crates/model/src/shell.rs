//! Names from a cluster are untrusted, and people paste our commands into a root shell.

use std::borrow::Cow;

/// One shell word that stands for `word` and can be neither an option nor a second command.
pub fn quote(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-/:@=,+%".contains(c);
    if !word.is_empty() && !word.starts_with('-') && word.chars().all(plain) {
        return word.into();
    }
    let printable: String = word.chars().map(|c| if c.is_control() { '?' } else { c }).collect();
    // No Kubernetes name starts with a dash; the space keeps a forged one from being an option.
    let guard = if word.starts_with('-') { " " } else { "" };
    format!("'{guard}{}'", printable.replace('\'', r"'\''")).into()
}

#[test]
fn hostile_names_stay_one_word() {
    assert_eq!(quote("master-0.example"), "master-0.example");
    assert_eq!(quote("a'; rm -rf /\n"), r"'a'\''; rm -rf /?'");
    assert_eq!(quote("--all"), "' --all'");
}
