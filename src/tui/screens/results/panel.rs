//! The figures beside the plot: how good the fit is, what it says at the cursor, and whether to trust it.

use super::{fit::current_backtest, questions};
use crate::numerics::data::Transform;
use crate::numerics::fit::{Estimate, Fit, Prediction, VERDICT_CODES};
use crate::numerics::kernel::Basis;
use crate::numerics::model::Style;
use crate::plot::Ink;
use crate::report::fit::{figures, shown_estimate, verdict};
use crate::report::percent;
use crate::text::{rounded, to_within, with_error};
use crate::tui::advice::in_keys;
use crate::tui::app::App;
use crate::tui::widgets::{Surface, wrapped};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use std::sync::Arc;

const MOST_COEFFICIENTS: usize = 6;

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let area = &mut area.clone();
    let backtest = current_backtest(app).map(|backtest| &**backtest);
    surface.paragraph(area, Ink::Mean, &fit.leading_model().text(Style::Outline));
    let answered = questions::draw_answers(app, fit, surface, area);
    if app.curve.has_cursor() && !answered {
        draw_readout(app, fit, surface, area);
    }
    draw_coefficients(fit, surface, area);
    surface.line(area, "");
    let known = |name: &str| {
        fit.has_evidence() || !["log evidence", "log likelihood", "score"].contains(&name)
    };
    for (name, value) in figures(fit, backtest)
        .into_iter()
        .filter(|figure| known(figure.0))
    {
        surface.spread(area, surface.faint(name), value);
    }
    let verdict_rows: usize = verdict(fit, backtest)
        .iter()
        .map(|sentence| wrapped(&in_keys(sentence), area.width).len())
        .sum();
    let model = app.version.by_hand.as_ref().unwrap_or(fit.leading_model());
    let roomy = usize::from(area.height) > model.learned().count() + verdict_rows + 2;
    // Least squares has its residual sd among the figures.
    let noise_apart = !fit.has_evidence()
        || fit
            .summary()
            .least_squares
            .is_some_and(|least| least.residual_sd.is_some());
    // A formula's values are what its user came for; the others have a screen of their own.
    let wanted = |estimate: &&Estimate| {
        model
            .params()
            .nth(estimate.id.index())
            .is_some_and(|param| param.learned)
            && !(noise_apart && estimate.name == "noise.sd")
            && (roomy || estimate.name.starts_with("mean."))
    };
    for (index, estimate) in fit.parameters().iter().filter(wanted).enumerate() {
        if index == 0 {
            surface.line(area, "");
        }
        let (value, error) = shown_estimate(fit, estimate);
        let error = error.map(|error| format!(" ± {error}")).unwrap_or_default();
        surface.spread(
            area,
            surface.faint(estimate.name.trim_start_matches("mean.")),
            value + &error,
        );
    }
    surface.line(area, "");
    draw_verdict(app, fit, surface, area);
}

/// Of a model that is made of weights alone.
fn draw_coefficients(fit: &Fit, surface: &mut Surface, area: &mut Rect) {
    let whole = Basis::covers_all(&fit.leading_model().kernel);
    let Some(coefficients) = fit.summary().coefficients.as_ref().filter(|_| whole) else {
        return;
    };
    // Powers that cancel are of no use once rounded.
    if coefficients.plain.len() > MOST_COEFFICIENTS || coefficients.centred.is_some() {
        return surface.line(area, surface.faint("i lists the coefficients"));
    }
    surface.line(
        area,
        surface.faint(if (fit.data().output.transform == Transform::Log) {
            "coefficients, for log y"
        } else {
            "coefficients"
        }),
    );
    for term in &coefficients.plain {
        let sd = term.sd.filter(|sd| sd.is_finite());
        let value = sd.map_or_else(|| rounded(term.value, 6), |sd| with_error(term.value, sd));
        surface.spread(area, format!(" {}", term.name), value);
    }
}

pub fn draw_verdict(app: &App, fit: &Fit, surface: &mut Surface, area: &mut Rect) {
    let sentences = verdict(fit, current_backtest(app).map(|backtest| &**backtest));
    let troubled = sentences.len() > 1
        || fit
            .warnings
            .iter()
            .any(|warning| VERDICT_CODES.contains(&&*warning.code));
    let (ink, sign) = if troubled {
        (Ink::Alert, "! ")
    } else {
        (Ink::Faint, "")
    };
    surface.paragraph(
        area,
        ink,
        &sentences
            .iter()
            .map(|sentence| format!("{sign}{sentence}\n"))
            .collect::<String>(),
    );
}

pub fn draw_readout(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: &mut Rect) {
    let (source, slice, level) = (fit.clone(), app.curve.slice(fit.data()), app.curve.level);
    let second = app.curve.second(fit.data());
    let key = (app.revisions.fit, slice.clone(), level);
    let latest = app.memo.get("readout", key, move |_| {
        let point = slice.points(&[slice.held[slice.along]]);
        Ok((
            source.predictor().predict_at(&point, level)?[0],
            source.extrapolation(&point).is_some(),
            slice,
        ))
    });
    surface.line(area, "");
    let (at, outside, slice) = match latest {
        Some(Ok(found)) => (found.0, found.1, found.2.clone()),
        Some(Err(error)) => return surface.paragraph(area, Ink::Alert, &error.to_string()),
        None => return,
    };
    for input in [slice.along].into_iter().chain(second) {
        let variable = &fit.data().inputs[input];
        surface.spread(
            area,
            surface.inked(Ink::Accent, &variable.name),
            variable.show(slice.held[input]).bold(),
        );
    }
    let Prediction {
        mean,
        sd_f,
        sd_y,
        lower_f,
        upper_f,
        lower_y,
        upper_y,
    } = at;
    if !sd_y.is_finite() {
        surface.spread(area, "curve", rounded(mean, 4));
        return surface.paragraph(
            area,
            Ink::Faint,
            "no rows are left over to estimate its error",
        );
    }
    for (name, sd, lower, upper) in [
        ("curve", sd_f, lower_f, upper_f),
        ("new reading", sd_y, lower_y, upper_y),
    ] {
        surface.spread(area, name, with_error(mean, sd));
        let interval = format!("{} to {}", to_within(lower, sd), to_within(upper, sd));
        surface.spread(
            area,
            surface.faint(format!("  {}", percent(level))),
            surface.faint(interval),
        );
    }
    if outside {
        surface.line(area, surface.inked(Ink::Alert, "beyond the data"));
    }
}
