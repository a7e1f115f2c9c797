//! The edits that the Model screen makes to the model's tree.

use super::menu::{Offer, usual_kernel};
use crate::error::{Error, Result};
use crate::numerics::data::Data;
use crate::numerics::inference::Method;
use crate::numerics::kernel::Kernel;
use crate::numerics::model::{AUTO_MODEL, Draft, Model, Part, Path, Piece, Style, named_models};
use crate::study::completed_model;
use crate::study::explore::has_weights_only;
use crate::tui::context::Context;
use crate::tui::effect::Effect;

/// How an entry of the menu joins the model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Join {
    Replace,
    Add,
    Multiply,
}

/// The model that edits start from: under `auto` or an average, the one that was chosen, if any yet.
pub fn current(context: &Context) -> Option<Model> {
    let text = context.document.explicit_model()?;
    Model::parse(&text, context.data().ok()?).ok()
}

/// The model's text after an entry has joined it. `underlined` is an index into its parts.
pub fn proposal(offer: Offer, join: Join, underlined: usize, context: &Context) -> Result<String> {
    let text = match (offer, join) {
        (Offer::Term(text), _) => text.into(),
        (Offer::Formula(text), _) => along_the_plot(text, context)?,
        (Offer::Keep | Offer::OwnFormula, Join::Replace) => {
            return Ok(context.settings().model.clone());
        }
        (Offer::Model(text), Join::Replace) => return Ok(text.into()),
        (Offer::Auto, Join::Replace) => return Ok(AUTO_MODEL.into()),
        _ => return Err(Error::usage("first highlight a term with ↑ and ↓")),
    };
    let data = context.data()?;
    let piece = Piece::parse(&text, data)?;
    let model = match (current(context), Draft::parse(&text)) {
        (Some(model), Some(formula)) if join == Join::Add => {
            model.with_formula_added(formula, data)?
        }
        (Some(model), _) => joined(&model, piece, join, underlined)?,
        (None, _) => alone(&text, piece, join, data)?,
    };
    Ok(model.text(Style::Written))
}

/// With the input that runs across the plots as its x.
fn along_the_plot(text: &str, context: &Context) -> Result<String> {
    let data = context.data()?;
    Ok(match Draft::parse(text) {
        Some(draft) => draft
            .along(context.viewport.along(data), &data.inputs)
            .text(),
        None => text.into(),
    })
}

/// A likelihood alone would leave no curve, so it gets a kernel.
fn alone(text: &str, piece: Piece, join: Join, data: &Data) -> Result<Model> {
    match piece {
        _ if join == Join::Multiply => Err(nothing_to_multiply()),
        Piece::Likelihood(_) => Model::parse(usual_kernel(), data)?.with_piece(piece),
        Piece::Kernel(_) | Piece::Mean(_) => Model::parse(text, data),
    }
}

fn joined(model: &Model, piece: Piece, join: Join, underlined: usize) -> Result<Model> {
    match (piece, join, target(model, underlined)) {
        (Piece::Kernel(factor), Join::Multiply, Some(path)) => model.with_factor(&path, factor),
        (_, Join::Multiply, _) => Err(nothing_to_multiply()),
        (Piece::Kernel(kernel), Join::Replace, Some(path)) => model.with_replacement(&path, kernel),
        // Each is added before the other goes, since a model that is left with nothing gets a noise term.
        (Piece::Kernel(kernel), Join::Replace, None) => model.with_kernel(kernel)?.with_mean(None),
        (Piece::Mean(mean), Join::Replace, _) => {
            let no_kernel = Kernel::sum(Vec::new());
            // A formula is a new start, and is fitted to the rows as they are.
            let plain = model.without_part(Part::Logs)?;
            plain.with_mean(Some(mean))?.with_kernel(no_kernel)
        }
        (piece, _, _) => model.with_piece(piece),
    }
}

/// The underlined part if it is an addend of the kernel, or else the first addend.
fn target(model: &Model, underlined: usize) -> Option<Path> {
    match model.parts().get(underlined) {
        Some(Part::Addend(index)) => Some(Path::addend(*index)),
        _ if model.kernel.addends().is_empty() => None,
        _ => Some(Path::addend(0)),
    }
}

fn nothing_to_multiply() -> Error {
    Error::usage("only covariance terms multiply; + adds this one")
}

/// As [`proposal`], with a value to adjust from for whatever its likelihood will not optimise.
pub fn completed(offer: Offer, join: Join, underlined: usize, context: &Context) -> Result<String> {
    let text = proposal(offer, join, underlined, context)?;
    Ok(completed_model(&text, context.data()?))
}

pub fn without_part(underlined: usize, context: &Context) -> Result<String> {
    if let Some(model) = current(context)
        && let Some(&part) = model.parts().get(underlined)
        && model.part_text(part, Style::Written).is_some()
    {
        return Ok(model.without_part(part)?.text(Style::Written));
    }
    Err(Error::usage(
        "nothing to delete here; to fit without noise, press e and write noise(0)",
    ))
}

/// Steps the first whole number of the model, such as a degree or a count of bumps.
pub fn with_count_stepped(step: isize, context: &Context) -> Result<String> {
    let missing = || Error::usage("this model has no degree; choose poly on the Model screen");
    let model = current(context).ok_or_else(missing)?;
    let count = model
        .indexed_params()
        .find(|(_, param)| param.role.is_count());
    let (id, param) = count.ok_or_else(missing)?;
    let value = param.value + step as f64;
    if let Some(objection) = param.role.objection(value, false) {
        let message = format!("the {} must be {objection}", param.name);
        return Err(Error::usage(message));
    }
    Ok(model.with_fixed(id, value)?.text(Style::Written))
}

/// Makes `text` the model, and leaves a method that cannot fit it.
pub fn adopt(text: String, context: &Context) -> Result<Effect> {
    let needs_prior = !named_models(&text, context.data()?)?
        .iter()
        .all(has_weights_only);
    if !needs_prior || context.settings().method.has_weight_prior() {
        return Ok(context.edit(|settings| settings.model = text));
    }
    let edit = context.edit(|settings| {
        settings.model = text;
        settings.method = Method::Bayes;
    });
    Ok(edit.then_say("Least squares cannot fit this model, so the method is now Bayes"))
}
