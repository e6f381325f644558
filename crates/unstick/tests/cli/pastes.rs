//! However a report was pasted, it gives the findings of the clean text.

#[path = "../../../sources/tests/pastes/disguises.rs"]
mod disguises;

use disguises::{Disguise, EACH, Encoding, cases, mixtures, seeded, wearing};
use proptest::prop_assert_eq;
use unstick_sources::{Options, paste};

/// All but the evidence, which quotes the text as it was written.
fn findings(bytes: &[u8]) -> String {
    let options = Options { recognises: unstick_rules::recognises, ..Options::default() };
    let mut diagnosis =
        unstick_rules::diagnose(&paste::read("ticket.txt", bytes, &options).unwrap());
    diagnosis.findings.iter_mut().for_each(|finding| finding.evidence.clear());
    format!("{:?} {:?}", diagnosis.verdict, diagnosis.findings)
}

#[test]
fn each_disguise_leaves_the_findings_of_each_case() {
    let mut differing = Vec::new();
    for (name, report) in cases() {
        let clean = findings(report.as_bytes());
        let differs = |disguise: &&Disguise| findings(disguise.put_on(&report).as_bytes()) != clean;
        differing
            .extend(EACH.iter().filter(differs).map(|disguise| format!("{name} {disguise:?}")));
    }
    assert!(differing.is_empty(), "{differing:#?}");
}

#[test]
fn mixed_disguises_leave_the_findings() {
    let cases = cases();
    let check = |(case, (disguises, encoding)): (usize, (Vec<Disguise>, Encoding))| {
        let (name, report) = &cases[case];
        let disguised = encoding.encode(&wearing(report, &disguises));
        prop_assert_eq!(findings(&disguised), findings(report.as_bytes()), "{}", name);
        Ok(())
    };
    seeded(200).run(&(0..cases.len(), mixtures()), check).unwrap();
}
