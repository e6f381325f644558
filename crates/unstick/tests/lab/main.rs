//! Tests against a real control plane. Run them with `lab/test`; see `lab/README.md`.

pub mod harness;

mod etcd;
mod fix;
mod fleet;
mod live;
mod preflight;
mod simulation;
mod watch;
