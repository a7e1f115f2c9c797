//! The Samples view: curves drawn from the posterior.

use crate::tui::bindings::{Binding, DOWN_UP, key, pair};
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::effect::{self, Effect, Response};
use crate::tui::navigation::Sight;
use crate::tui::pictures::Lines;
use crate::tui::screens::results::scene::Scene;
use crate::tui::screens::results::view::{Entry, Frame, View};
use crate::tui::screens::results::{forecast_panel, panel};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

pub const ENTRY: Entry = Entry::of::<Samples>("Samples", Frame::Slice)
    .showing(&[Sight::Answer])
    .for_fits(|fit| fit.predictor().can_draw());

const FIRST_COUNT: usize = 5;
const MOST_DRAWS: usize = 60;

struct Samples {
    count: usize,
    redraws: u64,
}

impl Default for Samples {
    fn default() -> Self {
        Self {
            count: FIRST_COUNT,
            redraws: 0,
        }
    }
}

#[derive(Clone)]
enum Action {
    Redraw,
    StepCount(isize),
}

impl effect::Action for Action {}

impl Component for Samples {
    type Action = Action;

    fn update(&mut self, action: Action, _: &Context) -> Response {
        match action {
            Action::Redraw => self.redraws += 1,
            Action::StepCount(step) => {
                let about_a_fifth = 1 + self.count as isize / 5;
                let count = self.count.saturating_add_signed(step * about_a_fifth);
                self.count = count.clamp(1, MOST_DRAWS);
            }
        }
        Ok(Effect::Nothing)
    }
}

impl View for Samples {
    fn keys(&self) -> Vec<Binding> {
        vec![
            key(
                "r",
                "Redraw: other curves from the posterior",
                Action::Redraw,
            )
            .hint("redraw"),
            pair(DOWN_UP, "Show fewer or more draws", Action::StepCount).hint("count"),
        ]
    }

    fn draw(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let [plot, side] = panel::beside(surface, area);
        forecast_panel::draw(scene, surface, side);
        let lines = Lines::Draws {
            count: self.count,
            seed: scene.fit.options().seed.wrapping_add(self.redraws),
        };
        let title = match scene.fit.summary().sampling {
            Some(_) => "accepted curves",
            None => "curves that the data allows",
        };
        if let Some(figure) = scene.figure(lines, surface, plot) {
            scene.draw_marked(figure.titled(title), surface, plot);
        }
    }
}
