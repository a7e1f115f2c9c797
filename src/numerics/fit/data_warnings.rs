//! What is wrong with the rows for this model, whatever the fit finds.

use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::inference::least_squares::belongs_to_weight_prior;
use crate::numerics::inference::{Inferred, Method};
use crate::numerics::kernel::Basis;
use crate::numerics::model::Model;
use crate::numerics::model::Scope;
use crate::numerics::thresholds::{FEWEST_ROWS_TO_AVERAGE, FEWEST_ROWS_TO_PLUG_IN};
use crate::text::{counted, printable};

const FEWEST_ROWS_PER_VALUE: usize = 2;
/// The cosine between two effects. Above it, what sets them apart is under a seventh of what they share.
const ALIKE_EFFECTS: f64 = 0.99;

pub fn data_warnings(data: &Data, model: &Model) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if data.len() > 1 {
        warnings.extend(constant_output(data));
        warnings
            .extend((0..data.inputs.len()).filter_map(|input| constant_input(data, model, input)));
    }
    warnings.extend(model.formula_warnings(&data.output));
    warnings.extend(confounded_spreads(data, model));
    warnings
}

/// A population's parameters vary independently. If two have nearly one effect, as a line's intercept and slope have
/// far from x = 0, no group can then differ from another in the little that sets those two apart.
fn confounded_spreads(data: &Data, model: &Model) -> Option<Warning> {
    let (formula, grouping) = model.population()?;
    let mut pooled = formula.pooled();
    for (param, symbol) in pooled.params.iter_mut().zip(&grouping.symbols) {
        param.learned = symbol.scope == Scope::Vary;
    }
    let (_, effects) = pooled.with_jacobian(&data.x);
    let names = Vec::from_iter(grouping.with_scope(Scope::Vary).map(|symbol| &symbol.name));
    let mut pairs =
        (0..names.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let are_alike = |&[a, b]: &[usize; 2]| {
        let [a, b] = [effects.column(a), effects.column(b)];
        a.dot(&b).abs() > ALIKE_EFFECTS * a.norm() * b.norm()
    };
    let [first, second] = pairs.find(are_alike)?.map(|index| printable(names[index]));
    let message = Message::new(format!(
        "{first} and {second} have nearly the same effect on these rows, yet vary independently, so the groups are held too alike"
    ));
    let message =
        message.advice("measure x from a value within the data, as in b*(x - 2020-01-01)");
    Some(Warning::new(WarningKind::IllConditioned, message))
}

fn constant_output(data: &Data) -> Option<Warning> {
    if data.y_sd > 0.0 {
        return None;
    }
    let name = printable(&data.output.name);
    let value = data.output.show(data.reading(0));
    let message = Message::new(format!(
        "'{name}' is {value} in every row, so the bands say nothing"
    ))
    .remedy(Remedy::Choose(Setting::Output));
    Some(Warning::new(WarningKind::ConstantY, message))
}

fn constant_input(data: &Data, model: &Model, input: usize) -> Option<Warning> {
    if !data.extents[input].is_constant() {
        return None;
    }
    let name = &data.inputs[input].name;
    let statement = format!(
        "'{}' is the same in every row, so nothing is learned about it",
        printable(name)
    );
    let mut message = Message::new(statement);
    if model.means_the_same_of_fewer_inputs() {
        message = message.remedy(Remedy::DropInput(name.clone()));
    }
    Some(Warning::new(WarningKind::ConstantX, message))
}

pub fn few_rows_warning(rows: usize, inferred: &Inferred, method: Method) -> Option<Warning> {
    if inferred.is_automatic && !inferred.ensemble.is_empty() {
        return resting_on_priors(rows);
    }
    let learned = inferred.model.learned().count();
    unsettled(rows, learned).or_else(|| plugged_in(rows, inferred, method))
}

fn resting_on_priors(rows: usize) -> Option<Warning> {
    let statement = format!(
        "{} cannot tell a curve from scatter, so the bands rest mostly on the priors",
        counted(rows, "row")
    );
    (rows < FEWEST_ROWS_TO_AVERAGE).then(|| Warning::new(WarningKind::FewRows, statement))
}

fn unsettled(rows: usize, learned: usize) -> Option<Warning> {
    if rows >= FEWEST_ROWS_PER_VALUE * learned {
        return None;
    }
    let statement = format!(
        "{} can hardly settle {}",
        counted(rows, "row"),
        counted(learned, "value")
    );
    let message = Message::new(statement)
        .advice("fix some")
        .remedy(Remedy::Enable(Setting::Integration));
    Some(Warning::new(WarningKind::FewRows, message))
}

/// A regression allows for its learned noise through Student's t, and for its learned sds by widening its prior.
/// Other bands allow for nothing that was learned.
fn plugged_in(rows: usize, inferred: &Inferred, method: Method) -> Option<Warning> {
    let model = &inferred.model;
    let hyperparameters = model.learned().count() - model.learned_in_mean();
    let plugs_in = method.has_posterior() && !is_regression(model) && inferred.ensemble.is_empty();
    if !plugs_in || rows >= FEWEST_ROWS_TO_PLUG_IN * hyperparameters {
        return None;
    }
    let statement = format!(
        "the bands take {} as certain, which on {} makes them too narrow",
        counted(hyperparameters, "learned value"),
        counted(rows, "row")
    );
    let message = Message::new(statement).remedy(Remedy::Enable(Setting::Integration));
    Some(Warning::new(WarningKind::FewRows, message))
}

/// A formula alone, or weights of which only the sds are learned.
fn is_regression(model: &Model) -> bool {
    let mut learned = model.kernel.params().filter(|param| param.learned);
    Basis::covers_all(&model.kernel) && learned.all(|param| belongs_to_weight_prior(param.role))
}
