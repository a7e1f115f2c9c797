//! How one group differs from another: in its curve, and in each parameter of its own.

use super::curve::where_defined;
use crate::error::Result;
use crate::numerics::data::Slice;
use crate::numerics::fit::Fit;
use crate::numerics::model::{Scope, subscripted};
use crate::numerics::predict::{Answer, Contrast};

pub struct Contrasted {
    /// Such as `treated − plain`.
    pub name: String,
    pub xs: Vec<f64>,
    /// One for each x.
    pub of_curves: Vec<Answer>,
    /// Named after the parameters.
    pub of_parameters: Vec<Answer>,
}

impl Contrasted {
    pub fn of(
        fit: &Fit,
        contrast: Contrast,
        slice: &Slice,
        xs: &[f64],
        level: f64,
    ) -> Result<Self> {
        let mut xs = xs.to_vec();
        for group in contrast.groups {
            xs = where_defined(
                fit.predictor(),
                &slice.in_group(contrast.category, group),
                &xs,
            )?;
        }
        let category = &fit.data().inputs[contrast.category];
        let [first, second] = contrast.groups.map(|group| category.show(group as f64));
        Ok(Self {
            of_curves: fit.differences(contrast, slice, &xs, level)?.answers,
            of_parameters: of_parameters(fit, [&first, &second], level),
            name: format!("{first} − {second}"),
            xs,
        })
    }
}

/// One whose difference has no value is left out.
fn of_parameters(fit: &Fit, labels: [&str; 2], level: f64) -> Vec<Answer> {
    let formula = fit.leading_model().mean.as_ref();
    let grouping = formula.and_then(|formula| formula.grouping.as_ref());
    let symbols = grouping
        .into_iter()
        .flat_map(|it| it.with_scope(Scope::Each));
    let answer = |name: &str| {
        let [first, second] = labels.map(|label| subscripted(name, label));
        let answer = fit
            .ask_value(&format!("{first} - {second}"), level)
            .ok()?
            .answers
            .pop()?;
        Some(Answer {
            name: name.into(),
            ..answer
        })
    };
    symbols.filter_map(|symbol| answer(&symbol.name)).collect()
}
