//! The end date of the certificate that the API server presents, which no API object holds.

use std::{sync::Arc, time::Duration};

use kube::{Config, client::ConfigExt};
use tokio::{net::TcpStream, time::timeout};
use tokio_rustls::TlsConnector;
use unstick_model::{Certificate, Origin, Timestamp};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);

/// `None` behind a proxy, which this connection must not go around.
pub async fn served(config: &Config) -> Option<Certificate> {
    let url = Some(&config.cluster_url)
        .filter(|url| url.scheme_str() == Some("https") && config.proxy_url.is_none())?;
    let host = url.host()?.trim_matches(['[', ']']);
    let name = config.tls_server_name.as_deref().unwrap_or(host).to_owned().try_into().ok()?;
    // Credentials are not needed for this, and making them may mean running a program.
    let mut anonymous = config.clone();
    anonymous.auth_info = Default::default();
    let connector = TlsConnector::from(Arc::new(anonymous.rustls_client_config().ok()?));
    let handshake = async {
        let socket = TcpStream::connect((host, url.port_u16().unwrap_or(443))).await?;
        connector.connect(name, socket).await
    };
    let stream = timeout(HANDSHAKE_TIMEOUT, handshake).await.ok()?.ok()?;
    let end_of = |der: &[u8]| {
        let (_, certificate) = x509_parser::parse_x509_certificate(der).ok()?;
        Timestamp::from_second(certificate.validity().not_after.timestamp()).ok()
    };
    let expires = end_of(stream.get_ref().1.peer_certificates()?.first()?)?;
    let (source, text) =
        ("the API server's certificate".into(), format!("notAfter: {expires}").into());
    let origin = Origin { source, text, ..Origin::default() };
    Some(Certificate {
        name: "kube-apiserver".into(),
        expires: Some(expires),
        expired: false,
        origin,
    })
}
