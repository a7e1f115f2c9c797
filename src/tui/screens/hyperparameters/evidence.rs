//! The evidence along one dial, and over two.

use super::dial::Dial;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::numerics::model::{Model, ParamId};
use crate::plot::{Axis, Figure, Heat, Ink, Mark, Point, Shape};
use crate::study::explore::{Evidence, optimum_values, path_values};
use crate::tui::context::Context;
use crate::tui::memo::Latest;
use crate::tui::pictures::{notice, ready};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;
use std::sync::Arc;

/// A cut is shown down to this far below its top, if it falls so far.
const CUT_DEPTH: f64 = 40.0;
/// It goes deeper if need be to show this share of the window, however sharp the peak.
const CUT_SHARE: f64 = 1.0 / 3.0;
/// A landscape's colours are spent on its best part, which is this share of it and at least this deep.
const LANDSCAPE_SHARE: f64 = 0.25;
const LEAST_LANDSCAPE_DEPTH: f64 = 3.0;

/// All that the evidence over `varied` depends on. Their own values are not part of it.
fn memo_key(varied: &[&Dial], fit: &Fit, context: &Context) -> String {
    let model = fit.leading_model();
    let mut others = Vec::new();
    for (id, param) in model.indexed_params() {
        if varied.iter().all(|dial| dial.id != id) {
            others.push(param.value);
        }
    }
    let windows = Vec::from_iter(varied.iter().map(|dial| (dial.id, dial.window)));
    let rows = (context.document.data_revision(), fit.data().len());
    let method = fit.options().method;
    format!("{:?}", (rows, method, model.param_names(), others, windows))
}

pub fn draw_cut(dial: &Dial, fit: &Arc<Fit>, context: &Context, surface: &mut Surface, area: Rect) {
    if dial.is_count() {
        let text = "The Compare view of the results ranks the degrees.";
        return notice(surface, area, Ink::Faint, text);
    }
    // It would slow the optimiser, and be out of date when that ends.
    let is_optimising = context.fits.is_fitting() && context.document.version().by_hand.is_none();
    let Some(points) = Evidence::cut_points(fit).filter(|_| !is_optimising) else {
        return;
    };
    let key = memo_key(&[dial], fit, context);
    let work = {
        let fit = fit.clone();
        let dial = dial.clone();
        move |control: &Control| cut(&fit, &dial, points, control)
    };
    let Some(figure) = ready(surface, area, context.memo.get("cut", &[&key], work)) else {
        return;
    };
    let mut figure = Figure::clone(&figure);
    let here = dial.on_axis(dial.param.value);
    figure.add("", Ink::Faint, Shape::Upright(here));
    let dot = Shape::Marks(Mark::Dot, vec![[here, fit.log_evidence()]]);
    figure.add("", Ink::Mean, dot);
    surface.figure(area, &figure);
}

fn cut(fit: &Fit, dial: &Dial, points: usize, control: &Control) -> Result<Figure> {
    let sweep = dial.sweep(points);
    let evidence = Evidence::cut(fit, &sweep, control)?;
    let holding = |share| evidence.depth_holding(share).unwrap_or(CUT_DEPTH);
    let depth = holding(CUT_SHARE).max(CUT_DEPTH).min(holding(1.0)).max(1.0);
    let range = (evidence.top - depth, evidence.top + 0.1 * depth);

    let mut figure = Figure::new(dial.axis(), Axis::named("log evidence").over(range));
    let xs = Vec::from_iter(sweep.values.iter().map(|value| dial.on_axis(*value)));
    let ys = evidence
        .values
        .iter()
        .map(|value| value.unwrap_or(f64::NAN));
    figure.add("", Ink::Series(0), Shape::line(&xs, ys));
    Ok(figure)
}

pub fn draw_landscape(
    pair: [&Dial; 2],
    fit: &Arc<Fit>,
    context: &Context,
    surface: &mut Surface,
    area: Rect,
) {
    let Some(landscape) = ready(surface, area, latest_landscape(pair, fit, context)) else {
        return;
    };
    let mut figure = landscape.figure.clone();
    if let Some(best) = &context.document.version().optimum {
        figure.add(
            "path",
            Ink::Data,
            Shape::Line(placed(pair, best, path_values)),
        );
        let optima = placed(pair, best, optimum_values);
        figure.add("optima", Ink::Data, Shape::Marks(Mark::Diamond, optima));
    }
    let here = pair.map(|dial| dial.on_axis(dial.param.value));
    figure.add("here", Ink::Data, Shape::Marks(Mark::Cursor, vec![here]));
    surface.figure(area, &figure);
}

struct Landscape {
    figure: Figure,
    /// On each side.
    points: usize,
    /// As in [`Evidence`].
    models: Vec<Option<Model>>,
}

/// The optimiser's fit, if the landscape is a profile of it: the user has fixed or freed no other value since.
fn profiled<'a>(pair: [&Dial; 2], fit: &Fit, context: &'a Context) -> Option<&'a Arc<Fit>> {
    let ids = pair.map(|dial| dial.id);
    let best = context.document.version().optimum.as_ref()?;
    let by_hand = context.document.version().by_hand.as_ref();
    let fixed_others = |model: &Model| {
        let others = model.indexed_params().filter(|(id, _)| !ids.contains(id));
        Vec::from_iter(others.map(|(_, param)| (!param.learned).then_some(param.value)))
    };
    let is_same =
        fixed_others(by_hand.unwrap_or(fit.leading_model())) == fixed_others(best.leading_model());
    (is_same && Evidence::can_profile(best, ids)).then_some(best)
}

fn latest_landscape(pair: [&Dial; 2], fit: &Arc<Fit>, context: &Context) -> Latest<Landscape> {
    let fit = profiled(pair, fit, context).unwrap_or(fit).clone();
    let key = memo_key(&pair, &fit, context);
    let [across, up] = pair.map(Dial::clone);
    let work = move |control: &Control| landscape(&fit, &across, &up, control);
    context.memo.get("landscape", &[&key], work)
}

/// The shown model with the pair at `place`, and its other values as the profile has them near there.
pub fn profiled_at(pair: [&Dial; 2], place: [f64; 2], context: &Context) -> Option<Model> {
    let best = profiled(pair, context.fits.shown()?, context)?;
    let landscape = latest_landscape(pair, best, context)?.ok()?;
    let node = |side: usize| {
        (pair[side].window.fraction(place[side]) * (landscape.points - 1) as f64).round() as usize
    };
    let nearest = landscape
        .models
        .get(node(1) * landscape.points + node(0))?
        .as_ref()?;
    let mut model = context
        .document
        .version()
        .by_hand
        .as_ref()
        .unwrap_or(best.leading_model())
        .clone();
    for (id, optimised) in nearest.indexed_params() {
        let side = pair.iter().position(|dial| dial.id == id);
        model.param_mut(id)?.value = side.map_or(optimised.value, |side| place[side]);
    }
    Some(model)
}

fn landscape(fit: &Fit, across: &Dial, up: &Dial, control: &Control) -> Result<Landscape> {
    let points = Evidence::landscape_points(fit);
    let evidence = Evidence::landscape(fit, &across.sweep(points), &up.sweep(points), control)?;
    let depth = evidence.depth_holding(LANDSCAPE_SHARE).unwrap_or(CUT_DEPTH);
    // The floor keeps the cliffs beyond the best part from blurring inwards.
    let floor = evidence.top - depth.max(LEAST_LANDSCAPE_DEPTH);
    let floored = |value: &Option<f64>| value.unwrap_or(floor).max(floor);
    let heat = Heat::new(points, evidence.values.iter().map(floored).collect());

    let mut figure = Figure::new(across.axis(), up.axis());
    figure.add("log evidence", Ink::Data, Shape::Heat(heat));
    let has_others = fit
        .leading_model()
        .params()
        .filter(|param| param.role.is_learnable())
        .count()
        > 2;
    figure.title = match evidence.models.is_empty() {
        false => "other values optimised".into(),
        true if has_others => "other values held".into(),
        true => String::new(),
    };
    Ok(Landscape {
        figure,
        points,
        models: evidence.models,
    })
}

/// Points on the landscape, from a list of values for each of its parameters.
fn placed(
    [across, up]: [&Dial; 2],
    fit: &Fit,
    values: fn(&Fit, ParamId) -> Vec<f64>,
) -> Vec<Point> {
    let pairs = values(fit, across.id).into_iter().zip(values(fit, up.id));
    pairs
        .map(|(x, y)| [across.on_axis(x), up.on_axis(y)])
        .collect()
}
