//! The Components view: the curve as a sum of parts.

use super::{beside_panel, fit::finish};
use crate::numerics::data::Transform;
use crate::numerics::fit::Fit;
use crate::numerics::math::distribution::critical_value;
use crate::plot::{Axis, Figure, Ink, Scale, Shape};
use crate::report::percent;
use crate::tui::app::App;
use crate::tui::keys::{Binding, UP_DOWN, pair};
use crate::tui::screens::picture::GRID;
use crate::tui::screens::{moved, ready};
use crate::tui::widgets::{Surface, bar, scrolled};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;
use std::sync::Arc;

const LEAST_HEIGHT: u16 = 8;

pub const KEYS: &[Binding] = &[pair(
    UP_DOWN,
    "component",
    "Highlight a component",
    |app, step| {
        let count = app.fit()?.leading_model().kernel.addends().len() + 1;
        app.results_screen.component = moved(app.results_screen.component, step, count);
        Ok(())
    },
)];

pub fn draw(app: &App, fit: &Arc<Fit>, surface: &mut Surface, area: Rect) {
    let (source, [x, y], slice) = (
        fit.clone(),
        app.curve.axes(fit.data()),
        app.curve.line(fit.data()),
    );
    let (xs, level) = (app.curve.grid(fit.data(), GRID), app.curve.level);
    let parts = app.memo.get(
        "components",
        (app.revisions.fit, x.clone(), slice.clone(), level),
        move |_| {
            let (bands, width) = (
                source.predictor().component_bands(&slice.points(&xs))?,
                critical_value(level, f64::INFINITY),
            );
            let label = if (source.data().output.transform == Transform::Log) {
                format!("log {}", y.label)
            } else {
                y.label
            };
            let y = Axis {
                label,
                scale: Scale::Linear,
                ..y
            };
            let mut parts = Vec::new();
            for (component, (means, sds)) in source.components()?.into_iter().zip(bands) {
                let mut figure = Figure::new(x.clone(), y.clone()).titled(&component.name);
                let bounds = means
                    .iter()
                    .zip(sds)
                    .map(|(mean, sd)| (mean - width * sd, mean + width * sd));
                figure.add("", Ink::InnerBand, Shape::band(&xs, bounds));
                figure.add("", Ink::Mean, Shape::line(&xs, means));
                parts.push((component, figure));
            }
            parts.sort_by(|a, b| b.0.share.total_cmp(&a.0.share));
            Ok(parts)
        },
    );
    let Some(parts) = ready(surface, area, parts) else {
        return;
    };
    let [plots, mut side] = beside_panel(surface, area);
    let chosen = moved(app.results_screen.component, 0, parts.len());
    // A constant needs no plot of its own until it is asked for.
    let varying = parts
        .iter()
        .filter(|(component, _)| component.share > 1e-9)
        .count()
        .max(chosen + 1)
        .min(parts.len());
    let shown = scrolled(chosen, varying, (plots.height / LEAST_HEIGHT).max(1));
    let areas = Layout::vertical(shown.clone().map(|_| Constraint::Fill(1))).split(plots);
    shown
        .zip(areas.iter())
        .for_each(|(index, area)| finish(parts[index].1.clone(), app, fit, surface, *area));
    for index in scrolled(chosen, parts.len(), (side.height / 5).max(1)) {
        let component = &parts[index].0;
        surface.item(&mut side, index == chosen, vec![Span::raw(&component.name)]);
        let share = surface.inked(Ink::Series(0), format!("  {}", bar(component.share, 10)));
        surface.line(
            &mut side,
            vec![share, Span::raw(format!(" {}", percent(component.share)))],
        );
        let mut inset = Rect {
            x: side.x + 2,
            width: side.width.saturating_sub(2),
            ..side
        };
        surface.paragraph(
            &mut inset,
            Ink::Faint,
            &format!("{}\n ", component.description),
        );
        (side.y, side.height) = (inset.y, inset.height);
    }
}
