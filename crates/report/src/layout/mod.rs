//! Which blocks each result is made of, and the parts that several results share.

mod catalogue;
pub(crate) mod chain;
mod diagnosis;
mod diff;
mod figures;
mod fleet;
mod parts;
mod preflight;

pub use catalogue::{catalogue, cause};
pub use parts::*;
