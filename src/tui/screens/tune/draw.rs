//! The dials, the evidence along one and over two, and the fit that they give.

use super::dial::{Dial, dials, values_in};
use super::{VIEWS, View};
use crate::numerics::fit::Fit;
use crate::numerics::param::ParamId;
use crate::plot::{Axis, Figure, Heat, Ink, Mark, Shape};
use crate::report::fit::shown_estimate;
use crate::text::{counted, rounded};
use crate::tui::app::App;
use crate::tui::fitting::Freshness;
use crate::tui::job::Purpose;
use crate::tui::options::method_name;
use crate::tui::screens::picture::{self, Lines};
use crate::tui::screens::{model, notice, ready, show};
use crate::tui::widgets::{Surface, fitted, scrolled};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// The evidence is shown down to this far below its top.
const DEPTH: f64 = 40.0;
/// Dense evidence on more rows takes too long to compute unasked.
const MOST_DENSE_ROWS: usize = 2500;

fn shown_dials(app: &App, fit: &Fit) -> Vec<Dial> {
    dials(
        app.version.by_hand.as_ref().unwrap_or(fit.leading_model()),
        fit,
        app.version.optimum.as_deref(),
    )
}

pub fn status(app: &App) -> String {
    let shown = app
        .shown
        .as_ref()
        .filter(|_| !matches!(app.freshness, Freshness::Failed(_)));
    let dials = shown.map(|fit| shown_dials(app, fit)).unwrap_or_default();
    app.tune_screen
        .chosen(&dials)
        .map(|dial| format!("{}: {}", dial.param.name, dial.param.about))
        .unwrap_or_default()
}

pub fn screen(app: &App, surface: &mut Surface, area: Rect) {
    let Some(fit) = picture::shown(app, surface, area) else {
        return;
    };
    let ([mut left, mut right], view) = (
        surface.divide(area, (area.width * 9 / 20).min(42 + area.width / 16)),
        app.tune_screen.view,
    );
    if !fit.has_evidence() && view == View::Landscape {
        return notice(
            surface,
            area,
            Ink::Data,
            "No rows are left over, so there is no evidence to map. L goes back.",
        );
    }
    let dials = shown_dials(app, &fit);
    draw_dials(app, &dials, surface, &mut left);
    draw_standing(app, &fit, &dials, surface, &mut left);
    surface.line(
        &mut right,
        surface.tabs(VIEWS.map(|(each, name)| (name, each == view))),
    );
    if [View::Fit, View::Draws].contains(&view) {
        picture::say_held(app, surface, &mut right, 2);
    }
    match view {
        View::Fit => draw_fit(app, &fit, Lines::Mean, surface, right),
        View::Draws => draw_fit(
            app,
            &fit,
            Lines::Draws(3, app.study().settings.seed),
            surface,
            right,
        ),
        View::Landscape => {
            draw_fit(app, &fit, Lines::Mean, surface, left);
            return draw_landscape(app, &fit, &dials, surface, right);
        }
        View::Covariance => {
            let (fit, slice) = (fit.clone(), app.curve.line(fit.data()));
            let key = (app.revisions.fit, slice.clone());
            show(
                surface,
                right,
                app.memo.get("covariance", key, move |_| {
                    model::covariance(fit.leading_model(), fit.data(), &slice)
                }),
            );
        }
    }
    if let Ok(dial) = app.tune_screen.chosen(&dials) {
        draw_profile(app, &fit, dial, surface, left);
    }
}

/// On axes that stay put while the values move.
fn draw_fit(app: &App, fit: &Arc<Fit>, lines: Lines, surface: &mut Surface, area: Rect) {
    let Some(mut figure) = picture::figure(app, fit, lines, surface, area) else {
        return;
    };
    let mut rows = figure.clone();
    rows.layers
        .retain(|layer| matches!(layer.shape, Shape::Points(_)));
    figure.y.range = Some(figure.y.scale.part(rows.ranges()[1], -0.15, 1.15));
    if area.height < 14 {
        figure
            .layers
            .iter_mut()
            .for_each(|layer| layer.label.clear());
    }
    surface.figure(area, &figure);
}

fn draw_dials(app: &App, dials: &[Dial], surface: &mut Surface, area: &mut Rect) {
    let room = usize::from(area.width).saturating_sub(4);
    let values = dials
        .iter()
        .map(|dial| dial.shown.width())
        .fold(6, usize::max);
    let names = dials
        .iter()
        .map(|dial| dial.name.width())
        .max()
        .unwrap_or(0)
        .min(room.saturating_sub(values + 6));
    let length = room.saturating_sub(names + values).clamp(1, 24);
    let chosen = app.tune_screen.chosen.min(dials.len().saturating_sub(1));
    for index in scrolled(
        chosen,
        dials.len(),
        (area.height / 3).max(area.height.saturating_sub(14)).max(1),
    ) {
        let dial = &dials[index];
        let knob = (dial.position() * (length - 1) as f64).round() as usize;
        let mut spans = vec![Span::raw(format!(
            "{} {:>values$} ",
            fitted(&dial.name, names),
            dial.shown
        ))];
        match dial.param.learned {
            true => spans.extend([
                surface.faint("─".repeat(knob)),
                surface.inked(Ink::Accent, "●"),
                surface.faint("─".repeat(length - 1 - knob)),
            ]),
            false => spans.push(surface.faint("fixed")),
        }
        surface.item(area, index == chosen, spans);
    }
}

/// The evidence against the optimiser's, and what is known of the chosen value.
fn draw_standing(app: &App, fit: &Fit, dials: &[Dial], surface: &mut Surface, area: &mut Rect) {
    if !fit.has_evidence() {
        let text = "\nLeast squares meets every row, so the noise and the evidence are unknown. m changes the method.";
        return surface.paragraph(area, Ink::Alert, text);
    }
    let measure = if fit.options().is_least_squares() {
        "  log lik. "
    } else {
        "  log evidence "
    };
    let method = surface.faint(format!(" {}", method_name(fit.options().method)));
    let optima = fit.tuning().optima.len();
    let standing = match (&app.version.by_hand, &app.version.optimum) {
        (Some(_), Some(best)) => format!(
            "{:+.1} by hand; o optimises",
            fit.log_evidence - best.log_evidence
        ),
        (Some(_), None) => "by hand; o optimises".into(),
        (None, _) if optima == 0 => "nothing to optimise".into(),
        (None, _) if optima == 1 => "optimised; all starts agree".into(),
        (None, _) => format!("optimised; best of {optima} optima"),
    };
    surface.line(area, "");
    surface.line(
        area,
        vec![
            Span::raw(measure),
            format!("{:.1}", fit.log_evidence).bold(),
            method,
        ],
    );
    surface.line(area, surface.faint(format!("  {standing}")));
    let dial = app.tune_screen.chosen(dials).ok();
    let found = dial.and_then(|dial| {
        Some((
            dial,
            fit.parameters()
                .iter()
                .find(|estimate| estimate.id.index() == dial.place)?,
        ))
    });
    let Some((dial, estimate)) = found.filter(|_| app.tune_screen.view != View::Landscape) else {
        return;
    };
    let value = |value: f64| dial.param.show(value, &fit.data().inputs, 3);
    if let Some(interval) = estimate.marginal {
        surface.line(
            area,
            format!(
                "  95% within {} to {}",
                value(interval.lower),
                value(interval.upper)
            ),
        );
        let draws = counted(interval.effective_draws as usize, "good draw");
        surface.line(
            area,
            surface.faint(format!("  R-hat {}, {draws}", rounded(interval.r_hat, 3))),
        );
    } else {
        let (value, error) = shown_estimate(fit, estimate);
        let known = error.map(|error| format!("  {} {value} ± {error}", dial.param.name));
        surface.line(area, surface.faint(known.unwrap_or_default()));
    }
}

/// What the evidence over `varied` depends on.
fn memo_key(app: &App, fit: &Fit, varied: &[&Dial]) -> String {
    let others = fit
        .leading_model()
        .params()
        .enumerate()
        .filter(|(place, _)| varied.iter().all(|dial| dial.place != *place));
    let others = Vec::from_iter(others.map(|(_, param)| param.value));
    let windows = Vec::from_iter(varied.iter().map(|dial| (&dial.name, dial.window)));
    format!(
        "{:?}",
        (
            app.revisions.data,
            fit.data().len(),
            fit.options().method,
            fit.leading_model().param_names(),
            others,
            windows
        )
    )
}

fn draw_profile(app: &App, fit: &Arc<Fit>, dial: &Dial, surface: &mut Surface, area: Rect) {
    if dial.is_count() {
        return notice(
            surface,
            area,
            Ink::Faint,
            "The Compare view of the results ranks the degrees.",
        );
    }
    if !fit.has_evidence()
        || app.jobs.purpose() == Some(Purpose::Fit)
        || (fit.summary().solver == "dense" && fit.data().len() > MOST_DENSE_ROWS)
    {
        return;
    }
    let (source, along) = (fit.clone(), dial.clone());
    let profile = app
        .memo
        .get("profile", memo_key(app, fit, &[dial]), move |control| {
            let values = along.scale.steps(
                along.window,
                if source.data().len() > 500 { 21 } else { 41 },
            );
            let evidence = source.evidence_with(
                &Vec::from_iter(
                    values
                        .iter()
                        .map(|value| vec![(ParamId::from_index(along.place), *value)]),
                ),
                control,
            )?;
            let finite = || evidence.iter().flatten().copied();
            let top = finite().fold(f64::MIN, f64::max);
            // Deep enough to show a third of the window, however sharp the peak.
            let mut drops = Vec::from_iter(finite().map(|value| top - value));
            drops.sort_by(f64::total_cmp);
            let depth = drops
                .get(drops.len() / 3)
                .map_or(DEPTH, |drop| drop.max(DEPTH).min(drops[drops.len() - 1]))
                .max(1.0);
            let y = Axis::named("log evidence").over((top - depth, top + 0.1 * depth));
            let mut figure = Figure::new(along.axis(), y);
            let xs = Vec::from_iter(values.iter().map(|value| along.on_axis(*value)));
            figure.add(
                "",
                Ink::Series(0),
                Shape::line(&xs, evidence.iter().map(|value| value.unwrap_or(f64::NAN))),
            );
            Ok(figure)
        });
    let Some(figure) = ready(surface, area, profile) else {
        return;
    };
    let (mut figure, here) = (Figure::clone(&figure), dial.on_axis(dial.param.value));
    figure.add("", Ink::Faint, Shape::Upright(here));
    figure.add(
        "",
        Ink::Mean,
        Shape::Marks(Mark::Dot, vec![[here, fit.log_evidence]]),
    );
    surface.figure(area, &figure);
}

fn draw_landscape(app: &App, fit: &Arc<Fit>, dials: &[Dial], surface: &mut Surface, area: Rect) {
    let pair = match app.tune_screen.pair(dials) {
        Ok(pair) => pair,
        Err(error) => return notice(surface, area, Ink::Data, &error.to_string()),
    };
    let (source, [across, up]) = (fit.clone(), pair.map(Dial::clone));
    let landscape = app
        .memo
        .get("landscape", memo_key(app, fit, &pair), move |control| {
            let count = if source.data().len() > 200 { 17 } else { 41 };
            let (xs, ys) = (
                across.scale.steps(across.window, count),
                up.scale.steps(up.window, count),
            );
            let changes = ys.iter().flat_map(|y| {
                xs.iter().map(|x| {
                    vec![
                        (ParamId::from_index(across.place), *x),
                        (ParamId::from_index(up.place), *y),
                    ]
                })
            });
            let values = source.evidence_with(&changes.collect::<Vec<_>>(), control)?;
            let top = values.iter().flatten().copied().fold(f64::MIN, f64::max);
            let mut drops = Vec::from_iter(values.iter().flatten().map(|value| top - value));
            drops.sort_by(f64::total_cmp);
            // The colours are spent on the best part; the floor keeps the cliffs beyond it from blurring inwards.
            let floor = top
                - drops
                    .get(drops.len() * 2 / 5)
                    .map_or(DEPTH, |drop| drop.max(3.0));
            let heat = Heat::new(
                count,
                values
                    .iter()
                    .map(|value| value.unwrap_or(floor).max(floor))
                    .collect(),
            );
            let mut figure = Figure::new(across.axis(), up.axis());
            figure.add("log evidence", Ink::Data, Shape::Heat(heat));
            Ok(figure)
        });
    let Some(figure) = ready(surface, area, landscape) else {
        return;
    };
    let mut figure = Figure::clone(&figure);
    if let Some(best) = &app.version.optimum {
        let placed = |lists: Vec<&Vec<f64>>| {
            let [xs, ys] = pair.map(|dial| values_in(best, dial.place, lists.iter().copied()));
            Vec::from_iter(
                xs.into_iter()
                    .zip(ys)
                    .map(|(x, y)| [pair[0].on_axis(x), pair[1].on_axis(y)]),
            )
        };
        figure.add(
            "path",
            Ink::Data,
            Shape::Line(placed(best.tuning().path.iter().collect())),
        );
        let optima = placed(
            best.tuning()
                .optima
                .iter()
                .map(|optimum| &optimum.values)
                .collect(),
        );
        figure.add("optima", Ink::Data, Shape::Marks(Mark::Diamond, optima));
    }
    figure.add(
        "here",
        Ink::Data,
        Shape::Marks(
            Mark::Cursor,
            vec![pair.map(|dial| dial.on_axis(dial.param.value))],
        ),
    );
    surface.figure(area, &figure);
}
