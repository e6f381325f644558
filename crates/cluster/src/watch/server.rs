//! `/metrics`, `/healthz` and `/readyz`, and nothing else.

use std::{convert::Infallible, sync::Arc, time::Duration};

use http::{HeaderValue, Request, Response, StatusCode, header::CONTENT_TYPE};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::{net::TcpListener, task::JoinSet, time::timeout};

use super::metrics::Metrics;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// Callers that connect and stay silent can hold only this much, for this long.
const MOST_CONNECTIONS: usize = 256;
const CONNECTION_LIFE: Duration = Duration::from_secs(5);

pub async fn serve(listener: TcpListener, metrics: Arc<Metrics>) {
    let mut connections = JoinSet::new();
    loop {
        while connections.try_join_next().is_some() {}
        if connections.len() >= MOST_CONNECTIONS {
            connections.join_next().await;
        }
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let metrics = metrics.clone();
        let service = service_fn(move |request: Request<_>| {
            std::future::ready(Ok::<_, Infallible>(answer(request.uri().path(), &metrics)))
        });
        let connection =
            http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(stream), service);
        connections.spawn(timeout(CONNECTION_LIFE, connection));
    }
}

fn answer(path: &str, metrics: &Metrics) -> Response<String> {
    let check = |holds, problem: &str| match holds {
        true => (StatusCode::OK, "text/plain", "ok\n".to_owned()),
        false => (StatusCode::SERVICE_UNAVAILABLE, "text/plain", format!("{problem}\n")),
    };
    let (status, format, body) = match path {
        "/metrics" => (StatusCode::OK, OPEN_METRICS, metrics.text()),
        "/healthz" => check(metrics.is_alive(), "the main loop has stopped"),
        "/readyz" => check(metrics.is_ready(), "the view of the cluster is not current"),
        _ => (StatusCode::NOT_FOUND, "text/plain", "not found\n".into()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(format));
    response
}
