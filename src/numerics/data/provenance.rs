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
}
