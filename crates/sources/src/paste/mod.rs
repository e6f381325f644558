//! Reads pasted text.

use unstick_model::Snapshot;

use crate::{Error, Options};

pub fn read(source: &str, _bytes: &[u8], _options: &Options) -> Result<Snapshot, Error> {
    Err(Error::Unrecognised { input: source.into() })
}
