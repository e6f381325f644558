//! The little that is taken from certificates: a request's name, and an end date.

use base64::{Engine, engine::general_purpose::STANDARD};
use unstick_model::{Certificate, Meta, Timestamp};
use x509_parser::{
    certification_request::X509CertificationRequest,
    pem::{Pem, parse_x509_pem},
    prelude::FromDer,
};

use super::parts::Parts;

const NOT_AFTER: &str = "auth.openshift.io/certificate-not-after";

fn first_pem(base64: &str) -> Option<Pem> {
    Some(parse_x509_pem(&STANDARD.decode(base64.trim()).ok()?).ok()?.1)
}

/// The common name in a CSR's `spec.request`.
pub fn requested_name(base64: &str) -> Option<String> {
    let pem = first_pem(base64)?;
    let (_, request) = X509CertificationRequest::from_der(&pem.contents).ok()?;
    let name = request.certification_request_info.subject.iter_common_name().next()?;
    name.as_str().ok().map(str::to_owned)
}

fn end_date(base64: &str) -> Option<Timestamp> {
    let not_after = first_pem(base64)?.parse_x509().ok()?.validity().not_after;
    Timestamp::from_second(not_after.timestamp()).ok()
}

/// Cites the annotation or the Secret's name, never its data.
pub fn of_secret(meta: Meta, parts: &Parts) -> Option<Certificate> {
    let annotation = parts.metadata.get("annotations").get(NOT_AFTER);
    let (expires, origin) = match annotation.deadline() {
        Some(expires) => (expires, annotation.origin()),
        None => (end_date(parts.root.get("data").get("tls.crt").str()?)?, meta.origin),
    };
    let name = match meta.namespace {
        Some(namespace) => format!("{namespace}/{}", meta.name),
        None => meta.name,
    };
    Some(Certificate { name, expires: Some(expires), expired: false, origin })
}
