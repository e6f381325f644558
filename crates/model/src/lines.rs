//! Text that is not a field of a known object: logs, command output, and what a reporter wrote.

use std::sync::Arc;

use crate::{Moment, Text};

/// Whose words these are, as far as the input shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct About {
    /// In the API's spelling: `Pod`, `Deployment`, `ClusterOperator`.
    pub kind: Option<String>,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub container: Option<String>,
    /// The host of a journal line, an `ssh` or `oc debug node/` command or a node's prompt, or an
    /// event's `source.host`. It may be a short name.
    pub node: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    /// Pasted machine output that no reader took: logs, errors, fragments of objects.
    #[default]
    Output,
    /// A line that a reader picked out of a dump's or a live cluster's log. It may be long past.
    Log,
    /// The reporter's own words.
    Prose,
}

/// Where a run of lines came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    pub voice: Voice,
    /// For a log, the pod or workload that wrote it; else the object that the command asked for.
    pub about: About,
    /// The command above pasted output, without its prompt.
    pub command: Option<String>,
}

/// One logical line: hard wraps are joined, and a JSON log line stays JSON.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub text: Text,
    pub time: Option<Moment>,
    /// Shared by the lines of one command's output or one log.
    pub context: Arc<Context>,
}
