//! Axes, captions and the legend around the layers.
//!
//! ```text
//! y caption  title
//!  1.0┤   layers
//!     └─┬─────┬─────
//!       0     5
//! legend    x caption
//! ```

use super::glyphs::Glyphs;
use super::legend::legend;
use super::legible::legible;
use super::palette::Palette;
use super::raster::draw_layers;
use super::theme::Theme;
use super::y_axis::{ROW_ROUNDING, y_axis};
use crate::plot::figure::Figure;
use crate::plot::layer::Ink;
use crate::plot::ticks::Tick;
use crate::text::{printable, shortened};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

/// In a narrower area the layers get all the room.
const MIN_FRAMED_WIDTH: u16 = 16;
/// In a lower area the layers get all the room.
const MIN_FRAMED_HEIGHT: u16 = 6;
/// The rows of the heading, the x axis and its labels.
const FRAME_ROWS: u16 = 3;
/// The legend takes at most one row in this many.
const ROWS_PER_LEGEND_ROW: u16 = 6;
/// Labels of y get at least this width, so that the plot stays put as they change.
const MIN_Y_LABEL_WIDTH: usize = 4;
/// A cell is about this many times as high as it is wide.
const CELL_ASPECT: f64 = 2.0;
/// The least number of columns between ticks of x.
const X_TICK_SPACING: usize = 7;
/// The least number of columns between labels of x.
const X_LABEL_GAP: usize = 3;

/// `figure` as lines of colourless text.
pub fn to_text(figure: &Figure, width: u16, height: u16, glyphs: Glyphs) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    let palette = Palette::Plain;
    draw(figure, buffer.area, &mut buffer, Theme { glyphs, palette });
    glyphs.restrict(&mut buffer);
    let rows = buffer.content.chunks(usize::from(width.max(1)));
    rows.map(row_text).collect()
}

/// One line of text. A wide character hides the cell after it.
fn row_text(row: &[Cell]) -> String {
    let mut line = String::new();
    let mut column = 0;
    while let Some(cell) = row.get(column) {
        line += cell.symbol();
        column += cell.symbol().width().max(1);
    }
    format!("{}\n", line.trim_end())
}

/// Draws `figure` in `area`, whatever its size, and gives the cells between its axes.
pub fn draw(figure: &Figure, area: Rect, buffer: &mut Buffer, theme: Theme) -> Rect {
    let area = area.intersection(buffer.area);
    if area.width < MIN_FRAMED_WIDTH || area.height < MIN_FRAMED_HEIGHT {
        draw_bare(figure, area, buffer, theme);
        return area;
    }
    let usual_gutter = MIN_Y_LABEL_WIDTH as u16 + 1;
    let mut figure = legible(
        figure,
        area.width - usual_gutter,
        area.height - FRAME_ROWS,
        theme.palette,
    );
    let style = theme.palette.style(Ink::Faint);
    heading(&figure, area.width, style).render(row(area, area.y), buffer);
    let height = area.height - FRAME_ROWS - draw_footer(&figure, area, buffer, theme);
    let (y_range, y_ticks) = y_axis(&figure, height);
    figure.y.range = Some(y_range);
    let gutter = y_label_width(&y_ticks).min(area.width / 2) + 1;
    let room = Rect::new(area.x + gutter, area.y + 1, area.width - gutter, height);
    let plot = true_to_scale(&figure, room);
    let y_ticks = if plot.height == height {
        y_ticks
    } else {
        y_axis(&figure, plot.height).1
    };
    let projection = figure.projection();
    let [x_range, _] = projection.ranges;
    let x_ticks = figure.x.ticks(x_range, &|label| {
        (label.len() + X_LABEL_GAP).max(X_TICK_SPACING) as f64 / f64::from(plot.width)
    });

    draw_layers(&figure.layers, projection, plot, buffer, theme);
    draw_y_axis(&y_ticks, plot, area.x, buffer, style);
    draw_x_axis(&x_ticks, plot, area.x, buffer, style);
    plot
}

/// Draws its layers alone, with no axes.
pub fn draw_bare(figure: &Figure, area: Rect, buffer: &mut Buffer, theme: Theme) {
    let area = area.intersection(buffer.area);
    let figure = legible(figure, area.width, area.height, theme.palette);
    draw_layers(&figure.layers, figure.projection(), area, buffer, theme);
}

/// The part of `room`, at its bottom left, that a figure with equal scales fills.
fn true_to_scale(figure: &Figure, room: Rect) -> Rect {
    let [width, height] =
        figure.box_within([f64::from(room.width), CELL_ASPECT * f64::from(room.height)]);
    let width = (width.round() as u16).clamp(1, room.width);
    let height = ((height / CELL_ASPECT).round() as u16).clamp(1, room.height);
    Rect::new(room.x, room.bottom() - height, width, height)
}

fn row(area: Rect, y: u16) -> Rect {
    Rect::new(area.x, y, area.width, 1)
}

fn heading(figure: &Figure, width: u16, title_style: Style) -> Line<'static> {
    let mut heading = Line::from(figure.y.caption().bold());
    if !figure.title.is_empty() {
        let gap = if heading.width() == 0 { "" } else { "  " };
        let title = format!("{gap}{}", printable(&figure.title));
        let room = usize::from(width).saturating_sub(heading.width());
        heading.push_span(Span::styled(shortened(&title, room), title_style));
    }
    heading
}

/// Draws the legend and the caption of x at the bottom of `area`, and returns the number of rows taken.
fn draw_footer(figure: &Figure, area: Rect, buffer: &mut Buffer, theme: Theme) -> u16 {
    let caption = Line::from(figure.x.caption().bold()).right_aligned();
    let mut lines = legend(figure, usize::from(area.width), caption.width(), theme);
    let most = usize::from(area.height / ROWS_PER_LEGEND_ROW);
    let is_cut = lines.len() > most;
    lines.truncate(most);
    let rows = lines.len() as u16;
    let top = area.bottom() - rows;
    for (line, y) in lines.into_iter().zip(top..area.bottom()) {
        line.render(row(area, y), buffer);
    }
    if is_cut {
        Line::from("…")
            .right_aligned()
            .render(row(area, area.bottom() - 1), buffer);
    }
    caption.render(row(area, top), buffer);
    rows
}

fn y_label_width(ticks: &[Tick]) -> u16 {
    let widths = ticks.iter().map(|tick| tick.label.width());
    widths.fold(MIN_Y_LABEL_WIDTH, usize::max) as u16
}

/// The cell at `fraction` of the way along `cells`.
fn cell_at(fraction: f64, cells: u16) -> u16 {
    ((fraction * f64::from(cells) + ROW_ROUNDING) as u16).min(cells - 1)
}

fn draw_y_axis(ticks: &[Tick], plot: Rect, left: u16, buffer: &mut Buffer, style: Style) {
    for y in plot.top()..plot.bottom() {
        buffer.set_string(plot.x - 1, y, "│", style);
    }
    let width = usize::from(plot.x - 1 - left);
    for tick in ticks.iter().filter(|tick| tick.label.width() <= width) {
        let y = plot.y + cell_at(1.0 - tick.fraction, plot.height);
        let padding = " ".repeat(width - tick.label.width());
        buffer.set_string(left, y, format!("{padding}{}┤", tick.label), style);
    }
}

fn draw_x_axis(ticks: &[Tick], plot: Rect, left: u16, buffer: &mut Buffer, style: Style) {
    let rule = format!("└{}", "─".repeat(usize::from(plot.width)));
    buffer.set_string(plot.x - 1, plot.bottom(), rule, style);
    let mut first_free = left;
    for tick in ticks {
        let x = plot.x + cell_at(tick.fraction, plot.width);
        buffer.set_string(x, plot.bottom(), "┬", style);
        let width = tick.label.len() as u16;
        let centred = x.saturating_sub(width / 2);
        let start = centred.min(plot.right().saturating_sub(width));
        if start >= first_free && start + width <= plot.right() {
            buffer.set_string(start, plot.bottom() + 1, &tick.label, style);
            first_free = (start + width).saturating_add(1);
        }
    }
}
