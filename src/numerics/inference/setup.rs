//! Checks that a model, its data and the options make sense together, before any work is done.

use super::least_squares::without_weight_prior;
use super::method::Method;
use super::options::Options;
use super::starts::prepared;
use crate::error::{Error, Message, Remedy, Result, Setting};
use crate::numerics::data::{Data, Extent, Ties, rows_by_group};
use crate::numerics::likelihood::GAUSSIAN;
use crate::numerics::model::{Model, Scope, Style};
use crate::numerics::param::Role;
use crate::numerics::solver::{AUTO, afford};
use crate::numerics::thresholds::MOST_LEARNED;
use crate::text::{counted, printable, to_digits};

/// A hard limit that is suggested lies this many times the typical scatter from the curve.
const SUGGESTED_LIMIT_IN_SDS: f64 = 3.0;
/// Fitting a formula holds up to this many matrices of rows × parameters at once.
const JACOBIANS_HELD: f64 = 4.0;

/// The model as the method uses it.
pub fn adapt(model: &Model, data: &Data, options: &Options) -> Result<Model> {
    if options.integrate && !options.method.has_posterior() {
        let message =
            Message::new("integration averages over a posterior, which this method lacks");
        return Err(Error::unsupported(
            message
                .remedy(Method::Bayes.as_remedy())
                .remedy(Remedy::Disable(Setting::Integration)),
        ));
    }
    if let Some(limit) = model.likelihood.hard_limit() {
        check_rejection_options(model, data, options)?;
        check_rejection_values(model, data, limit)?;
    }
    check_observations(model, data)?;
    if model.population().is_some() {
        check_population(model, options)?;
    }
    let model = if options.method.has_weight_prior() {
        model.clone()
    } else {
        without_weight_prior(model, data, options)?
    };
    check_size(&model, data, options.method)?;
    check_spread(&model, data)?;
    if model.category_with_own_values().is_some() {
        check_rows_of_groups(&model, data)?;
        let numbers = JACOBIANS_HELD * data.len() as f64 * model.learned_in_mean() as f64;
        afford(
            "a formula with values for each group",
            numbers,
            options.max_memory,
        )?;
    }
    Ok(model)
}

fn check_observations(model: &Model, data: &Data) -> Result<()> {
    let likelihood = &model.likelihood;
    let (unusable, remedy) = if data.has_limits() && !likelihood.family.takes_limits() {
        (
            "limits in y, such as <0.05",
            Remedy::UseLikelihood(GAUSSIAN.signature().names[0].into()),
        )
    } else if data.has_x_errors() && likelihood.hard_limit().is_some() {
        ("errors in x", Remedy::Disable(Setting::XErrorBars))
    } else {
        return Ok(());
    };
    let statement = format!("{} noise cannot take {unusable}", likelihood.name());
    Err(Error::unsupported(Message::new(statement).remedy(remedy)))
}

/// A group with fewer points than values of its own has many curves that fit it alike, and no band could show them.
fn check_rows_of_groups(model: &Model, data: &Data) -> Result<()> {
    let Some((formula, grouping)) =
        (model.mean.as_ref()).and_then(|it| Some((it, it.grouping.as_ref()?)))
    else {
        return Ok(());
    };
    let inputs = Vec::from_iter(data.continuous());
    for (group, rows) in rows_by_group(&data.x, grouping.input) {
        let own = grouping
            .with_scope(Scope::Each)
            .map(|it| &formula.params[it.param_of(group)]);
        let open = own
            .filter(|param| param.learned && param.written.prior.is_none())
            .count();
        let ties = Ties::among(&data.x.select_rows(&rows), &inputs);
        let points = ties.map_or(rows.len(), |ties| ties.len());
        if points < open {
            let label = data.inputs[grouping.input].equals(group as f64);
            let statement = format!(
                "{label} has {}, too few for {open} values of its own",
                counted(points, "point")
            );
            let message = Message::new(statement)
                .advice("share more of them")
                .advice("write vary for each")
                .remedy(Remedy::Choose(Setting::Filter));
            return Err(Error::data(message));
        }
    }
    Ok(())
}

/// Each group is integrated out by itself, so nothing else may tie its rows to one another.
fn check_population(model: &Model, options: &Options) -> Result<()> {
    let message = if let Some(addend) = model.kernel.addends().first() {
        let term = model.kernel_text(addend, Style::Outline);
        let statement = format!(
            "a formula with vary cannot be added to {}",
            printable(&term)
        );
        Message::new(statement)
            .advice("leave that term out")
            .advice("write each for vary")
    } else if model.likelihood.hard_limit().is_some() {
        let likelihood = model.likelihood.name();
        Message::new(format!(
            "a formula with vary cannot have {likelihood} noise"
        ))
    } else if !options.solver.is_auto() {
        Message::new("a formula with vary has a solver of its own")
            .remedy(Remedy::set(Setting::Solver, AUTO.name))
    } else {
        return Ok(());
    };
    Err(Error::unsupported(message))
}

fn check_size(model: &Model, data: &Data, method: Method) -> Result<()> {
    let learned = model.learned().count();
    if learned > MOST_LEARNED {
        let values = counted(learned, "value");
        let statement =
            format!("the model has {values} to learn, over the limit of {MOST_LEARNED}");
        let message = Message::new(statement)
            .remedy(Remedy::Choose(Setting::Inputs))
            .advice("write shared=true");
        return Err(Error::usage(message));
    }
    let fewest_rows = if method.has_weight_prior() {
        1 + learned.min(2)
    } else {
        2
    };
    if data.len() < fewest_rows {
        let rows = counted(data.len(), "usable row");
        return Err(Error::data(format!(
            "the data has only {rows}, and this fit needs at least {fewest_rows}"
        )));
    }
    Ok(())
}

fn check_spread(model: &Model, data: &Data) -> Result<()> {
    let mean_varies = model.mean.as_ref().is_some_and(|mean| mean.uses_inputs());
    let uses_inputs = mean_varies || !model.kernel.is_zero();
    if data.len() > 1
        && uses_inputs
        && data.extents[data.continuous()]
            .iter()
            .all(Extent::is_constant)
    {
        let name = printable(&data.inputs[0].name);
        let rows = counted(data.len(), "row");
        return Err(Error::data(format!(
            "'{name}' is the same in all {rows}; a fit needs at least 2 distinct values of x"
        )));
    }
    Ok(())
}

fn check_rejection_options(model: &Model, data: &Data, options: &Options) -> Result<()> {
    let (unusable, remedy) = if !options.method.has_posterior() {
        ("another method", Method::Bayes.as_remedy())
    } else if options.integrate {
        ("integration", Remedy::Disable(Setting::Integration))
    } else if !options.solver.is_auto() {
        ("a solver", Remedy::set(Setting::Solver, AUTO.name))
    } else if data.has_error_bars() {
        ("error bars", Remedy::Disable(Setting::ErrorBars))
    } else {
        return Ok(());
    };
    let likelihood = model.likelihood.name();
    let statement = format!(
        "{likelihood} noise is inferred by rejection sampling, which has no use for {unusable}"
    );
    Err(Error::unsupported(Message::new(statement).remedy(remedy)))
}

fn check_rejection_values(model: &Model, data: &Data, limit: f64) -> Result<()> {
    let likelihood = model.likelihood.name();
    let mut named = model.param_names().into_iter().zip(model.params());
    let open = named.find(|(_, param)| param.learned);
    if let (Some((name, _)), Some(suggested)) = (open, with_suggested_values(model, data)) {
        let name = printable(&name);
        let statement =
            format!("nothing is optimised under {likelihood} noise, so {name} needs a value");
        let suggestion = suggested.text(Style::Written);
        let message = Message::new(statement)
            .when("for a first try")
            .remedy(Remedy::UseModel(suggestion));
        return Err(Error::usage(message));
    }
    if limit == 0.0 {
        let message = format!("{likelihood}.limit must be greater than 0");
        return Err(Error::usage(message));
    }
    Ok(())
}

/// The model with a plausible value in each open place, if it has one and its likelihood lets nothing be optimised.
pub fn with_suggested_values(model: &Model, data: &Data) -> Option<Model> {
    model.likelihood.hard_limit()?;
    model.learned().next()?;
    let mut model = prepared(model, data);
    for param in model.learned_mut() {
        let value = match param.role {
            Role::Noise => SUGGESTED_LIMIT_IN_SDS * param.value,
            _ => param.value,
        };
        param.fix(to_digits(value, 2));
    }
    Some(model)
}
