//! What just happened, and what went wrong.

use crate::error::Error;
use crate::study::Study;
use crate::tui::mending::Mend;

/// It stands on the status line until the next key.
pub enum Notice {
    News(String),
    Alert {
        text: String,
        mend: Option<Box<Mend>>,
    },
}

/// Why an effect was not applied.
pub struct Failure {
    pub error: Error,
    /// The study that was refused, which the error's remedies are for. None if they are for the document's.
    pub refused: Option<Box<Study>>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            error,
            refused: None,
        }
    }
}
