//! Which blocks each result is made of, and the parts that several results share.

mod catalogue;
mod chain;
mod diagnosis;
mod figures;
mod parts;

pub use catalogue::{catalogue, cause};
pub use parts::*;
