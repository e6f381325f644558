//! Certificates that are missing, out of date or not trusted.

pub mod csr_pending;
pub mod expired;
pub mod ingress_untrusted;
pub mod node_untrusted;
