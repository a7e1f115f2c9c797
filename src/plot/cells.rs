//! A figure in terminal cells: axes, captions and the legend around the layers.

use super::figure::{Figure, Ink, Layer, Shape};
use super::raster::{FEW, draw_layers};
use super::theme::{Glyphs, Palette, Theme, heat_colour, heat_symbol};
use super::ticks::{Tick, ticks};
use crate::text::{printable, rounded};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

/// Below this width or height the layers get all the room.
const SMALLEST_WITH_AXES: (u16, u16) = (16, 6);
/// Labels of y get at least this width, so that the plot stays put as they change.
const GUTTER: usize = 4;

/// `figure` as lines of colourless text.
pub fn to_text(figure: &Figure, width: u16, height: u16, glyphs: Glyphs) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    draw(
        figure,
        buffer.area,
        &mut buffer,
        Theme {
            glyphs,
            palette: Palette::Plain,
        },
    );
    glyphs.restrict(&mut buffer);
    let mut text = String::new();
    for row in buffer.content.chunks(usize::from(width.max(1))) {
        let mut line = String::new();
        let mut column = 0;
        while let Some(cell) = row.get(column) {
            line += cell.symbol();
            column += cell.symbol().width().max(1);
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// Draws `figure` in `area`, whatever its size.
pub fn draw(figure: &Figure, area: Rect, buffer: &mut Buffer, theme: Theme) {
    let area = area.intersection(buffer.area);
    let projection = figure.projection([1.0, 1.0]);
    if area.width < SMALLEST_WITH_AXES.0 || area.height < SMALLEST_WITH_AXES.1 {
        return draw_layers(figure, projection, area, buffer, theme);
    }
    let faint = theme.palette.style(Ink::Faint);
    let row = |y: u16| Rect {
        y,
        height: 1,
        ..area
    };

    let mut heading = Line::from(figure.y.caption().bold());
    if !figure.title.is_empty() {
        let gap = if heading.width() == 0 { "" } else { "  " };
        heading.push_span(Span::styled(
            format!("{gap}{}", printable(&figure.title)),
            faint,
        ));
    }
    heading.render(row(area.y), buffer);

    let x_caption = Line::from(figure.x.caption().bold()).right_aligned();
    let mut legend = legend(figure, usize::from(area.width), x_caption.width(), theme);
    legend.truncate(usize::from(area.height / 6));
    let height = area.height - 3 - legend.len() as u16;
    for (line, y) in legend.into_iter().zip(area.y + height + 3..) {
        line.render(row(y), buffer);
    }
    x_caption.render(row(area.y + height + 3), buffer);

    let y_ticks = ticks(figure.y.scale, projection.ranges[1], |_| {
        2.2 / f64::from(height)
    });
    let widest = y_ticks
        .iter()
        .map(|tick| tick.label.len())
        .max()
        .unwrap_or(0);
    let gutter = (widest.max(GUTTER) as u16).min(area.width / 2) + 1;
    let plot = Rect::new(area.x + gutter, area.y + 1, area.width - gutter, height);
    draw_layers(figure, projection, plot, buffer, theme);
    draw_y_axis(&y_ticks, plot, area.x, buffer, faint);
    let room = |label: &str| (label.len() as f64 + 3.0).max(7.0) / f64::from(plot.width);
    draw_x_axis(
        &ticks(figure.x.scale, projection.ranges[0], room),
        plot,
        area.x,
        buffer,
        faint,
    );
}

fn cell_along(fraction: f64, cells: u16) -> u16 {
    ((fraction * f64::from(cells)) as u16).min(cells - 1)
}

fn draw_y_axis(ticks: &[Tick], plot: Rect, left: u16, buffer: &mut Buffer, style: Style) {
    for y in plot.top()..plot.bottom() {
        buffer.set_string(plot.x - 1, y, "│", style);
    }
    let width = usize::from(plot.x - 1 - left);
    for tick in ticks.iter().filter(|tick| tick.label.len() <= width) {
        let y = plot.y + cell_along(1.0 - tick.fraction, plot.height);
        buffer.set_string(left, y, format!("{:>width$}┤", tick.label), style);
    }
}

fn draw_x_axis(ticks: &[Tick], plot: Rect, left: u16, buffer: &mut Buffer, style: Style) {
    buffer.set_string(
        plot.x - 1,
        plot.bottom(),
        format!("└{}", "─".repeat(usize::from(plot.width))),
        style,
    );
    let mut free = left;
    for tick in ticks {
        let (x, width) = (
            plot.x + cell_along(tick.fraction, plot.width),
            tick.label.len() as u16,
        );
        buffer.set_string(x, plot.bottom(), "┬", style);
        let start = x
            .saturating_sub(width / 2)
            .min(plot.right().saturating_sub(width));
        if start >= free && start + width <= plot.right() {
            buffer.set_string(start, plot.bottom() + 1, &tick.label, style);
            free = start + width + 1;
        }
    }
}

/// The legend's rows, of which the first leaves room for the caption of x.
fn legend(figure: &Figure, width: usize, caption: usize, theme: Theme) -> Vec<Line<'_>> {
    let mut lines = vec![Line::default()];
    let mut room = width.saturating_sub(caption);
    for layer in figure.legend() {
        let mut entry = swatch(layer, theme);
        entry.push(Span::styled(
            format!(" {}  ", layer.label),
            theme.palette.style(Ink::Faint),
        ));
        let needed: usize = entry.iter().map(Span::width).sum();
        if needed > room {
            lines.push(Line::default());
            room = width + 2;
        }
        room = room.saturating_sub(needed);
        if let Some(line) = lines.last_mut() {
            line.extend(entry);
        }
    }
    lines
}

fn swatch(layer: &Layer, Theme { glyphs, palette }: Theme) -> Vec<Span<'static>> {
    let dotted = |braille: &str, other: &str| {
        if glyphs == Glyphs::Braille {
            braille
        } else {
            other
        }
        .to_owned()
    };
    let symbol = match &layer.shape {
        Shape::Heat(heat) => {
            let step = |level: f64| match palette {
                Palette::Plain => Span::raw(heat_symbol(level).to_string()),
                _ => " ".bg(heat_colour(level)),
            };
            let [low, high] = [heat.range.0, heat.range.1].map(|value| rounded(value, 3));
            let ramp = (0..8).map(|index| step(f64::from(index) / 7.0));
            return [Span::raw(low + " ")]
                .into_iter()
                .chain(ramp)
                .chain([Span::raw(format!(" {high}"))])
                .collect();
        }
        Shape::Band(_) if palette != Palette::Plain => {
            return vec!["  ".bg(palette.colour(layer.ink))];
        }
        Shape::Band(_) if layer.ink == Ink::InnerBand => dotted("⠐ ⠐", ". ."),
        Shape::Band(_) | Shape::Level(_) => dotted("⠐⠐⠐", "..."),
        Shape::Points(cloud) if cloud.len() <= FEW && layer.ink == Ink::Data => "●".to_owned(),
        Shape::Points(_) => dotted("⠢", "●"),
        Shape::Marks(mark, _) => mark.symbol().to_string(),
        Shape::Bars(_) | Shape::Upright(_) => "│".to_owned(),
        Shape::Line(_) => "─".to_owned(),
    };
    vec![Span::styled(symbol, palette.style(layer.ink))]
}
