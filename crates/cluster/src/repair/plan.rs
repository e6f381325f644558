//! What a repair is, and what it tells a person before they agree to it.

use futures::future::BoxFuture;
use unstick_model::{Safety, Step, Subject};

use super::{Journal, Result, Run};

/// A cure for one finding. It trusts nothing in the finding but its cause and subject.
pub trait Repair: Send + Sync {
    /// Reads afresh, checks every guard and writes nothing. `None` if the cause is gone;
    /// [`Error::Refused`](super::Error::Refused) if a guard does not hold.
    fn plan<'a>(&'a self, journal: &'a Journal) -> BoxFuture<'a, Result<Option<Plan>>>;

    /// Takes the steps through `run` and returns what was verified, as a sentence.
    ///
    /// It may be dropped at any `await`, and called again with the steps so far in
    /// [`Run::entry`], so it works from what it reads and never from where it thinks it is.
    fn run<'a>(&'a self, run: &'a mut Run<'_>) -> BoxFuture<'a, Result<String>>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The finding's key.
    pub key: String,
    pub cause: String,
    pub subject: Subject,
    /// Names the very objects and revisions that were planned for, such as by their UIDs.
    /// Consent to a plan does not carry over to another basis.
    pub basis: String,
    /// As the guards found it, which may be stricter than the finding's.
    pub safety: Safety,
    pub risk: String,
    pub steps: Vec<Step>,
    /// Why a person must agree, what could not be checked, and what is left alone.
    pub notes: Vec<String>,
    /// It includes the lasting cure.
    pub lasting: bool,
}

impl Plan {
    /// A plan that a person must confirm, with no steps yet.
    pub(crate) fn new(cause: &str, subject: &Subject, basis: String, risk: String) -> Self {
        Self {
            key: subject.key(cause),
            cause: cause.into(),
            subject: subject.clone(),
            basis,
            safety: Safety::Confirm,
            risk,
            steps: Vec::new(),
            notes: Vec::new(),
            lasting: false,
        }
    }

    pub(super) fn step(mut self, description: impl Into<String>, command: Option<String>) -> Self {
        self.steps.push(Step { description: description.into(), command });
        self
    }

    /// Whether agreeing to `agreed` was agreeing to this too.
    pub(super) fn is_covered_by(&self, agreed: &Self) -> bool {
        let same = (&self.key, &self.basis, self.lasting, &self.steps)
            == (&agreed.key, &agreed.basis, agreed.lasting, &agreed.steps);
        same && self.safety <= agreed.safety
    }
}
