//! Layers as dots and shades, two by four to a terminal cell.

use super::figure::{Heat, Ink, Interval, Layer, Mark, Point, Shape};
use super::scale::Projection;
use super::theme::{Glyphs, Palette, Theme, heat_colour, heat_symbol, on_heat};
use super::{Cloud, Figure};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};

/// Braille's bit for each dot, by row and column.
const BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// The order in which a crowded cell's dots are kept, spread so that any number of them looks even.
const THINNING: [u8; 8] = [0x02, 0x80, 0x08, 0x04, 0x10, 0x40, 0x01, 0x20];
/// Up to this many points get a whole cell each, since a lone dot is easy to miss.
pub const FEW: usize = 40;

/// A cell has one colour: that of the highest stroke in it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stroke {
    #[default]
    Guide,
    Edge,
    Bar,
    /// Points so many that a line would be lost among them.
    Crowd,
    Line,
    Point,
    /// Its colour runs unbroken through many points, of which enough lie clear of it.
    Mean,
    /// Points so sparse that each must show.
    Sparse,
    Mark,
}

#[derive(Clone, Copy, PartialEq)]
enum Shade {
    Band(Ink),
    Heat(f64),
}

#[derive(Clone, Copy, Default)]
struct Patch {
    dots: u8,
    stroke: Stroke,
    ink: Option<Ink>,
    symbol: Option<char>,
    /// One for each row of dots, from the top.
    shades: [Option<Shade>; 4],
}

impl Patch {
    fn add(&mut self, dots: u8, stroke: Stroke, ink: Ink) {
        if self.stroke == Stroke::Mark {
            return;
        }
        let yields = |stroke| matches!(stroke, Stroke::Guide | Stroke::Crowd);
        if stroke > self.stroke && yields(self.stroke) {
            (self.dots, self.symbol) = (0, None);
        }
        if stroke >= self.stroke {
            (self.stroke, self.ink) = (stroke, Some(ink));
        }
        if stroke == self.stroke || !yields(stroke) {
            self.dots |= dots;
        }
    }

    fn glyph(&self, glyphs: Glyphs) -> Option<char> {
        let lit = |mask: u8| usize::from(self.dots & mask != 0);
        let (top, bottom) = (lit(0x1b), lit(0xe4));
        let drawn = match (glyphs, self.stroke) {
            (Glyphs::Braille, _) => char::from_u32(0x2800 + u32::from(self.dots)),
            (Glyphs::Block, _) => "\0▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
                .chars()
                .nth(lit(0x03) + 2 * lit(0x18) + 4 * lit(0x44) + 8 * lit(0xa0)),
            (Glyphs::Ascii, Stroke::Point | Stroke::Sparse) => Some('o'),
            (Glyphs::Ascii, Stroke::Crowd) => "..::oo%#"
                .chars()
                .nth(self.dots.count_ones().saturating_sub(1) as usize),
            (Glyphs::Ascii, Stroke::Bar) => Some('|'),
            (Glyphs::Ascii, Stroke::Line | Stroke::Mean) if lit(0x09) + lit(0xc0) == 2 => Some('|'),
            (Glyphs::Ascii, Stroke::Line | Stroke::Mean) => {
                Some(if self.dots & 0x3f == 0 { '_' } else { '-' })
            }
            (Glyphs::Ascii, _) => Some(if top > bottom { '\'' } else { '.' }),
        };
        self.symbol.or(drawn.filter(|_| self.dots != 0))
    }

    fn paint(&self, cell: &mut Cell, Theme { glyphs, palette }: Theme) {
        let colour = |shade| match shade {
            Some(Shade::Band(ink)) => palette.colour(ink),
            Some(Shade::Heat(level)) => heat_colour(level),
            None => Color::Reset,
        };
        let middle = self.shades[1].or(self.shades[2]);
        cell.reset();
        if palette == Palette::Plain {
            let shading = if let Some(Shade::Heat(level)) = middle {
                heat_symbol(level)
            } else {
                ' '
            };
            cell.set_char(self.glyph(glyphs).unwrap_or(shading));
        } else if let (Some(glyph), Some(ink)) = (self.glyph(glyphs), self.ink) {
            cell.set_char(glyph)
                .set_bg(colour(middle))
                .set_fg(match middle {
                    Some(Shade::Heat(level)) => on_heat(level),
                    Some(Shade::Band(_)) if ink == Ink::Data => palette.on_band(),
                    _ => palette.colour(ink),
                });
        } else {
            // A block that is part of a cell high gives a band's edge the resolution of the dots.
            let shades = self.shades.map(colour);
            let (above, below) = (shades[0], shades[3]);
            let height = shades
                .iter()
                .rev()
                .take_while(|shade| **shade == below)
                .count();
            if above == below || glyphs == Glyphs::Ascii {
                cell.set_bg(colour(middle));
            } else if below == Color::Reset {
                // The terminal's own background has no name as a foreground.
                cell.set_char(['▂', '▄', '▆'][height - 1])
                    .set_fg(above)
                    .modifier = Modifier::REVERSED;
            } else {
                cell.set_char(['▂', '▄', '▆'][height - 1])
                    .set_fg(below)
                    .set_bg(above);
            }
        }
    }
}

struct Raster {
    patches: Vec<Patch>,
    columns: usize,
    rows: usize,
    projection: Projection,
    palette: Palette,
}

/// Draws the layers of `figure` over all of `area`, which lies within `buffer`.
pub fn draw_layers(
    figure: &Figure,
    projection: Projection,
    area: Rect,
    buffer: &mut Buffer,
    theme: Theme,
) {
    if area.is_empty() {
        return;
    }
    let (columns, rows) = (usize::from(area.width), usize::from(area.height));
    let projection = Projection {
        size: [2.0 * columns as f64, 4.0 * rows as f64],
        ..projection
    };
    let patches = vec![Patch::default(); columns * rows];
    let mut raster = Raster {
        patches,
        columns,
        rows,
        projection,
        palette: theme.palette,
    };
    figure.layers.iter().for_each(|layer| raster.layer(layer));
    for (patch, position) in raster.patches.iter().zip(area.positions()) {
        patch.paint(&mut buffer[position], theme);
    }
}

impl Raster {
    /// The index of the patch at a place, and the bit of the dot there.
    fn locate(&self, [x, y]: Point) -> (usize, u8) {
        let (x, y) = (
            (x as usize).min(2 * self.columns - 1),
            (y as usize).min(4 * self.rows - 1),
        );
        (y / 4 * self.columns + x / 2, BITS[y % 4][x % 2])
    }

    fn dot(&mut self, place: Point, stroke: Stroke, ink: Ink) {
        let (index, bit) = self.locate(place);
        self.patches[index].add(bit, stroke, ink);
    }

    fn symbol(&mut self, place: Point, symbol: char, stroke: Stroke, ink: Ink) {
        let (index, _) = self.locate(place);
        let patch = &mut self.patches[index];
        if stroke >= patch.stroke {
            (patch.symbol, patch.stroke, patch.ink) = (Some(symbol), stroke, Some(ink));
        }
    }

    fn layer(&mut self, &Layer { ink, ref shape, .. }: &Layer) {
        let projection = self.projection;
        let [across, up] = projection.ranges;
        match shape {
            Shape::Points(cloud) => self.cloud(cloud, ink),
            Shape::Marks(mark, points) => {
                for place in points.iter().filter_map(|point| projection.visible(*point)) {
                    self.symbol(place, mark.symbol(), Stroke::Mark, ink);
                }
            }
            Shape::Bars(bars) => bars
                .iter()
                .for_each(|&[x, a, b]| self.segment([x, a], [x, b], Stroke::Bar, ink)),
            Shape::Line(points) => {
                let stroke = match ink {
                    Ink::Mean => Stroke::Mean,
                    Ink::Faint => Stroke::Guide,
                    _ => Stroke::Line,
                };
                points
                    .windows(2)
                    .for_each(|ends| self.segment(ends[0], ends[1], stroke, ink));
            }
            Shape::Band(intervals) => self.band(intervals, ink),
            Shape::Heat(heat) => self.heat(heat),
            Shape::Upright(x) => {
                if let Some([x, _]) = projection.visible([*x, up.0]) {
                    (0..self.rows).for_each(|row| {
                        self.symbol([x, 4.0 * row as f64], '│', Stroke::Guide, ink)
                    });
                }
            }
            Shape::Level(y) => {
                if let Some([_, y]) = projection.visible([across.0, *y]) {
                    (0..self.columns)
                        .for_each(|column| self.dot([2.0 * column as f64, y], Stroke::Guide, ink));
                }
            }
        }
    }

    fn segment(&mut self, from: Point, to: Point, stroke: Stroke, ink: Ink) {
        let Some([from, to]) = self.projection.clip(from, to) else {
            return;
        };
        let [from, to] = [from, to].map(|place| place.map(f64::floor));
        let steps = (to[0] - from[0])
            .abs()
            .max((to[1] - from[1]).abs())
            .max(1.0);
        for step in 0..=steps as usize {
            let place =
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step as f64 / steps + 0.5);
            self.dot(place, stroke, ink);
        }
    }

    /// The bottom and top of a band at each column's centre, widened to any turning point in the column.
    fn envelope(&self, intervals: &[Interval]) -> Vec<Option<(f64, f64)>> {
        let (mut columns, projection) = (vec![None; self.columns], self.projection);
        let placed = intervals
            .iter()
            .map(|&[x, lower, upper]| [projection.x(x), projection.y(lower), projection.y(upper)]);
        let placed: Vec<Interval> = placed.collect();
        let mut widen = |[x, bottom, top]: Interval| {
            if let Some(column) = columns
                .get_mut((x / 2.0) as usize)
                .filter(|_| x >= 0.0 && !(bottom + top).is_nan())
            {
                *column = Some(column.map_or((bottom, top), |(low, high): (f64, f64)| {
                    (low.max(bottom), high.min(top))
                }));
            }
        };
        let column_at = |x: f64| (((x - 1.0) / 2.0).ceil() as usize).min(self.columns);
        let turns = |run: &&[Interval]| {
            (1..3).any(|edge| (run[1][edge] - run[0][edge]) * (run[2][edge] - run[1][edge]) < 0.0)
        };
        placed
            .windows(3)
            .filter(turns)
            .for_each(|run| widen(run[1]));
        for (from, to) in placed.iter().zip(placed.iter().skip(1)) {
            for centre in
                (column_at(from[0])..column_at(to[0])).map(|column| 2.0 * column as f64 + 1.0)
            {
                widen([0, 1, 2].map(|part| {
                    from[part] + (to[part] - from[part]) * (centre - from[0]) / (to[0] - from[0])
                }));
            }
        }
        columns
    }

    fn band(&mut self, intervals: &[Interval], ink: Ink) {
        let projection = self.projection;
        for (column, ends) in self.envelope(intervals).into_iter().enumerate() {
            let (Some((bottom, top)), x) = (ends, 2.0 * column as f64 + 1.0) else {
                continue;
            };
            if self.palette != Palette::Plain {
                for y in top.round() as usize..(bottom.round() as usize).min(4 * self.rows) {
                    self.patches[y / 4 * self.columns + column].shades[y % 4] =
                        Some(Shade::Band(ink));
                }
            } else if ink != Ink::InnerBand || column % 2 == 0 {
                for y in [bottom, top]
                    .into_iter()
                    .filter(|y| (0.0..=projection.size[1]).contains(y))
                {
                    self.dot([x, y], Stroke::Edge, ink);
                }
            }
        }
    }

    fn heat(&mut self, heat: &Heat) {
        for (index, patch) in self.patches.iter_mut().enumerate() {
            let across = ((index % self.columns) as f64 + 0.5) / self.columns as f64;
            let up = |dot: usize| {
                1.0 - ((index / self.columns * 4 + dot) as f64 + 0.5) / (4 * self.rows) as f64
            };
            patch.shades = std::array::from_fn(|dot| heat.level(across, up(dot)).map(Shade::Heat));
        }
    }

    fn cloud(&mut self, cloud: &Cloud, ink: Ink) {
        let mut cells = vec![(0_u8, 0_usize); self.patches.len()];
        cloud.groups(&self.projection, 1.0, |place, count| {
            let (index, bit) = self.locate(place);
            cells[index] = (cells[index].0 | bit, cells[index].1 + count);
        });
        let total: usize = cells.iter().map(|cell| cell.1).sum();
        let most = cells.iter().map(|cell| cell.1).max().unwrap_or(0);
        let stroke = match total {
            _ if total <= FEW.min(self.columns) && ink == Ink::Data => Stroke::Mark,
            _ if total <= 2 * self.columns => Stroke::Sparse,
            _ if total > cells.len() / 2 => Stroke::Crowd,
            _ => Stroke::Point,
        };
        for (patch, (mut dots, count)) in self
            .patches
            .iter_mut()
            .zip(cells)
            .filter(|(_, cell)| cell.1 > 0)
        {
            if most > 3 * THINNING.len() {
                let kept = (8.0 * (count as f64 / most as f64).sqrt()).ceil() as usize;
                dots = THINNING
                    .iter()
                    .filter(|bit| dots & **bit != 0)
                    .take(kept)
                    .sum();
            }
            patch.add(dots, stroke, ink);
            if stroke == Stroke::Mark {
                patch.symbol = Some(Mark::Dot.symbol());
            }
        }
    }
}
