//! Rough fits to show while the real one is made, and fitted models in a form that people can edit.

use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::fit::{Fit, Ranked, fit_text};
use crate::numerics::inference::Options;
use crate::numerics::kernel::{Kernel, roughest_with_slope};
use crate::numerics::model::{Average, Model, Style, default_term};
use crate::numerics::param::{Param, Role};
use crate::numerics::solver::AUTO;
use crate::text::to_digits;
use std::sync::Arc;

/// A fit to no more rows comes soon enough by itself.
const MOST_ROWS_UNPREVIEWED: usize = 4000;
/// Any solver fits this many in a moment.
const PREVIEW_ROWS: usize = 400;
/// The default model fits dozens of structures, and takes over a fifth of a second on more rows than this.
const MOST_ROWS_UNSKETCHED: usize = 30;
/// Several inputs need the dense solver and a length for each, so a sketch of them has fewer rows.
const SKETCH_ROWS_OFF_AXIS: usize = 150;
/// The evidence is sharp in a location, a period or a formula's parameter, so their starts keep more digits.
const SHARP_DIGITS: usize = 8;
const BROAD_DIGITS: usize = 3;

/// The model `text` fitted to some of many rows. None if the rows are few, or that fails.
pub fn quick_fit(data: &Data, text: &str, options: &Options, control: &Control) -> Option<Fit> {
    if data.len() <= MOST_ROWS_UNPREVIEWED {
        return None;
    }
    let some = Arc::new(data.thinned(PREVIEW_ROWS));
    fit_text(&some, text, &rough(options), &control.silent()).ok()
}

/// What stands in for the default model while that is chosen: one flexible term, on some of the rows. None if the rows
/// are few, or that fails.
pub fn sketch(data: &Data, options: &Options, control: &Control) -> Option<Fit> {
    if data.len() <= MOST_ROWS_UNSKETCHED {
        return None;
    }
    let rows = data.axis().map_or(SKETCH_ROWS_OFF_AXIS, |_| PREVIEW_ROWS);
    let some = Arc::new(data.thinned(rows));
    let term = default_term(roughest_with_slope(), &some.inputs, None).ok()?;
    let model = Model::of_kernel(Kernel::Term(term), &some).ok()?;
    Fit::learn(&some, &model, &rough(options), &control.silent()).ok()
}

/// A model of the search, at its values, on some of the rows.
pub fn leader_preview(
    data: &Data,
    leader: &Ranked,
    options: &Options,
    control: &Control,
) -> Option<Fit> {
    let some = Arc::new(data.thinned(PREVIEW_ROWS));
    let model = Model::parse(&leader.model_free, &some).ok()?;
    Fit::hold(&some, &model.started(), &rough(options), &control.silent()).ok()
}

/// A model of a ranking on all the rows, at the values that it was ranked by.
pub fn at_its_values(
    data: &Arc<Data>,
    ranked: &Ranked,
    options: &Options,
    control: &Control,
) -> Result<Fit> {
    if let Some(failure) = &ranked.failure {
        return Err(failure.clone());
    }
    let model = Model::parse(&ranked.model_free, data)?;
    Fit::hold(data, &model.started(), &rough(options), &control.silent())
}

/// The solver that was chosen for all the rows may not suit a few.
fn rough(options: &Options) -> Options {
    Options {
        solver: &AUTO,
        integrate: false,
        ..*options
    }
}

/// A model's text with its starts rounded.
pub fn readable(text: &str, data: &Data) -> String {
    if let Ok(Some(mut average)) = Average::parse(text) {
        for member in &mut average.members {
            member.text = readable(&member.text, data);
        }
        return average.text();
    }
    let Ok(mut model) = Model::parse(text, data) else {
        return text.into();
    };
    for param in model.learned_mut() {
        round_start(param);
    }
    model.text(Style::Written)
}

/// Rounding could carry a start past its bounds, so one that has bounds is left.
fn round_start(param: &mut Param) {
    let (Some(start), None) = (param.written.value, param.written.bounds) else {
        return;
    };
    let is_sharp = param.role.is_place() || matches!(param.role, Role::Period | Role::Free);
    let round = to_digits(start, if is_sharp { SHARP_DIGITS } else { BROAD_DIGITS });
    if param.role.objection(round, true).is_none() {
        param.start_at(round);
    }
}
