//! The same model, fitted afresh to some of the rows. Every back-test goes through here.

use super::comparison::Comparison;
use super::default::fit_one;
use super::whole::Fit;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Logs;
use crate::numerics::model::{Average, Model, Style};
use crate::numerics::param::Written;
use std::sync::Arc;

impl Fit {
    /// Learns from these rows, which are in rising order, and from nothing that the others gave. An average
    /// fits and weighs every member again.
    pub(crate) fn refit(&self, rows: &[usize], control: &Control) -> Result<Fit> {
        let data = Arc::new(self.given_rows().subset(rows).measured());
        if let Some(average) = &self.inferred().average {
            let members = self.average_to_refit(average)?;
            return Comparison::of(&data, members, self.options(), control)?.average(control);
        }
        if self.inferred().is_automatic {
            let chosen = fit_one(&data, &self.leading_text(), self.options(), control)?;
            if self.is_within_reach_of(&chosen) {
                return Ok(chosen);
            }
        }
        Fit::learn(&data, &self.model_to_refit()?, self.options(), control)
    }

    /// False if the other took the logarithm of an input that is not positive in all of these rows.
    fn is_within_reach_of(&self, other: &Fit) -> bool {
        let logs = Logs {
            output: None,
            ..other.leading_model().logs.clone()
        };
        self.given_rows().under(&logs).is_ok()
    }

    /// Values that were set by hand, and not optimised, stay as they are.
    fn model_to_refit(&self) -> Result<Model> {
        if self.tuning().optima.is_empty() {
            return Ok(self.leading_model().fixed());
        }
        without_learned_starts(self.leading_model())
    }

    /// The search writes each of its members at its optimum.
    fn average_to_refit(&self, average: &Average) -> Result<Average> {
        let mut average = average.clone();
        for member in &mut average.members {
            let mut optima = self.predictor().models().chain([self.leading_model()]);
            if let Some(optimum) = optima.find(|model| model.text(Style::Free) == member.text) {
                member.text = without_learned_starts(&optimum.started())?.text(Style::Written);
            }
        }
        Ok(average)
    }
}

/// A start that is the optimum itself, as in a saved fit, was learned from all the rows.
pub(super) fn without_learned_starts(model: &Model) -> Result<Model> {
    let mut model = model.clone();
    for param in model.learned_mut() {
        if param.written.value == Some(param.value) {
            param.written = Written {
                value: None,
                ..param.written
            };
        }
    }
    model.as_written()
}
