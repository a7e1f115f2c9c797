//! What the user has said about a file, in place of the reader's guesses.

use super::{dialect::Delimiter, number::Mark, time::DateOrder};
use serde::{Deserialize, Serialize};

/// How to read a file. The default guesses everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// Numbers and words that mean "missing".
    pub(crate) na: Vec<String>,
    pub(crate) max_memory: Option<u64>,
    pub(crate) encoding: Option<String>,
    pub(crate) delimiter: Option<Delimiter>,
    pub(crate) decimal: Option<Mark>,
    pub(crate) header: Option<usize>,
    pub(crate) units: Option<usize>,
    pub(crate) skip: Option<usize>,
    pub(crate) footer: Option<usize>,
    /// Empty for no comments.
    pub(crate) comment: Option<String>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) sheet: Option<String>,
}
