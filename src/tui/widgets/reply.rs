//! What an overlay makes of a key.

use crate::error::Result;

pub enum Reply<T> {
    /// It stays open.
    Open,
    Closed,
    /// It closes, and the key is for what lies under it.
    Passed,
    /// It closes, with this choice.
    Chosen(T),
    /// A prompt's reading of its line. If that or its use fails, the prompt should be told and stay open.
    Answered(Result<T>),
    /// A prompt's reading of a line that is not finished. It stays open, and should be told how that went.
    Changed(Result<T>),
}
