//! A phrase found in a message, and small tools to read the words around it.

use std::ops::Range;

use unstick_model::{WorkloadId, pool_of_config};

use crate::facts::Site;

/// How far from a phrase its context may lie: an error with three image digests spans this.
const REACH: usize = 1500;

/// One line, without the escapes that each layer of quoting adds.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut escaped = false;
    for c in text.chars() {
        let c = match c {
            'n' | 't' if escaped => ' ',
            '“' | '”' => '"',
            '‘' | '’' => '\'',
            c if c.is_whitespace() => ' ',
            c => c,
        };
        escaped = c == '\\';
        if !(escaped || (matches!(c, ' ' | '\'') && plain.ends_with(c))) {
            plain.push(c);
        }
    }
    plain
}

pub struct Hit<'a> {
    pub phrase: &'static str,
    pub before: &'a str,
    pub after: &'a str,
    /// `before`, the phrase and `after`.
    pub around: &'a str,
    /// The phrase and `after`.
    pub onward: &'a str,
}

impl<'a> Hit<'a> {
    pub fn new(text: &'a str, at: Range<usize>, phrase: &'static str) -> Self {
        let start = text.floor_char_boundary(at.start.saturating_sub(REACH));
        let end = text.floor_char_boundary(at.end + REACH);
        Self {
            phrase,
            before: &text[start..at.start],
            after: &text[at.end..end],
            around: &text[start..end],
            onward: &text[at.start..end],
        }
    }

    pub fn near(&self, phrases: &[&str]) -> bool {
        has_any(self.around, phrases)
    }

    /// The last `bytes` before the phrase.
    pub fn just_before(&self, bytes: usize) -> &'a str {
        &self.before[self.before.floor_char_boundary(self.before.len().saturating_sub(bytes))..]
    }

    pub fn just_after(&self, bytes: usize) -> &'a str {
        &self.after[..self.after.floor_char_boundary(bytes)]
    }

    /// Reads the ways in which components of every kind say whom they speak of.
    pub fn locate(&self, site: &mut Site) {
        let node_before = |marker| {
            let (speaker, rest) = self.before.rsplit_once(marker)?;
            // `Cluster operator NAME is reporting a failure`
            (!rest.starts_with(" a failure")).then(|| last_word(speaker))
        };
        let node = (node_before(" is reporting").or_else(|| node_before(" not ready since")))
            .or_else(|| word_after_last(self.before, " on node \""))
            .or_else(|| word_after_last(self.before, "] node ").filter(|_| self.near(&["rain"])))
            .or_else(|| word_after(self.around, " node=\""));
        site.node = node.filter(|node| is_name(node)).map(Into::into).or(site.node.take());

        // The kubelet writes `NAMESPACE/POD`, and in older messages `POD_NAMESPACE(uid)`.
        let underscored = |marker| {
            word_after(self.after, marker)?.split_once('_').map(|(pod, namespace)| (namespace, pod))
        };
        let pod = word_after(self.around, " pod=\"")
            .and_then(namespaced)
            .or_else(|| [" in pod ", "(pod: ", " pod="].into_iter().find_map(underscored));
        if let Some((namespace, pod)) = pod {
            *site = Site { node: site.node.take(), ..Site::of_pod(Some(namespace), pod) };
        } else if let Some(pod) = word_after_last(self.before, "Pod \"").filter(|pod| is_name(pod))
        {
            site.pod = Some(pod.into());
            // An IngressController says this of its routers, which run in another namespace.
            if self.before.contains("Some pods are not scheduled: ") {
                site.namespace = Some("openshift-ingress".into());
            }
        } else if let Some(pod) = word_after_last(self.just_before(160), " pod/")
            .filter(|pod| site.pod.is_none() && is_name(pod))
        {
            site.pod = Some(pod.into());
        } else if let Some(pod) = word_after_last(self.just_before(320), "Error creating: pods ")
            .filter(|pod| site.workload.is_none() && site.pod.is_none() && is_name(pod))
        {
            site.workload = Some(WorkloadId::of_refused_pod(site.namespace.as_deref(), pod));
        }
        if site.pool.is_none() {
            let config = self.around.find("rendered-").and_then(|at| word(&self.around[at..]));
            site.pool = config.and_then(pool_of_config).map(Into::into);
        }
    }
}

pub fn has_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// The first of `phrases` that `text` holds.
pub fn first_of(text: &str, phrases: &[&'static str]) -> Option<&'static str> {
    phrases.iter().copied().find(|phrase| text.contains(phrase))
}

fn is_edge(c: char) -> bool {
    c.is_whitespace() || "\"'`,;(){}".contains(c)
}

fn bare(word: &str) -> &str {
    word.trim_end_matches(['.', ':'])
}

/// The first word, without quotes or punctuation.
pub fn word(text: &str) -> Option<&str> {
    text.split(is_edge).map(bare).find(|word| !word.is_empty())
}

pub fn last_word(text: &str) -> &str {
    text.rsplit(is_edge).map(bare).find(|word| !word.is_empty()).unwrap_or_default()
}

pub fn word_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    word(text.split_once(marker)?.1)
}

pub fn word_after_last<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    word(text.rsplit_once(marker)?.1)
}

/// The start of `text`, short enough to quote in a summary.
pub fn clause(text: &str) -> &str {
    const LONGEST: usize = 140;
    let end = [
        " : exit status",
        "\", ",
        "\"]",
        "\" logger=",
        " I0",
        " I1",
        " goroutine ",
        " NodeInstallerDegraded:",
    ]
    .iter()
    .filter_map(|end| text.find(end))
    .min()
    .unwrap_or(text.len());
    let cut = text.floor_char_boundary(end.min(LONGEST));
    let whole_words = if cut < end { text[..cut].rfind(' ').unwrap_or(cut) } else { cut };
    text[..whole_words].trim_matches(|c: char| c.is_whitespace() || "\"'.,:".contains(c))
}

/// Splits `namespace/name`, with or without a leading slash.
pub fn namespaced(text: &str) -> Option<(&str, &str)> {
    let (namespace, name) = text.trim_start_matches('/').split_once('/')?;
    (is_name(namespace) && is_name(name)).then_some((namespace, name))
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

/// `2 of 3` at the end of `text`.
pub fn ratio_before(text: &str) -> Option<(u32, u32)> {
    let (part, whole) = text.trim_end().rsplit_once(" of ")?;
    Some((last_word(part).parse().ok()?, whole.parse().ok()?))
}

/// A Go duration such as `47m9.2s` or `850ms`, in seconds.
pub fn seconds(text: &str) -> Option<f64> {
    let (mut rest, mut total) = (text.trim_start_matches('-'), 0.0);
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, tail) = tail.split_at(tail.find(char::is_numeric).unwrap_or(tail.len()));
        let scale = match unit {
            "h" => 3600.0,
            "m" => 60.0,
            "s" => 1.0,
            "ms" => 1e-3,
            _ => 0.0,
        };
        total += number.parse::<f64>().ok()? * scale;
        rest = tail;
    }
    Some(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_of_any_depth_reads_the_same() {
        assert_eq!(plain("pod \\\\\\\"a\\\\\\\"\n   didn''t\\nfit"), "pod \"a\" didn't fit");
    }

    #[test]
    fn reads_go_durations() {
        assert_eq!(seconds("1m30s"), Some(90.0));
        assert_eq!(seconds("500ms"), Some(0.5));
        assert_eq!(seconds("soon"), None);
    }
}
