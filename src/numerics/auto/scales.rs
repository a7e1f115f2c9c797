//! The choices of logarithms that the rows allow, each with its prior odds.

use super::design::Design;
use super::ladder::Ladder;
use crate::error::Result;
use crate::numerics::data::{Data, Logs, Transform};
use crate::numerics::math::column;
use crate::numerics::math::stats::{min_max, quantile, sort};
use crate::numerics::model::{Model, Part, Style};
use crate::numerics::param::{Prior, Role, Written};
use crate::text::to_digits;
use std::sync::Arc;

/// Over a smaller ratio of the largest y to the smallest, a logarithm is nearly a straight line, and changes nothing.
const LEAST_OUTPUT_RATIO: f64 = 1.3;
/// An error bar above this share of its reading is not an error bar on the logarithm.
const LARGEST_RELATIVE_ERROR: f64 = 0.3;
/// An input was laid out in decades if its values span this ratio, and are more evenly spread in logarithms.
const DECADES_RATIO: f64 = 10.0;
/// Any other positive input that spans this ratio can show a power law or a logarithm,
const POWER_LAW_RATIO: f64 = 3.0;
/// at these odds. They are long, since such a curve has no value at or below zero.
const POWER_LAW_ODDS: f64 = 0.05;

/// The sd of the logarithm of a dispersion: from rates that scatter by a few percent to ones that scatter threefold.
const DISPERSION_SPREAD: f64 = 2.0;

/// The rows under one choice of logarithms.
pub struct Scale {
    pub logs: Logs,
    pub ladder: Ladder,
    /// Of the rows as they were given.
    pub design: Design,
    pub odds: f64,
    pub bends: Bends,
    /// The text of the likelihood, if the rows are counts.
    pub counts: Option<String>,
}

/// Which bases a scale is tried with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bends {
    Any,
    /// The logarithm of the input is only there to straighten the curve.
    None,
}

/// The rows as they are given come first.
pub fn scales(data: &Arc<Data>, counts: Option<&str>) -> Result<Vec<Arc<Scale>>> {
    let counted = counts.map(|text| Model::parse(text, data)).transpose()?;
    let data = &counted
        .as_ref()
        .map_or(Ok(data.clone()), |model| model.rows(data))?;
    let counts = counted.and_then(likelihood_with_priors);
    let design = Design::of(data);
    let mut outputs = vec![(None, 1.0)];
    if can_log_output(data) {
        outputs.push((Some(data.output.name.clone()), 1.0));
    }
    let mut scales = Vec::new();
    for (inputs, input_odds, bends) in input_choices(data) {
        for (output, output_odds) in outputs.iter().cloned() {
            let inputs = inputs.clone();
            let logs = Logs { inputs, output };
            scales.extend(data.under(&logs).ok().map(|rows| Scale {
                logs,
                ladder: Ladder::new(rows),
                design,
                odds: input_odds * output_odds,
                bends,
                counts: counts.clone(),
            }));
        }
    }
    Ok(scales.into_iter().map(Arc::new).collect())
}

/// Every learned value of a structure needs a prior.
fn likelihood_with_priors(mut model: Model) -> Option<String> {
    for param in model.learned_mut() {
        if let Role::Shape { start, .. } = param.role {
            let prior = param.written.prior.or(Some(Prior::LogNormal {
                median: start,
                sd: DISPERSION_SPREAD,
            }));
            param.rewrite(Written {
                prior,
                ..param.explicit_rule()
            });
        }
    }
    model.part_text(Part::Likelihood, Style::Written)
}

fn can_log_output(data: &Data) -> bool {
    let (min, max) = min_max(&data.y);
    let mut rows = data.kinds.iter().zip(&data.y);
    let is_precise = rows.all(|(kind, y)| {
        let error_bar = kind.error_bar();
        error_bar.is_none_or(|sd| sd < LARGEST_RELATIVE_ERROR * y)
    });
    data.output.transform.is_linear() && min > 0.0 && max > LEAST_OUTPUT_RATIO * min && is_precise
}

type InputLogs = Vec<(usize, Transform)>;

fn input_choices(data: &Data) -> Vec<(InputLogs, f64, Bends)> {
    let is_plain = |&input: &usize| {
        let variable = &data.inputs[input];
        variable.transform.is_linear() && !variable.is_time()
    };
    let plain: Vec<usize> = data.continuous().filter(is_plain).collect();
    let in_decades = |&input: &usize| Some((input, log_for_decades(column(&data.x, input))?));
    let decades: InputLogs = plain.iter().filter_map(in_decades).collect();
    let can_show_a_power = |&&input: &&usize| {
        let extent = data.extents[input];
        extent.min > 0.0 && extent.max > POWER_LAW_RATIO * extent.min
    };
    let powers = plain.iter().filter(can_show_a_power);
    let powers: InputLogs = powers.map(|&input| (input, Transform::Log)).collect();

    let mut choices = vec![(Vec::new(), 1.0, Bends::Any)];
    if !powers.is_empty() && powers != decades {
        choices.push((powers, POWER_LAW_ODDS, Bends::None));
    }
    if !decades.is_empty() {
        choices.push((decades, 1.0, Bends::Any));
    }
    choices
}

/// None unless the values were laid out in decades. A zero, such as a blank in a dilution series, is given a place
/// about one halving below the smallest of the others.
fn log_for_decades(values: &[f64]) -> Option<Transform> {
    let mut distinct = values.to_vec();
    sort(&mut distinct);
    distinct.dedup();
    let least = distinct[0];
    let greatest = distinct[distinct.len() - 1];
    let least_positive = *distinct.iter().find(|&&value| value > 0.0)?;
    let median = quantile(&mut distinct, 0.5);
    let off_centre = |low: f64, middle: f64, high: f64| ((middle - low) / (high - low) - 0.5).abs();
    let is_evener_in_logs = off_centre(least_positive.ln(), median.ln(), greatest.ln())
        < off_centre(least, median, greatest);
    if least < 0.0 || greatest < DECADES_RATIO * least_positive || !is_evener_in_logs {
        None
    } else if least == 0.0 {
        Some(Transform::ShiftedLog(to_digits(0.5 * least_positive, 2)))
    } else {
        Some(Transform::Log)
    }
}
