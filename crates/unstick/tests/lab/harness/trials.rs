//! Trials that run once under `lab/test`, and many times under `lab/soak`.

use std::{
    env,
    fs::OpenOptions,
    io::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

pub fn soaking() -> bool {
    env::var_os("LAB_SOAK").is_some()
}

/// Runs `trial` once, or in a soak `full` times, and fails if any run did.
pub fn trials(name: &str, full: usize, mut trial: impl FnMut(usize)) {
    let cap = env::var("LAB_TRIALS").map(|cap| cap.parse().expect("LAB_TRIALS is a number"));
    let count = if soaking() { full.min(cap.unwrap_or(full)) } else { 1 };
    let began = Instant::now();
    let passed =
        (0..count).filter(|&n| catch_unwind(AssertUnwindSafe(|| trial(n))).is_ok()).count();
    if let Some(table) = env::var_os("LAB_SOAK") {
        let mut table = OpenOptions::new().append(true).open(table).unwrap();
        let (score, seconds) = (format!("{passed}/{count}"), began.elapsed().as_secs());
        writeln!(table, "{score:>8} {seconds:>8}  {name}").unwrap();
    }
    assert_eq!(passed, count, "{name}: not every trial passed");
}
