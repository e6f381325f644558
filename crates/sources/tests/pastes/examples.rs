//! Each file in `examples/` is pastes, each followed by a line of `=====` and the facts it holds.
//! `UPDATE_EXAMPLES=1` writes the facts anew; read the difference before keeping it.

use std::{env, fs, path::Path};

use unstick_sources::{Options, paste};

use crate::summary::summary;

const BEFORE_FACTS: &str = "\n=====\n";
const BETWEEN_EXAMPLES: &str = "\n\n#####\n";

fn with_facts(example: &str) -> String {
    let text = example.split(BEFORE_FACTS).next().unwrap_or_default().trim_end();
    let snapshot = paste::read("ticket.txt", text.as_bytes(), &Options::default());
    let facts =
        snapshot.map_or_else(|error| vec![error.to_string()], |snapshot| summary(&snapshot));
    format!("{text}{BEFORE_FACTS}{}", facts.join("\n"))
}

#[test]
fn each_example_gives_its_facts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pastes/examples");
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let written = fs::read_to_string(&file).unwrap();
        let examples = written.trim_end().split(BETWEEN_EXAMPLES);
        if env::var_os("UPDATE_EXAMPLES").is_some() {
            let updated: Vec<_> = examples.map(with_facts).collect();
            fs::write(&file, updated.join(BETWEEN_EXAMPLES) + "\n").unwrap();
            continue;
        }
        for example in examples {
            let found = with_facts(example);
            assert!(
                found == example,
                "{}\n\nexpected:\n{example}\n\nfound:\n{found}",
                file.display()
            );
        }
    }
}
