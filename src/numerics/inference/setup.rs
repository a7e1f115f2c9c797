//! Checks that a model, its data and the options make sense together, before any work is done.

use super::options::{Method, Options};
use crate::error::{Error, Result};
use crate::numerics::data::Data;
use crate::numerics::inference::starts::Starts;
use crate::numerics::kernel::{Basis, Kernel, Shape};
use crate::numerics::likelihood::Conditioning;
use crate::numerics::model::{Model, Style};
use crate::numerics::param::{Role, Written};
use crate::numerics::solver::{AUTO, WEIGHTS};
use crate::text::{counted, printable, to_digits};

/// The optimiser's own steps grow as the cube of this.
const MOST_LEARNED: usize = 600;

/// The model as this method uses it.
pub fn adapt(model: &Model, data: &Data, options: &Options) -> Result<Model> {
    if options.integrate && options.method != Method::Bayes {
        return Err(Error::usage(
            "--integrate averages over a posterior, so it needs --method bayes",
        ));
    }
    if model.likelihood.hard_limit().is_some() {
        check_uniform(model, data, options)?;
    }
    let model = if options.is_least_squares() {
        without_prior(model, data, options)?
    } else {
        model.clone()
    };
    if model.learned().count() > MOST_LEARNED {
        let count = counted(model.learned().count(), "value");
        let advice = "choose fewer inputs with -x, or write shared=true";
        return Err(Error::usage(format!(
            "the model has {count} to learn, over the limit of {MOST_LEARNED}; {advice}"
        )));
    }
    let fewest = if options.is_least_squares() {
        2
    } else {
        1 + model.learned().count().min(2)
    };
    if data.len() < fewest {
        let rows = counted(data.len(), "usable row");
        return Err(Error::failed(format!(
            "the data has only {rows}, and this fit needs at least {fewest}"
        )));
    }
    let uses_inputs =
        !model.kernel.is_zero() || model.mean.as_ref().is_some_and(|mean| mean.uses_inputs());
    if data.len() > 1 && uses_inputs && data.extents.iter().all(|extent| extent.min == extent.max) {
        let (name, rows) = (printable(&data.inputs[0].name), counted(data.len(), "row"));
        return Err(Error::failed(format!(
            "'{name}' is the same in all {rows}; a fit needs at least 2 distinct values of x"
        )));
    }
    Ok(model)
}

fn check_uniform(model: &Model, data: &Data, options: &Options) -> Result<()> {
    if options.method != Method::Bayes
        || options.integrate
        || options.solver.name != AUTO.name
        || data.has_error_bars()
    {
        return Err(Error::usage(
            "uniform noise is inferred by rejection sampling, which takes no --method, --solver, --integrate or --yerr",
        ));
    }
    if let Some((name, _)) = model
        .param_names()
        .iter()
        .zip(model.params())
        .find(|(_, param)| param.learned)
    {
        let mut suggested = Starts::new(model, data, None).prepare(model);
        for param in suggested.params_mut().filter(|param| param.learned) {
            let room = if matches!(param.role, Role::Noise) {
                3.0
            } else {
                1.0
            };
            param.fix(to_digits(room * param.value, 2));
        }
        let text = suggested.text(Style::Written);
        let message = format!(
            "nothing is optimised under uniform noise, so {name} needs a value; try {text}"
        );
        return Err(Error::usage(printable(&message)));
    }
    if model.likelihood.hard_limit() == Some(0.0) {
        return Err(Error::usage("uniform.limit must be greater than 0"));
    }
    Ok(())
}

fn without_prior(model: &Model, data: &Data, options: &Options) -> Result<Model> {
    let refuse = |what: &str| {
        Err(Error::usage(format!(
            "least squares {what}; use --method bayes"
        )))
    };
    if let Some(addend) = model
        .kernel
        .addends()
        .iter()
        .find(|addend| !Basis::covers(addend))
    {
        let name = model.kernel_text(addend, Style::Outline);
        return refuse(&format!(
            "fits sums of poly, linear, bumps and formulas, not {}",
            printable(&name)
        ));
    }
    if model.likelihood.conditioning() == Conditioning::Variational {
        return refuse("assumes Gaussian noise, not student");
    }
    if ![AUTO.name, WEIGHTS.name].contains(&options.solver.name) {
        return refuse(&format!(
            "runs on the weights solver, not {}",
            options.solver.name
        ));
    }
    let (mut model, basis) = (model.clone(), Basis::of(&model.kernel));
    let degrees = || {
        basis.features.iter().filter_map(|feature| {
            if let Shape::Monomial(factors) = &feature.shape {
                Some(factors.len())
            } else {
                None
            }
        })
    };
    // The sample mean is itself an estimate: as an intercept, it counts in the errors and the degrees of freedom.
    if model.mean.is_none()
        && degrees().all(|degree| degree > 0)
        && (degrees().count() > 0 || basis.len() == 0)
    {
        model.kernel = Kernel::sum(vec![Model::parse("const", data)?.kernel, model.kernel]);
    }
    for term in model.kernel.terms_mut() {
        // With enough rows the curve does not depend on a polynomial's origin and unit, and centred ones keep digits.
        let recentre = term.name() == "poly" && basis.len() <= data.len();
        for param in &mut term.params {
            match param.role {
                Role::Scale | Role::Offset => {
                    (param.written, param.learned, param.value) = (Written::default(), false, 1.0)
                }
                Role::GivenPlace(_) | Role::GivenSpan(_) if recentre => {
                    param.written = Written::default()
                }
                _ => {}
            }
        }
    }
    Ok(model)
}
