//! Errors: one opaque public type over typed causes.

use super::message::Message;
use super::remedy::{Remedy, Wording};
use crate::text::system_reason;
use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Who has to act on an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call or the model text is wrong. The program exits with status 2.
    Usage,
    /// The data or the fit failed. The program exits with status 1.
    Failed,
    /// The caller stopped the work.
    Cancelled,
}

/// Why the work stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A value, a name or model text that the user gave is wrong.
    Usage,
    /// The choices are each valid, but cannot work together.
    Unsupported,
    /// The file or its rows cannot serve.
    Data,
    /// The system refused to read or write.
    Io,
    /// The work would pass the memory limit.
    OverMemoryLimit,
    /// A covariance matrix has no Cholesky factor. More jitter may mend it.
    NotPositiveDefinite,
    /// A formula or a sum overflowed, or has no value.
    NotFinite,
    /// The work ran, and found nothing to give.
    NoResult,
    /// The caller stopped the work, or its deadline passed.
    Cancelled,
}

/// One plain message that names a cause and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    message: Message,
}

impl Error {
    pub(crate) fn new(cause: Cause, message: impl Into<Message>) -> Self {
        let message = message.into();
        Self { cause, message }
    }

    pub(crate) fn usage(message: impl Into<Message>) -> Self {
        Self::new(Cause::Usage, message)
    }

    pub(crate) fn unsupported(message: impl Into<Message>) -> Self {
        Self::new(Cause::Unsupported, message)
    }

    pub(crate) fn data(message: impl Into<Message>) -> Self {
        Self::new(Cause::Data, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(Cause::Cancelled, "cancelled")
    }

    pub(crate) fn no_thread(error: &std::io::Error) -> Self {
        let message = Message::new(format!("cannot start a thread: {}", system_reason(error)))
            .advice("end other programs")
            .advice("raise the system's limits on processes and memory");
        Self::new(Cause::Io, message)
    }

    /// Puts `place: ` before the message.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self::new(self.cause, self.message.within(place))
    }

    pub(crate) fn cause(&self) -> Cause {
        self.cause
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cause == Cause::Cancelled
    }

    pub(crate) fn message(&self) -> &Message {
        &self.message
    }

    pub(crate) fn worded(&self, wording: Wording) -> String {
        self.message.worded(wording)
    }

    /// Who has to act on this error.
    pub fn kind(&self) -> ErrorKind {
        match self.cause {
            Cause::Usage | Cause::Unsupported => ErrorKind::Usage,
            Cause::Cancelled => ErrorKind::Cancelled,
            Cause::Data
            | Cause::Io
            | Cause::OverMemoryLimit
            | Cause::NotPositiveDefinite
            | Cause::NotFinite
            | Cause::NoResult => ErrorKind::Failed,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Remedy::in_plain_words))
    }
}

impl std::error::Error for Error {}
