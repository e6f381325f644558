//! The steps of one repair. Each is journalled before it is taken, and taken under the lock.

use std::time::Duration;

use futures::{TryFutureExt, future::BoxFuture};
use serde_json::{Value, json};
use tokio::time::Instant;
use unstick_model::{Meta, Step, Subject};

use super::{
    Api, Change, Entry, Error, Patience, Record, Result, StepState, api::Verb, store::Lock,
};

/// No write rests on guards that were checked longer ago than this.
const FRESH: Duration = Duration::from_secs(15);
/// How many times in all a repair may find that its object changed under it.
const MOST_MISSES: usize = 20;

/// Whoever follows a repair: a person at a terminal, or a log. The runner prints nothing itself.
pub trait Attendant: Send + Sync {
    /// A clause such as "waiting for the old pod to stop". It may hold untrusted names.
    fn progress(&self, text: &str);

    /// Has a person take `step`, and answers whether they say that they did. `problem` is what
    /// the check found after their last try.
    fn hand_over<'a>(&'a self, _step: &'a Step, _problem: Option<&'a str>) -> BoxFuture<'a, bool> {
        Box::pin(async { false })
    }
}

/// What a look at the result of a step found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    Holds,
    /// With what was seen instead.
    NotYet(String),
}

/// A change of one field, made only if the object is still as it was read.
pub(super) struct Write {
    change: Change,
    resource_version: String,
}

impl Write {
    /// Changes `field` of `object`, as it was read, through `path`.
    pub(super) fn new(
        kind: &str,
        object: &Meta,
        path: String,
        field: &str,
        (from, to): (Value, Value),
    ) -> Result<Self> {
        let subject = Subject::new(kind, object.namespace.as_deref(), &object.name);
        let Some((uid, version)) = object.uid.clone().zip(object.resource_version) else {
            return Err(Error::Refused(format!("{subject} has no UID or no resourceVersion")));
        };
        Ok(Self {
            change: Change { object: subject, uid, path, field: field.into(), from, to },
            resource_version: version.to_string(),
        })
    }

    fn patch(&self) -> Value {
        let Change { field, to, uid, .. } = &self.change;
        let mut patch = field.rsplit('.').fold(to.clone(), |inner, key| json!({key: inner}));
        patch["metadata"] = json!({"uid": uid, "resourceVersion": self.resource_version});
        patch
    }
}

pub struct Run<'a> {
    pub(super) entry: Entry,
    lock: &'a Lock,
    attendant: &'a dyn Attendant,
    may_advance: bool,
    misses: usize,
    said: String,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        entry: Entry,
        lock: &'a Lock,
        attendant: &'a dyn Attendant,
        may_advance: bool,
    ) -> Self {
        Self { entry, lock, attendant, may_advance, misses: 0, said: String::new() }
    }

    /// With the steps of an earlier run, if this one resumes it.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// Refuses if this run may only see the last step through, and must start no other.
    pub fn check_may_advance(&self) -> Result<()> {
        if self.may_advance {
            return Ok(());
        }
        Err(Error::refused("it was interrupted, and closed by a run that was not asked to go on"))
    }

    /// Says `text`, unless it was the last thing said.
    pub fn progress(&mut self, text: &str) {
        if self.said != text {
            self.attendant.progress(text);
            text.clone_into(&mut self.said);
        }
    }

    /// Journals `step`, then awaits `action`. If that fails, the step stays recorded as one that
    /// may have been taken.
    pub async fn act<T>(
        &mut self,
        step: Record,
        action: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        self.intend(step).await?;
        let done = action.await?;
        self.mark_last(StepState::Applied).await?;
        Ok(done)
    }

    /// Journals `step`, and hands it to a person until `check` holds or they give up.
    pub async fn guide<F: Future<Output = Result<Check>>>(
        &mut self,
        step: Record,
        command: Option<String>,
        mut check: impl FnMut() -> F,
    ) -> Result<()> {
        let shown = Step { description: step.description.clone(), command };
        self.intend(step).await?;
        let mut problem = None;
        while self.attendant.hand_over(&shown, problem.as_deref()).await {
            match check().await? {
                Check::Holds => return self.mark_last(StepState::Verified).await,
                Check::NotYet(seen) => problem = Some(seen),
            }
        }
        Err(Error::Refused(format!("a person has yet to take this step: {}", shown.description)))
    }

    /// Waits for `check` to hold, and records that as the result of the last step.
    pub async fn verify<F: Future<Output = Result<Check>>>(
        &mut self,
        limit: Duration,
        mut check: impl FnMut() -> F,
    ) -> Result<()> {
        let mut patience = Patience::new(limit);
        while let Check::NotYet(seen) = check().await? {
            self.progress(&seen);
            if !patience.pause().await {
                self.mark_last(StepState::Failed).await?;
                return Err(Error::Failed(seen));
            }
        }
        self.mark_last(StepState::Verified).await
    }

    /// Journals and makes `write`, whose guards were checked on reads begun at `seen`. Returns
    /// false if it was not made, in which case the caller reads and checks again.
    pub(super) async fn write(
        &mut self,
        api: &Api,
        step: Record,
        write: Write,
        seen: Instant,
    ) -> Result<bool> {
        self.intend(Record { change: Some(write.change.clone()), ..step }).await?;
        let state = if seen.elapsed() > FRESH {
            StepState::NotApplied
        } else {
            match api.send_once(Verb::MergePatch(&write.patch()), &write.change.path).await {
                Ok(_) => StepState::Applied,
                Err(Error::Unreachable { .. }) => look_back(api, &write.change).await?,
                // An earlier try that seemed lost may have landed late.
                Err(Error::Api { code: 409, .. }) if self.misses > 0 => {
                    look_back(api, &write.change).await?
                }
                Err(Error::Api { code: 404 | 409, .. }) => StepState::NotApplied,
                Err(denied) => {
                    self.mark_last(StepState::NotApplied).await?;
                    return Err(denied);
                }
            }
        };
        self.mark_last(state).await?;
        self.misses += usize::from(state != StepState::Applied);
        if self.misses > MOST_MISSES {
            return Err(Error::Refused(format!("{} keeps changing", write.change.object)));
        }
        Ok(state == StepState::Applied)
    }

    /// Finds out whether the write that an earlier run was about to make was made.
    pub(super) async fn resolve_intent(&mut self, api: &Api) -> Result<()> {
        if let Some(Record { state: StepState::Intended, change: Some(change), .. }) =
            self.entry.steps.last()
        {
            let state = look_back(api, change).await?;
            self.mark_last(state).await?;
        }
        Ok(())
    }

    /// Records the result of every step of `action` that has none yet.
    pub async fn conclude(&mut self, action: &str, state: StepState) -> Result<()> {
        for step in self.entry.steps.iter_mut().filter(|step| step.action == action) {
            if matches!(step.state, StepState::Intended | StepState::Applied) {
                step.state = state;
            }
        }
        self.save().await
    }

    pub(super) async fn save(&self) -> Result<()> {
        self.lock.save(&self.entry).await
    }

    async fn intend(&mut self, step: Record) -> Result<()> {
        self.progress(&step.description);
        self.entry.steps.pop_if(|last| last.state == StepState::NotApplied);
        self.entry.steps.push(step);
        let recorded = self.save().and_then(|()| self.lock.confirm()).await;
        if recorded.is_err() {
            self.entry.steps.pop();
        }
        recorded
    }

    async fn mark_last(&mut self, state: StepState) -> Result<()> {
        if let Some(step) = self.entry.steps.last_mut() {
            step.state = state;
        }
        self.save().await
    }
}

/// Whether `change` was made, judged by the object as it is now.
async fn look_back(api: &Api, change: &Change) -> Result<StepState> {
    let object = api.get(&change.path).await?.unwrap_or_default();
    let made = object["metadata"]["uid"] == change.uid.as_str()
        && includes(field_of(&object, &change.field), &change.to);
    Ok(if made { StepState::Applied } else { StepState::NotApplied })
}

fn field_of<'a>(object: &'a Value, field: &str) -> &'a Value {
    field.split('.').fold(object, |inner, key| &inner[key])
}

/// Equal, but for the keys that the server adds and the zero values that it leaves out.
fn includes(stored: &Value, written: &Value) -> bool {
    match (stored, written) {
        (Value::Null, _) => written.is_null() || *written == false || *written == 0,
        (_, Value::Object(keys)) => keys.iter().all(|(key, inner)| includes(&stored[key], inner)),
        (Value::Array(have), Value::Array(want)) => {
            want.iter().all(|item| have.iter().any(|stored| includes(stored, item)))
        }
        _ => stored == written,
    }
}

#[test]
fn a_write_is_recognised_in_what_the_server_stored() {
    assert!(includes(&Value::Null, &json!(0)) && includes(&Value::Null, &json!(false)));
    assert!(!includes(&json!(1), &json!(0)) && !includes(&Value::Null, &json!(1)));
    let approved = json!([{"type": "Approved"}]);
    assert!(includes(&json!([{"type": "Approved", "lastUpdateTime": "now"}]), &approved));
    assert!(!includes(&json!([{"type": "Denied"}]), &approved));
    assert!(!includes(&Value::Null, &approved));
}
