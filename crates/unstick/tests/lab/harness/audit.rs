//! What the API server was asked, by its own account.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Seek, SeekFrom},
    path::PathBuf,
};

use jiff::Timestamp;
use serde_json::Value;

use super::Lab;

/// The audit log from one moment on.
pub struct Audit {
    file: PathBuf,
    start: u64,
}

/// Fields that do not apply are empty.
#[derive(Clone, Debug)]
pub struct Request {
    pub user: String,
    pub verb: String,
    /// With its subresource: `pods`, `pods/log`.
    pub resource: String,
    pub namespace: String,
    pub name: String,
    pub code: u64,
    pub time: Timestamp,
}

impl Lab {
    /// Starts listening.
    pub fn audit(&self) -> Audit {
        let file = self.dir.join("logs/audit.log");
        Audit { start: file.metadata().unwrap().len(), file }
    }
}

impl Audit {
    /// The requests of the program under test: all but the test's own kubectl commands.
    pub fn requests(&self) -> Vec<Request> {
        let mut file = File::open(&self.file).unwrap();
        file.seek(SeekFrom::Start(self.start)).unwrap();
        let text = io::read_to_string(file).unwrap();
        // The first and last lines may be cut.
        let events = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        // A watch or a log is recorded both when it starts and when it ends.
        let mut seen = HashSet::new();
        let events = events.filter(|event| seen.insert(event["auditID"].to_string()));
        events.map(|event| Request::from(&event)).filter(|asked| asked.user != "admin").collect()
    }

    /// Those that could change something, whether or not they were allowed.
    pub fn writes(&self) -> Vec<Request> {
        let reads = |request: &Request| matches!(&*request.verb, "get" | "list" | "watch");
        self.requests().into_iter().filter(|request| !reads(request)).collect()
    }
}

impl From<&Value> for Request {
    fn from(event: &Value) -> Self {
        let text = |path| event.pointer(path).and_then(Value::as_str).unwrap_or("").to_owned();
        let resource = [text("/objectRef/resource"), text("/objectRef/subresource")].join("/");
        Self {
            user: text("/user/username"),
            verb: text("/verb"),
            resource: resource.trim_end_matches('/').to_owned(),
            namespace: text("/objectRef/namespace"),
            name: text("/objectRef/name"),
            code: event["responseStatus"]["code"].as_u64().unwrap_or(0),
            time: text("/requestReceivedTimestamp").parse().unwrap(),
        }
    }
}
