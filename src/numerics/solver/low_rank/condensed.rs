//! Solves many rows on one input by way of their pseudo-rows, which are an ordinary small problem for any solver.
//!
//! The pseudo-rows serve again while the targets stay and the noise changes only by a factor c. An evaluation then no
//! longer depends on the rows. With d more rows than pseudo-rows:
//!
//! ```text
//! log |C| = log |C′| + log_det + d log c          rᵀC⁻¹r = r′ᵀC′⁻¹r′ + leftover/c
//! ```

use super::dropped::{add_dropped_rows, common_ratio, noise_rates};
use super::pseudo_rows::Curve;
use super::pseudo_rows::{NODES, PseudoRows, cut, isolating};
use crate::error::Result;
use crate::numerics::math::stats::min_max;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::contract::Solve;
use crate::numerics::solver::memo::{Kept, Memo};
use crate::numerics::solver::problem::{Problem, Shape, Want};
use crate::numerics::solver::solution::{Derivatives, LeftOut, Solution};
use crate::numerics::thresholds::FEWEST_ROWS_TO_CONDENSE;
use crate::text::grouped;
use std::ops::Range;

/// The error of the widest panels' polynomials, as a share of the curve's sd.
const RESOLUTION: f64 = 1e-6;
/// An error in the curve of this share of the sd of the mean of all the rows moves the log evidence by about as much.
const UNSEEN_ERROR: f64 = 0.01;
/// During optimisation panels are cut to this share of the widest that would do, so that they still serve when the
/// next step shortens a length.
const WIDTH_WHILE_OPTIMISING: f64 = 0.85;
/// Panels narrower than this share of the widest are cut again, as they make needlessly many pseudo-rows,
const NARROWEST_WIDTH: f64 = 0.6;

/// unless each stands for this many rows. Cutting again would then take longer than it saved.
const ROWS_PER_CHEAP_PSEUDO_ROW: usize = 100;
/// A row is left out by way of 1 − leverage, of which interpolation leaves too few digits below this. Such a row
/// outweighs all those near it, and is solved as a row of its own.
const DOMINANT_ROWS_SHARE: f64 = 0.01;
/// Whether the kernel is on one input, and so smooth that a short stretch of its curve is a polynomial.
pub fn can_condense(shape: &Shape) -> bool {
    shape.is_series() && shape.kernel.bandwidth().is_finite()
}

/// How finely the rows are condensed.
#[derive(Clone, Copy)]
pub struct Resolution {
    /// Of the widest panel that will do.
    pub width: f64,
    pub curve: Curve,
}

impl Resolution {
    pub fn of_smooth_curve(problem: &Problem) -> Option<Self> {
        let width = widest_panel(problem)?;
        Some(Self {
            width,
            curve: Curve::Smooth,
        })
    }
}

/// None unless condensing at least halves the rows.
pub fn solve(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    resolution: Resolution,
    inner: Solve,
) -> Result<Option<Solution>> {
    let widest = resolution.width;
    let kept = memo.take::<Condensed>();
    let mut condensed = match kept.filter(|kept| kept.serves(problem, resolution)) {
        Some(kept) => kept,
        None => match Condensed::new(problem, want, resolution)? {
            Some(condensed) => condensed,
            None => return Ok(None),
        },
    };
    let solution = condensed.solve(problem, want, inner);
    memo.keep(condensed);
    let solution = solution?;

    let Some(conditioned) = &solution.conditioned else {
        return Ok(Some(solution));
    };
    let panels = cut(column(problem.x, 0), widest);
    let is_dominant =
        |row: usize| problem.noise[row] < DOMINANT_ROWS_SHARE * conditioned.left_out.variances[row];
    let finer = isolating(&panels, &is_dominant);
    if finer == panels {
        return Ok(Some(solution));
    }
    let condensed = Condensed::on(problem, finer, resolution)?;
    (condensed.map(|mut condensed| condensed.solve(problem, want, inner))).transpose()
}

/// A polynomial of degree q follows frequencies up to about 2q over its panel's width. The digits that it gets right
/// grow as the width shrinks, so rows that are precise enough to see its error get narrower panels.
fn widest_panel(problem: &Problem) -> Option<f64> {
    if problem.rows() < FEWEST_ROWS_TO_CONDENSE || !can_condense(&problem.shape()) {
        return None;
    }
    let x = column(problem.x, 0);
    let range = x[x.len() - 1] - x[0];
    let ends = problem.x.select_rows(&[0, x.len() / 2, x.len() - 1]);
    let (_, prior) = min_max(&problem.kernel.diagonal(&ends));
    let precision: f64 = problem.noise.iter().map(|noise| noise.recip()).sum();
    let tolerance = (UNSEEN_ERROR / (prior * precision).sqrt()).min(RESOLUTION);
    let narrowing = RESOLUTION.ln() / tolerance.ln();
    let widest = (narrowing * 2.0 * NODES as f64 / problem.kernel.bandwidth()).min(range);
    widest.is_normal().then_some(widest)
}

struct Condensed {
    pseudo: PseudoRows,
    // What they were made from.
    resolution: Resolution,
    targets: Matrix,
    noise: Vec<f64>,
    /// For the solver of the pseudo-rows.
    memo: Memo,
}

impl Kept for Condensed {}

impl Condensed {
    fn new(problem: &Problem, want: Want, mut resolution: Resolution) -> Result<Option<Self>> {
        if want == Want::Gradient {
            resolution.width *= WIDTH_WHILE_OPTIMISING;
        }
        Self::on(
            problem,
            cut(column(problem.x, 0), resolution.width),
            resolution,
        )
    }

    fn on(
        problem: &Problem,
        panels: Vec<Range<usize>>,
        resolution: Resolution,
    ) -> Result<Option<Self>> {
        let pseudo_rows: usize = panels.iter().map(|panel| panel.len().min(NODES)).sum();
        if 2 * pseudo_rows > problem.rows() {
            return Ok(None);
        }
        Ok(Some(Self {
            pseudo: PseudoRows::new(problem, panels, resolution.curve)?,
            resolution,
            targets: problem.targets.clone(),
            noise: problem.noise.to_vec(),
            memo: Memo::default(),
        }))
    }

    fn serves(&self, problem: &Problem, widest: Resolution) -> bool {
        let width = self.resolution.width;
        let are_few = ROWS_PER_CHEAP_PSEUDO_ROW * self.pseudo.noise.len() < problem.rows();
        width <= widest.width
            && (are_few || width >= NARROWEST_WIDTH * widest.width)
            && self.resolution.curve == widest.curve
            && self.targets == *problem.targets
            && common_ratio(problem.noise, &self.noise).is_some()
    }

    fn solve(&mut self, problem: &Problem, want: Want, inner: Solve) -> Result<Solution> {
        let pseudo = &self.pseudo;
        let factor = problem.noise[0] / self.noise[0];
        let noise = scaled(&pseudo.noise, factor);
        let rates = noise_rates(problem);
        let noise_derivatives: Vec<Vec<f64>> = match &rates {
            Some(rates) => rates.iter().map(|&rate| scaled(&noise, rate)).collect(),
            None => Vec::new(),
        };
        let small = Problem {
            x: &pseudo.x,
            targets: &pseudo.targets,
            noise: &noise,
            noise_derivatives: &noise_derivatives,
            ..*problem
        };
        let mut solution = inner(&small, want, &mut self.memo)?;

        let dropped = (problem.rows() - small.rows()) as f64;
        let leftover = &pseudo.leftover / factor;
        solution.log_det += pseudo.log_det + dropped * factor.ln();
        solution.gram += &leftover;
        if let Some(derivatives) = &mut solution.derivatives {
            if let Some(rates) = rates {
                add_dropped_rows(derivatives, &rates, leftover[(0, 0)], dropped);
            } else {
                let mut posterior = inner(&small, Want::Posterior, &mut self.memo)?;
                let left_out = pseudo.left_out(problem, &posterior.take_conditioned()?)?;
                append_noise_derivatives(derivatives, problem, &left_out);
            }
        }
        if let Some(conditioned) = &mut solution.conditioned {
            conditioned.left_out = pseudo.left_out(problem, conditioned)?;
        }
        solution.approximation = Some(describe(
            problem,
            &small,
            pseudo.curve,
            solution.approximation,
        ));
        Ok(solution)
    }
}

fn scaled(values: &[f64], factor: f64) -> Vec<f64> {
    values.iter().map(|value| value * factor).collect()
}

/// For noise whose shape is learned, the gradient is ½ Σ dnoiseᵢ (αᵢ² − [C⁻¹]ᵢᵢ) over the rows themselves. The
/// information keeps the diagonal of C⁻¹ alone.
fn append_noise_derivatives(derivatives: &mut Derivatives, problem: &Problem, left_out: &LeftOut) {
    let LeftOut {
        residuals,
        variances,
    } = left_out;
    let n = problem.rows();
    let count = problem.noise_derivatives.len();
    let relative = Matrix::from_fn(n, count, |i, j| {
        problem.noise_derivatives[j][i] / variances[i]
    });
    let excess = Matrix::from_fn(n, 1, |i, _| residuals[i].powi(2) / variances[i] - 1.0);
    let gradient = linalg::inner(&relative, &excess) * 0.5;
    let information = linalg::gram(&relative) * 0.5;

    let first = derivatives.gradient.len();
    derivatives.gradient.extend(gradient.iter().copied());
    let whole = &mut derivatives.information;
    whole.resize_mut(first + count, first + count, 0.0);
    whole
        .view_range_mut(first.., first..)
        .copy_from(&information);
}

fn describe(problem: &Problem, small: &Problem, curve: Curve, inner: Option<String>) -> String {
    let from = grouped(problem.rows());
    let to = grouped(small.rows());
    let accuracy = match curve {
        Curve::Smooth => "which resolve the curve to a millionth of its sd or better",
        Curve::Rough => {
            "between which the curve's detail has under 1% of the variance of their noise"
        }
    };
    let own = format!("{from} rows were condensed to {to}, {accuracy}");
    match inner {
        Some(inner) => format!("{own}; {inner}"),
        None => own,
    }
}
