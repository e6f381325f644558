//! Stands between `fix` and the lab's API server, to stop it at an exact write.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::Command,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, Sender, channel},
    },
    thread,
};

use serde_json::json;

use super::Fix;
use crate::harness::{Background, Lab, wait_for};

/// `kubectl proxy`, which gives the API server's requests in plain text.
pub struct Upstream {
    address: String,
    _proxy: Background,
}

impl Upstream {
    pub fn start(lab: &Lab) -> Self {
        let mut command = Command::new("kubectl");
        command.env("KUBECONFIG", lab.dir.join("unstick.kubeconfig")).args(["proxy", "--port=0"]);
        let proxy = Background::start(&mut command);
        let address = wait_for("kubectl proxy", || {
            Some(proxy.output().split_once("serve on ")?.1.split_once('\n')?.0.to_owned())
        });
        Self { address, _proxy: proxy }
    }
}

/// A `fix` whose chosen write is made, and whose answer is then held back.
pub struct Gated {
    pub fix: Background,
    reached: Receiver<()>,
    verdict: Sender<bool>,
}

struct Gate {
    upstream: String,
    /// Given each write's request line, and used up by the first that it picks.
    pick: Mutex<Option<Pick>>,
    reached: Sender<()>,
    verdict: Mutex<Receiver<bool>>,
}

type Pick = Box<dyn FnMut(&str) -> bool + Send>;

impl Gated {
    pub fn start(
        upstream: &Upstream,
        fix: &Fix,
        flags: &str,
        pick: impl FnMut(&str) -> bool + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let kubeconfig = kubeconfig(fix, &listener);
        let ((reached, has_reached), (verdict, await_verdict)) = (channel(), channel());
        let gate = Arc::new(Gate {
            upstream: upstream.address.clone(),
            pick: Mutex::new(Some(Box::new(pick))),
            reached,
            verdict: Mutex::new(await_verdict),
        });
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let gate = gate.clone();
                thread::spawn(move || gate.pass(client));
            }
        });
        let fix = Background::start(fix.command(flags).env("KUBECONFIG", kubeconfig));
        Self { fix, reached: has_reached, verdict }
    }

    /// False if `fix` ended without making that write.
    pub fn is_held(&mut self) -> bool {
        wait_for("the write", || match self.reached.try_recv() {
            Ok(()) => Some(true),
            Err(_) => self.fix.child.try_wait().unwrap().map(|_| false),
        })
    }

    /// Delivers the answer, or loses it, and returns the exit code.
    pub fn finish(&mut self, deliver: bool) -> Option<i32> {
        self.verdict.send(deliver).unwrap();
        self.fix.finish()
    }
}

impl Gate {
    /// One request to a connection.
    fn pass(&self, mut client: TcpStream) -> io::Result<()> {
        let mut reader = BufReader::new(client.try_clone()?);
        let mut head = String::new();
        while reader.read_line(&mut head)? > 2 {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;

        let mut upstream = TcpStream::connect(&self.upstream)?;
        write!(upstream, "{}\r\nConnection: close\r\n\r\n", head.trim_end())?;
        upstream.write_all(&body)?;
        let mut answer = Vec::new();
        upstream.read_to_end(&mut answer)?;

        let is_renewal = head.contains("json-patch");
        let line = head.lines().next().filter(|line| !line.starts_with("GET") && !is_renewal);
        let is_picked =
            line.is_some_and(|line| self.pick.lock().unwrap().take_if(|pick| pick(line)).is_some());
        if is_picked
            && (self.reached.send(()).is_err() || self.verdict.lock().unwrap().recv() != Ok(true))
        {
            return Ok(());
        }
        client.write_all(&answer)
    }
}

fn kubeconfig(fix: &Fix, listener: &TcpListener) -> PathBuf {
    let server = format!("http://{}", listener.local_addr().unwrap());
    let config = json!({
        "clusters": [{"name": "gate", "cluster": {"server": server}}],
        "users": [{"name": "gate", "user": {}}],
        "contexts": [{"name": "gate", "context": {"cluster": "gate", "user": "gate"}}],
        "current-context": "gate",
    });
    fix.lab.write(&format!("{}.kubeconfig", fix.journal), &config.to_string())
}

/// Picks the `n`th write, counted from 1.
pub fn nth_write(mut n: usize) -> impl FnMut(&str) -> bool + Send {
    move |_| {
        n -= 1;
        n == 0
    }
}
