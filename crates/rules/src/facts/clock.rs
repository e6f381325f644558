//! Ages, measured from the capture and never from the wall clock.

use unstick_model::{Moment, Snapshot};

use crate::patience::Age;

#[derive(Clone, Copy)]
pub struct Clock<'a> {
    snapshot: &'a Snapshot,
    exact: bool,
}

impl<'a> Clock<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        // A working kubelet stamps its node every few minutes, which dates the capture well enough.
        let heartbeat = snapshot.nodes.iter().any(|n| n.whole && n.is_ready() == Some(true));
        Self { snapshot, exact: snapshot.captured.is_some() || heartbeat }
    }

    pub fn age(&self, moment: Option<Moment>) -> Age {
        let exact = self.exact || matches!(moment, Some(Moment::Ago(_)));
        self.snapshot.age(moment).map(|at_least| Age { at_least, exact }).unwrap_or_default()
    }
}
