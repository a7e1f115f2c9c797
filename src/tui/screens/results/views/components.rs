//! The Components view: the curve as a sum of parts.

use crate::numerics::data::Transform;
use crate::plot::{Figure, Ink, Scale, Shape};
use crate::report::percent;
use crate::study::explore::{ComponentCurve, component_curves};
use crate::tui::bindings::{Binding, UP_DOWN, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::list::{clamped, moved, scrolled};
use crate::tui::memo::Latest;
use crate::tui::pictures::{GRID, ready};
use crate::tui::screens::results::panel;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::{Surface, bar};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;

pub const ENTRY: Entry = Entry::of::<Components>("Components", Frame::Slice).for_fits(|fit| {
    let model = fit.leading_model();
    let has_formula = model.mean.as_ref().is_some_and(|mean| mean.uses_inputs());
    model.kernel.addends().len() + usize::from(has_formula) > 1
});

const LEAST_PLOT_HEIGHT: u16 = 8;
/// About the rows that a component takes in the list.
const ITEM_HEIGHT: u16 = 5;
/// A smaller share is that of a constant, which needs no plot until it is asked for.
const LEAST_SHARE: f64 = 1e-9;

#[derive(Default)]
struct Components {
    highlighted: usize,
}

#[derive(Clone)]
struct Highlight(isize);

impl effect::Action for Highlight {}

impl Component for Components {
    type Action = Highlight;

    fn update(&mut self, Highlight(step): Highlight, context: &Context) -> Response {
        let addends = context.fit()?.leading_model().kernel.addends().len();
        // The mean is a component too.
        self.highlighted = moved(self.highlighted, step, addends + 1);
        Ok(Effect::Nothing)
    }
}

impl View for Components {
    fn keys(&self) -> Vec<Binding> {
        vec![pair(UP_DOWN, "Highlight a component", Highlight).hint("component")]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let Some(parts) = ready(surface, area, parts(scene)) else {
            return;
        };
        let [plots, mut side] = panel::beside(surface, area);
        let highlighted = clamped(self.highlighted, parts.len());

        let varying = parts
            .iter()
            .filter(|part| part.curve.share > LEAST_SHARE)
            .count();
        let plotted = varying.max(highlighted + 1).min(parts.len());
        let shown = scrolled(
            highlighted,
            plotted,
            (plots.height / LEAST_PLOT_HEIGHT).max(1),
        );
        let areas = Layout::vertical(vec![Constraint::Fill(1); shown.len()]).split(plots);
        for (part, area) in parts[shown].iter().zip(areas.iter()) {
            scene.draw_marked(part.figure.clone(), surface, *area);
        }
        for index in scrolled(highlighted, parts.len(), (side.height / ITEM_HEIGHT).max(1)) {
            draw_item(
                &parts[index].curve,
                index == highlighted,
                surface,
                &mut side,
            );
        }
    }
}

struct Part {
    curve: ComponentCurve,
    figure: Figure,
}

fn parts(scene: &Scene) -> Latest<Vec<Part>> {
    let data = scene.fit.data();
    let viewport = scene.viewport;
    let x = viewport.x_axis(data);
    // The parts add up on the model's scale, and may be negative.
    let mut y = viewport.y_axis(data);
    y.scale = Scale::Linear;
    if data.output.transform == Transform::Log {
        y.label = format!("log {}", y.label);
    }
    let slice = viewport.line(data);
    let xs = viewport.uneven_grid(data, GRID);
    let level = viewport.level;
    let key = (x.clone(), slice.clone(), level);
    scene.compute("components", &[&key], move |fit, _| {
        let mut parts = Vec::new();
        for curve in component_curves(fit, &slice, &xs, level)? {
            let mut figure = Figure::new(x.clone(), y.clone()).titled(&curve.name);
            figure.add(
                "",
                Ink::InnerBand,
                Shape::band(&xs, curve.bounds.iter().copied()),
            );
            figure.add("", Ink::Mean, Shape::line(&xs, curve.means.iter().copied()));
            parts.push(Part { curve, figure });
        }
        Ok(parts)
    })
}

fn draw_item(curve: &ComponentCurve, is_highlighted: bool, surface: &mut Surface, area: &mut Rect) {
    surface.item(area, is_highlighted, vec![Span::raw(&curve.name)]);
    let share = vec![
        surface.inked(Ink::Series(0), format!("  {}", bar(curve.share, 10))),
        Span::raw(format!(" {}", percent(curve.share))),
    ];
    surface.line(area, share);
    let mut indented = Rect {
        x: area.x + 2,
        width: area.width.saturating_sub(2),
        ..*area
    };
    surface.paragraph(&mut indented, Ink::Faint, &curve.description);
    surface.blank_line(&mut indented);
    area.y = indented.y;
    area.height = indented.height;
}
