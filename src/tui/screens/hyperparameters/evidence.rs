//! The evidence along one dial, and over two.

use super::dial::Dial;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::numerics::model::ParamId;
use crate::plot::{Axis, Figure, Heat, Ink, Mark, Point, Shape};
use crate::study::explore::{Evidence, optimum_values, path_values};
use crate::tui::context::Context;
use crate::tui::pictures::{notice, ready};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;
use std::sync::Arc;

/// A cut is shown down to this far below its top, if it falls so far.
const CUT_DEPTH: f64 = 40.0;
/// It goes deeper if need be to show this share of the window, however sharp the peak.
const CUT_SHARE: f64 = 1.0 / 3.0;
/// A landscape's colours are spent on its best part, which is this share of it and at least this deep.
const LANDSCAPE_SHARE: f64 = 0.4;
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
    let key = memo_key(&pair, fit, context);
    let work = {
        let fit = fit.clone();
        let [across, up] = pair.map(Dial::clone);
        move |control: &Control| landscape(&fit, &across, &up, control)
    };
    let Some(figure) = ready(surface, area, context.memo.get("landscape", &[&key], work)) else {
        return;
    };
    let mut figure = Figure::clone(&figure);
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

fn landscape(fit: &Fit, across: &Dial, up: &Dial, control: &Control) -> Result<Figure> {
    let points = Evidence::landscape_points(fit);
    let evidence = Evidence::landscape(fit, &across.sweep(points), &up.sweep(points), control)?;
    let depth = evidence.depth_holding(LANDSCAPE_SHARE).unwrap_or(CUT_DEPTH);
    // The floor keeps the cliffs beyond the best part from blurring inwards.
    let floor = evidence.top - depth.max(LEAST_LANDSCAPE_DEPTH);
    let floored = |value: &Option<f64>| value.unwrap_or(floor).max(floor);
    let heat = Heat::new(points, evidence.values.iter().map(floored).collect());

    let mut figure = Figure::new(across.axis(), up.axis());
    figure.add("log evidence", Ink::Data, Shape::Heat(heat));
    Ok(figure)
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
