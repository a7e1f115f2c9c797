//! The log evidence of a model on data, with its slopes: the one way from a [`Model`] to a solver.

use super::options::Options;

use crate::error::{Error, ErrorKind, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::kernel::Evaluator;
use crate::numerics::likelihood::{Cavities, Conditioning, Sites};
use crate::numerics::math::optimise::QuadraticModel;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::{Derivatives, Memo, Problem, Solution, Want, WeightPrior};
use crate::text::printable;

pub struct Objective<'a> {
    pub data: &'a Data,
    options: Options,
    control: &'a Control,
    pub memo: Memo,
}

pub struct Evaluated {
    /// In the units of y's own column.
    pub log_evidence: f64,
    pub solution: Solution,
    /// The variance that each row was given.
    pub noise: Vec<f64>,
    /// The rows whose variance was raised to keep C positive definite.
    pub raised: Vec<usize>,
}

/// Each row's variance, and its slopes with respect to the noise's learned parameters.
pub struct Scatter {
    pub variances: Vec<f64>,
    pub slopes: Vec<Vec<f64>>,
}

impl<'a> Objective<'a> {
    pub fn new(data: &'a Data, options: &Options, control: &'a Control) -> Self {
        Self {
            data,
            options: *options,
            control,
            memo: Memo::default(),
        }
    }

    /// Forgets what was kept for other values, so that a result does not depend on the order of the work.
    pub fn afresh(&mut self) -> &mut Self {
        self.memo.forget();
        self
    }

    /// The residual, then the mean's derivative with respect to each learned code.
    pub fn targets(&self, model: &Model, with_jacobian: bool) -> Result<Matrix> {
        let data = self.data;
        let (mut values, jacobian) = match &model.mean {
            Some(mean) if with_jacobian && model.learned_in_mean() > 0 => {
                mean.with_jacobian(&data.x)
            }
            _ => (model.mean_at(&data.x), Matrix::zeros(data.len(), 0)),
        };
        values
            .iter_mut()
            .zip(&data.y)
            .for_each(|(value, y)| *value = y - *value);
        for (slope, param) in jacobian.column_iter().zip(model.learned()) {
            values.extend(slope.iter().map(|value| value * param.scale));
        }
        if let Some(place) = values.iter().position(|value| !value.is_finite()) {
            let (input, x) = (&data.inputs[0], data.x[place % data.len()]);
            let at = format!(
                "{} = {}",
                printable(&input.name),
                input.show(input.to_natural(x))
            );
            return Err(Error::failed(format!(
                "the formula has no finite value or slope at {at}; give starting values with ~"
            )));
        }
        Ok(Matrix::from_vec(data.len(), 1 + jacobian.ncols(), values))
    }

    pub fn evaluate(&mut self, model: &Model, want: Want) -> Result<Evaluated> {
        self.control.check()?;
        let targets = self.targets(model, want != Want::Evidence)?;
        let likelihood = &model.likelihood;
        let mut gaussian = Sites::at_readings(self.data, likelihood.row_variances(self.data));
        if want == Want::Gradient {
            gaussian.variance_derivatives = likelihood
                .family
                .variance_derivatives(likelihood, &self.data.x);
        }
        let sites = likelihood
            .family
            .refine_sites(likelihood, gaussian, &mut |sites| {
                let scatter = Scatter {
                    variances: sites.variances.clone(),
                    slopes: Vec::new(),
                };
                let mut step = self.solve(model, &targets, scatter, Want::Posterior)?;
                let left_out = step.solution.take_conditioned()?.left_out;
                let variances = left_out
                    .variances
                    .iter()
                    .zip(&step.noise)
                    .map(|(all, own)| (all - own).clamp(0.0, 1e300))
                    .collect();
                Ok(Cavities {
                    residuals: left_out.residuals,
                    variances,
                    site_variances: step.noise,
                })
            })?;
        let slopes = if want == Want::Gradient {
            sites.variance_derivatives
        } else {
            Vec::new()
        };
        let mut evaluated = self.solve(
            model,
            &targets,
            Scatter {
                variances: sites.variances,
                slopes,
            },
            want,
        )?;
        evaluated.log_evidence += sites.normaliser.log_value;
        if let Some(slopes) = &mut evaluated.solution.derivatives {
            for (j, (gradient, information)) in (model.kernel.learned()..).zip(
                sites
                    .normaliser
                    .gradient
                    .iter()
                    .zip(&sites.normaliser.information),
            ) {
                slopes.gradient[j] += gradient;
                slopes.information[(j, j)] += information;
            }
        }
        if likelihood.conditioning() == Conditioning::Variational {
            let bound = "with student noise the posterior is variational, and the log evidence is a lower bound";
            let others = evaluated
                .solution
                .approximation
                .take()
                .map(|other| format!("; {other}"));
            evaluated.solution.approximation =
                Some(format!("{bound}{}", others.unwrap_or_default()));
        }
        evaluated.log_evidence += self.data.log_jacobian();
        if evaluated.log_evidence.is_finite() {
            Ok(evaluated)
        } else {
            Err(linalg::overflow())
        }
    }

    /// The log evidence plus the log of the priors that were written, around the model's present values.
    pub fn local(&mut self, model: &Model) -> Result<QuadraticModel> {
        let Evaluated {
            log_evidence,
            solution,
            ..
        } = self.evaluate(model, Want::Gradient)?;
        let (m, p) = (model.learned_in_mean(), model.learned().count());
        let mut local = QuadraticModel {
            value: log_evidence,
            gradient: Vector::zeros(p),
            curvature: Matrix::zeros(p, p),
        };
        local
            .gradient
            .rows_mut(0, m)
            .copy_from(&solution.gram.view((1, 0), (m, 1)));
        local
            .curvature
            .view_mut((0, 0), (m, m))
            .copy_from(&solution.gram.view((1, 1), (m, m)));
        if let Some(slopes) = solution.derivatives {
            local
                .gradient
                .rows_mut(m, p - m)
                .copy_from(&slopes.gradient);
            local
                .curvature
                .view_mut((m, m), (p - m, p - m))
                .copy_from(&slopes.information);
        }
        for (j, (deviation, rate)) in prior_deviations(model).enumerate() {
            local.value -= 0.5 * deviation * deviation;
            local.gradient[j] -= deviation * rate;
            local.curvature[(j, j)] += rate * rate;
        }
        let finite = local
            .gradient
            .iter()
            .chain(&local.curvature)
            .chain([&local.value])
            .all(|value| value.is_finite());
        if finite {
            Ok(local)
        } else {
            Err(linalg::overflow())
        }
    }

    /// The value of [`Self::local`] alone.
    pub fn value(&mut self, model: &Model) -> Result<f64> {
        Ok(self.evaluate(model, Want::Evidence)?.log_evidence + log_prior(model))
    }

    /// Solves with Gaussian scatter, adding as little jitter as will do.
    pub fn solve(
        &mut self,
        model: &Model,
        targets: &Matrix,
        scatter: Scatter,
        want: Want,
    ) -> Result<Evaluated> {
        let (
            data,
            Scatter {
                variances: mut noise,
                slopes: mut noise_derivatives,
            },
        ) = (self.data, scatter);
        let weight_prior = if self.options.is_least_squares() {
            WeightPrior::Flat
        } else {
            WeightPrior::Gaussian
        };
        let by_weights = !self
            .options
            .solver
            .needs_jitter(&model.kernel, &data.x, weight_prior);
        let (mut share, mut raised) = (
            if by_weights {
                0.0
            } else {
                1e-15 * data.len().max(100) as f64
            },
            Vec::new(),
        );
        let own_slopes = noise_derivatives.len();
        loop {
            let floors = self.floors(model, share, &noise);
            raised.extend((0..floors.len()).filter(|&row| floors[row] > noise[row]));
            noise_derivatives.truncate(own_slopes);
            if want == Want::Gradient && !raised.is_empty() {
                noise_derivatives.push(vec![0.0; data.len()]);
            }
            for &row in &raised {
                noise[row] = floors[row];
                noise_derivatives
                    .iter_mut()
                    .enumerate()
                    .for_each(|(j, slope)| {
                        slope[row] = if j == own_slopes { floors[row] } else { 0.0 }
                    });
            }
            let problem = Problem {
                kernel: &model.kernel,
                x: &data.x,
                targets,
                noise: &noise,
                noise_derivatives: &noise_derivatives,
                weight_prior,
                max_memory: self.options.max_memory,
                control: self.control,
            };
            match self.options.solver.run(&problem, want, &mut self.memo) {
                Ok(mut solution) => {
                    if let Some(slopes) = solution
                        .derivatives
                        .as_mut()
                        .filter(|_| noise_derivatives.len() > own_slopes)
                    {
                        fold_jitter(slopes, model, data, if by_weights { &[] } else { &raised });
                    }
                    return Ok(Evaluated {
                        log_evidence: solution.log_evidence(data.len()),
                        solution,
                        noise,
                        raised,
                    });
                }
                Err(error) if error.kind() != ErrorKind::Failed || by_weights || share > 1e-8 => {
                    return Err(error);
                }
                Err(_) => (share, raised) = (100.0 * share, Vec::new()),
            }
        }
    }

    /// The least variance for each row: `share` of the kernel's, and never zero. Empty if no row comes near it.
    fn floors(&self, model: &Model, share: f64, noise: &[f64]) -> Vec<f64> {
        let data = self.data;
        let exact_fit = model.kernel.is_zero() || self.options.is_least_squares();
        let least = (1e-16 * data.y_mean.abs() + if exact_fit { 1e-16 } else { 1e-10 } * data.y_sd)
            .powi(2)
            .max(1e-200);
        let probe = data.x.select_rows(
            &(0..32)
                .map(|k| k * (data.len() - 1) / 31)
                .collect::<Vec<_>>(),
        );
        let highest = 100.0
            * share
            * model
                .kernel
                .diagonal(&probe)
                .into_iter()
                .fold(0.0, f64::max)
            + least;
        if noise.iter().all(|variance| *variance > highest) {
            return Vec::new();
        }
        model
            .kernel
            .diagonal(&data.x)
            .into_iter()
            .map(|variance| (share * variance).max(least))
            .collect()
    }
}

/// The last slope is with respect to the log of the jitter, which follows the kernel's own variance.
fn fold_jitter(slopes: &mut Derivatives, model: &Model, data: &Data, raised: &[usize]) {
    let p = slopes.gradient.len() - 1;
    let mut chain = Matrix::identity(p, p + 1);
    if let Some(&row) = raised.get(raised.len() / 2) {
        let mut evaluator = Evaluator::with_derivatives(&model.kernel, data.inputs.len());
        evaluator.between(&data.x, &[(row, row)]);
        evaluator
            .derivatives()
            .enumerate()
            .for_each(|(j, slope)| chain[(j, p)] = slope[0] / evaluator.values()[0].max(1e-300));
    }
    *slopes = Derivatives {
        gradient: &chain * &slopes.gradient,
        information: &chain * &slopes.information * chain.transpose(),
    };
}

/// For each learned parameter, its distance from its prior's centre in sds and that distance's slope; 0 with no prior.
pub fn prior_deviations(model: &Model) -> impl Iterator<Item = (f64, f64)> {
    model.learned().map(|param| {
        let (deviation, rate) = param
            .written
            .prior
            .map_or((0.0, 0.0), |prior| prior.deviation(param.value));
        (deviation, rate * param.rate())
    })
}

pub fn log_prior(model: &Model) -> f64 {
    -0.5 * prior_deviations(model)
        .map(|(deviation, _)| deviation * deviation)
        .sum::<f64>()
}

/// log evidence − (k/2) ln n
pub fn score(log_evidence: f64, optimised: usize, rows: usize) -> f64 {
    log_evidence - 0.5 * optimised as f64 * (rows as f64).ln()
}
