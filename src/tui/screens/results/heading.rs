//! The head of the panel: what the fit comes to, and which model it is.

use super::scene::Scene;
use crate::numerics::fit::Fit;
use crate::numerics::model::Style;
use crate::plot::Ink;
use crate::report::sentence;
use crate::text::wrapped;
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

/// A model's terms on more rows than this crowd out the figures, and are not read.
const MOST_ROWS_OF_TERMS: usize = 2;

/// The gist in words, and the terms of a model that the user wrote.
pub fn draw(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    let fit = scene.fit;
    let Some(gist) = scene.compute("gist", &[], |fit, _| fit.gist()) else {
        return surface.blank_line(area);
    };
    let Ok(Some(gist)) = gist.as_deref() else {
        return surface.paragraph(area, Ink::Mean, &terms(fit));
    };
    surface.paragraph(area, Ink::Mean, &sentence(gist));
    if !fit.inferred().is_chosen() && wrapped(&terms(fit), area.width).len() <= MOST_ROWS_OF_TERMS {
        surface.paragraph(area, Ink::Faint, &terms(fit));
    }
}

pub fn terms(fit: &Fit) -> String {
    let terms = fit.leading_model().text(Style::Outline);
    match fit.structures().len() {
        1 => terms,
        _ => format!("led by {terms}"),
    }
}
