//! A progress bar for reads that last long enough to need one.

use std::{
    io::{self, IsTerminal},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use unstick_sources::Progress;

const PATIENCE: Duration = Duration::from_millis(300);

/// Nothing unless stderr is a terminal. The bar is cleared when the callback is dropped.
pub fn bar() -> Option<Arc<dyn Fn(Progress) + Send + Sync>> {
    if !io::stderr().is_terminal() {
        return None;
    }
    let (started, bar) = (Instant::now(), OnceLock::new());
    Some(Arc::new(move |progress| {
        if started.elapsed() < PATIENCE {
            return;
        }
        let bar = bar.get_or_init(|| ProgressBar::no_length().with_style(style(progress)));
        progress.total.into_iter().for_each(|total| bar.set_length(total));
        bar.set_position(progress.done);
    }))
}

fn style(progress: Progress) -> ProgressStyle {
    let template = match progress.total {
        Some(_) => "Reading {bar:30} {bytes} of {total_bytes}, {eta} left",
        None => "Reading {bytes}",
    };
    ProgressStyle::with_template(template).expect("the template is valid")
}
