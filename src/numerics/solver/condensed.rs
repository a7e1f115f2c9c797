//! Many rows on one input, replaced by a few pseudo-rows that say the same about any smooth curve.
//!
//! The input is cut into panels so short that the curve is a polynomial on each. A panel's rows then become the nodes
//! of their Gauss rule. What is left is an ordinary small problem, for any other solver.

use super::low_rank::LOW_RANK;
use super::{Conditioned, Derivatives, LeftOut, Memo, Problem, Solution, Want};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::math::chebyshev::{chebyshev_nodes, interpolate};
use crate::numerics::math::quadrature::{GaussRule, gauss_rule};
use crate::numerics::math::vector::sum_of_logs;
use crate::numerics::math::{Matrix, column, linalg};
use crate::text::grouped;
use rayon::prelude::*;
use std::ops::Range;

const NODES: usize = 32;
const MOST_PANEL_ROWS: usize = 1 << 15;

type Solve = fn(&Problem, Want, &mut Memo) -> Result<Solution>;

/// A condensed problem, which serves again while the targets stay and the noise only changes by a factor.
pub struct Rows {
    width: f64,
    source_targets: Matrix,
    source_noise: Vec<f64>,
    /// Each panel's rows, and its pseudo-rows.
    panels: Vec<(Range<usize>, Range<usize>)>,
    x: Points,
    targets: Matrix,
    noise: Vec<f64>,
    leftover: Matrix,
    /// Σ ln noise over the rows, less the same over the pseudo-rows.
    log_det: f64,
    inner: Box<Memo>,
}

/// None unless condensing at least halves the rows.
pub fn attempt(
    problem: &Problem,
    want: Want,
    memo: &mut Memo,
    inner: Solve,
) -> Result<Option<Solution>> {
    let (n, x) = (problem.rows(), column(problem.x, 0));
    // A polynomial of degree q follows frequencies up to about 2q over its panel's width.
    let widest = (2.0 * NODES as f64 / problem.kernel.bandwidth()).min(x[n - 1] - x[0]);
    if problem.x.ncols() > 1 || !widest.is_normal() || n < 4 * NODES {
        return Ok(None);
    }
    let serves = |rows: &Rows| {
        (0.6 * widest..=widest).contains(&rows.width)
            && rows.source_targets == *problem.targets
            && common_ratio(problem.noise, &rows.source_noise).is_some()
    };
    let mut rows = match memo.condensed.take().filter(serves) {
        Some(rows) => rows,
        None => {
            // Somewhat narrow panels still serve when the optimiser's next step shortens a length.
            let width = if want == Want::Gradient {
                0.85 * widest
            } else {
                widest
            };
            let panels = cut(x, width);
            if 2 * panels
                .iter()
                .map(|panel| panel.len().min(NODES))
                .sum::<usize>()
                > n
            {
                return Ok(None);
            }
            Rows::new(problem, width, panels)?
        }
    };
    let solution = rows.solve(problem, want, inner);
    memo.condensed = Some(rows);
    solution.map(Some)
}

/// The c with values = c·reference, if there is one.
fn common_ratio(values: &[f64], reference: &[f64]) -> Option<f64> {
    let ratio = values[0] / reference[0];
    values
        .iter()
        .zip(reference)
        .all(|(value, reference)| (value - ratio * reference).abs() <= 1e-14 * value.abs())
        .then_some(ratio)
}

fn cut(x: &[f64], width: f64) -> Vec<Range<usize>> {
    let (mut panels, mut start) = (Vec::new(), 0);
    while start < x.len() {
        let length = x[start..]
            .partition_point(|next| next - x[start] <= width)
            .min(MOST_PANEL_ROWS);
        panels.push(start..start + length);
        start += length;
    }
    panels
}

impl Rows {
    fn new(problem: &Problem, width: f64, panels: Vec<Range<usize>>) -> Result<Self> {
        let rule = |rows: &Range<usize>| {
            let (x, noise) = (
                &column(problem.x, 0)[rows.clone()],
                &problem.noise[rows.clone()],
            );
            let targets = problem.targets.rows_range(rows.clone()).into_owned();
            if rows.len() > NODES {
                return problem
                    .control
                    .check()
                    .and_then(|()| gauss_rule(x, noise, targets, NODES));
            }
            let leftover = Matrix::zeros(targets.ncols(), targets.ncols());
            Ok(GaussRule {
                nodes: x.to_vec(),
                noise: noise.to_vec(),
                targets,
                leftover,
            })
        };
        let rules = panels.par_iter().map(rule).collect::<Result<Vec<_>>>()?;
        let (mut nodes, mut noise, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for rule in &rules {
            places.push(nodes.len()..nodes.len() + rule.nodes.len());
            nodes.extend(&rule.nodes);
            noise.extend(&rule.noise);
        }
        Ok(Self {
            width,
            source_targets: problem.targets.clone(),
            source_noise: problem.noise.to_vec(),
            panels: panels.into_iter().zip(places).collect(),
            x: Points::from_vec(nodes.len(), 1, nodes),
            leftover: rules.iter().map(|rule| &rule.leftover).sum(),
            targets: linalg::stacked(
                &rules
                    .into_iter()
                    .map(|rule| rule.targets)
                    .collect::<Vec<_>>(),
            ),
            log_det: sum_of_logs(problem.noise) - sum_of_logs(&noise),
            noise,
            inner: Box::default(),
        })
    }

    fn solve(&mut self, problem: &Problem, want: Want, inner: Solve) -> Result<Solution> {
        let (factor, dropped) = (
            problem.noise[0] / self.source_noise[0],
            (problem.rows() - self.noise.len()) as f64,
        );
        let noise: Vec<f64> = self.noise.iter().map(|noise| noise * factor).collect();
        let rates: Option<Vec<f64>> = problem
            .noise_derivatives
            .iter()
            .map(|slope| common_ratio(slope, problem.noise))
            .collect();
        let noise_derivatives: Vec<Vec<f64>> = rates
            .iter()
            .flatten()
            .map(|rate| noise.iter().map(|noise| rate * noise).collect())
            .collect();
        let small = Problem {
            x: &self.x,
            targets: &self.targets,
            noise: &noise,
            noise_derivatives: &noise_derivatives,
            ..*problem
        };
        let mut solution = inner(&small, want, &mut self.inner)?;
        solution.log_det += self.log_det + dropped * factor.ln();
        solution.gram += &self.leftover / factor;
        match (&mut solution.slopes, rates) {
            (Some(slopes), Some(rates)) => {
                let (first, leftover) = (problem.kernel.learned(), self.leftover[(0, 0)] / factor);
                for (i, rate) in rates.iter().enumerate() {
                    slopes.gradient[first + i] += 0.5 * rate * (leftover - dropped);
                    rates.iter().enumerate().for_each(|(j, other)| {
                        slopes.information[(first + i, first + j)] += 0.5 * rate * other * leftover
                    });
                }
            }
            (Some(slopes), None) => {
                let conditioned =
                    inner(&small, Want::Posterior, &mut self.inner)?.take_conditioned()?;
                add_noise_slopes(slopes, problem, &self.left_out(problem, &conditioned)?);
            }
            (None, _) => {}
        }
        if let Some(conditioned) = &mut solution.conditioned {
            conditioned.left_out = self.left_out(problem, conditioned)?;
        }
        let (from, to) = (grouped(problem.rows()), grouped(noise.len()));
        let own = format!(
            "{from} rows were condensed to {to}, which resolve the curve to about a millionth of its sd"
        );
        solution.solver = if solution.approximation.is_some() {
            solution.solver
        } else {
            LOW_RANK.name
        };
        solution.approximation = Some(
            solution
                .approximation
                .map_or(own.clone(), |inner| format!("{own}; {inner}")),
        );
        Ok(solution)
    }

    /// From the curve's mean and variance at each row, which are polynomials on a panel too.
    fn left_out(&self, problem: &Problem, inner: &Conditioned) -> Result<LeftOut> {
        const SAMPLES: usize = 2 * NODES;
        let x = column(problem.x, 0);
        let dense_panels = self.panels.iter().filter(|(rows, _)| rows.len() > NODES);
        let nodes: Vec<f64> = dense_panels
            .flat_map(|(rows, _)| chebyshev_nodes(&x[rows.clone()], SAMPLES))
            .collect();
        let moments = inner
            .posterior
            .moments(&Points::from_vec(nodes.len(), 1, nodes), None)?;
        let mut samples = moments
            .means
            .as_slice()
            .chunks(SAMPLES)
            .zip(moments.variances.chunks(SAMPLES));
        let work: Vec<_> = self
            .panels
            .iter()
            .map(|panel| {
                (
                    panel,
                    (panel.0.len() > NODES).then(|| samples.next()).flatten(),
                )
            })
            .collect();
        let (residuals, variances) = work
            .into_par_iter()
            .flat_map_iter(|((rows, own), samples)| -> Vec<(f64, f64)> {
                let Some((means, variances)) = samples else {
                    return own
                        .clone()
                        .map(|i| (inner.left_out.residuals[i], inner.left_out.variances[i]))
                        .collect();
                };
                let curve = interpolate(means, &x[rows.clone()])
                    .into_iter()
                    .zip(interpolate(variances, &x[rows.clone()]));
                let without = |(i, (mean, variance)): (usize, (f64, f64))| {
                    let kept = (1.0 - variance / problem.noise[i]).clamp(1e-9, 1.0);
                    ((problem.targets[i] - mean) / kept, problem.noise[i] / kept)
                };
                rows.clone().zip(curve).map(without).collect()
            })
            .unzip();
        Ok(LeftOut {
            residuals,
            variances,
        })
    }
}

/// For noise whose shape is learned: the gradient is ½ Σ dnoiseᵢ (αᵢ² − C⁻¹ᵢᵢ), row by row.
fn add_noise_slopes(slopes: &mut Derivatives, problem: &Problem, left_out: &LeftOut) {
    let (first, count) = (slopes.gradient.len(), problem.noise_derivatives.len());
    let relative = Matrix::from_fn(problem.rows(), count, |i, j| {
        problem.noise_derivatives[j][i] / left_out.variances[i]
    });
    let surprise = Matrix::from_fn(problem.rows(), 1, |i, _| {
        left_out.residuals[i].powi(2) / left_out.variances[i] - 1.0
    });
    slopes.gradient.extend(
        linalg::inner(&relative, &surprise)
            .iter()
            .map(|sum| 0.5 * sum),
    );
    slopes
        .information
        .resize_mut(first + count, first + count, 0.0);
    slopes
        .information
        .view_range_mut(first.., first..)
        .copy_from(&(linalg::gram(&relative) * 0.5));
}
