//! Setting a parameter's value, fixing it, and giving it bounds or a prior.
//!
//! A learned value that is moved by hand is held beside the model's text, until `o` lets the optimiser have it back.
//! Fixing, freeing and constraining change the text itself.

use super::dial::Dial;
use crate::numerics::fit::{needs_level, with_level};
use crate::numerics::inference::setup::adapt;
use crate::numerics::model::{Formula, Scope, Symbol};
use crate::numerics::model::{Model, Style, leaves_a_choice};
use crate::numerics::param::Role;
use crate::numerics::param::{Param, Written};
use crate::study::explore::model_at_optimum;
use crate::tui::context::Context;
use crate::tui::document::Version;
use crate::tui::effect::{Effect, Response, refuse};
use crate::tui::list::cycled;
use crate::tui::typed;

/// The model at the values that are shown, even while its fit is on the way.
pub fn shown_values(context: &Context) -> Response<&Model> {
    match &context.document.version().by_hand {
        Some(model) => Ok(model),
        None => Ok(context.fit()?.leading_model()),
    }
}

pub fn set(dial: &Dial, value: f64, context: &Context) -> Response {
    set_among(shown_values(context)?.clone(), dial, value, context)
}

/// The other parameters take their values from `others`.
pub fn set_among(mut others: Model, dial: &Dial, value: f64, context: &Context) -> Response {
    let Dial { name, param, .. } = dial;
    if let Some(objection) = param.role.objection(value, param.learned) {
        return refuse(format!("{name} must be {objection}"));
    }
    if let Some((low, high)) = param.written.bounds
        && !(low..=high).contains(&value)
    {
        return refuse(format!(
            "that is outside the bounds that the model's text gives {name}"
        ));
    }
    if !param.learned {
        return rewrite(dial, &|param| param.fix(value), context);
    }
    if let Some(param) = others.param_mut(dial.id) {
        param.value = value;
    }
    let mut version = context.document.version().clone();
    version.by_hand = Some(others);
    Ok(Effect::commit(version))
}

pub fn toggle_fixed(dial: &Dial, context: &Context) -> Response {
    let Dial { name, param, .. } = dial;
    if param.learned {
        let fix = rewrite(dial, &|param| param.fix(dial.turned(0.0)), context)?;
        return Ok(fix.then_say(format!("{name} is fixed; o optimises the others")));
    }
    if dial.is_count() {
        return refuse(format!(
            "{name} is never learned; the Compare view ranks its values"
        ));
    }
    // A scale may be fixed at 0, but cannot be learned from there.
    let start = match param.role.objection(param.value, true) {
        Some(_) => dial.turned(1.0),
        None => param.value,
    };
    let free = rewrite(dial, &|param| param.start_at(start), context)?;
    Ok(free.then_say(format!("{name} is free; o optimises it")))
}

/// The formula's symbol whose value, or whose spread among the groups, this is.
pub fn symbol_of(dial: &Dial, context: &Context) -> Response<Symbol> {
    let symbols = shown_values(context)?
        .mean
        .iter()
        .flat_map(Formula::symbols);
    let is_of_formula = matches!(dial.param.role, Role::Free | Role::Spread);
    let stem = dial.param.name.split(['[', '.']).next().unwrap_or_default();
    match symbols
        .into_iter()
        .find(|symbol| is_of_formula && symbol.name == stem)
    {
        Some(symbol) => Ok(symbol),
        None => refuse(
            "only a formula's parameter can differ among groups; on the Model screen, group does that for a term",
        ),
    }
}

/// From shared to one for each group, to varying among them, and round again. A scope that cannot be fitted is passed over.
pub fn next_scope(dial: &Dial, context: &Context) -> Response {
    let Symbol { name, scope, .. } = symbol_of(dial, context)?;
    let written = written_model(context)?;
    let data = context.data()?;
    let options = context.settings().options()?;
    let after = |steps: isize| {
        let scope = Scope::ALL[cycled(scope as usize, steps, Scope::ALL.len())];
        let model = written.with_scope(&name, scope)?;
        adapt(&model, data, &options).map(|_| (scope, model.text(Style::Written)))
    };
    let (scope, text) = after(1).or_else(|error| after(2).map_err(|_| error))?;
    let news = match scope {
        Scope::Shared => "is shared by all the groups",
        Scope::Each => "has a value for each group",
        Scope::Vary => "varies among the groups, about a population's mean",
    };
    let edit = context.edit(|settings| settings.model = text);
    Ok(edit.then_say(format!("{name} {news}; g again moves on")))
}

/// A plain value is set. Anything else is read as a rule: a start, bounds or a prior.
pub fn take_typed(dial: &Dial, text: &str, context: &Context) -> Response {
    let not_a_value = match typed::value(text) {
        Ok(value) => return set(dial, value, context),
        Err(error) => error,
    };
    let looks_like_rule = text.contains(['~', '(']) || text.contains("..");
    if !looks_like_rule {
        return Err(not_a_value.into());
    }
    if dial.is_count() {
        return refuse(format!(
            "{} is never learned; give a whole number",
            dial.name
        ));
    }
    let rule = shown_values(context)?.parse_rule(dial.id, text)?;
    constrain(dial, rule, context)
}

/// Writes a rule into the model's text, for everything to be learned afresh.
fn constrain(dial: &Dial, rule: Written, context: &Context) -> Response {
    let model = written_model(context)?;
    let Some(id) = model.find_param(&dial.name) else {
        return refuse(format!("write {} in the model's text first", dial.name));
    };
    let text = model.with_rule(id, rule)?.text(Style::Written);
    let news = format!("The model is now {text}");
    Ok(context
        .edit(|settings| settings.model = text)
        .then_say(news))
}

/// The model whose text a change goes into: under `auto` or an average, the one that was chosen.
///
/// A fit may have terms that the text has not, such as an intercept, so its parameters are matched by name.
fn written_model(context: &Context) -> Response<Model> {
    let text = &context.settings().model;
    if leaves_a_choice(text) {
        return shown_values(context).cloned();
    }
    let data = context.data()?;
    let model = Model::parse(text, data)?;
    let seen = model.rows(data)?;
    if needs_level(&model, &seen, context.settings().method) {
        return Ok(with_level(&model, &seen));
    }
    Ok(model)
}

/// Changes one parameter in the model's text too, so that the change outlives the next optimisation.
fn rewrite(dial: &Dial, change: &dyn Fn(&mut Param), context: &Context) -> Response {
    let mut written = written_model(context)?;
    if let Some(id) = written.find_param(&dial.name)
        && let Some(param) = written.param_mut(id)
    {
        change(param);
    }
    let text = written.text(Style::Written);
    if dial.is_count() {
        // Another count is another model, to which the other values do not carry over.
        return Ok(context.edit(|settings| settings.model = text));
    }
    let mut version = context.document.version().clone();
    version.study.settings.model = text;
    hold(version, dial, change, context)
}

/// Changes one parameter, and holds the others where they are.
fn hold(
    mut version: Version,
    dial: &Dial,
    change: &dyn Fn(&mut Param),
    context: &Context,
) -> Response {
    let mut values = shown_values(context)?.clone();
    if let Some(param) = values.param_mut(dial.id) {
        change(param);
    }
    version.by_hand = Some(values);
    Ok(Effect::commit(version))
}

pub fn next_optimum(context: &Context) -> Response {
    let here = shown_values(context)?;
    let mut version = context.document.version().clone();
    let Some(best) = version.optimum.clone() else {
        return refuse("press o to find the optima first");
    };
    let count = best.tuning().optima.len();
    if count < 2 {
        return Ok(Effect::say("Only one optimum was found; o goes there"));
    }
    let is_here = |rank: &usize| {
        model_at_optimum(&best, *rank).is_some_and(|there| have_same_values(&there, here))
    };
    let current = match version.by_hand {
        Some(_) => (0..count).find(is_here),
        None => Some(0),
    };
    let next = current.map_or(0, |rank| cycled(rank, 1, count));
    let note = if next == 0 {
        version.by_hand = None;
        "the best"
    } else {
        version.by_hand = model_at_optimum(&best, next);
        "set by hand; o goes back to the best"
    };
    let news = format!("Optimum {} of {count}, {note}", next + 1);
    Ok(Effect::commit(version).then_say(news))
}

fn have_same_values(a: &Model, b: &Model) -> bool {
    a.params().zip(b.params()).all(|(a, b)| a.value == b.value)
}
