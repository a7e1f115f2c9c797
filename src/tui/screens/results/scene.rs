//! What a view draws from.

use super::answer::Asked;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::plot::{Figure, Ink, Shape};
use crate::report::figure::held_note;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::memo::Latest;
use crate::tui::pictures::{Lines, fit_figure};
use crate::tui::viewport::Viewport;
use crate::tui::widgets::{Scroll, Surface};
use ratatui::layout::Rect;
use std::fmt::Debug;
use std::sync::Arc;

pub struct Scene<'a> {
    pub context: &'a Context,
    pub viewport: &'a Viewport,
    /// The latest fit, which may be stale.
    pub fit: &'a Arc<Fit>,
    /// The last answer, while the fit and the cursor are still its own.
    pub asked: Option<&'a Asked>,
    /// Of the panel beside the plot.
    pub scroll: &'a Scroll,
}

impl Scene<'_> {
    /// Something computed from the fit in the background. `key` is all else that it depends on.
    pub fn compute<T: Send + Sync + 'static>(
        &self,
        name: &'static str,
        key: &[&dyn Debug],
        work: impl FnOnce(&Fit, &Control) -> Result<T> + Send + 'static,
    ) -> Latest<T> {
        let fit = self.fit.clone();
        let revision = self.context.fits.revision();
        let memo = &self.context.memo;
        memo.get(name, &[&revision, &key], move |control| work(&fit, control))
    }

    /// The fit's bands, lines and rows, or else none after saying in `area` why not.
    pub fn figure(&self, lines: Lines, surface: &mut Surface, area: Rect) -> Option<Figure> {
        fit_figure(self.context, self.fit, lines, surface, area)
    }

    /// Draws a figure along the slice, with any answer or else the cursor.
    pub fn draw_marked(&self, mut figure: Figure, surface: &mut Surface, area: Rect) {
        let data = self.fit.data();
        if figure.note.is_empty() && data.axis().is_none() {
            let slice = self.viewport.slice(data);
            figure.note = held_note(data, &slice, &[slice.along]);
        }
        // The marks must not move the axis.
        let [_, y_range] = figure.ranges();
        figure.y.range = Some(y_range);
        if let Some(asked) = self.asked {
            asked.mark(&mut figure);
        } else if self.viewport.has_cursor() {
            let position = self.viewport.position(self.fit.data());
            figure.add("", Ink::Accent, Shape::Upright(position));
        }
        surface.figure(area, &figure);
    }
}

/// By so many pages.
#[derive(Clone)]
pub struct ScrollPanel(pub isize);

impl effect::Action for ScrollPanel {}

impl Component for Scroll {
    type Action = ScrollPanel;

    fn update(&mut self, ScrollPanel(step): ScrollPanel, _: &Context) -> Response {
        self.page(step);
        Ok(Effect::Nothing)
    }
}
