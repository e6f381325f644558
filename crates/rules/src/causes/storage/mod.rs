//! Volumes that cannot be had.

pub mod attach_failed;
pub mod registry_unconfigured;
