//! What the user has said about a file, in place of the reader's guesses.

use super::delimiter::Delimiter;
use crate::table::notation::{DateOrder, Mark};
use encoding_rs::Encoding;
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
    pub(crate) header: LineChoice,
    pub(crate) units: LineChoice,
    pub(crate) skip: Option<usize>,
    pub(crate) footer: Option<usize>,
    /// Empty for no comments.
    pub(crate) comment: Option<String>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) sheet: Option<String>,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) block: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) transpose: bool,
    /// Numbers keep their cells, as any of them may be a label or an identifier.
    #[serde(skip)]
    pub(crate) keeps_cells: bool,
}

impl ReadOptions {
    pub(in crate::table) fn given_encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_label(self.encoding.as_ref()?.as_bytes())
    }

    /// The line, from 1, above which nothing is read.
    pub(in crate::table) fn first_line(&self) -> usize {
        match (self.header.line(), self.units.line()) {
            (Some(header), Some(units)) => header.min(units),
            (Some(header), None) => header,
            (None, _) => self.skip.unwrap_or(0).saturating_add(1),
        }
    }

    pub(in crate::table) fn reads_dates(&self) -> bool {
        self.date_order != Some(DateOrder::Off)
    }
}

/// Which line holds the header, or the units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Option<usize>", into = "Option<usize>")]
pub enum LineChoice {
    #[default]
    Guess,
    /// There is no such line.
    Absent,
    /// From 1.
    Line(usize),
}

impl LineChoice {
    pub fn line(self) -> Option<usize> {
        match self {
            Self::Line(line) => Some(line),
            Self::Guess | Self::Absent => None,
        }
    }

    pub fn is_guess(self) -> bool {
        self == Self::Guess
    }
}

impl From<Option<usize>> for LineChoice {
    fn from(number: Option<usize>) -> Self {
        match number {
            None => Self::Guess,
            Some(0) => Self::Absent,
            Some(line) => Self::Line(line),
        }
    }
}

impl From<LineChoice> for Option<usize> {
    fn from(choice: LineChoice) -> Self {
        match choice {
            LineChoice::Guess => None,
            LineChoice::Absent => Some(0),
            LineChoice::Line(line) => Some(line),
        }
    }
}
