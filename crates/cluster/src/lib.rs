//! Everything that talks to a cluster. Only the repair runner changes a workload or a node.

mod client;
mod live;
pub mod repair;
mod signal;
pub mod watch;

pub use client::{ConnectError, ConnectOptions, Connection, block_on};
pub use kube::Client;
pub use live::{ReadOptions, Unreachable};
pub use signal::stop_signal;
