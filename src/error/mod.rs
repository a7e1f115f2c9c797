//! What can go wrong: errors stop the work, warnings travel with its result.
//!
//! Code tells them apart by [`Cause`] and [`WarningKind`], never by their words. What to do about one is a
//! [`Remedy`], which the command line words as a flag and the TUI as a key.

mod remedy;

mod message;

mod failure;
mod warning;

pub use failure::{Cause, Error, ErrorKind, Result};
pub use message::Message;
pub use remedy::{Remedy, Setting, Wording};
pub use warning::{Warning, WarningKind};
