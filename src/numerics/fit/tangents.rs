//! Fits to rows whose x has errors: the rows are weighed by the last fit's tangents, and fitted again until those settle.
//!
//! For a formula or a sum of basis functions, each row also moves to its likeliest true input x + δ, where
//!
//! δ = σₓ² s r / (σ² + s² σₓ²),   r = y − f(x + δ) + s δ,
//!
//! for the slope s there (Britt and Luecke 1973). The fixed point is the least Σ (y − f(x + δ))²/σ² + δ²/σₓ²: orthogonal
//! distance regression (Boggs, Byrd and Schnabel 1987), and for a line the answer of York et al. (2004). A process only
//! gains the variance s² σₓ² (McHutchon and Rasmussen 2011).

use super::whole::Fit;
use crate::error::{Message, Result, Warning, WarningKind};
use crate::numerics::data::{Data, Points, Tangent};
use std::sync::Arc;

const MOST_PASSES: usize = 40;
/// An average chooses its models anew each time, and so would never settle.
const PASSES_OF_AN_AVERAGE: usize = 2;
/// The passes end when no row's sd changes by this share, and no shift by this share of σₓ,
const TOLERANCE: f64 = 1e-4;
/// or by this share for a process, whose own optimum is less sharp.
const PROCESS_TOLERANCE: f64 = 5e-3;
/// The steps of δ under one curve. Each goes half of the way, as whole ones can swing about a sharp bend.
const SHIFT_STEPS: usize = 24;
/// A formula's slope is measured over this share of σₓ. That of a process, which may be rough, is over all of it.
const FORMULA_STEP: f64 = 1e-3;
/// Under a logarithm, an input moves towards 0 by at most this share of itself.
const LARGEST_FALL: f64 = 0.9;

pub fn with_tangents_settled(
    data: &Arc<Data>,
    fit_to: &dyn Fn(&Arc<Data>) -> Result<Fit>,
) -> Result<Fit> {
    if !data.has_x_errors() {
        return fit_to(data);
    }
    let mut fit = fit_to(&data.with_tangents(&[]))?;
    for pass in 1..MOST_PASSES {
        let rows = Rows::of(&fit);
        let tangents = rows.tangents()?;
        let is_last = fit.inferred().is_chosen() && pass >= PASSES_OF_AN_AVERAGE;
        if is_last || rows.are_settled_at(&tangents) {
            return Ok(fit);
        }
        fit = fit_to(&data.with_tangents(&tangents))?;
    }
    let message = Message::new(
        "the errors in x are so large beside the curve's bends that the fit does not settle",
    )
    .advice("check that they are standard deviations");
    Ok(fit.with_new_warnings(&[Warning::new(WarningKind::NotConverged, message)]))
}

/// A fit's rows, with y on its leading model's scale and x in its own units.
struct Rows<'a> {
    fit: &'a Fit,
    data: &'a Data,
    points: Points,
    /// σ²
    noise: Vec<f64>,
    are_shifted: bool,
}

/// f and s at a row's x + δ.
struct Local {
    height: f64,
    slope: f64,
}

impl<'a> Rows<'a> {
    fn of(fit: &'a Fit) -> Self {
        let data = fit.data();
        let model = fit.leading_model();
        let mut noise = model.likelihood.variances(&data.x);
        for (variance, kind) in noise.iter_mut().zip(&data.kinds) {
            *variance += kind.known_variance();
        }
        let are_shifted = model.follows_shifts() && !fit.inferred().is_chosen();
        Self {
            fit,
            data,
            points: data.to_natural(&data.x),
            noise,
            are_shifted,
        }
    }

    fn tangents(&self) -> Result<Vec<Tangent>> {
        let mut shifts = vec![0.0; self.data.len()];
        let mut locals = self.locals(&shifts)?;
        for _ in (0..SHIFT_STEPS).filter(|_| self.are_shifted) {
            let step = |row: usize| self.next_shift(row, shifts[row], &locals[row]);
            let proposed = Vec::from_iter((0..shifts.len()).map(step));
            for (row, local) in self.locals(&proposed)?.into_iter().enumerate() {
                // A row stays where the curve has a value.
                if (local.height + local.slope).is_finite() {
                    shifts[row] = proposed[row];
                    locals[row] = local;
                }
            }
        }
        let tangent = |row: usize| {
            let slope = locals[row].slope * self.stretch(row);
            Tangent {
                slope: if slope.is_finite() { slope } else { 0.0 },
                shift: shifts[row],
            }
        };
        Ok((0..shifts.len()).map(tangent).collect())
    }

    /// From the model's scale to y's own units.
    fn stretch(&self, row: usize) -> f64 {
        self.data
            .output
            .transform
            .inverse_derivative(self.data.y[row])
    }

    /// A limit says nothing of where along the curve its row lies.
    fn next_shift(&self, row: usize, shift: f64, local: &Local) -> f64 {
        let x_variance = self.data.x_sds[row].powi(2);
        let residual = self.data.y[row] - local.height + local.slope * shift;
        let target = x_variance * local.slope * residual
            / (self.noise[row] + local.slope.powi(2) * x_variance);
        if !target.is_finite() || self.data.kinds[row].side().is_some() {
            return shift;
        }
        shift.midpoint(target).max(-self.largest_fall(row, 0.0))
    }

    fn largest_fall(&self, row: usize, shift: f64) -> f64 {
        let floors = self
            .fit
            .predictor()
            .models()
            .map(|model| model.inputs[0].to_natural(f64::NEG_INFINITY));
        let least = floors.fold(f64::NEG_INFINITY, f64::max);
        LARGEST_FALL * (self.points[(row, 0)] + shift - least)
    }

    fn locals(&self, shifts: &[f64]) -> Result<Vec<Local>> {
        let share = if self.are_shifted { FORMULA_STEP } else { 1.0 };
        let step =
            |row: usize| (share * self.data.x_sds[row]).min(self.largest_fall(row, shifts[row]));
        let heights = |steps: f64| -> Result<Vec<f64>> {
            let mut points = self.points.clone();
            for (row, shift) in shifts.iter().enumerate() {
                points[(row, 0)] += shift + steps * step(row);
            }
            let centres = self.fit.predictor().centres_at(&points)?;
            Ok(centres
                .into_iter()
                .map(|y| self.data.output.to_model(y))
                .collect())
        };
        let before = heights(-1.0)?;
        let here = heights(0.0)?;
        let after = heights(1.0)?;
        // At an end of a formula's domain, the slope is from the one side that has a value.
        let local = |row: usize| {
            let rises = [here[row] - before[row], after[row] - here[row]];
            let known = Vec::from_iter(rises.into_iter().filter(|rise| rise.is_finite()));
            Local {
                height: here[row],
                slope: known.iter().sum::<f64>() / (known.len() as f64 * step(row)),
            }
        };
        Ok((0..shifts.len()).map(local).collect())
    }

    fn are_settled_at(&self, tangents: &[Tangent]) -> bool {
        let tolerance = if self.are_shifted {
            TOLERANCE
        } else {
            PROCESS_TOLERANCE
        };
        let is_settled = |row: usize| {
            let old = self.data.tangents.get(row).copied().unwrap_or_default();
            let new = tangents[row];
            let x_sd = self.data.x_sds[row];
            let sd = |tangent: Tangent| {
                (tangent.slope * x_sd / self.stretch(row)).hypot(self.noise[row].sqrt())
            };
            (sd(new) - sd(old)).abs() <= tolerance * sd(new)
                && (new.shift - old.shift).abs() <= tolerance * x_sd
        };
        (0..tangents.len()).all(is_settled)
    }
}
