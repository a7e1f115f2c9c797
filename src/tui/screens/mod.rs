//! The four screens. Each has its bindings, its drawing and a line of status; the study lives outside them.

pub mod curve;
pub mod data;
pub mod model;
mod picture;
pub mod results;
pub mod tune;

use super::app::App;
use super::keys::Group;
use super::memo::Latest;
use super::widgets::Surface;
use crate::plot::{Figure, Ink};
use ratatui::layout::{Constraint, Rect};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Screen {
    Data,
    Model,
    Tune,
    Results,
}

/// What each screen supplies.
pub struct Parts {
    name: &'static str,
    keys: &'static [Group],
    draw: fn(&App, &mut Surface, Rect),
    status: fn(&App) -> String,
}

impl Screen {
    pub const ALL: [Self; 4] = [Self::Data, Self::Model, Self::Tune, Self::Results];

    fn parts(self) -> &'static Parts {
        [&data::PARTS, &model::PARTS, &tune::PARTS, &results::PARTS][self as usize]
    }

    pub fn name(self) -> &'static str {
        self.parts().name
    }

    pub fn keys(self) -> &'static [Group] {
        self.parts().keys
    }

    pub fn draw(self, app: &App, surface: &mut Surface, area: Rect) {
        (self.parts().draw)(app, surface, area);
    }

    pub fn status(self, app: &App) -> String {
        (self.parts().status)(app)
    }

    pub fn shows_fit(self) -> bool {
        self >= Self::Tune
    }
}

/// `index` moved by `step`, stopping at the ends of a list of `count`.
pub fn moved(index: usize, step: isize, count: usize) -> usize {
    index
        .saturating_add_signed(step)
        .min(count.saturating_sub(1))
}

/// `index` moved by `step`, round the ends of a list of `count`.
pub fn cycled(index: usize, step: isize, count: usize) -> usize {
    (index as isize + step).rem_euclid(count.max(1) as isize) as usize
}

/// Says `text` in the middle of `area`, where a plot would be.
fn notice(surface: &mut Surface, area: Rect, ink: Ink, text: &str) {
    let mut middle = area.centered(
        Constraint::Length(text.chars().count().min(64) as u16),
        Constraint::Ratio(2, 3),
    );
    surface.paragraph(&mut middle, ink, text);
}

/// The value, or else none after saying in `area` why not.
fn ready<T>(surface: &mut Surface, area: Rect, latest: Latest<T>) -> Option<Arc<T>> {
    match latest {
        Some(Ok(value)) => return Some(value),
        Some(Err(error)) => notice(surface, area, Ink::Data, &error.to_string()),
        None => notice(surface, area, Ink::Faint, "computing…"),
    }
    None
}

/// Draws a figure, or else says why not.
fn show(surface: &mut Surface, area: Rect, figure: Latest<Figure>) {
    if let Some(figure) = ready(surface, area, figure) {
        surface.figure(area, &figure);
    }
}
