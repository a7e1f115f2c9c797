//! The list of dials, and how their values stand against the optimiser's.

use super::dial::Dial;
use super::dials::Dials;
use crate::error::WarningKind;
use crate::numerics::fit::Fit;
use crate::plot::Ink;
use crate::report::{shown_estimate, shown_interval};
use crate::text::{counted, rounded};
use crate::tui::document::Version;
use crate::tui::list::scrolled;
use crate::tui::widgets::{Surface, fitted};
use crate::tui::wording::method_name;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

const LEAST_VALUE_WIDTH: usize = 6;
/// A wider one, such as a time of day, runs on over the place of its slider and leaves the names their room.
const WIDEST_FIXED_VALUE: usize = 10;
/// Names are cut short to leave a slider this long.
const SHORT_SLIDER: usize = 6;
const LONGEST_SLIDER: usize = 24;
/// The list leaves this many rows to what is below it, or else two thirds.
const ROWS_BELOW: u16 = 14;

pub fn draw_dials(dials: &Dials, surface: &mut Surface, area: &mut Rect) {
    let room = usize::from(area.width).saturating_sub(4);
    let mut values = LEAST_VALUE_WIDTH;
    let mut names = 0;
    for dial in &dials.all {
        if dial.param.learned || dial.shown.width() <= WIDEST_FIXED_VALUE {
            values = values.max(dial.shown.width());
        }
        names = names.max(dial.name.width());
    }
    let names = names.min(room.saturating_sub(values + SHORT_SLIDER));
    let length = room.saturating_sub(names + values).clamp(1, LONGEST_SLIDER);

    let highlighted = dials.highlighted_index();
    let rows = (area.height / 3).max(area.height.saturating_sub(ROWS_BELOW));
    let shown = scrolled(highlighted, dials.all.len(), rows.max(1));
    let hidden = dials.all.len() - shown.len();
    for index in shown {
        let dial = &dials.all[index];
        let text = format!("{} {:>values$} ", fitted(&dial.name, names), dial.shown);
        let mut spans = vec![Span::raw(text)];
        spans.extend(slider(dial, length, surface));
        surface.item(area, index == highlighted, spans);
    }
    match hidden {
        0 => surface.blank_line(area),
        _ => surface.line(area, surface.faint(format!("  ↑↓ {hidden} more"))),
    }
}

fn slider(dial: &Dial, length: usize, surface: &Surface) -> Vec<Span<'static>> {
    if !dial.param.learned {
        return vec![surface.faint("fixed")];
    }
    let knob = (dial.position() * (length - 1) as f64).round() as usize;
    vec![
        surface.faint("─".repeat(knob)),
        surface.inked(Ink::Accent, "●"),
        surface.faint("─".repeat(length - 1 - knob)),
    ]
}

/// The evidence, against the optimiser's.
pub fn draw_standing(fit: &Fit, version: &Version, surface: &mut Surface, area: &mut Rect) {
    if !fit.has_evidence() {
        let text = "Least squares meets every row, so the noise and the evidence are unknown. \
                    M changes the method.";
        return surface.paragraph(area, Ink::Alert, text);
    }
    let method = fit.options().method;
    let measure = if method.has_weight_prior() {
        "log evidence"
    } else {
        "log lik."
    };
    let spans = vec![
        Span::raw(format!("  {measure} ")),
        format!("{:.1}", fit.log_evidence()).bold(),
        surface.faint(format!(" {}", method_name(method))),
    ];
    surface.line(area, spans);
    surface.line(area, surface.faint(format!("  {}", standing(fit, version))));
}

fn standing(fit: &Fit, version: &Version) -> String {
    let warns = |kind| fit.warnings().iter().any(|warning| warning.kind() == kind);
    let structures = fit.structures();
    match (&version.by_hand, &version.optimum) {
        (Some(_), Some(best)) if best.structures().len() > 1 => {
            let gain = fit.log_evidence() - best.log_evidence();
            format!("{gain:+.1} by hand, not averaged")
        }
        (Some(_), Some(best)) => {
            let gain = fit.log_evidence() - best.log_evidence();
            format!("{gain:+.1} by hand; o optimises")
        }
        (Some(_), None) => "by hand; o optimises".into(),
        (None, _) if structures.len() > 1 => {
            format!(
                "leads the average, with {:.0}%",
                100.0 * structures[0].weight
            )
        }
        (None, _) if fit.inferred().is_automatic => "the model that auto chose".into(),
        (None, _) => match fit.tuning().optima.len() {
            0 => "nothing to optimise".into(),
            _ if warns(WarningKind::NotConverged) => "not converged; ! says more".into(),
            _ if warns(WarningKind::RankDeficient) => "not unique; ! says more".into(),
            1 => "the best values that were found".into(),
            optima => format!("optimised; best of {optima} optima"),
        },
    }
}

/// What is known of one parameter's value.
pub fn draw_estimate(dial: &Dial, fit: &Fit, surface: &mut Surface, area: &mut Rect) {
    let Some(estimate) = fit.summary().parameters.estimate(dial.id) else {
        return;
    };
    match (estimate.convergence, shown_estimate(fit, estimate)) {
        (Some(convergence), _) => {
            let r_hat = rounded(convergence.r_hat, 3);
            let draws = counted(convergence.effective_draws as usize, "good draw");
            surface.line(area, surface.faint(format!("  R-hat {r_hat}, {draws}")));
        }
        (None, (value, Some(error))) => {
            let text = format!("  {} {value} ± {error}", dial.param.name);
            surface.line(area, surface.faint(text));
        }
        (None, (_, None)) => surface.blank_line(area),
    }
    match shown_interval(fit, estimate) {
        Some(interval) => surface.line(area, surface.faint(format!("  95%: {interval}"))),
        None => surface.blank_line(area),
    }
}
