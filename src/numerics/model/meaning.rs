//! Whether a model means what its text seems to say.

use super::definition::Model;
use super::formula::{Formula, Units};
use super::print::Style;
use crate::error::{Message, Remedy, Warning, WarningKind};
use crate::numerics::data::{Transform, Variable, continuous};
use crate::text::printable;

impl Model {
    /// The probable slips in its formula, for rows whose y is `output`.
    pub fn formula_warnings(&self, output: &Variable) -> Vec<Warning> {
        let Some(mean) = &self.mean else {
            return Vec::new();
        };
        let mut warnings = Vec::from_iter(self.formula_in_logs(mean, output));
        warnings.extend(
            mean.pooled()
                .suspect_names(&self.inputs[continuous(&self.inputs)]),
        );
        warnings
    }

    fn formula_in_logs(&self, mean: &Formula, output: &Variable) -> Option<Warning> {
        let variables = self.inputs.iter().chain([output]);
        let logged = variables.filter(|variable| variable.transform != Transform::Identity);
        let names: Vec<String> = logged.map(|it| it.transform.applied_to(&it.name)).collect();
        // A formula of the log rate or the log odds is what such a likelihood is known for.
        let is_linked = self.likelihood.link().is_some() && names.len() == 1;
        if mean.units == Units::Columns || !mean.uses_inputs() || names.is_empty() || is_linked {
            return None;
        }
        let mut as_curve = self.clone();
        as_curve.mean.as_mut()?.units = Units::Columns;
        let statement = format!(
            "{}(…) is a formula in {}, and so are its parameters",
            mean.units.keyword(),
            printable(&names.join(" and "))
        );
        let message = Message::new(statement)
            .when("for the columns' own units")
            .remedy(Remedy::UseModel(as_curve.text(Style::Written)));
        Some(Warning::new(WarningKind::FormulaInLogs, message))
    }
}
