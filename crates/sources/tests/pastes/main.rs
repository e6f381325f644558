//! The reader of pasted text.

mod disguises;
mod examples;
mod properties;
mod refusals;
mod summary;
