//! The legend as lines of text.

use super::glyphs::{Glyphs, mark_symbol, strip_symbol, upright_symbol};
use super::palette::{Palette, heat_colour, heat_symbol};
use super::raster::FEW_POINTS;
use super::theme::Theme;
use crate::plot::figure::Figure;
use crate::plot::heat::Heat;
use crate::plot::layer::{Ink, Layer, Mark, Shape};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

/// Follows each entry. It may hang over the end of a line.
const GAP: &str = "  ";
/// The cells in a heat map's key.
const RAMP_CELLS: u8 = 8;

/// Lines of `width`, of which the first leaves `reserved` cells free.
pub fn legend(figure: &Figure, width: usize, reserved: usize, theme: Theme) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut line = Line::default();
    let mut room = width.saturating_sub(reserved);
    for layer in figure.legend() {
        let mut entry = swatch(layer, theme);
        let label = format!(" {}{GAP}", layer.label);
        entry.push(Span::styled(label, theme.palette.style(Ink::Faint)));
        let needed: usize = entry.iter().map(Span::width).sum();
        if needed > room {
            lines.push(std::mem::take(&mut line));
            room = width + GAP.len();
        }
        room = room.saturating_sub(needed);
        line.extend(entry);
    }
    lines.push(line);
    lines
}

/// A sample of how `layer` is drawn.
fn swatch(layer: &Layer, Theme { glyphs, palette }: Theme) -> Vec<Span<'static>> {
    let dotted = |braille: &str, other: &str| match glyphs {
        Glyphs::Braille => braille.to_owned(),
        Glyphs::Block | Glyphs::Ascii => other.to_owned(),
    };
    let dot = mark_symbol(Mark::Dot).to_string();
    let sample = match &layer.shape {
        Shape::Heat(heat) => return ramp(heat, palette),
        Shape::Band(_) | Shape::Blocks(..) if palette != Palette::Plain => {
            return vec!["  ".bg(palette.colour(layer.ink))];
        }
        Shape::Band(_) if layer.ink == Ink::InnerBand => dotted("⠐ ⠐", ". ."),
        Shape::Band(_) | Shape::Level(_) => dotted("⠐⠐⠐", "..."),
        Shape::Points(cloud) if cloud.len() <= FEW_POINTS && layer.ink == Ink::Data => dot,
        Shape::Points(_) => dotted("⠢", &dot),
        Shape::Marks(mark, _) | Shape::Marked(mark, _) | Shape::Blocks(mark, _) => {
            mark_symbol(*mark).to_string()
        }
        Shape::Strips(mark, _) => strip_symbol(*mark, palette).to_string(),
        Shape::Bars(_) => "│".to_owned(),
        Shape::Spans(_) => "─".to_owned(),
        Shape::Upright(_) => upright_symbol(layer.ink).to_string(),
        Shape::Line(_) => "─".to_owned(),
    };
    vec![Span::styled(sample, palette.style(layer.ink))]
}

/// A heat map's colours among its lowest, middle and highest value.
fn ramp(heat: &Heat, palette: Palette) -> Vec<Span<'static>> {
    let [low, middle, high] = heat.key();
    let mut spans = vec![Span::raw(format!("{low} "))];
    for index in 0..RAMP_CELLS {
        if index == RAMP_CELLS / 2 {
            spans.push(Span::raw(format!(" {middle} ")));
        }
        let level = f64::from(index) / f64::from(RAMP_CELLS - 1);
        spans.push(match palette {
            Palette::Plain => Span::raw(heat_symbol(level).to_string()),
            Palette::Dark | Palette::Light => " ".bg(heat_colour(level)),
        });
    }
    spans.push(Span::raw(format!(" {high}")));
    spans
}
