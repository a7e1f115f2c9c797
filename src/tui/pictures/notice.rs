//! Words where a plot would be.

use crate::error::Error;
use crate::plot::{Figure, Ink};
use crate::tui::memo::Latest;
use crate::tui::widgets::Surface;
use crate::tui::wording::error_text;
use ratatui::layout::{Constraint, Rect};
use std::sync::Arc;

const WIDEST: usize = 64;

/// Says `text` in the middle of `area`.
pub fn notice(surface: &mut Surface, area: Rect, ink: Ink, text: &str) {
    let width = text.chars().count().min(WIDEST) as u16;
    let mut middle = area.centered(Constraint::Length(width), Constraint::Ratio(2, 3));
    surface.paragraph(&mut middle, ink, text);
}

/// Says why there is no plot. It is not in the colour of a warning, as the fit may be good.
pub fn complain(surface: &mut Surface, area: Rect, error: &Error) {
    notice(surface, area, Ink::Data, &error_text(error));
}

/// The value, or else none after saying in `area` why not.
pub fn ready<T>(surface: &mut Surface, area: Rect, latest: Latest<T>) -> Option<Arc<T>> {
    match latest {
        Some(Ok(value)) => return Some(value),
        Some(Err(error)) => complain(surface, area, &error),
        None => notice(surface, area, Ink::Faint, "computing…"),
    }
    None
}

/// Draws a figure, or else says why not.
pub fn show(surface: &mut Surface, area: Rect, figure: Latest<Figure>) {
    if let Some(figure) = ready(surface, area, figure) {
        surface.figure(area, &figure);
    }
}
