//! Runs the rules, links what they find, and words the answer.

mod chain;
mod findings;
mod next;
mod overview;
mod roles;
mod standing;
mod verdict;

use unstick_model::{Diagnosis, SCHEMA};

use crate::{
    causes,
    draft::{Draft, Standing},
    facts::Facts,
    rule::Rule,
    symptoms,
};

/// A draft, with the rule that made it.
pub struct Item {
    pub rule: &'static Rule,
    pub draft: Draft,
    pub standing: Standing,
}

pub fn diagnose(facts: &Facts) -> Diagnosis {
    let rules = causes::ALL.iter().chain(symptoms::ALL);
    let items: Vec<_> = rules
        .flat_map(|rule| (rule.check)(facts).into_iter().map(|d| standing::settle(facts, rule, d)))
        .collect();
    let chain = chain::Chain::link(&items);
    let cast = roles::cast(facts, &items, &chain);
    let findings = findings::assemble(facts, &items, &chain, &cast);
    let verdict = verdict::judge(facts, &findings, cast.moving);
    let cluster = overview::cluster(facts);
    let mut skipped = [&facts.snapshot.skipped[..], &facts.quotations].concat();
    skipped.sort();
    skipped.dedup();
    Diagnosis {
        schema: SCHEMA,
        verdict,
        headline: verdict::headline(facts, verdict, &cluster, &findings),
        next: next::steps(facts, verdict, &items, &cast),
        cluster,
        coverage: overview::coverage(facts),
        findings,
        skipped,
        operators: overview::operators(facts),
        timeline: overview::timeline(facts),
    }
}
