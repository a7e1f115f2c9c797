//! The Peaks view: the curve with its addends, above each peak's centre, width and area.

use crate::numerics::fit::{Derived, PEAK_MEASURES, measure_name};
use crate::numerics::model::Peak;
use crate::plot::Ink;
use crate::report::{shown_derived, shown_derived_interval, shown_estimate, shown_interval};
use crate::tui::bindings::{Binding, UP_DOWN, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::list::{clamped, moved, scrolled};
use crate::tui::pictures::Lines;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::widgets::{Surface, fitted};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Span;

pub const ENTRY: Entry =
    Entry::of::<PeaksView>("Peaks", Frame::Slice).for_fits(|fit| !fit.peaks().is_empty());

/// A peak has a row for its values, and one for their intervals.
const ROWS_PER_PEAK: u16 = 2;
const NAME_WIDTH: usize = 9;
const WIDEST_COLUMN: usize = 44;

#[derive(Default)]
struct PeaksView {
    highlighted: usize,
}

#[derive(Clone)]
struct Highlight(isize);

impl effect::Action for Highlight {}

impl Component for PeaksView {
    type Action = Highlight;

    fn update(&mut self, Highlight(step): Highlight, context: &Context) -> Response {
        self.highlighted = moved(self.highlighted, step, context.fit()?.peaks().len());
        Ok(Effect::Nothing)
    }
}

impl View for PeaksView {
    fn keys(&self) -> Vec<Binding> {
        vec![pair(UP_DOWN, "Highlight a peak", Highlight).hint("peak")]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let peaks = scene.fit.peaks();
        let highlighted = clamped(self.highlighted, peaks.len());
        let shown = scrolled(highlighted, peaks.len(), area.height / 3 / ROWS_PER_PEAK);
        let rows = 1 + ROWS_PER_PEAK * shown.len() as u16;
        let [plot, mut table] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(rows)]).areas(area);
        if let Some(figure) = scene.figure(Lines::Mean, surface, plot) {
            scene.draw_marked(figure, surface, plot);
        }

        let room = usize::from(area.width).saturating_sub(NAME_WIDTH + 2);
        let width = (room / PEAK_MEASURES.len()).min(WIDEST_COLUMN);
        let cells = |texts: [&str; 3]| texts.map(|text| fitted(text, width)).concat();
        let count = if shown.len() < peaks.len() {
            format!("{} of {}", shown.len(), peaks.len())
        } else {
            group_in_sight(scene).unwrap_or_default().into()
        };
        let headings = cells(["centre", "width at half height", "area"]);
        let heading = surface.faint(fitted(&count, NAME_WIDTH) + &headings);
        surface.item(&mut table, false, vec![heading]);
        for index in shown {
            let measured =
                PEAK_MEASURES.map(|measure| measured(scene, index, &peaks[index], measure));
            let name = fitted(&format!("peak {}", index + 1), NAME_WIDTH);
            let values = cells(measured.each_ref().map(|[value, _]| &**value));
            let spans = vec![
                surface.inked(Ink::Series(index + 1), name),
                Span::raw(values),
            ];
            surface.item(&mut table, index == highlighted, spans);
            let intervals = cells(measured.each_ref().map(|[_, interval]| &**interval));
            let intervals = surface.faint(fitted("    95%", NAME_WIDTH + 2) + &intervals);
            surface.line(&mut table, intervals);
        }
    }
}

/// None unless each group has values of its own.
fn group_in_sight<'a>(scene: &Scene<'a>) -> Option<&'a str> {
    let data = scene.fit.data();
    let category = scene.fit.leading_model().category_with_own_values()?;
    data.inputs[category].label_of(scene.viewport.slice(data).held[category])
}

/// A measure's value and its interval; both are empty while they are not known.
fn measured(scene: &Scene, index: usize, peak: &Peak, measure: &str) -> [String; 2] {
    let fit = scene.fit;
    let name = measure_name(index, measure);
    let group = group_in_sight(scene);
    let is_wanted = |derived: &&Derived| {
        derived.definition().name == name && derived.label().is_none_or(|own| Some(own) == group)
    };
    if let Some(derived) = fit.derived().iter().find(is_wanted) {
        return [
            shown_derived(derived),
            shown_derived_interval(derived).unwrap_or_default(),
        ];
    }
    // A centre that is a date is no derived value.
    let model = fit.leading_model();
    let mut estimates = fit
        .parameters()
        .iter()
        .filter(|_| measure == PEAK_MEASURES[0]);
    let centre = estimates.find(|it| {
        model
            .param(it.id)
            .is_some_and(|param| param.name == peak.centre())
    });
    centre.map_or_else(Default::default, |centre| {
        [
            shown_estimate(fit, centre).0,
            shown_interval(fit, centre).unwrap_or_default(),
        ]
    })
}
