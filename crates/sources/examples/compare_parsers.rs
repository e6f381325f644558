//! Checks that the quick YAML parser and the full one agree on every YAML file under some folders:
//! `cargo run -p unstick-sources --example compare_parsers -- FOLDER...`

use std::{env, fs, io, path::PathBuf, process::ExitCode};

use unstick_sources::tree::yaml::parse_both_ways;

fn main() -> io::Result<ExitCode> {
    let mut pending: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (mut same, mut declined, mut different) = (0, 0, 0);
    while let Some(path) = pending.pop() {
        if path.symlink_metadata()?.is_dir() {
            for entry in fs::read_dir(&path)? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|extension| extension == "yaml") {
            let (count, outcome) =
                match parse_both_ways(&String::from_utf8_lossy(&fs::read(&path)?)) {
                    (Some(quick), full) if quick == full => (&mut same, None),
                    (Some(_), _) => (&mut different, Some("DIFFERENT")),
                    (None, _) => (&mut declined, Some("left to the full parser")),
                };
            *count += 1;
            if let Some(outcome) = outcome {
                println!("{outcome}: {}", path.display());
            }
        }
    }
    println!("{same} files the same, {declined} left to the full parser, {different} different");
    Ok(if different == 0 && same > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
