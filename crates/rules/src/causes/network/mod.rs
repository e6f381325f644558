//! Faults of the pod network and of name resolution.

pub mod br_ex_missing;
pub mod cni_down;
pub mod dns_failure;
