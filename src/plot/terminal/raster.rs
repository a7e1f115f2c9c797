//! Layers as dots and shades, two by four to a terminal cell.

use super::glyphs::{mark_symbol, strip_symbol, upright_symbol};
use super::palette::Palette;
use super::patch::{BITS, DOTS_ACROSS, DOTS_DOWN, Patch, Shade, Stroke};
use super::tally::{Tally, is_trace, most_dotted, shared_cells};
use super::theme::Theme;
use crate::plot::cloud::Cloud;
use crate::plot::heat::Heat;
use crate::plot::layer::{Ink, Interval, Layer, Mark, Shape};
use crate::plot::projection::{Point, Position, Projection, Segment};
use crate::plot::scale::contains;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::ops::Range;

/// Up to this many points get a whole cell each, since a lone dot is easy to miss.
pub const FEW_POINTS: usize = 40;
/// Up to this many points for each column of cells, every point shows through the curves.
const SPARSE_PER_COLUMN: usize = 2;

const CELL_WIDTH: f64 = DOTS_ACROSS as f64;
const CELL_HEIGHT: f64 = DOTS_DOWN as f64;

/// Draws `layers` over all of `area`, which lies within `buffer`.
pub fn draw_layers(
    layers: &[Layer],
    projection: Projection,
    area: Rect,
    buffer: &mut Buffer,
    theme: Theme,
) {
    if area.is_empty() {
        return;
    }
    let mut raster = Raster::new(area, projection, theme.palette);
    let is_backdrop = |layer: &Layer| matches!(layer.shape, Shape::Band(_) | Shape::Heat(_));
    raster.has_backdrop = layers.iter().any(is_backdrop);
    for layer in layers {
        raster.layer(&layer.shape, layer.ink);
    }
    raster.groups(layers);
    for (patch, position) in raster.patches.iter().zip(area.positions()) {
        patch.paint(&mut buffer[position], theme);
    }
}

struct Raster {
    /// Row by row, from the top.
    patches: Vec<Patch>,
    columns: usize,
    rows: usize,
    projection: Projection,
    palette: Palette,
    /// Whether bands or a heat map must show through the points.
    has_backdrop: bool,
}

/// One dot: the index of its patch, and its bit there.
struct Dot {
    index: usize,
    bit: u8,
}

impl Raster {
    fn new(area: Rect, projection: Projection, palette: Palette) -> Self {
        let columns = usize::from(area.width);
        let rows = usize::from(area.height);
        Self {
            patches: vec![Patch::default(); columns * rows],
            columns,
            rows,
            projection: projection
                .resized([CELL_WIDTH * columns as f64, CELL_HEIGHT * rows as f64]),
            palette,
            has_backdrop: false,
        }
    }

    fn layer(&mut self, shape: &Shape, ink: Ink) {
        match shape {
            Shape::Points(cloud) => self.cloud(cloud, ink),
            Shape::Marks(mark, points) => {
                for point in points {
                    if let Some(position) = self.projection.visible(*point) {
                        self.symbol(position, mark_symbol(*mark), Stroke::Mark, ink);
                    }
                }
            }
            // These are drawn together, by `groups`.
            Shape::Marked(..) => {}
            Shape::Strips(mark, strips) => self.strips(strips, *mark, ink),
            Shape::Blocks(mark, blocks) => self.blocks(blocks, *mark, ink),
            Shape::Bars(bars) => self.segments(&self.projection.bars(bars), Stroke::Bar, ink),
            Shape::Spans(spans) => self.segments(&self.projection.spans(spans), Stroke::Bar, ink),
            Shape::Line(points) => {
                let stroke = match ink {
                    Ink::Mean => Stroke::Mean,
                    Ink::Faint => Stroke::Guide,
                    _ => Stroke::Line,
                };
                self.segments(&self.projection.polyline(points), stroke, ink);
            }
            Shape::Band(intervals) => self.band(intervals, ink),
            Shape::Heat(heat) => self.heat(heat),
            Shape::Upright(x) => self.upright(*x, ink),
            Shape::Level(y) => self.level(*y, ink),
        }
    }

    /// The dot nearest to a position.
    fn locate(&self, [x, y]: Position) -> Dot {
        let x = (x as usize).min(DOTS_ACROSS * self.columns - 1);
        let y = (y as usize).min(DOTS_DOWN * self.rows - 1);
        Dot {
            index: y / DOTS_DOWN * self.columns + x / DOTS_ACROSS,
            bit: BITS[y % DOTS_DOWN][x % DOTS_ACROSS],
        }
    }

    fn dot(&mut self, position: Position, stroke: Stroke, ink: Ink) {
        let dot = self.locate(position);
        self.patches[dot.index].add_dots(dot.bit, stroke, ink);
    }

    fn symbol(&mut self, position: Position, symbol: char, stroke: Stroke, ink: Ink) {
        let dot = self.locate(position);
        self.patches[dot.index].add_symbol(symbol, stroke, ink);
    }

    /// Sets the shade of one row of dots in one column of cells.
    fn shade(&mut self, column: usize, y: usize, shade: Option<Shade>) {
        self.patches[y / DOTS_DOWN * self.columns + column].shades[y % DOTS_DOWN] = shade;
    }

    fn upright(&mut self, x: f64, ink: Ink) {
        let (bottom, _) = self.projection.ranges[1];
        if let Some([x, _]) = self.projection.visible([x, bottom]) {
            for row in 0..self.rows {
                self.symbol(
                    [x, CELL_HEIGHT * row as f64],
                    upright_symbol(ink),
                    Stroke::Guide,
                    ink,
                );
            }
        }
    }

    fn level(&mut self, y: f64, ink: Ink) {
        let (left, _) = self.projection.ranges[0];
        if let Some([_, y]) = self.projection.visible([left, y]) {
            for column in 0..self.columns {
                self.dot([CELL_WIDTH * column as f64, y], Stroke::Guide, ink);
            }
        }
    }

    /// Lights one dot for each step along a segment's longer axis.
    fn segments(&mut self, segments: &[Segment], stroke: Stroke, ink: Ink) {
        for segment in segments {
            let [from, to] = segment.map(|end| end.map(f64::floor));
            let change = [to[0] - from[0], to[1] - from[1]];
            let steps = change[0].abs().max(change[1].abs()).max(1.0);
            for step in 0..=steps as usize {
                let along = |axis: usize| from[axis] + change[axis] * step as f64 / steps + 0.5;
                self.dot([along(0), along(1)], stroke, ink);
            }
        }
    }

    fn band(&mut self, intervals: &[Interval], ink: Ink) {
        let envelope = Envelope::new(intervals, &self.projection, self.columns);
        for (column, span) in envelope.spans.into_iter().enumerate() {
            match span {
                Some(span) if self.palette == Palette::Plain => self.band_edges(column, span, ink),
                Some(span) => self.band_shades(column, span, ink),
                None => {}
            }
        }
    }

    fn band_shades(&mut self, column: usize, span: Span, ink: Ink) {
        let top = span.top.round() as usize;
        let bottom = (span.bottom.round() as usize).min(DOTS_DOWN * self.rows);
        for y in top..bottom {
            self.shade(column, y, Some(Shade::Band(ink)));
        }
    }

    /// The inner band skips every other column, which tells it from the outer one.
    fn band_edges(&mut self, column: usize, span: Span, ink: Ink) {
        if ink == Ink::InnerBand && column % 2 == 1 {
            return;
        }
        for y in [span.bottom, span.top] {
            if contains((0.0, self.projection.size[1]), y) {
                self.dot([column_centre(column), y], Stroke::Edge, ink);
            }
        }
    }

    fn heat(&mut self, heat: &Heat) {
        let height = DOTS_DOWN * self.rows;
        for y in 0..height {
            let up = 1.0 - (y as f64 + 0.5) / height as f64;
            for column in 0..self.columns {
                let across = (column as f64 + 0.5) / self.columns as f64;
                self.shade(column, y, heat.level(across, up).map(Shade::Heat));
            }
        }
    }

    fn strips(&mut self, strips: &[(Point, f64)], mark: Mark, ink: Ink) {
        for &([x, y], to) in strips {
            if let Some(ends) = self.projection.clip([x, y], [to, y]) {
                let [first, last] = ends.map(|end| self.locate(end).index);
                for patch in self.patches.iter_mut().take(last + 1).skip(first) {
                    patch.add_symbol(strip_symbol(mark, self.palette), Stroke::Mark, ink);
                }
            }
        }
    }

    /// In colour a block is as fine as the rows of dots, and without it as the cells.
    fn blocks(&mut self, blocks: &[[Point; 2]], mark: Mark, ink: Ink) {
        let is_plain = self.palette == Palette::Plain;
        let step = if is_plain { DOTS_DOWN } else { 1 };
        let symbol = if mark == Mark::Solid {
            '█'
        } else {
            mark_symbol(mark)
        };
        for [[left, top], [right, bottom]] in self.projection.blocks(blocks) {
            let rows = covered(top, bottom, step as f64);
            for column in covered(left, right, CELL_WIDTH) {
                for y in rows.clone().map(|row| row * step) {
                    if is_plain {
                        self.symbol([column_centre(column), y as f64], symbol, Stroke::Mark, ink);
                    } else {
                        self.shade(column, y, Some(Shade::Band(ink)));
                    }
                }
            }
        }
    }

    fn tallies(&self, cloud: &Cloud) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); self.patches.len()];
        cloud.clusters(&self.projection, |position, count| {
            let dot = self.locate(position);
            tallies[dot.index].dots |= dot.bit;
            tallies[dot.index].count += count;
        });
        tallies
    }

    fn cloud(&mut self, cloud: &Cloud, ink: Ink) {
        let tallies = self.tallies(cloud);
        let counts = tallies.iter().map(|tally| tally.count);
        let stroke = self.cloud_stroke(counts.clone().sum(), ink);
        let max_count = counts.max().unwrap_or(0);
        let is_trace = is_trace(&tallies, self.columns);
        for (patch, tally) in self.patches.iter_mut().zip(tallies) {
            if tally.count == 0 {
                continue;
            }
            if self.has_backdrop {
                patch.add_dots(tally.thinned_dots(max_count), stroke, ink);
            } else if let Some(shading) = tally.shading(max_count).filter(|_| !is_trace) {
                patch.add_symbol(shading, stroke, ink);
            } else {
                patch.add_dots(tally.dots, stroke, ink);
            }
            if stroke == Stroke::Mark {
                patch.set_symbol(mark_symbol(Mark::Dot));
            }
        }
    }

    /// A crowd is shaded in its groups' colours if there are colours, and its fringe has dots. So have lines.
    fn groups(&mut self, layers: &[Layer]) {
        let mut styles = Vec::new();
        let mut groups = Vec::new();
        for layer in layers {
            if let Shape::Marked(mark, cloud) = &layer.shape {
                styles.push((*mark, layer.ink));
                groups.push(self.tallies(cloud));
            }
        }
        let cells = shared_cells(&groups);
        let max_count = cells.iter().map(|cell| cell.all.count).max().unwrap_or(0);
        let dotted = match self.palette {
            Palette::Plain => 0,
            _ if groups.iter().all(|group| is_trace(group, self.columns)) => max_count,
            _ => most_dotted(&cells),
        };
        let visible: usize = cells.iter().map(|cell| cell.all.count).sum();
        let stroke = if self.is_crowd(visible) {
            Stroke::Crowd
        } else {
            Stroke::Point
        };
        for (patch, cell) in self.patches.iter_mut().zip(cells) {
            match cell.owner.map(|group| styles[group]) {
                Some((_, ink)) if cell.all.count <= dotted || cell.all.is_fringe(max_count) => {
                    patch.add_dots(cell.all.dots, stroke, ink);
                }
                Some((mark, ink)) => {
                    let shading = cell
                        .all
                        .shading(max_count)
                        .filter(|_| self.palette != Palette::Plain);
                    patch.add_symbol(shading.unwrap_or(mark_symbol(mark)), stroke, ink);
                }
                None => {}
            }
        }
    }

    /// The fewer the points in view, the more each stands out.
    fn cloud_stroke(&self, visible: usize, ink: Ink) -> Stroke {
        if visible <= FEW_POINTS.min(self.columns) && ink == Ink::Data {
            Stroke::Mark
        } else if visible <= SPARSE_PER_COLUMN * self.columns {
            Stroke::Sparse
        } else if self.is_crowd(visible) {
            Stroke::Crowd
        } else {
            Stroke::Point
        }
    }

    fn is_crowd(&self, visible: usize) -> bool {
        visible > self.patches.len() / 2
    }
}

/// The steps whose centres lie from `from` to `to`, or else the one that holds their middle: nothing vanishes.
fn covered(from: f64, to: f64, step: f64) -> Range<usize> {
    let steps = (from / step).round() as usize..(to / step).round() as usize;
    let middle = ((from.midpoint(to) / step).ceil() as usize).saturating_sub(1);
    if steps.is_empty() {
        middle..middle + 1
    } else {
        steps
    }
}

fn column_centre(column: usize) -> f64 {
    CELL_WIDTH * (column as f64 + 0.5)
}

/// The edges of a band at one x, in dots from the top.
#[derive(Clone, Copy)]
struct Span {
    bottom: f64,
    top: f64,
}

/// A band at the centre of each column of cells, widened to any turning point in the column so that a
/// narrow peak is not lost.
struct Envelope {
    spans: Vec<Option<Span>>,
}

impl Envelope {
    fn new(intervals: &[Interval], projection: &Projection, columns: usize) -> Self {
        let project = |&[x, lower, upper]: &Interval| {
            [projection.x(x), projection.y(lower), projection.y(upper)]
        };
        let projected: Vec<Interval> = intervals.iter().map(project).collect();
        let mut envelope = Self {
            spans: vec![None; columns],
        };
        for &[before, middle, after] in projected.array_windows() {
            let turns =
                |edge: usize| (middle[edge] - before[edge]) * (after[edge] - middle[edge]) < 0.0;
            if turns(1) || turns(2) {
                envelope.widen(middle);
            }
        }
        for &[from, to] in projected.array_windows() {
            for column in envelope.first_column_from(from[0])..envelope.first_column_from(to[0]) {
                let run = column_centre(column) - from[0];
                let at_centre =
                    |part: usize| from[part] + (to[part] - from[part]) * run / (to[0] - from[0]);
                envelope.widen([0, 1, 2].map(at_centre));
            }
        }
        envelope
    }

    /// The first column whose centre is not left of `x`.
    fn first_column_from(&self, x: f64) -> usize {
        let column = ((x - column_centre(0)) / CELL_WIDTH).ceil() as usize;
        column.min(self.spans.len())
    }

    fn widen(&mut self, [x, bottom, top]: Interval) {
        let is_placed = x >= 0.0 && !(bottom + top).is_nan();
        if is_placed && let Some(span) = self.spans.get_mut((x / CELL_WIDTH) as usize) {
            let span = span.get_or_insert(Span { bottom, top });
            span.bottom = span.bottom.max(bottom);
            span.top = span.top.min(top);
        }
    }
}
