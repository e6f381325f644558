//! Programs that a test runs.

use std::{
    fs,
    io::Write,
    process::{Child, Command, Stdio},
};

use serde_json::Value;
use tempfile::NamedTempFile;

/// A program that has ended.
#[derive(Debug)]
pub struct Run {
    pub command: String,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        // A program may end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        Self {
            command: format!("{command:?}"),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }

    pub fn ok(&self) -> bool {
        self.code == Some(0)
    }

    #[track_caller]
    pub fn expect_code(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}\n{}", self.command, self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Checks what it printed against `schema/COMMAND.json`, unless a signal ended it.
    #[track_caller]
    pub fn expect_schema(self, command: &str) -> Self {
        let file = super::in_repository(&format!("schema/{command}.json"));
        let mut schemas = boon::Schemas::new();
        let schema = boon::Compiler::new().compile(file.to_str().unwrap(), &mut schemas).unwrap();
        if self.code.is_some()
            && let Err(error) = schemas.validate(&self.json(), schema)
        {
            panic!("{error:#}\n{}", self.stdout);
        }
        self
    }
}

/// A program that runs beside the test, and is killed (SIGKILL) when dropped.
pub struct Background {
    pub child: Child,
    output: NamedTempFile,
}

impl Background {
    pub fn start(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let file = || output.as_file().try_clone().unwrap();
        let child = command.stdin(Stdio::null()).stdout(file()).stderr(file()).spawn().unwrap();
        Self { child, output }
    }

    /// Both streams, so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path()).unwrap()).into()
    }

    pub fn signal(&self, name: &str) {
        signal(name, self.child.id());
    }

    /// Waits for it to end by itself, and gives its exit code.
    pub fn finish(&mut self) -> Option<i32> {
        super::wait_for("the program to end", || self.child.try_wait().unwrap()).code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("--- output of process {} ---\n{}", self.child.id(), self.output());
        }
    }
}

/// For a process that the test has started.
pub fn signal(name: &str, process: u32) {
    Run::of(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]), "").expect_code(0);
}

/// Splits at spaces, except inside single quotes.
pub(super) fn words(line: &str) -> Vec<String> {
    let mut quoted = false;
    let between_words = |c: char| {
        quoted ^= c == '\'';
        !quoted && c.is_whitespace()
    };
    let words = line.split(between_words).filter(|word| !word.is_empty());
    words.map(|word| word.replace('\'', "")).collect()
}
