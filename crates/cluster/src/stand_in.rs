//! An API server for tests, on loopback.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
};

use serde_json::json;

use crate::{ConnectOptions, Connection};

/// `reply` gives the status and the body for each path, with its query.
pub async fn serve(mut reply: impl FnMut(&str) -> (u16, String) + Send + 'static) -> Connection {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { continue };
            let (code, body) = reply(path);
            let head = "Date: Tue, 03 Mar 2026 10:00:00 GMT\r\nRetry-After: 0\r\nConnection: close";
            write!(stream, "HTTP/1.1 {code} -\r\n{head}\r\n\r\n{body}").unwrap();
        }
    });
    let kubeconfig = tempfile::NamedTempFile::new().unwrap();
    let config = json!({
        "clusters": [{"name": "c", "cluster": {"server": server}}],
        "contexts": [{"name": "c", "context": {"cluster": "c"}}],
        "current-context": "c",
    });
    std::fs::write(&kubeconfig, config.to_string()).unwrap();
    let options = ConnectOptions { kubeconfig: Some(kubeconfig.path().into()), ..<_>::default() };
    options.connect().await.unwrap()
}
