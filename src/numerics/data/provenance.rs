//! How the inputs came from their file.

use serde::{Deserialize, Serialize};

/// A fit carries this unread, so that a file of new points can be read as the fitted file was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    /// The computed columns that the inputs need, in order. Each is `NAME = FORMULA`.
    pub computed: Vec<String>,
    /// The reader's name for the order of day and month, if the file's dates needed one.
    pub date_order: Option<String>,
    /// The reader's name for the decimal mark.
    pub decimal: Option<String>,
    /// The category that was named as the group, and not as an input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Its labels in the whole file, in the order of their marks in plots, if each has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marked_labels: Vec<String>,
    /// The words for 0 and for 1, if y was written in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcomes: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trials: Option<Trials>,
    /// The column of each row's sd in x.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub xerr: Option<String>,
}

impl Provenance {
    /// What y is a share of, if it is one, as a unit.
    pub fn unit_of_share(&self) -> Option<String> {
        let of_trials = self
            .trials
            .as_ref()
            .map(|trials| format!("of {}", trials.column));
        of_trials.or_else(|| {
            self.outcomes
                .as_ref()
                .map(|[_, success]| format!("chance of {success}"))
        })
    }
}

/// The trials of which y is a share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trials {
    pub column: String,
    /// Their median. The band for a new reading is for so many.
    pub usual: f64,
}
