//! Conditions a model on its data, and gathers the result into a [`Fit`].

use super::figures::{ChiSquare, LeastSquares, Loo, Sampling, estimates};
use super::{Coefficients, Fit, Member, verdict};
use crate::error::WarningKind;
use crate::error::{Result, Warning};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::objective::{Evaluated, Objective, Scatter, prior_deviations};
use crate::numerics::inference::options::Options;
use crate::numerics::inference::rejection;
use crate::numerics::inference::tuning::Tuning;
use crate::numerics::kernel::Basis;
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::{Conditioned, LeftOut, Posterior, Want, Weights};
use crate::text::{counted, printable, rounded};
use std::sync::Arc;

pub fn fit(
    data: &Arc<Data>,
    model: Model,
    options: &Options,
    tuning: Tuning,
    control: &Control,
) -> Result<Fit> {
    control.report("conditioning", 0.0);
    let mut fit = Fit {
        data: data.clone(),
        options: *options,
        solver: "rejection",
        exact: false,
        log_evidence: 0.0,
        estimates: Vec::new(),
        correlations: Matrix::zeros(0, 0),
        residuals: Arc::default(),
        left_out: None,
        loo: None,
        least_squares: None,
        chi_square: None,
        sampling: None,
        coefficients: None,
        warnings: [
            data.warnings.clone(),
            data_warnings(data, &model),
            tuning.warnings.clone(),
        ]
        .concat(),
        members: Vec::new(),
        accepted: None,
        dof: f64::INFINITY,
        optimised_weights: 0,
        undetermined: Vec::new(),
        model,
        tuning,
    };
    let mut objective = Objective::new(data, options, control);
    let weights = match fit.model.likelihood.hard_limit() {
        Some(_) => fit.reject(&objective, control)?,
        _ => fit.condition(&mut objective)?,
    };
    (fit.estimates, fit.correlations) = estimates(&fit);
    fit.coefficients = weights.and_then(|weights| Coefficients::of(&fit, &weights));
    fit.warnings
        .extend(fit.coefficients.as_ref().and_then(Coefficients::warning));
    fit.warnings.extend(verdict::findings(&fit));
    if let Some(chains) = &fit.tuning.chains {
        fit.members = chains
            .draws
            .iter()
            .map(|values| member_at(&fit.model, values, objective.afresh()))
            .collect::<Result<_>>()?;
        fit.dof = f64::INFINITY;
    }
    Ok(fit)
}

fn data_warnings(data: &Data, model: &Model) -> Vec<Warning> {
    let (mut warnings, learned) = (Vec::new(), model.learned().count());
    if data.y_sd == 0.0 && data.len() > 1 {
        let (name, value) = (
            printable(&data.output.name),
            data.output.show(data.output.to_natural(data.y_mean)),
        );
        warnings.push(Warning::new(
            WarningKind::ConstantY,
            format!("'{name}' is {value} in every row, so the bands say nothing; check -y"),
        ));
    }
    for (input, _) in data
        .inputs
        .iter()
        .zip(&data.extents)
        .filter(|(_, extent)| extent.min == extent.max && data.len() > 1)
    {
        let message = format!(
            "'{}' is the same in every row, so nothing is learned about it; leave it out of -x",
            printable(&input.name)
        );
        warnings.push(Warning::new(WarningKind::ConstantX, message));
    }
    if data.len() < 2 * learned {
        let (rows, values) = (counted(data.len(), "row"), counted(learned, "value"));
        warnings.push(Warning::new(
            WarningKind::FewRows,
            format!("{rows} can hardly settle {values}; fix some, or use --integrate"),
        ));
    }
    warnings
}

/// The curve with the learned values held at one draw.
fn member_at(model: &Model, values: &[f64], objective: &mut Objective) -> Result<Member> {
    let mut model = model.clone();
    model
        .params_mut()
        .filter(|param| param.learned)
        .zip(values)
        .for_each(|(param, value)| param.fix(*value));
    let posterior = objective
        .evaluate(&model, Want::Posterior)?
        .solution
        .take_conditioned()?
        .posterior
        .into();
    Ok(Member {
        model,
        posterior,
        mean_root: Matrix::zeros(0, 0),
    })
}

impl Fit {
    fn reject(&mut self, objective: &Objective, control: &Control) -> Result<Option<Weights>> {
        let (
            data,
            Options {
                samples,
                seed,
                max_memory,
                ..
            },
        ) = (self.data.clone(), self.options);
        let (residual, limit) = (
            objective.targets(&self.model, false)?,
            self.model.likelihood.hard_limit().unwrap_or(0.0),
        );
        let (kernel, x) = (&self.model.kernel, &data.x);
        let accepted = rejection::Sampling {
            kernel,
            x,
            residual: residual.as_slice(),
            limit,
            samples,
            seed,
            max_memory,
            control,
        }
        .run()?;
        let (accepted, share) = (Arc::new(accepted), |count: usize| {
            count as f64 / samples as f64
        });
        self.log_evidence = share(accepted.count).ln() - data.len() as f64 * (2.0 * limit).ln()
            + data.log_jacobian();
        let log_evidence_se = ((1.0 - share(accepted.count)) / accepted.count as f64).sqrt();
        self.sampling = Some(Sampling {
            samples,
            accepted: accepted.count,
            log_evidence_se,
        });
        let (count, error) = (
            counted(accepted.count, "accepted draw"),
            rounded(log_evidence_se, 2),
        );
        self.warnings.push(match accepted.count {
            ..100 => Warning::new(
                WarningKind::FewAccepted,
                format!("the fit rests on only {count}; raise --samples or the limit"),
            ),
            _ => Warning::new(
                WarningKind::Approximate,
                format!("the fit is estimated from {count}; the log evidence is good to ±{error}"),
            ),
        });
        self.residuals = (residual - accepted.moments(x, None)?.means)
            .as_slice()
            .into();
        self.members = vec![Member {
            model: self.model.clone(),
            posterior: accepted.clone(),
            mean_root: Matrix::zeros(0, 0),
        }];
        Ok(self.accepted.insert(accepted).weights())
    }

    fn condition(&mut self, objective: &mut Objective) -> Result<Option<Weights>> {
        let (data, n) = (self.data.clone(), self.data.len());
        let Evaluated {
            log_evidence,
            mut solution,
            noise,
            raised,
        } = objective.evaluate(&self.model, Want::Posterior)?;
        let Conditioned {
            posterior,
            left_out,
        } = solution.take_conditioned()?;
        (self.log_evidence, self.solver, self.exact) = (
            log_evidence,
            solution.solver,
            solution.approximation.is_none(),
        );
        self.warnings.extend(
            solution
                .approximation
                .map(|what| Warning::new(WarningKind::Approximate, what)),
        );
        // The share of a row's own reading that the curve leaves in its residual: 1 − leverage.
        let kept = |i: usize| noise[i] / left_out.variances[i];
        self.residuals = (0..n)
            .map(|i| {
                if kept(i) > 0.0 {
                    kept(i) * left_out.residuals[i]
                } else {
                    0.0
                }
            })
            .collect();
        let exact_fit = self.options.is_least_squares() || self.model.kernel.is_zero();
        if let Some(&row) = raised
            .iter()
            .find(|&&row| kept(row) > 1e-3 && !exact_fit && data.y_sd > 0.0)
        {
            let size = rounded(noise[row].sqrt(), 2);
            let message = format!(
                "scatter of sd {size} was added to keep the fit stable; if that is too much, use a rougher term such as matern32"
            );
            self.warnings
                .push(Warning::new(WarningKind::Jitter, message));
        }
        let weights = posterior.weights();
        self.count_weights(weights.as_ref());
        let mean_root = self.mean_root(solution.gram, objective, &noise)?;
        let spent = self.optimised_weights + self.model.learned_in_mean();
        let noise_learned = self.model.likelihood.noise_sizes().all(|sd| sd.learned);
        if spent > 0 && noise_learned && !data.has_error_bars() {
            self.dof = n.saturating_sub(spent) as f64;
        }
        if self.dof == 0.0 {
            let message = "no rows are left over to measure the noise, so the errors and bands are unknown; use fewer weights, or --method bayes";
            self.warnings
                .push(Warning::new(WarningKind::NoResidual, message));
        }
        self.chi_square = ChiSquare::of(
            self,
            (0..n).map(kept).sum::<f64>() - self.model.learned_in_mean() as f64,
        );
        self.least_squares = self
            .options
            .is_least_squares()
            .then(|| LeastSquares::of(self, spent));
        let weights = match weights {
            None => self.weights_beside_a_process(objective, &noise)?,
            weights => weights,
        };
        self.keep_left_out(left_out, &noise);
        self.members = vec![Member {
            model: self.model.clone(),
            posterior: posterior.into(),
            mean_root,
        }];
        Ok(weights)
    }

    fn count_weights(&mut self, weights: Option<&Weights>) {
        let Some((count, rank)) = weights
            .filter(|_| self.options.is_least_squares())
            .map(|weights| weights.root.shape())
        else {
            return;
        };
        self.optimised_weights = rank;
        if rank < count {
            let message = format!(
                "the data determines only {rank} of {count} weights, so this is the fit with the smallest weights; \
                 use fewer, or --method bayes"
            );
            self.warnings
                .push(Warning::new(WarningKind::RankDeficient, message));
        }
    }

    /// From JᵀC⁻¹J and the priors. Warns of parameters that it leaves open.
    fn mean_root(
        &mut self,
        mut gram: Matrix,
        objective: &Objective,
        noise: &[f64],
    ) -> Result<Matrix> {
        let m = self.model.learned_in_mean();
        if m > 0 && self.options.is_least_squares() {
            // Where the weights can mimic a parameter wholly, only rounding is left of its effect.
            for (j, slope) in objective
                .targets(&self.model, true)?
                .column_iter()
                .enumerate()
                .skip(1)
            {
                if gram[(j, j)]
                    < 1e-22
                        * slope
                            .iter()
                            .zip(noise)
                            .map(|(slope, noise)| slope * slope / noise)
                            .sum::<f64>()
                {
                    gram[(j, j)] = 0.0;
                }
            }
        }
        let priors = Vector::from_iterator(
            m,
            prior_deviations(&self.model)
                .take(m)
                .map(|(_, rate)| rate * rate),
        );
        let (covariance, open) =
            linalg::partial_inverse(&(gram.view((1, 1), (m, m)) + Matrix::from_diagonal(&priors)))?;
        let names: Vec<&str> = self
            .model
            .learned()
            .zip(&open)
            .filter(|(_, open)| **open)
            .map(|(param, _)| &*param.name)
            .collect();
        if !names.is_empty() {
            let message = format!(
                "the data cannot determine {}: other values fit as well; fix one, or simplify the formula",
                names.join(", ")
            );
            self.warnings.push(Warning::new(
                WarningKind::RankDeficient,
                printable(&message),
            ));
        }
        self.undetermined = open;
        linalg::covariance_root(&covariance)
    }

    /// For a polynomial added to a Gaussian process: μ = Φᵀα and Σ = I − ΦᵀC⁻¹Φ, from any solver's Gram matrix.
    fn weights_beside_a_process(
        &self,
        objective: &mut Objective,
        noise: &[f64],
    ) -> Result<Option<Weights>> {
        let basis = Basis::of(&self.model.kernel);
        if !Coefficients::are_wanted(&self.model) || basis.len() > 200 {
            return Ok(None);
        }
        let own = objective.targets(&self.model, true)?;
        let (first, design) = (own.ncols(), basis.design(&self.data.x, None));
        let targets = Matrix::from_vec(
            own.nrows(),
            first + basis.len(),
            [own.as_slice(), design.as_slice()].concat(),
        );
        let scatter = Scatter {
            variances: noise.to_vec(),
            slopes: Vec::new(),
        };
        let gram = objective
            .afresh()
            .solve(&self.model, &targets, scatter, Want::Evidence)?
            .solution
            .gram;
        let covariance =
            Matrix::identity(basis.len(), basis.len()) - gram.view_range(first.., first..);
        Ok(linalg::covariance_root(&covariance)
            .ok()
            .map(|root| Weights {
                means: gram.view_range(first.., ..first).into_owned(),
                root,
            }))
    }

    /// A solver saw each row's working variance; what is kept has the model's own, allowing for spent rows.
    fn keep_left_out(&mut self, mut left_out: LeftOut, working: &[f64]) {
        if self.model.likelihood.conditioning() == Conditioning::Variational {
            let own = self.model.likelihood.variances(&self.data.x);
            for (i, variance) in left_out.variances.iter_mut().enumerate() {
                *variance = (*variance - working[i]).max(0.0)
                    + own[i]
                    + self.data.kinds[i].known_variance();
            }
        }
        let inflation = self.inflation();
        left_out
            .variances
            .iter_mut()
            .for_each(|variance| *variance *= inflation);
        if left_out
            .residuals
            .iter()
            .chain(&left_out.variances)
            .all(|value| value.is_finite())
        {
            self.loo = Some(Loo::of(self, &left_out));
            self.left_out = Some(Arc::new(left_out));
        }
    }
}
