//! Faults of a node itself.

pub mod clock_skew;
pub mod cordoned;
pub mod disk_pressure;
pub mod not_ready;
