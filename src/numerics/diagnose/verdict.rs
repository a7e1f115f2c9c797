//! What the tests of a fit's residuals found.

use crate::error::{Warning, Wording};
use crate::text::rounded;

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The tests that failed, each with the step that would mend it.
    Faults(Vec<Warning>),
    /// Some row cannot be predicted from the others, or y never changes.
    Untestable,
    TooFewRows,
    /// No test failed, but the readings are rounded to a step that is much larger than their noise.
    Coarse {
        step: f64,
    },
    Clean,
}

impl Verdict {
    pub fn faults(&self) -> &[Warning] {
        match self {
            Self::Faults(faults) => faults,
            Self::Untestable | Self::TooFewRows | Self::Coarse { .. } | Self::Clean => &[],
        }
    }

    /// With a fault that was found elsewhere, which comes first, and in the place of any of its kind.
    pub fn with_fault(&self, fault: Warning) -> Self {
        let kind = fault.kind();
        let others = self
            .faults()
            .iter()
            .filter(|other| other.kind() != kind)
            .cloned();
        Self::Faults([fault].into_iter().chain(others).collect())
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
            Self::Coarse { step } => &format!(
                "the residuals show nothing that the model has missed, but readings in steps of {} could hide anything smaller",
                rounded(*step, 3)
            ),
            Self::Clean => "the residuals show nothing that the model has missed",
        };
        vec![sentence.into()]
    }
}
