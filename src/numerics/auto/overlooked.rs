//! Inputs that a small sample hides. Along one whose effect turns often, a few rows show only scatter, so its length
//! grows until the evidence is flat, and no later step brings it back. But the residuals then follow that input.
//!
//! Cut into k stretches, of which stretch j has nⱼ rows, their standardised values z give Σⱼ (Σ z)²/nⱼ, which is about χ²
//! with k degrees of freedom if they do not.

use super::candidate::{Candidate, Context};
use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::math::column;
use crate::numerics::math::distribution::chi_square_survival;
use crate::numerics::model::Model;
use crate::numerics::param::Role;
use crate::numerics::solver::Want;

/// These show up to eight turns. The length that is then tried is that of two.
const STRETCHES: usize = 16;

/// A fit from a new start is dear, so chance may ask for one only this seldom.
const FALSE_ALARM: f64 = 1e-3;

/// A smaller gain in log weight is the same mode, reached again.
const LEAST_GAIN: f64 = 1.0;

/// The candidate again from a short length along each such input in turn, for as long as that raises its weight.
pub fn recovered(mut candidate: Candidate, context: Context) -> Result<Candidate> {
    while let Some(start) = shortened(&candidate, context)? {
        match candidate.restarted_from(&start, context) {
            Ok(better) if better.log_weight > candidate.log_weight + LEAST_GAIN => {
                candidate = better;
            }
            _ => break,
        }
    }
    Ok(candidate)
}

/// None unless the residuals follow some input whose lengths are longer than that.
fn shortened(candidate: &Candidate, context: Context) -> Result<Option<Model>> {
    let rows = candidate.rows();
    let short = |input: usize| 2.0 * rows.extents[input].range() / STRETCHES as f64;
    let is_long = |&input: &usize| {
        let length = candidate.model.kernel.shortest_length(input);
        length.is_some_and(|length| length > short(input))
    };
    let inputs = Vec::from_iter(rows.continuous().filter(is_long));
    if inputs.is_empty() {
        return Ok(None);
    }
    let mut solution = context
        .objective(rows)
        .evaluate(&candidate.model, Want::Posterior)?
        .solution;
    let z = solution.take_conditioned()?.left_out.standardised();
    let chances = inputs
        .iter()
        .map(|&input| (chance_of_pattern(&z, rows, input), input));
    let least = chances.min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, input)) = least.filter(|(chance, _)| chance * (inputs.len() as f64) < FALSE_ALARM)
    else {
        return Ok(None);
    };
    let mut start = candidate.model.clone();
    for param in start.learned_mut() {
        if matches!(param.role, Role::Length) && param.input == Some(input) {
            param.value = short(input);
        }
    }
    Ok(Some(start))
}

fn chance_of_pattern(z: &[f64], rows: &Data, input: usize) -> f64 {
    let extent = rows.extents[input];
    let mut sums = [0.0; STRETCHES];
    let mut counts = [0.0; STRETCHES];
    for (x, z) in column(&rows.x, input).iter().zip(z) {
        let place = (x - extent.min) / extent.range() * STRETCHES as f64;
        let stretch = (place as usize).min(STRETCHES - 1);
        sums[stretch] += z;
        counts[stretch] += 1.0;
    }
    let filled = Vec::from_iter(sums.iter().zip(counts).filter(|(_, count)| *count > 0.0));
    let statistic = filled.iter().map(|(sum, count)| sum.powi(2) / count).sum();
    chi_square_survival(statistic, filled.len())
}
