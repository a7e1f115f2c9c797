//! Counts and successes in a table: the column of trials, and errors that name a line.

use super::builder::Study;
use super::roles::Roles;
use crate::error::{Error, Message, Remedy, Result, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::likelihood::BINOMIAL;
use crate::numerics::model::{Model, counts_for_auto, named_models, of_trials};
use crate::table::Column;
use crate::text::exact;

/// A column with one of these among the words of its name may hold trials.
const TRIAL_WORDS: [&str; 7] = [
    "n", "total", "trials", "size", "tested", "exposed", "attempts",
];
/// A proportion that was rounded for print lies within this of the true one.
const PRINTED_ROUNDING: f64 = 0.005_000_1;

/// Successes as shares of their trials. A column that lies within 0 to 1, and is not all whole, holds shares already. Each
/// of those is moved to the nearest that its trials allow, if it can be that one rounded.
pub(super) fn as_shares(values: &mut [f64], trials: &[f64], whole_column: &[f64]) {
    let are_shares = are_shares(whole_column);
    for (value, &trials) in values.iter_mut().zip(trials) {
        *value = if are_shares {
            nearest_share(*value, trials).unwrap_or(*value)
        } else {
            *value / trials
        };
    }
}

fn are_shares(values: &[f64]) -> bool {
    let present = || values.iter().filter(|value| !value.is_nan());
    present().all(|value| (0.0..=1.0).contains(value))
        && present().any(|value| value.fract() != 0.0)
}

fn nearest_share(share: f64, trials: f64) -> Option<f64> {
    let nearest = (share * trials).round() / trials;
    ((nearest - share).abs() <= PRINTED_ROUNDING).then_some(nearest)
}

fn are_trials(value: f64) -> bool {
    value >= 1.0 && value.fract() == 0.0
}

impl Study {
    /// On these rows of the table, if the model names any.
    pub(super) fn trials_of(&self, roles: &Roles, rows: &[usize]) -> Result<Option<Vec<f64>>> {
        let Some(column) = roles.trials else {
            return Ok(None);
        };
        let trials = self.values_on(column, rows);
        let Some(index) = trials.iter().position(|&value| !are_trials(value)) else {
            return Ok(Some(trials));
        };
        Err(Error::data(format!(
            "'{}' is {} on line {}: trials are a whole number above 0",
            self.column_name(column),
            exact(trials[index]),
            self.table.line_of(rows[index])
        )))
    }

    /// The models of any text that take y as counts. A likelihood alone stands for those that `auto` will try.
    fn counting_models(text: &str, data: &Data) -> Result<Vec<Model>> {
        let mut models = match counts_for_auto(text) {
            Some(likelihood) => vec![Model::parse(likelihood, data)?],
            // Whoever fits the text reports a fault in it.
            None => named_models(text, data).unwrap_or_default(),
        };
        models.retain(|model| model.likelihood.link().is_some());
        Ok(models)
    }

    /// The numerics would refuse the same row, but do not know its line.
    pub(super) fn check_counts(&self, text: &str, data: &Data) -> Result<()> {
        for model in Self::counting_models(text, data)? {
            data.check_countable(model.likelihood.name(), model.seen_output())?;
            data.counts(model.seen_output()).map_err(|mut impossible| {
                if model.likelihood.has_trials()
                    && model.trials.is_none()
                    && let Some(remedy) = self.trials_remedy(data)
                {
                    impossible = impossible.remedy(remedy);
                }
                let line = self.table.line_of(data.rows[impossible.row] as usize);
                impossible.error(&format!("on line {line}"))
            })?;
        }
        Ok(())
    }

    /// Where the verdict doubts Gaussian noise and another column looks like the trials, it offers those.
    pub(super) fn with_trials_offered(&self, fit: Fit) -> Fit {
        let mut faults = fit.diagnostics().verdict.faults().iter();
        let Some(fault) = faults.find(|fault| fault.kind() == WarningKind::ImpossibleBand) else {
            return fit;
        };
        let Some(remedy) = self.trials_remedy(fit.given_rows()) else {
            return fit;
        };

        let message = Message::new(fault.parts().statement.clone()).remedy(remedy);
        fit.with_fault(Warning::new(WarningKind::ImpossibleBand, message))
    }

    fn trials_remedy(&self, data: &Data) -> Option<Remedy> {
        let column = self.likely_trials(data)?;
        Some(Remedy::UseCounts(of_trials(
            BINOMIAL.signature().names[0],
            column.name(),
        )))
    }

    /// Refuses what the search cannot take: it scores thousands of models, each with Gaussian noise on rows of fixed weight.
    pub(super) fn check_searchable(&self, data: &Data) -> Result<()> {
        let statement = if data.provenance.outcomes.is_some()
            || !Self::counting_models(&self.settings.model, data)?.is_empty()
        {
            "the search tries Gaussian noise alone, which does not suit counts"
        } else if data.has_x_errors() {
            "the search cannot weigh the rows by the slope of each model that it tries, as errors in x need"
        } else {
            return Ok(());
        };
        Err(Error::unsupported(
            Message::new(statement).advice("let auto choose the curve"),
        ))
    }

    /// A column that is named like trials, is not the only input, and could have given every row's y.
    fn likely_trials(&self, data: &Data) -> Option<&Column> {
        let are_shares = are_shares(&data.y);
        let could_give = |column: &Column, row: usize| {
            let trials = column.values().get(data.rows[row] as usize).copied();
            trials
                .filter(|&trials| are_trials(trials))
                .is_some_and(|trials| match are_shares {
                    true => nearest_share(data.y[row], trials).is_some(),
                    false => data.y[row] <= trials,
                })
        };
        let is_named_so = |column: &Column| {
            let name = column.name().to_lowercase();
            name.split(|c: char| !c.is_alphanumeric())
                .any(|word| TRIAL_WORDS.contains(&word))
        };
        let is_needed = |column: &Column| {
            column.name() == data.output.name
                || (data.axis().is_some() && column.name() == data.inputs[0].name)
        };
        let is_binary = data.y.iter().all(|&y| y == 0.0 || y == 1.0);
        let mut columns = self.table.columns().iter().filter(|_| !is_binary);
        columns.find(|column| {
            is_named_so(column)
                && !is_needed(column)
                && (0..data.len()).all(|row| could_give(column, row))
        })
    }
}
