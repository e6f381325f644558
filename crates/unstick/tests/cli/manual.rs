//! Runs each `console` block of the manual. Commands in `sh` blocks and inline code need a cluster
//! or the reader's own files, so `src/manual.rs` only parses them.

use crate::{Desk, pages::snippets};

/// A line of `...` stands for any lines.
fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [gap, rest @ ..] if gap.trim() == "..." => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn console_blocks_show_what_their_commands_print() {
    let mut commands = 0;
    for block in snippets().iter().filter(|block| block.language.as_deref() == Some("console")) {
        let desk = Desk::new();
        for exchange in format!("\n{}", block.code).split("\n$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let ran = desk.run(&format!("exec 2>&1; {command}"));
            let lines = |text| str::lines(str::trim_end(text)).collect::<Vec<_>>();
            let holds = match shown.trim() {
                "" => ran.code < 2,
                _ => matches(&lines(shown), &lines(&ran.stdout)),
            };
            assert!(holds, "{}: `{command}` printed:\n{}", block.page, ran.stdout);
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn configurations_that_the_manual_shows_are_accepted() {
    let examples: Vec<_> = (snippets().into_iter())
        .filter(|block| {
            block.page == "configuration.md" && block.language.as_deref() == Some("yaml")
        })
        .collect();
    assert!(!examples.is_empty());
    for example in examples {
        let desk = Desk::new().with("site.yaml", example.code);
        let ran = desk.run("unstick diagnose ticket.txt --config site.yaml");
        assert!(ran.code < 2, "{ran:?}");
    }
}
