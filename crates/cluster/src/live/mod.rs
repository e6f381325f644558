//! Reads a live cluster into a [`Snapshot`]. Sends nothing but GET, and never asks for a Secret.

use kube::Client;
use unstick_model::Snapshot;

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Also read the large kinds that only `preflight` needs.
    pub preflight: bool,
}

/// Why nothing could be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Unreachable {
    detail: String,
}

/// A kind that cannot be read is a gap in the snapshot, not an error.
pub async fn read(client: &Client, _options: ReadOptions) -> Result<Snapshot, Unreachable> {
    client.apiserver_version().await.map_err(|error| Unreachable { detail: error.to_string() })?;
    Ok(Snapshot { live: true, ..Snapshot::default() })
}
