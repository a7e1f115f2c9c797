//! The legend as drawing elements.

use super::colour::Colour;
use super::drawing::{Anchor, BASELINE_DROP, Element, LINE_HEIGHT, Text, text_width};
use super::layers::{BAR_WIDTH, MEAN_WIDTH, marker};
use crate::plot::figure::Figure;
use crate::plot::heat::Heat;
use crate::plot::layer::{Layer, Mark, Shape};
use crate::plot::projection::Position;

const SWATCH_WIDTH: f64 = 22.0;
const SWATCH_HEIGHT: f64 = 12.0;
/// Between a swatch and its label.
const LABEL_GAP: f64 = 6.0;
const ENTRY_GAP: f64 = 12.0;
/// A heat map's key has so many stripes between two of its labels.
const STRIPES_PER_HALF: usize = 12;
const STRIPE_WIDTH: f64 = 4.0;
/// Keeps the paper from showing between them.
const STRIPE_OVERLAP: f64 = 0.5;

/// Rows of entries, from the origin down.
#[derive(Default)]
pub struct Legend {
    pub elements: Vec<Element>,
    pub height: f64,
}

impl Legend {
    pub fn new(figure: &Figure, width: f64) -> Self {
        let mut legend = Self::default();
        let mut x = 0.0;
        let mut y = LINE_HEIGHT / 2.0;
        for layer in figure.legend() {
            let sample_width = match &layer.shape {
                Shape::Heat(heat) => key(heat, [x, y]).1,
                _ => SWATCH_WIDTH,
            };
            let needed = sample_width + LABEL_GAP + text_width(&layer.label);
            if x > 0.0 && x + needed > width {
                x = 0.0;
                y += LINE_HEIGHT;
            }
            let label_start = [x + sample_width + LABEL_GAP, y + BASELINE_DROP];
            let text = Text::new(label_start, Anchor::Start, &layer.label);
            legend.elements.extend(swatch(layer, [x, y]));
            legend.elements.push(Element::Text(text));
            legend.height = y + LINE_HEIGHT / 2.0;
            x += needed + ENTRY_GAP;
        }
        legend
    }
}

/// A heat map's colours among its lowest, middle and highest value, from the middle of its left edge; and their width.
fn key(heat: &Heat, [left, y]: Position) -> (Vec<Element>, f64) {
    let mut elements = Vec::new();
    let mut x = left;
    for (half, label) in heat.key().iter().enumerate() {
        if half > 0 {
            let stripes = (half - 1) * STRIPES_PER_HALF..half * STRIPES_PER_HALF;
            for stripe in stripes {
                elements.push(Element::Rectangle {
                    corner: [x, y - SWATCH_HEIGHT / 2.0],
                    size: [STRIPE_WIDTH + STRIPE_OVERLAP, SWATCH_HEIGHT],
                    fill: Colour::heat(stripe as f64 / (2 * STRIPES_PER_HALF - 1) as f64),
                });
                x += STRIPE_WIDTH;
            }
            x += LABEL_GAP;
        }
        elements.push(Element::Text(Text::new(
            [x, y + BASELINE_DROP],
            Anchor::Start,
            label,
        )));
        x += text_width(label) + LABEL_GAP;
    }
    (elements, x - left)
}

/// A sample of how `layer` is drawn, with the middle of its left edge at `[left, y]`.
fn swatch(layer: &Layer, [left, y]: Position) -> Vec<Element> {
    let colour = Colour::of(layer.ink);
    let middle = left + SWATCH_WIDTH / 2.0;
    let top = y - SWATCH_HEIGHT / 2.0;
    let bottom = y + SWATCH_HEIGHT / 2.0;
    let line = |segment, width| Element::Lines {
        segments: vec![segment],
        colour,
        width,
    };
    let block = |left, width, fill| Element::Rectangle {
        corner: [left, top],
        size: [width, SWATCH_HEIGHT],
        fill,
    };
    match &layer.shape {
        Shape::Points(_) => vec![marker(Mark::Dot, [middle, y], colour)],
        Shape::Marks(mark, _) | Shape::Marked(mark, _) => vec![marker(*mark, [middle, y], colour)],
        Shape::Bars(_) | Shape::Upright(_) => {
            vec![line([[middle, top], [middle, bottom]], BAR_WIDTH)]
        }
        Shape::Line(_) | Shape::Level(_) | Shape::Spans(_) => {
            vec![line([[left, y], [left + SWATCH_WIDTH, y]], MEAN_WIDTH)]
        }
        Shape::Band(_) | Shape::Strips(..) | Shape::Blocks(..) => {
            vec![block(left, SWATCH_WIDTH, colour)]
        }
        Shape::Heat(heat) => key(heat, [left, y]).0,
    }
}
