//! Which pasted lines are about this cluster as it is now.

use unstick_model::{Line, Skipped, Snapshot, Voice};

use crate::signals::{Framing, framing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    Present,
    /// It counts only where it explains a present symptom.
    Past,
    /// Quoted from an article or another cluster, so it counts for nothing.
    Borrowed,
}

/// The bearing of each of the snapshot's lines.
pub fn of(snapshot: &Snapshot) -> Vec<Bearing> {
    let inputs = snapshot.lines.chunk_by(|a, b| a.text.origin.source == b.text.origin.source);
    let overtaken = |input: &[Line]| snapshot.overtaken.get(&input[0].text.origin.source).copied();
    inputs.flat_map(|input| in_one_input(input, overtaken(input))).collect()
}

fn in_one_input(lines: &[Line], mut past_until: Option<u32>) -> Vec<Bearing> {
    let (mut bearings, mut borrowed) = (Vec::with_capacity(lines.len()), false);
    for (at, line) in lines.iter().enumerate() {
        let framing = (line.context.voice == Voice::Prose).then(|| framing(&line.text)).flatten();
        borrowed = borrowed
            && framing != Some(Framing::Own)
            && line.context.command.is_none()
            && follows(&lines[at - 1], line);
        bearings.push(if borrowed { Bearing::Borrowed } else { Bearing::Present });
        borrowed |= framing == Some(Framing::Borrowed);
        if framing == Some(Framing::Mended) && !borrowed {
            past_until = past_until.max(line.text.origin.line());
        }
    }
    for (bearing, line) in bearings.iter_mut().zip(lines) {
        let earlier = line.context.voice == Voice::Output && line.text.origin.line() < past_until;
        if earlier && *bearing == Bearing::Present {
            *bearing = Bearing::Past;
        }
    }
    bearings
}

/// Nothing lies between the two but a blank line and a fence.
fn follows(last: &Line, next: &Line) -> bool {
    let (last, next) = (&last.text.origin, &next.text.origin);
    let gap =
        |(from, to): (u32, u32)| to.saturating_sub(from) as usize <= last.text.lines().count() + 2;
    last.line().zip(next.line()).is_some_and(gap)
}

/// The start of each quotation, so that the reader can see what was left out.
pub fn quotations(lines: &[Line], bearings: &[Bearing]) -> Vec<Skipped> {
    let starts =
        |at: &usize| bearings[*at] == Bearing::Borrowed && bearings[*at - 1] != Bearing::Borrowed;
    let skipped = |at: usize| Skipped {
        source: lines[at].text.origin.source.to_string(),
        line: lines[at].text.origin.line(),
        reason: "introduced as a quotation, so not taken for this cluster's output".into(),
    };
    (1..lines.len()).filter(starts).map(skipped).collect()
}

#[cfg(test)]
mod tests {
    use unstick_model::Verdict;

    use crate::testing::*;

    const ERROR: &str = "Error from server: etcdserver: mvcc: database space exceeded\n";

    #[test]
    fn a_quotation_is_no_evidence_and_is_said_to_be_left_out() {
        let quoted = diagnose(&format!("{STUCK}\nAn article that I found shows this:\n\n{ERROR}"));
        assert_eq!((quoted.verdict, quoted.skipped[0].line), (Verdict::Inconclusive, Some(7)));
        let own = diagnose(&format!("{STUCK}\nWe get the error of this article:\n\n{ERROR}"));
        assert_eq!(own.verdict, Verdict::Broken);
    }

    #[test]
    fn what_stands_above_a_replaced_answer_is_history() {
        let findings = |later| {
            let (first, later) = (nodes("w1 NotReady worker"), nodes(later));
            diagnose(&(output("kubectl create ns a", ERROR) + &first + &later)).findings
        };
        assert!(findings("w1 Ready worker").is_empty());
        assert_eq!(findings("w1 NotReady worker")[0].id, "etcd.no-space");
    }

    #[test]
    fn what_was_mended_is_history() {
        let verdict = |remark| diagnose(&format!("{ERROR}\n{remark}\n")).verdict;
        assert_eq!(verdict("We ran a defrag, and that part is OK now."), Verdict::Inconclusive);
        assert_eq!(verdict("We ran a defrag, but nothing fixed it."), Verdict::Broken);
    }
}
