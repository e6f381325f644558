//! Every `unstick …` that the manual or the help shows is a valid command line.

#[path = "../tests/cli/pages.rs"]
mod pages;

use clap::{Parser, error::ErrorKind};

use crate::{Cli, EXAMPLES};

/// The arguments of each unstick command in a line of shell.
fn invocations(line: &str) -> Vec<Vec<String>> {
    let words = shlex::split(line).unwrap_or_default();
    let commands = words.split(|word| matches!(word.as_str(), "|" | "&&" | "||" | ";"));
    let arguments = commands.filter_map(|command| {
        let is_prefix = |word: &str| matches!(word, "$" | "oc" | "kubectl") || word.contains('=');
        let start = command.iter().position(|word| !is_prefix(word))?;
        let has = |word: &str| command.iter().any(|other| other == word);
        let skipped = match command[start].as_str() {
            "cargo" if has("run") && !has("--example") => command.iter().position(|w| w == "--")?,
            program if program.rsplit('/').next() == Some("unstick") => start,
            _ => return None,
        };
        let is_redirection = |word: &str| word.trim_start_matches('2').starts_with(['<', '>']);
        Some(command[skipped..].iter().take_while(|word| !is_redirection(word)).cloned().collect())
    });
    arguments.collect()
}

/// Prose may name a command or a flag without its arguments, or with placeholders for them.
fn problem(arguments: &[String], is_prose: bool) -> Option<clap::Error> {
    Cli::try_parse_from(arguments).err().filter(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => false,
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => true,
        _ => !is_prose,
    })
}

#[test]
fn the_manual_shows_only_valid_commands() {
    let mut checked = 0;
    for snippet in pages::snippets() {
        if !matches!(snippet.language.as_deref(), None | Some("sh" | "bash")) {
            continue;
        }
        for arguments in snippet.code.replace("\\\n", " ").lines().flat_map(invocations) {
            if let Some(error) = problem(&arguments, snippet.language.is_none()) {
                panic!("{}: {}\n{error}", snippet.page, arguments.join(" "));
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_help_shows_only_valid_commands() {
    let examples: Vec<_> =
        EXAMPLES.lines().flat_map(|line| line.split("   ").take(1)).flat_map(invocations).collect();
    assert!(!examples.is_empty() && examples.iter().all(|each| problem(each, false).is_none()));
}

#[test]
fn a_flag_that_does_not_exist_is_noticed() {
    let found = invocations("cat x | oc unstick diagnose - --colour > y # why");
    assert_eq!(found, [["unstick", "diagnose", "-", "--colour"]]);
    assert!(problem(&found[0], true).is_some());
}
