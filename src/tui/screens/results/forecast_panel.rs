//! What stands beside a forecast: where it ends up, and how such forecasts did.

use super::scene::Scene;
use super::verdict::{self, draw_marked};
use super::{heading, panel, track_record};
use crate::error::Warning;
use crate::numerics::forecast::{Finding, Horizon, RollingTest};
use crate::plot::Ink;
use crate::report::percent;
use crate::study::TrackRecord;
use crate::study::explore::Readout;
use crate::text::to_within;
use crate::tui::context::Context;
use crate::tui::widgets::Surface;
use crate::tui::wording::{error_text, warning_text};
use ratatui::layout::Rect;
use ratatui::style::Stylize;

/// Without a forecast, the fit's own panel.
pub fn draw(scene: &Scene, surface: &mut Surface, whole: Rect) {
    surface.scrolled(whole, scene.scroll, |surface, area| {
        match scene.viewport.horizon() {
            _ if scene.context.fits.is_rough() => panel::draw_rough(scene, surface, area),
            Some(horizon) => draw_forecast(&horizon, scene, surface, area),
            None => panel::draw(scene, whole.height, surface, area),
        }
    });
}

fn draw_forecast(horizon: &Horizon, scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    heading::draw(scene, surface, area);
    if scene.asked.is_some() || scene.viewport.has_cursor() {
        panel::draw_at_cursor(scene, surface, area);
    } else {
        draw_end(horizon, scene, surface, area);
    }
    surface.blank_line(area);
    draw_track_record(scene.context, surface, area);
    // Clean residuals say nothing about a forecast.
    if !scene.fit.diagnostics().verdict.faults().is_empty() {
        surface.blank_line(area);
        verdict::draw_warnings(
            scene.context,
            &|warning| warning.kind().is_verdict(),
            surface,
            area,
        );
    }
}

/// A new reading at the forecast's last step.
fn draw_end(horizon: &Horizon, scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    let slice = scene.viewport.slice(scene.fit.data());
    let level = scene.viewport.level;
    let key = (slice.clone(), level);
    let latest = scene.compute("readout", &[&key], move |fit, _| {
        Readout::of(fit, &slice, level)
    });
    surface.blank_line(area);
    let readout = match latest {
        Some(Ok(readout)) => readout,
        Some(Err(error)) => return surface.paragraph(area, Ink::Alert, &error_text(&error)),
        None => return,
    };
    let at = readout.prediction;
    let place = surface.inked(Ink::Accent, horizon.cadence.show(readout.point[0]));
    surface.spread(area, place, to_within(at.mean, at.sd_y).bold());
    if at.sd_y.is_finite() {
        let band = surface.faint(format!("{} reading", percent(level)));
        let ends = [at.lower_y, at.upper_y].map(|end| to_within(end, at.sd_y));
        surface.spread(area, band, ends.join(" to "));
    }
}

pub fn draw_track_record(context: &Context, surface: &mut Surface, area: &mut Rect) {
    match track_record::latest(context) {
        None => surface.paragraph(area, Ink::Accent, &track_record::progress(context)),
        Some(Err(error)) => surface.paragraph(area, Ink::Alert, &error_text(&error)),
        Some(Ok(record)) => match &*record {
            TrackRecord::Tested(test) => draw_findings(test, surface, area),
            TrackRecord::Untested(reason) => draw_untested(reason, surface, area),
        },
    }
}

fn draw_findings(test: &RollingTest, surface: &mut Surface, area: &mut Rect) {
    surface.paragraph(area, Ink::Faint, &format!("Back-test, {}:", test.scope()));
    for finding in test.findings() {
        let (mark, ink) = match finding {
            Finding::Good(_) => ("✓", Ink::Data),
            Finding::Open(_) => ("·", Ink::Data),
            Finding::Fault(..) => ("!", Ink::Alert),
        };
        draw_marked(mark, ink, finding.statement(), surface, area);
    }
}

fn draw_untested(reason: &Warning, surface: &mut Surface, area: &mut Rect) {
    draw_marked("!", Ink::Alert, &warning_text(reason), surface, area);
}
