//! The log evidence of a model on data, with its derivatives: the one way from a [`Model`] to a solver.
//!
//! With the likelihood's sites (μ̃, σ̃², Z̃), the mean m(x; β), r = μ̃ − m and C = K + diag σ̃²,
//!
//! log p(y) = −½ rᵀC⁻¹r − ½ log |C| − (n/2) log 2π + Σ log Z̃ᵢ + Σ log T′(yᵢ)
//!
//! (Rasmussen and Williams 2006, eq. 5.8), where T is y's transform. With J = ∂m/∂β, the gradient in β is JᵀC⁻¹r and
//! the Gauss–Newton curvature is JᵀC⁻¹J. Both come from the solver's Gram matrix of the targets \[r J\].

use super::jitter::{Jitter, Noise, Raised};
use super::options::Options;
use super::population::{self, Individual};
use super::prior;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Points, Shifted};
use crate::numerics::likelihood::Settling;
use crate::numerics::likelihood::{Cavities, Conditioning, Normaliser, Settled, Sites, propagate};
use crate::numerics::math::optimise::QuadraticModel;
use crate::numerics::math::vector::add_scaled;
use crate::numerics::math::{Matrix, Vector, column_mut, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::{Kept, Memo, Problem, Solution, WEIGHTS, Want};
use std::sync::Arc;

pub struct Objective<'a> {
    pub data: &'a Data,
    pub options: Options,
    pub control: &'a Control,
    pub memo: Memo,
    settling: Settling,
    /// Where x has errors, and the rows have been moved to their likeliest inputs.
    shifted: Option<Shifted>,
}

/// Settled sites only start the next sweeps. But those end within a tolerance, so the start shows in the last digits.
impl Kept for Settled {}

/// A Gaussian regression on the likelihood's sites.
pub struct Evaluated {
    pub log_evidence: f64,
    pub solution: Solution,
    /// The variance that each site was given, with any jitter.
    pub noise: Vec<f64>,
    /// The mean of each site, if the posterior was wanted.
    pub site_means: Vec<f64>,
    /// The rows that were given jitter.
    pub jittered_rows: Vec<usize>,
    /// Of a population whose posterior was wanted: one for each label, and then one for a new group.
    pub individuals: Arc<[Individual]>,
}

impl Evaluated {
    /// Turns distances from the curve to the sites' means into distances to the rows' own values.
    pub fn measure_from_rows(&self, residuals: &mut [f64], data: &Data) {
        for (row, residual) in residuals.iter_mut().enumerate() {
            *residual += data.y[row] - self.site_means[row];
        }
    }

    fn new(solution: Solution, noise: Noise, jittered_rows: Vec<usize>) -> Self {
        Self {
            log_evidence: solution.log_evidence(noise.variances.len()),
            solution,
            noise: noise.variances,
            site_means: Vec::new(),
            jittered_rows,
            individuals: Arc::default(),
        }
    }
}

impl<'a> Objective<'a> {
    pub fn new(data: &'a Data, options: &Options, control: &'a Control) -> Self {
        Self {
            data,
            options: *options,
            control,
            memo: Memo::default(),
            settling: Settling::Fully,
            shifted: data.shifted(),
        }
    }

    /// One that spends fewer sweeps on counts and limits.
    pub fn rough(self) -> Self {
        Self {
            settling: Settling::Roughly,
            ..self
        }
    }

    /// Another on the same rows, with a memo of its own.
    pub fn fresh(&self) -> Self {
        Self::new(self.data, &self.options, self.control)
    }

    /// Forgets what was kept for other values, so that a result does not depend on the order of the work.
    pub fn afresh(&mut self) -> &mut Self {
        self.memo.forget();
        self
    }

    /// The log evidence plus the log of the priors that were written.
    pub fn value(&mut self, model: &Model) -> Result<f64> {
        Ok(self.evaluate(model, Want::Evidence)?.log_evidence + prior::log_prior(model))
    }

    /// [`Self::value`], with its gradient and curvature in the unconstrained parameters.
    ///
    /// The information between the mean's parameters and the others is zero (Mardia and Marshall 1984).
    pub fn quadratic_model(&mut self, model: &Model) -> Result<QuadraticModel> {
        let evaluated = self.evaluate(model, Want::Gradient)?;
        let solution = evaluated.solution;
        let learned = model.learned().count();
        let in_mean = model.learned_in_mean();

        let mut value = evaluated.log_evidence;
        let mut gradient = Vector::zeros(learned);
        let mut curvature = Matrix::zeros(learned, learned);
        let mean_gradient = solution.gram.view_range(1.., 0);
        let mean_curvature = solution.gram.view_range(1.., 1..);
        gradient.rows_range_mut(..in_mean).copy_from(&mean_gradient);
        (curvature.view_range_mut(..in_mean, ..in_mean)).copy_from(&mean_curvature);
        if let Some(others) = solution.derivatives {
            gradient
                .rows_range_mut(in_mean..)
                .copy_from(&others.gradient);
            (curvature.view_range_mut(in_mean.., in_mean..)).copy_from(&others.information);
        }
        for (parameter, deviation) in prior::deviations(model).enumerate() {
            value -= 0.5 * deviation.z * deviation.z;
            gradient[parameter] -= deviation.z * deviation.derivative;
            curvature[(parameter, parameter)] += deviation.derivative.powi(2);
        }

        let numbers = gradient.iter().chain(&curvature).chain([&value]);
        if !numbers.into_iter().all(|number| number.is_finite()) {
            return Err(linalg::overflow());
        }
        Ok(QuadraticModel {
            value,
            gradient,
            curvature,
        })
    }

    /// The log evidence is in the units of y's own column.
    pub fn evaluate(&mut self, model: &Model, want: Want) -> Result<Evaluated> {
        self.control.check()?;
        let sites = self.sites(model, want)?;
        let mut noise = Noise::without_derivatives(sites.variances);
        if want == Want::Gradient {
            noise.derivatives = sites.variance_derivatives;
        }
        let with_jacobian = want != Want::Evidence;
        let mut evaluated = self.regress(model, &sites.means, noise, want, with_jacobian)?;
        add_normaliser(&mut evaluated, &sites.normaliser);
        if want == Want::Posterior {
            evaluated.site_means = sites.means.into_owned();
        }
        evaluated.log_evidence += self.data.log_jacobian();
        if !evaluated.log_evidence.is_finite() {
            return Err(linalg::overflow());
        }
        Ok(evaluated)
    }

    /// The likelihood's sites, which it may refine by solves of its own.
    fn sites(&mut self, model: &Model, want: Want) -> Result<Sites<'a>> {
        let data = self.data;
        let likelihood = &model.likelihood;
        let family = likelihood.family;
        let mut gaussian = Sites::at_readings(data, likelihood.row_variances(data));
        if want == Want::Gradient {
            gaussian.variance_derivatives = family.variance_derivatives(likelihood, &data.x);
        }
        let earlier = self.memo.take::<Settled>();
        let settling = self.settling;
        let find_cavities = &mut |sites: &Sites| self.cavities(model, sites);
        if likelihood.conditioning_on(data) != Conditioning::Propagation {
            return family.refine_sites(likelihood, data, gaussian, find_cavities);
        }
        let (sites, settled) =
            propagate(likelihood, data, gaussian, earlier, settling, find_cavities)?;
        self.memo.keep(settled);
        Ok(sites)
    }

    /// A cavity is the leave-one-out prediction of a site, less that site's own variance.
    fn cavities(&mut self, model: &Model, sites: &Sites) -> Result<Cavities> {
        self.control.check()?;
        let noise = Noise::without_derivatives(sites.variances.clone());
        let mut solved = self.regress(model, &sites.means, noise, Want::Posterior, false)?;
        let left_out = solved.solution.take_conditioned()?.left_out;
        if !model.kernel.is_zero() && !self.options.method.has_weight_prior() {
            // Weights with no prior are optimised, so the curve is certain, and each sweep is a step of Newton's method.
            return Ok(Cavities {
                residuals: left_out.fitted_residuals(&solved.noise),
                variances: vec![0.0; solved.noise.len()],
                site_variances: solved.noise,
            });
        }
        let rows = left_out.variances.iter().zip(&solved.noise);
        let variances = rows.map(|(total, own)| (total - own).clamp(0.0, 1e300));
        Ok(Cavities {
            variances: variances.collect(),
            residuals: left_out.residuals,
            site_variances: solved.noise,
        })
    }

    /// The model on Gaussian readings.
    fn regress(
        &mut self,
        model: &Model,
        readings: &[f64],
        noise: Noise,
        want: Want,
        with_jacobian: bool,
    ) -> Result<Evaluated> {
        let Some((formula, grouping)) = model.population() else {
            let targets = self.targets_at(model, readings, with_jacobian)?;
            return self.solve(model, &targets, noise, want);
        };
        let solved = population::solve(formula, grouping, self.data, readings, noise, want)?;
        let noise = Noise::without_derivatives(solved.noise);
        Ok(Evaluated {
            individuals: solved.individuals,
            ..Evaluated::new(solved.solution, noise, Vec::new())
        })
    }

    /// The residual y − m, then if asked the columns of J, in the unconstrained parameters.
    pub fn targets(&self, model: &Model, with_jacobian: bool) -> Result<Matrix> {
        self.targets_at(model, &self.data.y, with_jacobian)
    }

    /// A sum of formulas and basis functions is evaluated at each row's likeliest true input. A process is not: its
    /// solvers need sorted rows.
    fn shifted_for(&self, model: &Model) -> Option<&Shifted> {
        self.shifted.as_ref().filter(|_| model.follows_shifts())
    }

    pub fn shifts_rows_of(&self, model: &Model) -> bool {
        self.shifted_for(model).is_some()
    }

    /// Where the model is evaluated for each row.
    pub fn points(&self, model: &Model) -> &Points {
        self.shifted_for(model)
            .map_or(&self.data.x, |shifted| &shifted.x)
    }

    /// The same for other readings, such as the means of sites.
    pub fn targets_at(
        &self,
        model: &Model,
        readings: &[f64],
        with_jacobian: bool,
    ) -> Result<Matrix> {
        let rows = self.data.len();
        let (mut entries, jacobian) = if with_jacobian {
            mean_with_jacobian(model, self.points(model))
        } else {
            (model.mean_at(self.points(model)), Matrix::zeros(rows, 0))
        };
        for (entry, reading) in entries.iter_mut().zip(readings) {
            *entry = reading - *entry;
        }
        if let Some(shifted) = self.shifted_for(model) {
            add_scaled(&mut entries, 1.0, &shifted.rises);
        }
        entries.extend_from_slice(jacobian.as_slice());
        if let Some(entry) = entries.iter().position(|entry| !entry.is_finite()) {
            let location = self.data.locate(entry % rows);
            let statement = format!("the formula has no finite value or slope at {location}");
            let message = Message::new(statement).advice("give starting values with ~");
            return Err(Error::new(Cause::NotFinite, message));
        }
        Ok(Matrix::from_vec(rows, 1 + jacobian.ncols(), entries))
    }

    /// Solves with Gaussian noise, adding as little jitter as will do.
    pub fn solve(
        &mut self,
        model: &Model,
        targets: &Matrix,
        noise: Noise,
        want: Want,
    ) -> Result<Evaluated> {
        let data = self.data;
        let Options { solver, method, .. } = self.options;
        let factors_covariance = solver.needs_jitter(&model.kernel, &data.x, method.weight_prior());
        let mut jitter = Jitter::first(data, self.curve_is_exact(model), factors_covariance);
        loop {
            let raised = jitter.raise(&noise, &model.kernel, data, want == Want::Gradient);
            let used = raised.as_ref().map_or(&noise, |raised| &raised.noise);
            let error = match (self.run_solver(model, targets, used, want), raised) {
                (Err(error), _) => error,
                (Ok(solution), None) => {
                    return Ok(Evaluated::new(solution, noise, Vec::new()));
                }
                (Ok(mut solution), Some(Raised { noise, rows })) => {
                    if let Some(derivatives) = &mut solution.derivatives {
                        *derivatives = jitter.fold(derivatives, &model.kernel, data, &rows);
                    }
                    return Ok(Evaluated::new(solution, noise, rows));
                }
            };
            match jitter.next() {
                Some(more) if error.cause() == Cause::NotPositiveDefinite => jitter = more,
                _ => return Err(error),
            }
        }
    }

    fn run_solver(
        &mut self,
        model: &Model,
        targets: &Matrix,
        noise: &Noise,
        want: Want,
    ) -> Result<Solution> {
        let shifted = self.shifted.as_ref().filter(|_| model.follows_shifts());
        let solver = shifted.map_or(self.options.solver, |_| &WEIGHTS);
        let problem = Problem {
            kernel: &model.kernel,
            x: shifted.map_or(&self.data.x, |shifted| &shifted.x),
            targets,
            noise: &noise.variances,
            noise_derivatives: &noise.derivatives,
            weight_prior: self.options.method.weight_prior(),
            max_memory: self.options.max_memory,
            control: self.control,
        };
        solver.run(&problem, want, &mut self.memo)
    }

    /// Whether the curve is a formula or a least-squares sum, whose residuals are good to rounding.
    pub fn curve_is_exact(&self, model: &Model) -> bool {
        model.kernel.is_zero() || !self.options.method.has_weight_prior()
    }
}

/// m(x; β), and J = ∂m/∂β in the unconstrained parameters.
pub fn mean_with_jacobian(model: &Model, x: &Matrix) -> (Vec<f64>, Matrix) {
    let Some(mean) = model.mean.as_ref().filter(|_| model.learned_in_mean() > 0) else {
        return (model.mean_at(x), Matrix::zeros(x.nrows(), 0));
    };
    let (values, mut jacobian) = mean.with_jacobian(x);
    for (parameter, param) in model.learned().take(jacobian.ncols()).enumerate() {
        for derivative in column_mut(&mut jacobian, parameter) {
            *derivative *= param.scale;
        }
    }
    (values, jacobian)
}

/// The likelihood's parameters come last.
fn add_normaliser(evaluated: &mut Evaluated, normaliser: &Normaliser) {
    evaluated.log_evidence += normaliser.log_value;
    let Some(derivatives) = &mut evaluated.solution.derivatives else {
        return;
    };
    let first = derivatives.gradient.len() - normaliser.gradient.len();
    for (offset, gradient) in normaliser.gradient.iter().enumerate() {
        let parameter = first + offset;
        derivatives.gradient[parameter] += gradient;
        derivatives.information[(parameter, parameter)] += normaliser.information[offset];
    }
}
