//! The test of a fit's residuals against the columns that its model ignores.

use super::builder::Study;
use super::categories::Labelled;
use super::settings::Settings;
use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::data::{Data, categories};
use crate::numerics::diagnose::Clusters;
use crate::numerics::fit::Fit;
use crate::numerics::math::stats::sort;
use crate::numerics::model::{Model, is_auto};
use crate::numerics::thresholds::{FEWEST_ROWS_TO_TEST, MOST_TESTED_ROWS};
use crate::table::{Column, Kind};
use crate::text::printable;
use std::collections::BTreeMap;

/// Later columns are not tried, to bound the cost.
const MOST_COLUMNS: usize = 30;
/// Whole numbers with more values than this are taken for labels only if each value has about as many rows.
const MOST_UNEVEN_CODES: usize = 12;
/// The fullest has up to this many times the median's rows, then.
const EVEN_RATIO: f64 = 2.0;

/// A column, and the places among the tested rows of each of its groups.
struct Candidate {
    name: String,
    groups: Vec<Vec<usize>>,
}

impl Study {
    /// With a fault in its verdict if its residuals cluster by some column. `text` is its model, as it was written.
    pub(super) fn with_clusters_tested(&self, fit: Fit, text: &str) -> Fit {
        match self.clustering(&fit, text) {
            Some(fault) => fit.with_fault(fault),
            None => fit,
        }
    }

    fn clustering(&self, fit: &Fit, text: &str) -> Option<Warning> {
        let data = fit.data();
        let rows = (0..data.len()).step_by(data.len().div_ceil(MOST_TESTED_ROWS));
        let rows: Vec<usize> = rows
            .filter(|&row| data.rows[row] != Data::ADDED_ROW)
            .collect();
        let candidates = self.candidates(fit, &rows);
        if candidates.is_empty()
            || rows.len() < FEWEST_ROWS_TO_TEST
            || fit.diagnostics().is_exact(data)
        {
            return None;
        }
        let residuals = fit.diagnostics().standardised_residuals()?;
        let residuals = Vec::from_iter(rows.iter().map(|&row| residuals[row]));
        let clusters = Clusters::new(
            &residuals,
            rows.iter().map(|&row| data.x[(row, 0)]).collect(),
        );
        let found = candidates.iter().filter_map(|candidate| {
            let share = clusters.share_between(&candidate.groups, candidates.len())?;
            Some((share, &candidate.name))
        });
        let (share, name) = found.max_by(|a, b| a.0.total_cmp(&b.0))?;

        let mut message = Message::new(format!(
            "the residuals cluster by '{}' ({:.0}% of their variance), which the model ignores, so its errors are wrong",
            printable(name),
            100.0 * share
        ));
        let mend = self.grouping_remedy(fit, text, name).ok().flatten();
        message = message.remedy(mend.unwrap_or_else(|| Remedy::set(Setting::Split, name)));
        Some(Warning::new(WarningKind::Clustered, message))
    }

    /// The fit's own categories that its model ignores, and the table's unused columns that could be labels.
    fn candidates(&self, fit: &Fit, rows: &[usize]) -> Vec<Candidate> {
        let data = fit.data();
        let mut candidates = Vec::new();
        for category in categories(&data.inputs).filter(|&it| !fit.predictor().tells_apart(it)) {
            candidates.push(Candidate {
                name: data.inputs[category].name.clone(),
                groups: gather(
                    rows.iter()
                        .map(|&row| Some(data.x[(row, category)] as usize)),
                ),
            });
        }
        let in_use = self.roles().map(|roles| roles.in_use()).unwrap_or_default();
        let unused = (0..self.table.columns().len()).filter(|column| !in_use.contains(column));
        let lines = Vec::from_iter(rows.iter().map(|&row| data.rows[row] as usize));
        for index in unused.take(MOST_COLUMNS) {
            let column = &self.table.columns()[index];
            let groups = match column.kind() {
                Kind::Text => {
                    let labelled = Labelled::of_column(&self.table, index);
                    gather(lines.iter().map(|&line| labelled.indices[line]))
                }
                Kind::Number => groups_of_codes(column, &lines),
                Kind::Datetime | Kind::Empty => continue,
            };
            let name = column.name().into();
            candidates.push(Candidate { name, groups });
        }
        candidates.retain(|it| (2..=rows.len() / 2).contains(&it.groups.len()));
        candidates
    }

    /// Makes the column the group, and lets the model tell its groups apart. None if another column is the group.
    fn grouping_remedy(&self, fit: &Fit, text: &str, name: &str) -> Result<Option<Remedy>> {
        let is_named = |data: &Data| data.inputs.iter().position(|input| input.name == name);
        if let Some(category) = is_named(fit.given_rows()) {
            let written = Model::parse(text, fit.given_rows())?;
            let model = fit.regrouped(&written, fit.given_rows(), category)?;
            return Ok(Some(Remedy::UseModel(model)));
        }
        if self.settings.group.is_some() {
            return Ok(None);
        }
        if is_auto(text) && fit.options().method.has_weight_prior() {
            return Ok(Some(Remedy::set(Setting::Group, name)));
        }
        let mut settings = Settings {
            group: Some(name.into()),
            ..self.settings.clone()
        };
        self.name_roles(&mut settings, &self.roles()?);
        let grouped = Self {
            settings,
            ..self.clone()
        }
        .data()?;
        let Some(category) = is_named(&grouped) else {
            return Ok(None);
        };
        let model = fit.regrouped(&Model::parse(text, &grouped)?, &grouped, category)?;
        let choices = vec![(Setting::Group, name.into()), (Setting::Model, model)];
        Ok(Some(Remedy::SetAll(choices)))
    }
}

/// The places of each key. Those with none are left out.
fn gather<K: Ord>(keys: impl Iterator<Item = Option<K>>) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    for (place, key) in keys.enumerate() {
        if let Some(key) = key {
            groups.entry(key).or_default().push(place);
        }
    }
    groups.into_values().collect()
}

/// None unless the numbers look like codes, such as those of subjects: whole, and few or evenly used. A count is
/// whole too, but its values are not evenly used.
fn groups_of_codes(column: &Column, rows: &[usize]) -> Vec<Vec<usize>> {
    let values = rows.iter().map(|&row| column.values()[row]);
    if values.clone().any(|value| value.fract().abs() > 0.0) {
        return Vec::new();
    }
    let groups = gather(values.map(|value| value.is_finite().then_some(value as i64)));
    let mut sizes = Vec::from_iter(groups.iter().map(|group| group.len() as f64));
    sort(&mut sizes);
    let is_even = || sizes[sizes.len() - 1] <= EVEN_RATIO * sizes[sizes.len() / 2];
    if groups.len() <= MOST_UNEVEN_CODES || is_even() {
        groups
    } else {
        Vec::new()
    }
}
