//! The model that lets the groups differ, for a fit whose residuals show that they do.

use super::whole::Fit;
use crate::error::Result;
use crate::numerics::data::{Data, rows_by_group};
use crate::numerics::inference::setup::adapt;
use crate::numerics::kernel::Kernel;
use crate::numerics::math::column;
use crate::numerics::math::stats::argmax;
use crate::numerics::math::vector::dot;
use crate::numerics::model::{Formula, Model, Scope, Style};

/// With fewer groups their spread is hardly measured, and each had better have its own value (Gelman and Hill 2007,
/// section 12.9).
const FEWEST_GROUPS_TO_VARY: usize = 5;

impl Fit {
    /// The text of `written`, which is this fit's model read against `grouped`, with the groups of a category told
    /// apart. It fails if the method could not fit that.
    pub(crate) fn regrouped(
        &self,
        written: &Model,
        grouped: &Data,
        category: usize,
    ) -> Result<String> {
        let fitted = self.leading_model().mean.as_ref();
        let model = match fitted.filter(|formula| formula.uses_inputs() && written.kernel.is_zero())
        {
            Some(formula) => {
                let groups = rows_by_group(&grouped.x, category);
                let scope = if groups.len() < FEWEST_GROUPS_TO_VARY {
                    Scope::Each
                } else {
                    Scope::Vary
                };
                written.with_scope(&self.most_divided(formula, grouped, &groups), scope)?
            }
            None => written.with_addend(Kernel::sum(written.departures(category)?.into()))?,
        };
        adapt(&model, grouped, self.options())?;
        Ok(model.text(Style::Written))
    }

    /// The symbol whose freedom in each group would most reduce the squares, by the score statistic Σ (Jᵀr)²/JᵀJ over
    /// the groups, where J is the formula's derivative by that symbol.
    fn most_divided(
        &self,
        formula: &Formula,
        grouped: &Data,
        groups: &[(usize, Vec<usize>)],
    ) -> String {
        let formula = formula.pooled();
        let seen = self.data();
        let x = grouped.x.columns(0, grouped.continuous().len());
        let x = x.map_with_location(|_, input, value| {
            seen.inputs[input].to_model(grouped.inputs[input].to_natural(value))
        });
        let (values, jacobian) = formula.with_jacobian(&x);
        let residual = |row: &usize| {
            let reading = grouped.reading(*row);
            let seen_reading = seen.output.to_model(reading);
            if seen_reading.is_finite() {
                return seen_reading - values[*row];
            }
            // A count of 0 has no logarithm, so its residual is taken to first order.
            let fitted = values[*row];
            (reading - seen.output.to_natural(fitted))
                / seen.output.transform.inverse_derivative(fitted)
        };
        let score = |symbol: usize| {
            let of_group = |(_, rows): &(usize, Vec<usize>)| {
                let slopes = Vec::from_iter(rows.iter().map(|&row| column(&jacobian, symbol)[row]));
                let residuals = Vec::from_iter(rows.iter().map(residual));
                dot(&slopes, &residuals).powi(2) / dot(&slopes, &slopes).max(f64::MIN_POSITIVE)
            };
            groups.iter().map(of_group).sum::<f64>()
        };
        let mut learned = formula.params.iter().filter(|param| param.learned);
        let best = learned.nth(argmax((0..jacobian.ncols()).map(score)));
        best.map(|param| param.name.to_string()).unwrap_or_default()
    }
}
