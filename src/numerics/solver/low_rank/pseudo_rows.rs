//! A few pseudo-rows that say the same as many rows about any smooth curve on one input.
//!
//! The input is cut into panels so short that the curve is a polynomial on each. A panel's rows are then replaced by
//! the nodes of their Gauss rule.

use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::math::chebyshev::through_nodes;
use crate::numerics::math::chebyshev::{chebyshev_nodes, interpolate};
use crate::numerics::math::quadrature::{GaussRule, gauss_rule};
use crate::numerics::math::vector::sum_of_logs;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::solver::problem::Problem;
use crate::numerics::solver::solution::Posterior;
use crate::numerics::solver::solution::{Conditioned, LeftOut};
use crate::numerics::thresholds::MOST_PANEL_ROWS;
use crate::parallel;
use std::ops::Range;

/// The pseudo-rows of one panel, which fix a polynomial of one degree less.
pub const NODES: usize = 32;
/// The posterior variance is a polynomial of twice that degree.
const VARIANCE_NODES: usize = 2 * NODES;
/// 1 − leverage is kept above this, which is the accuracy of the interpolated variance.
const LEAST_UNEXPLAINED_SHARE: f64 = 1e-9;

/// The rows of each panel, for panels up to `width` wide.
pub fn cut(x: &[f64], width: f64) -> Vec<Range<usize>> {
    let mut panels = Vec::new();
    let mut start = 0;
    while start < x.len() {
        let within_width = x[start..].partition_point(|next| next - x[start] <= width);
        let end = start + within_width.min(MOST_PANEL_ROWS);
        panels.push(start..end);
        start = end;
    }
    panels
}

/// The panels, with those that would be condensed cut so that each of the chosen rows is a panel by itself.
pub fn isolating(panels: &[Range<usize>], is_chosen: &dyn Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut finer = Vec::new();
    for panel in panels {
        let mut start = panel.start;
        let chosen = panel
            .clone()
            .filter(|&row| panel.len() > NODES && is_chosen(row));
        for row in chosen {
            finer.extend([start..row, row..row + 1]);
            start = row + 1;
        }
        finer.push(start..panel.end);
    }
    finer.retain(|panel| !panel.is_empty());
    finer
}

/// What the curve is like on a panel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Curve {
    /// A polynomial, but for rounding.
    Smooth,
    /// A polynomial, but for detail that the noise hides.
    Rough,
}

struct Panel {
    rows: Range<usize>,
    pseudo_rows: Range<usize>,
    /// The index of its first point among those at which the posterior is sampled. None if it has so few rows that
    /// they are their own pseudo-rows.
    first_sample: Option<usize>,
}

pub struct PseudoRows {
    pub curve: Curve,
    panels: Vec<Panel>,
    pub x: Points,
    pub targets: Matrix,
    pub noise: Vec<f64>,
    /// The part of targetsᵀC⁻¹targets that no smooth curve explains.
    pub leftover: Matrix,
    /// Σ ln noise over the rows, less the same over the pseudo-rows.
    pub log_det: f64,
}

impl PseudoRows {
    pub fn new(problem: &Problem, ranges: Vec<Range<usize>>, curve: Curve) -> Result<Self> {
        let rules = parallel::try_map(ranges.len(), |k| rule(problem, ranges[k].clone()))?;
        let columns = problem.targets.ncols();
        let mut panels = Vec::new();
        let mut nodes = Vec::new();
        let mut noise = Vec::new();
        let mut targets = Vec::new();
        let mut leftover = Matrix::zeros(columns, columns);
        let mut samples = 0;
        for (rows, rule) in ranges.into_iter().zip(rules) {
            let is_condensed = rows.len() > NODES;
            panels.push(Panel {
                rows,
                pseudo_rows: nodes.len()..nodes.len() + rule.nodes.len(),
                first_sample: is_condensed.then_some(samples),
            });
            if is_condensed {
                samples += VARIANCE_NODES;
            }
            nodes.extend(rule.nodes);
            noise.extend(rule.noise);
            targets.push(rule.targets);
            leftover += rule.leftover;
        }
        Ok(Self {
            curve,
            panels,
            x: points_along(nodes, problem.x.ncols()),
            targets: linalg::stacked(&targets),
            leftover,
            log_det: sum_of_logs(problem.noise) - sum_of_logs(&noise),
            noise,
        })
    }

    /// Each of the problem's rows as the others predict it, given the solution on the pseudo-rows.
    pub fn left_out(&self, problem: &Problem, pseudo: &Conditioned) -> Result<LeftOut> {
        let x = column(problem.x, 0);
        let moments_on = match self.curve {
            Curve::Smooth => self.by_sampling(x, &*pseudo.posterior)?,
            Curve::Rough => self.by_nodes(x, &pseudo.left_out),
        };
        let parts = parallel::map(self.panels.len(), |k| {
            let panel = &self.panels[k];
            if panel.first_sample.is_none() {
                return LeftOut {
                    residuals: pseudo.left_out.residuals[panel.pseudo_rows.clone()].to_vec(),
                    variances: pseudo.left_out.variances[panel.pseudo_rows.clone()].to_vec(),
                };
            }
            let (means, variances) = moments_on(panel);
            left_out_from_moments(problem, panel.rows.clone(), means, variances)
        });
        let mut left_out = LeftOut {
            residuals: Vec::with_capacity(x.len()),
            variances: Vec::with_capacity(x.len()),
        };
        for part in parts {
            left_out.residuals.extend(part.residuals);
            left_out.variances.extend(part.variances);
        }
        Ok(left_out)
    }

    /// The curve's posterior mean and variance are polynomials on a panel too, so they are sampled at a few points
    /// and interpolated to the rows.
    fn by_sampling<'a>(&self, x: &'a [f64], posterior: &dyn Posterior) -> Result<PanelMoments<'a>> {
        let mut nodes = Vec::new();
        for panel in &self.panels {
            if panel.first_sample.is_some() {
                nodes.extend(chebyshev_nodes(&x[panel.rows.clone()], VARIANCE_NODES));
            }
        }
        let sampled = posterior.moments(&points_along(nodes, self.x.ncols()), None)?;
        Ok(Box::new(move |panel| {
            let first = panel.first_sample.unwrap_or_default();
            let samples = first..first + VARIANCE_NODES;
            let x = &x[panel.rows.clone()];
            let means = interpolate(&sampled.means.as_slice()[samples.clone()], x);
            (means, interpolate(&sampled.variances[samples], x))
        }))
    }

    /// A rough curve has too many panels to sample. But the solution gives its moments at the pseudo-rows, and its
    /// variance is so small beside a row's noise that the value at the next of them will do.
    fn by_nodes<'a>(&'a self, x: &'a [f64], pseudo: &'a LeftOut) -> PanelMoments<'a> {
        let unexplained = |node: usize| self.noise[node] / pseudo.variances[node];
        let mean =
            move |node: usize| self.targets[node] - unexplained(node) * pseudo.residuals[node];
        Box::new(move |panel| {
            let nodes = &column(&self.x, 0)[panel.pseudo_rows.clone()];
            let x = &x[panel.rows.clone()];
            let variance = |x: &f64| {
                let next = nodes.partition_point(|node| node < x).min(nodes.len() - 1);
                let node = panel.pseudo_rows.start + next;
                self.noise[node] * (1.0 - unexplained(node))
            };
            let means = Vec::from_iter(panel.pseudo_rows.clone().map(mean));
            (
                through_nodes(nodes, &means, x),
                x.iter().map(variance).collect(),
            )
        })
    }
}

/// The curve's posterior means and variances at the rows of a panel.
type PanelMoments<'a> = Box<dyn Fn(&Panel) -> (Vec<f64>, Vec<f64>) + Sync + 'a>;

fn rule(problem: &Problem, rows: Range<usize>) -> Result<GaussRule> {
    let x = &column(problem.x, 0)[rows.clone()];
    let noise = &problem.noise[rows.clone()];
    let targets = problem.targets.rows_range(rows).into_owned();
    if x.len() > NODES {
        problem.control.check()?;
        return gauss_rule(x, noise, targets, NODES);
    }
    Ok(GaussRule {
        nodes: x.to_vec(),
        noise: noise.to_vec(),
        leftover: Matrix::zeros(targets.ncols(), targets.ncols()),
        targets,
    })
}

/// Points at these values of the first input. The kernel does not read the other columns.
pub fn points_along(mut values: Vec<f64>, columns: usize) -> Points {
    let count = values.len();
    values.resize(count * columns, 0.0);
    Points::from_vec(count, columns, values)
}

/// A row's leverage is h = variance/noise. Leaving it out divides both its residual and its noise by 1 − h.
fn left_out_from_moments(
    problem: &Problem,
    rows: Range<usize>,
    means: Vec<f64>,
    variances: Vec<f64>,
) -> LeftOut {
    // The moments are overwritten in place.
    let mut left_out = LeftOut {
        residuals: means,
        variances,
    };
    for (k, row) in rows.enumerate() {
        let noise = problem.noise[row];
        let leverage = left_out.variances[k] / noise;
        let unexplained = (1.0 - leverage).clamp(LEAST_UNEXPLAINED_SHARE, 1.0);
        left_out.residuals[k] = (problem.targets[row] - left_out.residuals[k]) / unexplained;
        left_out.variances[k] = noise / unexplained;
    }
    left_out
}
