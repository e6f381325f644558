//! docs/causes.md is made from the rules' own pages. `UPDATE_DOCS=1` writes it again.

use std::{env, fs, path::Path};

use unstick_model::Safety;

const START: &str = "<!-- Made from the rules by crates/rules/tests/cases/catalogue.rs. -->\n";

#[test]
fn the_manual_lists_every_cause_in_its_own_words() {
    let rows = unstick_rules::catalogue().into_iter().map(|page| {
        let repair = match page.safety {
            Safety::Safe => "safe",
            Safety::Confirm => "confirm",
            Safety::Manual => "manual",
        };
        format!("| `{}` | {} | {repair} |\n", page.id, page.title)
    });
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/causes.md");
    let manual = fs::read_to_string(&path).unwrap();
    let (prose, _) = manual.split_once(START).unwrap();
    let current = format!(
        "{prose}{START}\n| cause | what it is | repair |\n|---|---|---|\n{}",
        rows.collect::<String>()
    );
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &current).unwrap();
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), current, "run this test with UPDATE_DOCS=1");
}
