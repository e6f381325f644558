//! Drives a headless Chromium over the DevTools protocol, on a pair of pipes.

use std::{
    env, fs,
    io::{BufRead, BufReader, Write},
    os::unix::fs::MetadataExt,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --remote-debugging-pipe \
    --window-size=1280,900";

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    folder: TempDir,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
}

impl Chromium {
    /// Opens `html` from a file, as a ticket's attachment would be.
    pub fn open(html: &str) -> Self {
        let mut browser = Self::start();
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Network", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        let file = browser.folder.path().join("report.html");
        fs::write(&file, html).unwrap();
        browser.events.clear();
        browser.call("Page.navigate", json!({"url": format!("file://{}", file.display())}));
        while browser.events("Page.loadEventFired").is_empty() {
            let event = browser.receive();
            browser.events.push(event);
        }
        browser
    }

    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        // Chromium reads descriptor 3 and writes 4. The time limit turns a hang into a failure.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec timeout 120 "$@" 3<&0 4>&1 </dev/null >&2"#, "sh"])
            .arg(env::var("CHROMIUM").unwrap_or("chromium".into()))
            .args(FLAGS.split_whitespace())
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}/profile", folder.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        Self { process, replies, folder, session: None, calls: 0, events: Vec::new() }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let requests = self.process.stdin.as_mut().unwrap();
        write!(requests, "{request}\0").expect("Chromium is installed and running");
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut message = Vec::new();
        self.replies.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "Chromium is not installed, or it ended");
        serde_json::from_slice(&message).unwrap()
    }

    /// The parameters of each such event so far.
    pub fn events(&self, method: &str) -> Vec<&Value> {
        let events = self.events.iter().filter(|event| event["method"] == method);
        events.map(|event| &event["params"]).collect()
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            other => panic!("no code is known for {other}"),
        };
        for phase in ["keyDown", "keyUp"] {
            let event =
                json!({"type": phase, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses Tab until an element that matches `selector` has the focus.
    pub fn tab_to(&mut self, selector: &str) {
        for _ in 0..100 {
            self.press("Tab");
            if self.evaluate(&format!("document.activeElement.matches('{selector}')")) == true {
                return;
            }
        }
        panic!("the keyboard does not reach {selector}");
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Waiting closes its pipe, on which it shuts down.
        self.process.wait().unwrap();
    }
}
