//! Why a repair did not start, or did not go on.

/// Each message is a whole sentence for a user, without its full stop.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A guard does not hold, or could not be checked.
    #[error("{0}")]
    Refused(String),
    /// A step was taken and did not have its effect.
    #[error("{0}")]
    Failed(String),
    #[error("the API server refused to {request}: {message}")]
    Api { request: String, code: u16, message: String },
    #[error("the API server did not answer the request to {request}: {cause}")]
    Unreachable { request: String, cause: String },
    #[error("the journal cannot be used: {0}")]
    Journal(String),
    #[error("another repair is running, held by {0}")]
    Busy(String),
    #[error("the Lease was lost, so its new holder decides what follows")]
    LeaseLost,
    #[error("the repair was interrupted")]
    Interrupted,
}

impl Error {
    pub(super) fn refused(reason: impl Into<String>) -> Self {
        Self::Refused(reason.into())
    }

    /// The HTTP status, where the API server gave one.
    pub(super) fn code(&self) -> Option<u16> {
        match self {
            Self::Api { code, .. } => Some(*code),
            _ => None,
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// Refuses with the formatted reason unless the condition holds.
macro_rules! guard {
    ($holds:expr, $($reason:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::repair::Error::Refused(format!($($reason)+)));
        }
    };
}
pub(super) use guard;
