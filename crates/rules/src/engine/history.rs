//! In a thread, a fault that only an earlier round shows may have been mended since.

use std::collections::BTreeSet;

use unstick_model::{Confidence, Evidence, Role, Subject};

use super::{Item, chain::Chain, roles::Cast};
use crate::facts::Facts;

/// How many rounds are newer than the newest of `evidence`.
pub fn rounds_after(facts: &Facts, evidence: &[Evidence]) -> usize {
    evidence.iter().map(|cited| facts.snapshot.rounds_after(cited)).min().unwrap_or(0)
}

/// Makes a lead of each root that the thread has left behind, and returns those.
pub fn doubt(facts: &Facts, items: &mut [Item], chain: &Chain, cast: &Cast) -> BTreeSet<usize> {
    if facts.snapshot.threads.is_empty() {
        return BTreeSet::new();
    }
    let story = Story::new(facts, items, chain, cast);
    let mut newest_first: Vec<_> = cast.roles.keys().copied().collect();
    newest_first.sort_by_key(|at| story.said[*at]);
    let (mut newer, mut behind) = (Newer::default(), BTreeSet::<usize>::new());
    for round in newest_first.chunk_by(|a, b| story.said[*a] == story.said[*b]) {
        let roots = round.iter().filter(|at| cast.roles[at] == Role::Root && story.said[**at] > 0);
        behind.extend(roots.filter(|root| story.is_behind(**root, &newer)));
        story.add(round, &mut newer);
    }
    for root in &behind {
        let item = &mut items[*root];
        let why = "Only the earlier output shows this, so it may have been mended since.";
        item.draft = item.draft.clone().possible_if(true, why);
    }
    behind
}

struct Story<'a> {
    items: &'a [Item],
    chain: &'a Chain,
    cast: &'a Cast,
    /// By item, the rounds after its last evidence.
    shown: Vec<usize>,
    /// Likewise after its last message: a pod's row says that it fails, and only a message why.
    said: Vec<usize>,
}

/// What the causes of newer rounds account for.
#[derive(Default)]
struct Newer<'a> {
    /// The subjects of the confident roots.
    rivals: BTreeSet<&'a Subject>,
    explained: BTreeSet<usize>,
}

impl<'a> Story<'a> {
    fn new(facts: &Facts, items: &'a [Item], chain: &'a Chain, cast: &'a Cast) -> Self {
        let shown: Vec<_> =
            items.iter().map(|item| rounds_after(facts, &item.draft.evidence)).collect();
        let said = items
            .iter()
            .zip(&shown)
            .map(|(item, shown)| item.draft.said.unwrap_or(*shown))
            .collect();
        Self { items, chain, cast, shown, said }
    }

    fn add(&self, round: &[usize], newer: &mut Newer<'a>) {
        for &at in round {
            let role = self.cast.roles[&at];
            let Item { rule, draft, .. } = &self.items[at];
            let sure = draft.confidence > Confidence::Possible && !self.cast.leads.contains(&at);
            let is_rival = role == Role::Root && sure;
            newer.rivals.extend(is_rival.then_some(&draft.subject));
            // Even a bystander is a better reason for its own symptoms.
            if is_rival || (role == Role::Warning && rule.is_cause()) {
                newer.explained.extend(self.chain.below(at));
            }
        }
    }

    fn is_behind(&self, root: usize, newer: &Newer) -> bool {
        if self.shown[root] == 0 {
            return newer.rivals.contains(&self.items[root].draft.subject);
        }
        let lives_on = |effect: &usize| {
            self.cast.roles.contains_key(effect)
                && self.shown[*effect] < self.shown[root]
                && !newer.explained.contains(effect)
                && (newer.rivals.is_empty() || self.items[*effect].rule.id != "update.stalled")
        };
        !self.chain.below(root).iter().any(lives_on)
    }
}

#[cfg(test)]
mod tests {
    use unstick_model::Confidence::{self, Certain, Possible};

    use crate::testing::*;

    const NO_SPACE: &str =
        "$ oc create ns a\nError from server: etcdserver: mvcc: database space exceeded\n";
    const LATER: &str = "\nComment 2, Tuesday\n\n";

    #[track_caller]
    fn assert_roots(text: &str, expected: &[(&str, Confidence)]) {
        let diagnosis = diagnose(text);
        let roots = diagnosis.with_role(unstick_model::Role::Root);
        assert_eq!(roots.map(|root| (&*root.id, root.confidence)).collect::<Vec<_>>(), expected);
    }

    fn pull_failure(error: &str) -> String {
        format!(
            "Warning Failed 2m (x30 over 2h) kubelet Failed to pull image \"r.example/web:2\": {error}\n"
        )
    }

    #[test]
    fn a_fault_that_later_output_is_silent_about_is_a_lead() {
        let ready = nodes("w1 Ready worker");
        assert_roots(&format!("{NO_SPACE}\n{ready}"), &[("etcd.no-space", Certain)]);
        let thread = format!("{NO_SPACE}{LATER}{ready}");
        assert_roots(&thread, &[("etcd.no-space", Possible)]);
        assert!(diagnose(&thread).headline.starts_with("Earlier output"));
    }

    #[test]
    fn a_fault_that_is_shown_again_stays_certain() {
        let again = NO_SPACE.replace("ns a", "ns b");
        assert_roots(&format!("{NO_SPACE}{LATER}{again}"), &[("etcd.no-space", Certain)]);
    }

    #[test]
    fn a_fault_whose_symptom_lasts_stays_certain() {
        let row = pods("shop web-0 0/1 ImagePullBackOff 0 2h <none> w1");
        let text = pull_failure("manifest unknown") + LATER + &row;
        assert_roots(&text, &[("image.not-found", Certain)]);
    }

    #[test]
    fn the_newer_of_two_causes_comes_first() {
        let row = pods("shop web-0 0/1 ImagePullBackOff 0 2h <none> w1");
        let errors = [
            ("authentication required", "image.pull-unauthorized"),
            ("manifest unknown", "image.not-found"),
        ];
        for [(first, old), (then, new)] in [errors, [errors[1], errors[0]]] {
            let text = pull_failure(first) + LATER + &row + "\n" + &pull_failure(then);
            assert_roots(&text, &[(new, Certain), (old, Possible)]);
        }
    }
}
