//! A drawing as pixels.

use super::canvas::{Canvas, View};
use super::colour::Colour;
use super::drawing::{Drawing, Element, Text};
use super::font::Font;
use crate::plot::projection::{Position, Segment, between};
use zeno::{Angle, Command, Fill, Join, PathBuilder, Point, Stroke, Transform};

/// The rasteriser's time grows as the square of the edges that cross a row, so long lines go in pieces.
const SEGMENTS_AT_ONCE: usize = 32;
/// Longer edges of a polygon are split, since they would overflow the rasteriser's fixed-point numbers.
const MAX_EDGE: f64 = 100.0;
/// Ends this close are one point: clipping leaves rounding errors in them.
const JOIN_TOLERANCE: f64 = 0.005;
const DIAMOND_OUTLINE_WIDTH: f64 = 1.0;

/// `scale` is the pixels to a unit of the drawing.
pub fn paint(drawing: &Drawing, font: Font, scale: f64) -> Canvas {
    let [width, height] = drawing.size.map(|length| (length * scale).round() as usize);
    let canvas = Canvas::new(width, height, Colour::PAPER);
    let view = canvas.view(scale as f32);
    let mut painter = Painter { canvas, font };
    painter.all(&drawing.elements, view);
    painter.canvas
}

struct Painter {
    canvas: Canvas,
    font: Font,
}

impl Painter {
    fn all(&mut self, elements: &[Element], view: View) {
        for element in elements {
            self.element(element, view);
        }
    }

    fn element(&mut self, element: &Element, view: View) {
        match element {
            Element::Rectangle { corner, size, fill } => {
                self.fill(&rectangle(*corner, *size), *fill, view);
            }
            Element::Polygon { corners, fill } => self.fill(&polygon(corners), *fill, view),
            Element::Wash {
                corners,
                fill,
                opacity,
            } => {
                let path = polygon(corners);
                self.canvas
                    .paint(&path, Fill::NonZero.into(), view, *fill, *opacity as f32);
            }
            Element::Lines {
                segments,
                colour,
                width,
            } => self.lines(segments, *colour, *width, view),
            Element::Disc {
                centre,
                radius,
                fill,
            } => self.fill(&circle(*centre, *radius), *fill, view),
            Element::Ring {
                centre,
                radius,
                colour,
                width,
            } => {
                self.stroke(&circle(*centre, *radius), *colour, *width, view);
            }
            Element::Diamond {
                centre,
                radius,
                fill,
            } => {
                let path = diamond(*centre, *radius);
                self.fill(&path, *fill, view);
                self.stroke(&path, Colour::PAPER, DIAMOND_OUTLINE_WIDTH, view);
            }
            Element::Scatter {
                spots,
                radius,
                fill,
            } => {
                for spot in spots {
                    let path = circle(spot.centre, *radius);
                    let opacity = spot.opacity as f32;
                    self.canvas
                        .paint(&path, Fill::NonZero.into(), view, *fill, opacity);
                }
            }
            Element::Text(text) => self.text(text, view),
            Element::UprightText(text) => {
                let quarter_turn = Transform::rotation(Angle::from_degrees(-90.0));
                self.text(text, view.within(quarter_turn));
            }
            Element::Group { origin, elements } => {
                let Point { x, y } = point(*origin);
                self.all(elements, view.within(Transform::translation(x, y)));
            }
            Element::Window { size, elements, .. } => {
                self.all(elements, view.clipped(point(*size)));
            }
        }
    }

    fn fill(&mut self, path: &[Command], colour: Colour, view: View) {
        self.canvas
            .paint(path, Fill::NonZero.into(), view, colour, 1.0);
    }

    fn stroke(&mut self, path: &[Command], colour: Colour, width: f64, view: View) {
        let mut stroke = Stroke::new(width as f32);
        stroke.join(Join::Round);
        self.canvas.paint(path, stroke.into(), view, colour, 1.0);
    }

    /// Each piece of a line starts with the last segment of the one before, so that every join is drawn.
    fn lines(&mut self, segments: &[Segment], colour: Colour, width: f64, view: View) {
        for line in segments.chunk_by(are_joined) {
            for start in (0..line.len()).step_by(SEGMENTS_AT_ONCE) {
                let end = line.len().min(start + SEGMENTS_AT_ONCE);
                let piece = &line[start.saturating_sub(1)..end];
                self.stroke(&polyline(piece), colour, width, view);
            }
        }
    }

    fn text(&mut self, text: &Text, view: View) {
        self.fill(&self.font.outline(text), Colour::TEXT, view);
    }
}

fn are_joined([_, end]: &Segment, [start, _]: &Segment) -> bool {
    (end[0] - start[0]).hypot(end[1] - start[1]) < JOIN_TOLERANCE
}

fn point([x, y]: Position) -> Point {
    Point::new(x as f32, y as f32)
}

fn rectangle([x, y]: Position, [width, height]: [f64; 2]) -> Vec<Command> {
    polygon(&[
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
    ])
}

fn diamond([x, y]: Position, radius: f64) -> Vec<Command> {
    polygon(&[
        [x, y - radius],
        [x + radius, y],
        [x, y + radius],
        [x - radius, y],
    ])
}

fn circle(centre: Position, radius: f64) -> Vec<Command> {
    let mut path = Vec::new();
    path.add_circle(point(centre), radius as f32);
    path
}

fn polygon(corners: &[Position]) -> Vec<Command> {
    let Some(&(mut from)) = corners.last() else {
        return Vec::new();
    };
    let mut path = vec![Command::MoveTo(point(from))];
    for &to in corners {
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        let parts = (length / MAX_EDGE).ceil();
        for part in 1..=parts as usize {
            path.line_to(point(between(from, to, part as f64 / parts)));
        }
        from = to;
    }
    path.close();
    path
}

/// The path along segments that join end to start.
fn polyline(segments: &[Segment]) -> Vec<Command> {
    let mut path = Vec::new();
    for &[from, to] in segments {
        if path.is_empty() {
            path.move_to(point(from));
        }
        path.line_to(point(to));
    }
    path
}
