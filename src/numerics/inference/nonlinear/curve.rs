//! Nonlinear least squares for a formula: Levenberg–Marquardt, with the linear parameters solved directly.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::math::vector::multiply;
use crate::numerics::math::{Matrix, column_mut, linalg};
use crate::numerics::model::Formula;

/// One formula on one data set. Values are those of the learned parameters, in order.
#[derive(Clone)]
pub struct Curve<'a> {
    formula: Formula,
    data: &'a Data,
    row_weights: Vec<f64>,
    learned: Vec<usize>,
    /// For each learned parameter, whether it is solved for directly.
    pub linear: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Descent {
    pub values: Vec<f64>,
    /// The weighted sum of squares; infinite where the formula has no value.
    pub misfit: f64,
    pub converged: bool,
}

impl<'a> Curve<'a> {
    pub fn new(formula: &Formula, data: &'a Data) -> Self {
        let learned: Vec<usize> = (0..formula.params.len())
            .filter(|&index| formula.params[index].learned)
            .collect();
        let mut chosen = Vec::new();
        for &index in learned
            .iter()
            .filter(|&&index| formula.params[index].range == (f64::NEG_INFINITY, f64::INFINITY))
        {
            chosen.push(index);
            if !formula.is_linear_in(&chosen) {
                chosen.pop();
            }
        }
        let row_weights = data.error_bars().map_or(vec![1.0; data.len()], |errors| {
            errors.iter().map(|e| e.recip()).collect()
        });
        Self {
            formula: formula.clone(),
            data,
            row_weights,
            linear: learned.iter().map(|index| chosen.contains(index)).collect(),
            learned,
        }
    }

    /// Treats every parameter as nonlinear.
    pub fn unprojected(&self) -> Self {
        Self {
            linear: vec![false; self.linear.len()],
            ..self.clone()
        }
    }

    pub fn range(&self, j: usize) -> (f64, f64) {
        self.formula.params[self.learned[j]].range
    }

    pub fn formula_at(&mut self, values: &[f64]) -> &Formula {
        self.learned
            .iter()
            .zip(values)
            .for_each(|(&index, value)| self.formula.params[index].value = *value);
        &self.formula
    }

    /// The R of [J | r] for the chosen columns of the weighted Jacobian J, if all is finite.
    fn linearised(&mut self, values: &[f64], columns: &[usize]) -> Option<Matrix> {
        let data = self.data;
        let (fitted, jacobian) = self.formula_at(values).with_jacobian(&data.x);
        let mut jacobian = jacobian.select_columns(columns);
        (0..columns.len()).for_each(|j| multiply(column_mut(&mut jacobian, j), &self.row_weights));
        let residual = Matrix::from_fn(data.len(), 1, |i, _| {
            (data.y[i] - fitted[i]) * self.row_weights[i]
        });
        Some(linalg::qr_triangle(&jacobian, &residual))
            .filter(|triangle| triangle.iter().all(|value| value.abs() < 1e150))
    }

    /// The point with its linear parameters at their best.
    pub fn settled(&mut self, mut values: Vec<f64>) -> Descent {
        let linear: Vec<usize> = (0..values.len()).filter(|&j| self.linear[j]).collect();
        for (j, value) in values.iter_mut().enumerate() {
            *value = if self.linear[j] {
                0.0
            } else {
                value.clamp(self.range(j).0, self.range(j).1)
            };
        }
        if let Some(triangle) = (!linear.is_empty())
            .then(|| self.linearised(&values, &linear))
            .flatten()
        {
            linear
                .iter()
                .zip(&damped_step(&triangle, &vec![0.0; linear.len()]))
                .for_each(|(&j, value)| values[j] = *value);
        }
        let data = self.data;
        let fitted = self.formula_at(&values).values(&data.x);
        let misfit: f64 = (0..data.len())
            .map(|i| ((data.y[i] - fitted[i]) * self.row_weights[i]).powi(2))
            .sum();
        Descent {
            values,
            misfit: if misfit.is_finite() {
                misfit
            } else {
                f64::INFINITY
            },
            converged: false,
        }
    }

    /// The misfit that rounding alone can cause.
    pub fn rounding(&self) -> f64 {
        1e-28
            * self
                .data
                .y
                .iter()
                .zip(&self.row_weights)
                .map(|(y, weight)| (y * weight).powi(2))
                .sum::<f64>()
    }

    pub fn descend(
        &mut self,
        start: Vec<f64>,
        most_steps: usize,
        control: &Control,
    ) -> Result<Descent> {
        let (p, mut here) = (start.len(), self.settled(start));
        let (all, mut scales, mut damping): (Vec<usize>, _, f64) =
            ((0..p).collect(), vec![0f64; p], 1e-2);
        for _ in 0..most_steps {
            control.check()?;
            let Some(triangle) = self.linearised(&here.values, &all) else {
                break;
            };
            let downhill = triangle.columns(0, p).tr_mul(&triangle.column(p));
            let pinned: Vec<bool> = (0..p)
                .map(|j| {
                    here.values[j]
                        == if downhill[j] > 0.0 {
                            self.range(j).1
                        } else {
                            self.range(j).0
                        }
                })
                .collect();
            // Moré's scaling: each parameter is damped by the largest effect that it has had.
            scales
                .iter_mut()
                .enumerate()
                .for_each(|(j, scale)| *scale = scale.max(triangle.column(j).norm()));
            let step_under = |damping: f64, linear: &[bool]| {
                let strength = |j: usize| {
                    if pinned[j] {
                        1e20
                    } else {
                        f64::from(!linear[j]) * damping.sqrt()
                    }
                };
                damped_step(
                    &triangle,
                    &(0..p).map(|j| scales[j] * strength(j)).collect::<Vec<_>>(),
                )
            };
            let within_reach =
                (triangle.columns(0, p) * step_under(1e-22, &self.linear)).norm_squared();
            here.converged = within_reach <= 1e-8 * here.misfit + self.rounding();
            if within_reach <= 1e-19 * here.misfit {
                break;
            }
            let improved = loop {
                let step = step_under(damping, &self.linear);
                let trial = self.settled(
                    here.values
                        .iter()
                        .zip(&step)
                        .map(|(value, step)| value + step)
                        .collect(),
                );
                if trial.misfit < here.misfit || damping > 1e12 {
                    break Some(trial).filter(|trial| trial.misfit < here.misfit);
                }
                damping *= 5.0;
            };
            let Some(trial) = improved else { break };
            (here, damping) = (
                Descent {
                    converged: here.converged,
                    ..trial
                },
                (damping / 4.0).max(1e-20),
            );
        }
        Ok(here)
    }

    /// Each value's standard error by the usual linearisation, where the data determines it.
    pub fn errors(&mut self, at: &Descent) -> Option<Vec<f64>> {
        let p = at.values.len();
        let triangle = self.linearised(&at.values, &(0..p).collect::<Vec<_>>())?;
        let (inverse, _) =
            linalg::partial_inverse(&linalg::gram(&triangle.columns(0, p).into_owned())).ok()?;
        Some(
            (0..p)
                .map(|j| (inverse[(j, j)] * at.misfit / self.data.len() as f64).sqrt())
                .collect(),
        )
    }
}

/// The d that minimises |Jd − r|² + Σ (dampingⱼ dⱼ)², given the R of [J | r]. A trace of damping keeps it finite.
fn damped_step(triangle: &Matrix, damping: &[f64]) -> Matrix {
    let p = damping.len();
    let least = |j: usize| (1e-14 * triangle.column(j).norm()).max(1e-140);
    let ridge = Matrix::from_fn(p, p + 1, |i, j| {
        if i == j {
            damping[j].clamp(least(j), 1e150)
        } else {
            0.0
        }
    });
    let stacked = linalg::stacked(&[ridge, triangle.clone()]);
    let r = linalg::qr_triangle(&stacked, &Matrix::zeros(stacked.nrows(), 0));
    linalg::solve_lower_transposed(
        &r.view((0, 0), (p, p)).transpose(),
        r.view((0, p), (p, 1)).into_owned(),
    )
}
