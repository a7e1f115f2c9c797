//! The same model, fitted afresh to some of the rows. Every back-test goes through here.

use super::average::fit_text;
use super::whole::Fit;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::model::Model;
use crate::numerics::param::Written;
use std::sync::Arc;

impl Fit {
    /// Learns from these rows, which are in rising order, and from nothing that the others gave. An average
    /// fits and weighs every member again, from the starts that its text has.
    pub(crate) fn refit(&self, rows: &[usize], control: &Control) -> Result<Fit> {
        let data = Arc::new(self.given_rows().subset(rows).measured());
        if let Some(text) = self.average_text() {
            return fit_text(&data, &text, self.options(), control);
        }
        if self.inferred().is_automatic && data.y_sd > 0.0 {
            return Fit::automatic(&data, self.options(), control);
        }
        Fit::learn(&data, &self.model_to_refit()?, self.options(), control)
    }

    /// Values that were set by hand, and not optimised, stay as they are.
    fn model_to_refit(&self) -> Result<Model> {
        if self.tuning().optima.is_empty() {
            return Ok(self.leading_model().fixed());
        }
        let mut model = self.leading_model().clone();
        for param in model.learned_mut() {
            // A start that is the optimum itself, as in a saved fit, was learned from all the rows.
            if param.written.value == Some(param.value) {
                param.written = Written {
                    value: None,
                    ..param.written
                };
            }
        }
        model.as_written()
    }
}
