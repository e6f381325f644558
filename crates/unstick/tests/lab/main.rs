//! Tests against a real control plane. Run them with `lab/test`; see `lab/README.md`.

pub mod harness;

mod fix;
mod live;
mod simulation;
mod watch;
