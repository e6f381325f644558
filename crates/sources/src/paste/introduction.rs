//! The pod or node that a sentence names as the source of the output below it.

use unstick_model::{About, Snapshot};

use super::text::look;

/// `Top of the log of etcd-cp-3:`, `on worker-2:`. Nothing, if it could mean several.
pub fn source(text: &str, known: &Snapshot) -> About {
    let clause = [". ", ", ", "; "]
        .iter()
        .fold(text, |text, stop| text.rsplit_once(stop).map_or(text, |(_, last)| last));
    let bare = clause.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let words: Vec<_> = bare.filter(|word| !matches!(*word, "the" | "")).collect();
    let is_log = |word: &str| ["log", "logs", "journal"].contains(&&*word.to_lowercase());
    let of_log = words.iter().any(|word| is_log(word));
    let mut about = About::default();
    if !(text.trim_end_matches('*').ends_with(':') || of_log && !text.ends_with(['.', '?', '!'])) {
        return about;
    }
    for (at, name) in words.iter().enumerate().filter(|(_, word)| is_numbered_name(word)) {
        let before =
            |back| at.checked_sub(back).map_or(String::new(), |at| words[at].to_lowercase());
        let is_node = known.nodes.named(name).is_some() || look::is_node_name(name);
        let is_logged = ["of", "from", "for"].contains(&&*before(1)) && is_log(&before(2));
        let slot = match &*before(1) {
            "node" => &mut about.node,
            "on" if is_node || of_log => &mut about.node,
            "pod" if of_log => &mut about.name,
            _ if is_logged && is_node => &mut about.node,
            _ if is_logged && before(2) != "journal" => &mut about.name,
            _ => return About::default(),
        };
        if slot.replace((*name).into()).is_some() {
            return About::default();
        }
    }
    About { kind: about.name.as_ref().map(|_| "Pod".into()), ..about }
}

/// The digit tells one pod or node from a component; `v1.29` is neither.
fn is_numbered_name(word: &str) -> bool {
    look::is_name(word)
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.contains(|c: char| c.is_ascii_digit())
        && (word.contains('-') || look::is_node_name(word))
}
