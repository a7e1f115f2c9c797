//! The figures beside the plot: what was found, then whether to trust it, and last the scores.

use super::scene::Scene;
use super::{heading, verdict};
use crate::numerics::data::{Transform, categories};
use crate::numerics::fit::{Coefficient, End, Estimate, Fit};
use crate::numerics::model::{Style, Units};
use crate::numerics::param::Role;
use crate::numerics::predict::Prediction;
use crate::plot::Ink;
use crate::report::{
    FitReport, meaning, percent, scale_of_values, shown_derived, shown_derived_interval,
    shown_estimate, shown_interval,
};
use crate::study::explore::{Readout, has_weights_only, share_in_band};
use crate::text::{counted, rounded, to_within, whole_percent, with_error};
use crate::tui::pictures::referring::{TRUTH_INK, truth};
use crate::tui::widgets::Surface;
use crate::tui::wording::{error_text, in_keys};
use ratatui::layout::Rect;
use ratatui::style::Stylize;

const WIDEST: u16 = 52;
const MOST_GROUPS_LISTED: usize = 4;
const MOST_COEFFICIENTS: usize = 6;
/// A kernel's values lead the panel if the user chose it, and it has no more than these.
const MOST_LEADING_VALUES: usize = 4;
const ROWS_FOR_VERDICT: u16 = 5;

/// The plot's area, and the panel's to its right.
pub fn beside(surface: &mut Surface, area: Rect) -> [Rect; 2] {
    let width = (area.width / 2).min(18 + area.width / 7).min(WIDEST);
    surface.divide(area, area.width - width)
}

fn report<'a>(scene: &Scene<'a>) -> FitReport<'a> {
    FitReport {
        backtest: scene.context.fits.backtest().map(|backtest| &**backtest),
        ..FitReport::of(scene.fit, in_keys)
    }
}

/// `height` is the rows that are in sight at once.
pub fn draw(scene: &Scene, height: u16, surface: &mut Surface, area: &mut Rect) {
    let fit = scene.fit;
    heading::draw(scene, surface, area);
    if scene.asked.is_some() || scene.viewport.has_cursor() {
        draw_at_cursor(scene, surface, area);
        surface.blank_line(area);
    }
    draw_derived(fit, surface, area);
    draw_coefficients(fit, surface, area);
    let Listed { found, rest } = Listed::of(scene);
    let rows_left = usize::from(height.saturating_sub(area.y + ROWS_FOR_VERDICT));
    draw_parameters(fit, &found, 2 * found.len() <= rows_left, surface, area);
    draw_truth(scene, surface, area);
    surface.blank_line(area);
    verdict::draw(scene, surface, area);
    surface.blank_line(area);
    for (name, value) in report(scene).figures() {
        surface.spread(area, name, value);
        surface.paragraph(area, Ink::Faint, meaning(name).unwrap_or_default());
    }
    if !rest.is_empty() {
        surface.blank_line(area);
        surface.paragraph(area, Ink::Data, &heading::terms(fit));
        draw_parameters(fit, &rest, false, surface, area);
    }
}

/// How much of the true curve lies in the curve's band.
fn draw_truth(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    let Some(mut truth) = truth(scene.context).filter(|_| scene.fit.predictor().can_draw()) else {
        return;
    };
    let (left, right) = scene.viewport.window(scene.fit.data()).range;
    truth.retain(|[x, _]| (left..=right).contains(x));
    if truth.is_empty() {
        return;
    }
    let slice = scene.viewport.line(scene.fit.data());
    let level = scene.viewport.level;
    let key = (truth.clone(), slice.clone(), level);
    let latest = scene.compute("truth", &[&key], move |fit, _| {
        share_in_band(fit, &slice, &truth, level)
    });
    if let Some(Ok(share)) = latest {
        let text = format!(
            "The curve's {} band holds {} of the truth in sight.",
            percent(level),
            whole_percent(*share)
        );
        surface.paragraph(area, TRUTH_INK, &text);
    }
}

/// A preview's figures and verdict would be taken for those of the fit that is on its way.
pub fn draw_rough(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    surface.paragraph(area, Ink::Accent, "A first fit, being refined…");
    let terms = scene.fit.leading_model().text(Style::Outline);
    let rows = counted(scene.fit.data().len(), "row");
    surface.paragraph(area, Ink::Faint, &format!("{terms}, on {rows}"));
    if scene.viewport.has_cursor() {
        draw_at_cursor(scene, surface, area);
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
fn coefficient_value(coefficient: &Coefficient, digits: usize) -> String {
    match coefficient.sd {
        Some(sd) if sd.is_finite() => with_error(coefficient.value, sd),
        _ => rounded(coefficient.value, digits),
    }
}

/// The learned values, each under the name that it is shown by.
struct Listed<'a> {
    /// What the user came for.
    found: Vec<(&'a str, &'a Estimate)>,
    rest: Vec<(&'a str, &'a Estimate)>,
}

impl<'a> Listed<'a> {
    fn of(scene: &Scene<'a>) -> Self {
        let fit = scene.fit;
        let by_hand = scene.context.document.version().by_hand.as_ref();
        let model = by_hand.unwrap_or(fit.leading_model());
        // Least squares has its residual sd among the figures.
        let least_squares = fit.summary().least_squares;
        let has_residual_sd = least_squares.is_some_and(|least| least.residual_sd.is_some());
        let hides_noise = has_residual_sd || !fit.has_evidence();
        let is_chosen = fit.inferred().is_chosen();
        let mut found = Vec::new();
        let mut rest = Vec::new();
        for estimate in fit.parameters() {
            let Some(param) = model.param(estimate.id).filter(|param| param.learned) else {
                continue;
            };
            match param.role {
                Role::Free if is_of_other_group(&param.name, scene) => {}
                Role::Free | Role::Spread if !is_chosen => found.push((&*param.name, estimate)),
                Role::Noise if hides_noise => {}
                _ => rest.push((&*estimate.name, estimate)),
            }
        }
        if !is_chosen && !has_weights_only(model) && rest.len() <= MOST_LEADING_VALUES {
            found.append(&mut rest);
        }
        Self { found, rest }
    }
}

/// Where the intervals are not wanted, one that is open is still shown: its ± alone would mislead.
fn draw_parameters(
    fit: &Fit,
    listed: &[(&str, &Estimate)],
    with_intervals: bool,
    surface: &mut Surface,
    area: &mut Rect,
) {
    let mean = fit.leading_model().mean.as_ref();
    let is_in_columns_units = mean.is_some_and(|mean| mean.units == Units::Columns);
    let mut scale = scale_of_values(fit);
    for &(name, estimate) in listed {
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
        if is_formulas && (with_intervals || estimate.interval.has(End::Open)) {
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
