//! Deadlines that stand still during an outage.

use std::time::Duration;

use tokio::time::{Instant, sleep};

const POLL: Duration = Duration::from_millis(500);
/// A longer gap between two looks was not spent watching.
const LONGEST_TICK: Duration = Duration::from_secs(2);

/// How long to keep looking. Time without an API server does not count: no kubelet could report.
#[derive(Clone, Debug)]
pub struct Patience {
    left: Duration,
    last_look: Option<Instant>,
}

impl Patience {
    pub fn new(limit: Duration) -> Self {
        Self { left: limit, last_look: None }
    }

    /// Waits until the next look is due. False once the time is spent.
    pub async fn pause(&mut self) -> bool {
        let tick = self.last_look.replace(Instant::now()).map(|last| last.elapsed());
        self.left = self.left.saturating_sub(tick.unwrap_or_default().min(LONGEST_TICK));
        if self.left.is_zero() {
            return false;
        }
        sleep(POLL).await;
        true
    }
}
