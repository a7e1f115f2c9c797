//! Whether to trust the fit: the verdict, and each warning with the key that mends it.

use super::scene::Scene;
use crate::error::Warning;
use crate::numerics::diagnose::Verdict;
use crate::plot::Ink;
use crate::text::{shortened, wrapped};
use crate::tui::context::Context;
use crate::tui::mending::Advice;
use crate::tui::widgets::Surface;
use crate::tui::wording::{in_keys, warning_text};
use ratatui::layout::Rect;

/// The columns that a finding's mark takes.
const MARK_WIDTH: u16 = 2;

pub fn draw(scene: &Scene, surface: &mut Surface, area: &mut Rect) {
    if scene.context.fits.is_rough() {
        return;
    }
    let verdict = &scene.fit.diagnostics().verdict;
    let failed_test = scene
        .context
        .fits
        .backtest()
        .and_then(|test| test.warning());
    let (mark, ink) = match verdict {
        Verdict::Clean | Verdict::Coarse { .. } if failed_test.is_none() => ("✓", Ink::Data),
        _ => ("·", Ink::Faint),
    };
    if verdict.faults().is_empty() {
        draw_marked(
            mark,
            ink,
            &verdict.sentences(in_keys).concat(),
            surface,
            area,
        );
    }
    if let Some(warning) = failed_test {
        draw_marked("!", Ink::Alert, &warning_text(&warning), surface, area);
    }
    draw_warnings(scene.context, &|_| true, surface, area);
}

/// A fault of the residuals is stated in full. Any other warning is a line, and `!` reads the rest of it.
pub fn draw_warnings(
    context: &Context,
    is_wanted: &dyn Fn(&Warning) -> bool,
    surface: &mut Surface,
    area: &mut Rect,
) {
    for Advice { warning, mend } in context
        .advice
        .iter()
        .filter(|advice| is_wanted(&advice.warning))
    {
        let statement = &warning.parts().statement;
        let text = match (warning.kind().is_verdict(), mend) {
            (true, Some(_)) => statement.clone(),
            (true, None) => warning_text(warning),
            (false, _) => shortened(
                statement,
                usize::from(area.width.saturating_sub(MARK_WIDTH)),
            ),
        };
        draw_marked("!", Ink::Alert, &text, surface, area);
        if let Some((key, mend)) = mend {
            draw_marked(
                " ",
                Ink::Accent,
                &format!("[{key}] {}", mend.step),
                surface,
                area,
            );
        }
    }
}

pub fn draw_marked(mark: &str, ink: Ink, text: &str, surface: &mut Surface, area: &mut Rect) {
    let rows = wrapped(text, area.width.saturating_sub(MARK_WIDTH));
    for (index, row) in rows.iter().enumerate() {
        let mark = if index == 0 { mark } else { " " };
        surface.line(area, surface.inked(ink, format!("{mark} {row}")));
    }
}
