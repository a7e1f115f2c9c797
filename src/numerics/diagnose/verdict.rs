//! What the tests of a fit's residuals found.

use crate::error::{Warning, Wording};

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The tests that failed, each with the step that would mend it.
    Faults(Vec<Warning>),
    /// Some row cannot be predicted from the others, or y never changes.
    Untestable,
    TooFewRows,
    Clean,
}

impl Verdict {
    pub fn faults(&self) -> &[Warning] {
        match self {
            Self::Faults(faults) => faults,
            Self::Untestable | Self::TooFewRows | Self::Clean => &[],
        }
    }

    /// What speaks against the model, or that nothing does.
    pub fn sentences(&self, wording: Wording) -> Vec<String> {
        let sentence = match self {
            Self::Faults(faults) => {
                return faults
                    .iter()
                    .map(|fault| fault.worded(wording).message)
                    .collect();
            }
            Self::Untestable => "the residuals of this fit cannot be tested",
            Self::TooFewRows => "there are too few rows to test the residuals",
            Self::Clean => "the residuals show nothing that the model has missed",
        };
        vec![sentence.into()]
    }
}
