//! The covariance of the mean's learned parameters β: (JᵀC⁻¹J + P)⁻¹, where P is the precision of their priors.
//!
//! This is the Gauss–Newton covariance of nonlinear least squares (Seber and Wild 1989, section 2.1.2).

use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::inference::objective::{Evaluated, Objective};
use crate::numerics::inference::options::Options;
use crate::numerics::inference::prior;
use crate::numerics::math::{Matrix, column, linalg};
use crate::numerics::model::Model;
use crate::text::printable;

/// Information that has fallen to this share of its size without the weights is rounding.
const ROUNDING: f64 = 1e-22;

pub struct MeanCovariance {
    pub root: Matrix,
    /// For each parameter, whether the data leaves it open.
    pub undetermined: Vec<bool>,
}

impl MeanCovariance {
    pub fn of(model: &Model, evaluated: &Evaluated, objective: &Objective) -> Result<Self> {
        let mut information = evaluated.solution.gram.view_range(1.., 1..).into_owned();
        if !information.is_empty() && !objective.options.method.has_weight_prior() {
            let targets = objective.targets(model, true)?;
            forget_mimicked(&mut information, &targets, &evaluated.noise);
        }
        let deviations = prior::deviations(model).take(information.nrows());
        for (parameter, deviation) in deviations.enumerate() {
            information[(parameter, parameter)] += deviation.derivative.powi(2);
        }
        let covariance = linalg::pseudo_inverse(&information)?;
        Ok(Self {
            root: covariance.root,
            undetermined: covariance.undetermined,
        })
    }

    pub fn warning(&self, model: &Model, options: &Options) -> Option<Warning> {
        let formula = model.mean.as_ref()?;
        let learned = (0..formula.params.len()).filter(|&index| formula.params[index].learned);
        let open = learned
            .zip(&self.undetermined)
            .filter(|(_, is_open)| **is_open);
        let (steps, others): (Vec<usize>, Vec<usize>) = open
            .map(|(index, _)| index)
            .partition(|&index| formula.places_a_step(index));
        let names = |indices: &[usize]| {
            let names: Vec<&str> = indices
                .iter()
                .map(|&index| &*formula.params[index].name)
                .collect();
            printable(&names.join(", ")).into_owned()
        };
        if !others.is_empty() {
            let statement = format!(
                "the data cannot determine {}: other values fit as well",
                names(&others)
            );
            let message = Message::new(statement)
                .advice("fix one")
                .advice("simplify the formula");
            return Some(Warning::new(WarningKind::RankDeficient, message));
        }
        (!steps.is_empty() && !options.integrate).then(|| step_warning(&names(&steps), options))
    }
}

fn step_warning(names: &str, options: &Options) -> Warning {
    let statement = format!(
        "the bands take the place of a step ({names}) as known, and are too narrow beside it"
    );
    let mut message = Message::new(statement);
    if options.method.has_posterior() {
        message = message.remedy(Remedy::Enable(Setting::Integration));
    }
    Warning::new(WarningKind::Approximate, message)
}

/// Where weights with no prior can mimic a parameter wholly, only rounding is left of its information.
fn forget_mimicked(information: &mut Matrix, targets: &Matrix, noise: &[f64]) {
    for parameter in 0..information.nrows() {
        let rows = column(targets, 1 + parameter).iter().zip(noise);
        let without_weights: f64 = rows
            .map(|(derivative, noise)| derivative * derivative / noise)
            .sum();
        if information[(parameter, parameter)] < ROUNDING * without_weights {
            information[(parameter, parameter)] = 0.0;
        }
    }
}
