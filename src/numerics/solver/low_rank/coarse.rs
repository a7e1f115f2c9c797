//! A rough curve that is sampled far more densely than it moves. Its rows are condensed as a smooth curve's are, on
//! panels so short that what a polynomial misses is small beside the noise of the pseudo-rows.

use super::condensed::{self, Resolution};
use super::pseudo_rows::{Curve, NODES, cut, points_along};
use crate::error::Result;
use crate::numerics::math::chebyshev::{chebyshev_nodes, interpolate};
use crate::numerics::math::spaced;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::contract::{Accuracy, Rival, Solver, refusal};
use crate::numerics::solver::cost::{Cost, Growth};
use crate::numerics::solver::memo::Memo;
use crate::numerics::solver::problem::{Problem, Shape, Want};
use crate::numerics::solver::solution::Solution;
use crate::numerics::solver::state_space::STATE_SPACE;
use crate::numerics::thresholds::{
    FEWEST_ROWS_TO_COARSEN, MOST_PANEL_ROWS, OPERATIONS_TO_COARSEN_ONCE,
    OPERATIONS_TO_COARSEN_REPEATED,
};
use std::ops::Range;

pub static COARSE: Solver = Solver {
    name: "coarse",
    about: "accurate to a stated tolerance, for a state-space model on very many rows that lie far closer than the curve moves",
    accuracy: Accuracy::Bounded(attempt),
    cost,
    solve,
};

/// The variance that a panel's polynomial may miss, as a share of a pseudo-row's noise. The posterior variance is off by
/// about this share.
const MISSED_SHARE: f64 = 0.01;

/// What is missed is averaged over this many points of a panel.
const PROBES: usize = 50;

/// Each width that is tried is this share of the last.
const NARROWING: f64 = 0.8;

/// The least that it can cost is one pass over the rows, of which it keeps a few copies.
fn cost(shape: &Shape) -> Result<Cost> {
    let is_rough = shape.kernel.bandwidth().is_infinite();
    let is_filtered = shape.is_series() && shape.kernel.state_size().is_some();
    if !is_rough || !is_filtered {
        return Err(refusal(
            "the coarse solver needs one input, and a rough model that the state-space solver takes",
        ));
    }
    let rows = shape.rows() as f64;
    Ok(Cost {
        suited_rows: FEWEST_ROWS_TO_COARSEN..usize::MAX,
        ..Cost::new(rows, 10.0 * rows, Growth::Variable)
    })
}

fn solve(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    if let Some(solution) = condense(problem, want, memo)? {
        return Ok(solution);
    }
    let approximation =
        Some("the rows are too few, or too far apart, for any to be condensed".into());
    Ok(Solution {
        approximation,
        ..filter(problem, want, memo)?
    })
}

fn filter(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Solution> {
    let solution = STATE_SPACE.run_as_given(problem, want, memo)?;
    Ok(Solution {
        solver: COARSE.name,
        ..solution
    })
}

fn attempt(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    rival: &Rival,
) -> Result<Option<Solution>> {
    let worthwhile = match want {
        Want::Posterior => OPERATIONS_TO_COARSEN_ONCE,
        Want::Evidence | Want::Gradient => OPERATIONS_TO_COARSEN_REPEATED,
    };
    if rival.operations < worthwhile {
        return Ok(None);
    }
    condense(problem, want, memo)
}

fn condense(problem: &Problem, want: Want, memo: &mut Memo) -> Result<Option<Solution>> {
    let has_rows_enough = problem.rows() >= FEWEST_ROWS_TO_COARSEN;
    let Some(width) = has_rows_enough.then(|| widest_panel(problem)).flatten() else {
        return Ok(None);
    };
    condensed::solve(
        problem,
        want,
        memo,
        Resolution {
            width,
            curve: Curve::Rough,
        },
        &filter,
    )
}

/// None if panels would have to be so narrow that they did not halve the rows.
fn widest_panel(problem: &Problem) -> Option<f64> {
    let x = column(problem.x, 0);
    let range = x[x.len() - 1] - x[0];
    let gap = range / x.len() as f64;
    let precisions = Vec::from_iter(problem.noise.iter().map(|noise| noise.recip()));
    let mean_precision = precisions.iter().sum::<f64>() / x.len() as f64;
    let probe = Probe::new();
    let mut width = range
        .min(gap * MOST_PANEL_ROWS as f64)
        .min(resolving_features(problem));
    while width >= 2.0 * NODES as f64 * gap && width.is_normal() {
        let allowed = MISSED_SHARE * NODES as f64 / probe.most_missed(problem, width);
        let is_allowed =
            |panel: &Range<usize>| precisions[panel.clone()].iter().sum::<f64>() <= allowed;
        // The mean panel is tried first, as that takes no pass over the rows.
        if mean_precision * width / gap <= allowed && cut(x, width).iter().all(is_allowed) {
            return Some(width);
        }
        width *= NARROWING;
    }
    None
}

/// A width that follows every basis function. Those may have features anywhere, which a probe could miss.
fn resolving_features(problem: &Problem) -> f64 {
    let terms = problem
        .kernel
        .terms()
        .into_iter()
        .filter(|term| term.has_basis());
    let bandwidth = terms.fold(0.0, |sum, term| sum + term.family.bandwidth(term));
    2.0 * NODES as f64 / bandwidth
}

/// The errors of interpolation on a panel of unit width, as contrasts of the curve's values.
struct Probe {
    /// The nodes, and then the points at which the error is taken.
    positions: Vec<f64>,
    /// A column for each error.
    contrasts: Matrix,
}

impl Probe {
    fn new() -> Self {
        let points = spaced(0.0, 1.0, PROBES);
        let mut contrasts = Matrix::zeros(NODES + PROBES, PROBES);
        contrasts.rows_mut(NODES, PROBES).fill_diagonal(-1.0);
        for node in 0..NODES {
            let mut unit = [0.0; NODES];
            unit[node] = 1.0;
            contrasts
                .row_mut(node)
                .copy_from_slice(&interpolate(&unit, &points));
        }
        Self {
            positions: [chebyshev_nodes(&points, NODES), points].concat(),
            contrasts,
        }
    }

    /// The mean variance of the errors, at whichever end of the rows or their middle it is greatest.
    fn most_missed(&self, problem: &Problem, width: f64) -> f64 {
        let last_start = problem.x[problem.rows() - 1] - width;
        let missed = |start: f64| {
            let x = self
                .positions
                .iter()
                .map(|position| start + width * position);
            let points = points_along(x.collect(), problem.x.ncols());
            let covariance = problem.kernel.cross(&points, &points);
            linalg::product(&covariance, &self.contrasts).dot(&self.contrasts) / PROBES as f64
        };
        spaced(problem.x[0], last_start, 3)
            .into_iter()
            .map(missed)
            .fold(0.0, f64::max)
    }
}
