//! The head of the panel: which model this is, or what it comes to.

use super::scene::Scene;
use crate::numerics::model::Style;
use crate::plot::Ink;
use crate::report::sentence;
use crate::tui::widgets::{Surface, wrapped};
use ratatui::layout::Rect;

/// A model's terms on more rows than this crowd out the figures, and are not read.
const MOST_ROWS_OF_TERMS: usize = 2;
/// A panel of this height has room for both the words and the terms.
const HEIGHT_FOR_BOTH: u16 = 30;

/// The terms of a model that the user wrote. Of one that was chosen for them, or is long, the gist in words.
pub fn draw(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    let fit = scene.fit;
    let terms = fit.leading_model().text(Style::Outline);
    let is_long = wrapped(&terms, area.width).len() > MOST_ROWS_OF_TERMS;
    if !fit.inferred().is_chosen() && !is_long {
        return surface.paragraph(area, Ink::Mean, &terms);
    }
    let has_room_for_terms = area.height >= HEIGHT_FOR_BOTH;
    let terms = match fit.structures().len() {
        1 => terms,
        _ => format!("led by {terms}"),
    };
    let Some(gist) = scene.compute("gist", &[], |fit, _| fit.gist()) else {
        return surface.blank_line(area);
    };
    match gist.as_deref() {
        Ok(Some(gist)) => {
            surface.paragraph(area, Ink::Mean, &sentence(gist));
            if has_room_for_terms {
                surface.paragraph(area, Ink::Faint, &terms);
            }
        }
        Ok(None) | Err(_) => surface.paragraph(area, Ink::Mean, &terms),
    }
}
