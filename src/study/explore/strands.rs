//! The curves that one figure of groups draws, whether they come from one joint fit or from a fit each.

use super::curve::Curve;
use crate::error::Result;
use crate::numerics::data::{Slice, rows_by_group};
use crate::numerics::fit::Fit;
use crate::numerics::math::stats::min_max;
use crate::study::batch::{LABEL_JOINT, Outcome};

/// One group's rows, and the fit's curve through them along the first input.
pub struct Strand<'a> {
    pub label: String,
    /// The index of its colour and its mark.
    pub mark: usize,
    pub fit: &'a Fit,
    pub slice: Slice,
    /// Of the fit's data.
    pub rows: Vec<usize>,
}

impl<'a> Strand<'a> {
    /// One for each group of its main category, or else one for all its rows. `label` names the fit itself.
    pub fn all_of(fit: &'a Fit, label: Option<&str>) -> Vec<Self> {
        Self::all_on(fit, Slice::central(fit.data(), 0), label)
    }

    /// The same, with any other categories held as the slice holds them.
    pub fn all_on(fit: &'a Fit, slice: Slice, label: Option<&str>) -> Vec<Self> {
        let data = fit.data();
        let Some(category) = fit.main_category() else {
            let label = label.unwrap_or_default().into();
            let rows = (0..data.len()).collect();
            return vec![Self {
                label,
                mark: 0,
                fit,
                slice,
                rows,
            }];
        };
        let of_group = |(group, rows): (usize, Vec<usize>)| {
            let own = data.inputs[category].show(group as f64);
            Self {
                label: Vec::from_iter(label.into_iter().chain([own.as_str()])).join(LABEL_JOINT),
                mark: data.mark_of(category, group),
                fit,
                slice: slice.through_rows(data, category, group, &rows),
                rows,
            }
        };
        rows_by_group(&data.x, category)
            .into_iter()
            .map(of_group)
            .collect()
    }

    /// Of each fit that succeeded.
    pub fn of_outcomes(outcomes: &'a [Outcome]) -> Vec<Self> {
        let is_one_file = outcomes
            .iter()
            .all(|it| it.label.file == outcomes[0].label.file);
        let of_outcome = |outcome: &'a Outcome| {
            let tested = outcome.result.as_ref().ok()?;
            let label = if is_one_file {
                outcome.label.name().into()
            } else {
                outcome.label.title()
            };
            Some(Self::all_of(&tested.fit, Some(&label)))
        };
        let strands = outcomes.iter().filter_map(of_outcome).flatten();
        strands
            .enumerate()
            .map(|(mark, strand)| Self { mark, ..strand })
            .collect()
    }

    /// The first and the last x of its own rows.
    pub fn span(&self) -> (f64, f64) {
        let data = self.fit.data();
        let xs = self
            .rows
            .iter()
            .map(|&row| data.inputs[0].to_natural(data.x[(row, 0)]));
        min_max(&Vec::from_iter(xs))
    }

    pub fn curve(&self, xs: &[f64], level: f64) -> Result<Curve> {
        Curve::of(self.fit.predictor(), &self.slice, xs, level)
    }
}
