//! The figures beside the plot: how good the fit is, what it says at the cursor, and whether to trust it.

use super::heading;
use super::scene::Scene;
use crate::numerics::data::Transform;
use crate::numerics::data::categories;
use crate::numerics::fit::{Coefficient, End, Fit};
use crate::numerics::model::{Style, Units};
use crate::numerics::param::Role;
use crate::numerics::predict::Prediction;
use crate::plot::Ink;
use crate::report::{
    FitReport, percent, scale_of_values, shown_derived, shown_derived_interval, shown_estimate,
    shown_interval,
};
use crate::study::explore::{Readout, has_weights_only};
use crate::text::{counted, rounded, to_within, with_error};
use crate::tui::widgets::{Surface, wrapped};
use crate::tui::wording::{error_text, in_keys};
use ratatui::layout::Rect;
use ratatui::style::Stylize;

const WIDEST: u16 = 46;
const MOST_GROUPS_LISTED: usize = 4;
const MOST_COEFFICIENTS: usize = 6;

/// The plot's area, and the panel's to its right.
pub fn beside(surface: &mut Surface, area: Rect) -> [Rect; 2] {
    let width = (area.width / 2).min(20 + area.width / 8).min(WIDEST);
    surface.divide(area, area.width - width)
}

fn report<'a>(scene: &Scene<'a>) -> FitReport<'a> {
    FitReport {
        backtest: scene.context.fits.backtest().map(|backtest| &**backtest),
        ..FitReport::of(scene.fit, in_keys)
    }
}

pub fn draw(scene: &Scene, surface: &mut Surface, mut area: Rect) {
    let area = &mut area;
    let fit = scene.fit;
    heading::draw(scene, surface, area);
    if scene.asked.is_some() || scene.viewport.has_cursor() {
        draw_at_cursor(scene, surface, area);
    }
    draw_derived(fit, surface, area);
    draw_coefficients(fit, surface, area);
    surface.blank_line(area);
    for (name, value) in report(scene).figures() {
        surface.spread(area, surface.faint(name), value);
    }
    draw_parameters(scene, surface, area);
    surface.blank_line(area);
    draw_verdict(scene, surface, area);
}

/// A preview's figures and verdict would be taken for those of the fit that is on its way.
pub fn draw_rough(scene: &Scene, surface: &mut Surface, mut area: Rect) {
    surface.paragraph(&mut area, Ink::Accent, "A first fit, being refined…");
    let terms = scene.fit.leading_model().text(Style::Outline);
    let rows = counted(scene.fit.data().len(), "row");
    surface.paragraph(&mut area, Ink::Faint, &format!("{terms}, on {rows}"));
    if scene.viewport.has_cursor() {
        draw_at_cursor(scene, surface, &mut area);
    }
}

fn draw_derived(fit: &Fit, surface: &mut Surface, area: &mut Rect) {
    for derived in fit.derived_on_request() {
        let name = surface.inked(Ink::Accent, &derived.name);
        surface.spread(area, name, shown_derived(derived));
        draw_interval(shown_derived_interval(derived), surface, area);
    }
}

fn draw_interval(interval: Option<String>, surface: &mut Surface, area: &mut Rect) {
    if let Some(interval) = interval {
        surface.spread(area, surface.faint("  95%"), surface.faint(interval));
    }
}

/// Of a model that is made of weights alone.
fn draw_coefficients(fit: &Fit, surface: &mut Surface, area: &mut Rect) {
    let coefficients = fit.summary().coefficients.as_ref();
    let Some(coefficients) = coefficients.filter(|_| has_weights_only(fit.leading_model())) else {
        return;
    };
    // Powers that cancel are of no use once rounded.
    if coefficients.plain.len() > MOST_COEFFICIENTS || coefficients.centred.is_some() {
        return surface.line(area, surface.faint("i lists the coefficients"));
    }
    let mut heading = String::from("coefficients");
    if fit.data().output.transform == Transform::Log {
        heading += ", for log y";
    }
    surface.line(area, surface.faint(heading));
    for coefficient in &coefficients.plain {
        let name = format!(" {}", coefficient.name);
        surface.spread(area, name, coefficient_value(coefficient, 6));
    }
}

/// With its error, or else to so many digits.
pub fn coefficient_value(coefficient: &Coefficient, digits: usize) -> String {
    match coefficient.sd {
        Some(sd) if sd.is_finite() => with_error(coefficient.value, sd),
        _ => rounded(coefficient.value, digits),
    }
}

/// A formula's values are what its user came for. The others have a screen of their own, and need room to spare.
fn draw_parameters(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    let fit = scene.fit;
    let by_hand = scene.context.document.version().by_hand.as_ref();
    let model = by_hand.unwrap_or(fit.leading_model());
    let verdict = report(scene).verdict().join("\n");
    let verdict_rows = wrapped(&verdict, area.width).len();
    let rows_needed = model.learned().count() + verdict_rows + 2;
    let has_room = usize::from(area.height) > rows_needed;
    // Least squares has its residual sd among the figures.
    let least_squares = fit.summary().least_squares;
    let has_residual_sd = least_squares.is_some_and(|least| least.residual_sd.is_some());
    let hides_noise = has_residual_sd || !fit.has_evidence();

    let is_in_columns_units =
        (model.mean.as_ref()).is_some_and(|mean| mean.units == Units::Columns);

    let mut listed = Vec::new();
    for estimate in fit.parameters() {
        let Some(param) = model.param(estimate.id).filter(|param| param.learned) else {
            continue;
        };
        match param.role {
            Role::Free if is_of_other_group(&param.name, scene) => {}
            Role::Free | Role::Spread => listed.push((&*param.name, estimate)),
            Role::Noise if hides_noise => {}
            _ if has_room => listed.push((&estimate.name, estimate)),
            _ => {}
        }
    }
    // Where the intervals do not fit, one that is open is still shown: its ± alone would mislead.
    let rows_with_intervals = 2 * listed.len() + verdict_rows + 1;
    let has_room_for_intervals = usize::from(area.height) >= rows_with_intervals;
    if !listed.is_empty() && usize::from(area.height) != rows_with_intervals {
        surface.blank_line(area);
    }
    let mut scale = scale_of_values(fit);
    for (name, estimate) in listed {
        let is_formulas = name != estimate.name;
        if !(is_formulas && is_in_columns_units)
            && let Some(scale) = scale.take()
        {
            surface.line(area, surface.faint(format!("{scale}:")));
        }
        let value = match shown_estimate(fit, estimate) {
            (value, Some(error)) => format!("{value} ± {error}"),
            (value, None) => value,
        };
        surface.spread(area, surface.faint(name), value);
        if has_room_for_intervals || (is_formulas && estimate.interval.has(End::Open)) {
            draw_interval(shown_interval(fit, estimate), surface, area);
        }
    }
}

/// With many groups, or one chosen, the values of the others are left to the Table view.
fn is_of_other_group(name: &str, scene: &Scene) -> bool {
    let (Some((_, label)), Some(category)) = (name.split_once('['), scene.fit.main_category())
    else {
        return false;
    };
    let variable = &scene.fit.data().inputs[category];
    match scene.viewport.group(category) {
        Some(group) => label.strip_suffix(']') != variable.label_of(group as f64),
        None => variable
            .labels()
            .is_some_and(|labels| labels.len() > MOST_GROUPS_LISTED),
    }
}

pub fn draw_verdict(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    if scene.context.fits.is_rough() {
        return;
    }
    let report = report(scene);
    let has_faults = !scene.fit.diagnostics().verdict.faults().is_empty();
    let fails_backtest = report.backtest.is_some_and(|test| test.warning().is_some());
    for sentence in report.verdict() {
        if has_faults || fails_backtest {
            surface.paragraph(area, Ink::Alert, &format!("! {sentence}"));
        } else {
            surface.paragraph(area, Ink::Faint, &sentence);
        }
    }
}

/// The answer if there is one, or else the prediction.
pub fn draw_at_cursor(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    if let Some(asked) = scene.asked {
        return asked.draw(scene.fit, surface, area);
    }
    let slice = scene.viewport.slice(scene.fit.data());
    let level = scene.viewport.level;
    let key = (slice.clone(), level);
    let latest = scene.compute("readout", &[&key], move |fit, _| {
        Readout::of(fit, &slice, level)
    });
    surface.blank_line(area);
    match latest {
        Some(Ok(readout)) => draw_readout(&readout, scene, surface, area),
        Some(Err(error)) => surface.paragraph(area, Ink::Alert, &error_text(&error)),
        None => {}
    }
}

fn draw_readout(readout: &Readout, scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    let data = scene.fit.data();
    let viewport = scene.viewport;
    for index in [viewport.along(data)]
        .into_iter()
        .chain(viewport.second(data))
        .chain(categories(&data.inputs).filter(|&it| scene.fit.predictor().tells_apart(it)))
    {
        let input = &data.inputs[index];
        let value = input.show(readout.point[index]).bold();
        surface.spread(area, surface.inked(Ink::Accent, &input.name), value);
    }
    let at: Prediction = readout.prediction;
    if !at.sd_y.is_finite() {
        surface.spread(area, "curve", rounded(at.mean, 4));
        let text = "no rows are left over to estimate its error";
        return surface.paragraph(area, Ink::Faint, text);
    }
    for (name, sd, ends) in [
        ("curve", at.sd_f, [at.lower_f, at.upper_f]),
        ("new reading", at.sd_y, [at.lower_y, at.upper_y]),
    ] {
        surface.spread(area, name, with_error(at.mean, sd));
        let level = surface.faint(format!("  {}", percent(viewport.level)));
        let interval = ends.map(|end| to_within(end, sd)).join(" to ");
        surface.spread(area, level, surface.faint(interval));
    }
    if readout.is_extrapolated {
        surface.line(area, surface.inked(Ink::Alert, "beyond the data"));
    }
}
