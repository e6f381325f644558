//! Containers that keep ending.

pub mod crash_loop;
pub mod oom_killed;
