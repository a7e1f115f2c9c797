//! The legend as drawing elements.

use super::colour::Colour;
use super::drawing::{Anchor, BASELINE_DROP, Element, LINE_HEIGHT, Text, text_width};
use super::layers::{BAR_WIDTH, MEAN_WIDTH, marker};
use crate::plot::figure::Figure;
use crate::plot::layer::{Layer, Mark, Shape};
use crate::plot::projection::Position;

const SWATCH_WIDTH: f64 = 22.0;
const SWATCH_HEIGHT: f64 = 12.0;
/// Between a swatch and its label.
const LABEL_GAP: f64 = 6.0;
const ENTRY_GAP: f64 = 12.0;
/// A heat map's swatch is this many overlapping stripes.
const RAMP_STRIPES: u8 = 11;
const STRIPE_WIDTH: f64 = 3.0;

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
            let label = label(layer);
            let needed = SWATCH_WIDTH + LABEL_GAP + text_width(&label);
            if x > 0.0 && x + needed > width {
                x = 0.0;
                y += LINE_HEIGHT;
            }
            let label_start = [x + SWATCH_WIDTH + LABEL_GAP, y + BASELINE_DROP];
            let text = Text::new(label_start, Anchor::Start, &label);
            legend.elements.extend(swatch(layer, [x, y]));
            legend.elements.push(Element::Text(text));
            legend.height = y + LINE_HEIGHT / 2.0;
            x += needed + ENTRY_GAP;
        }
        legend
    }
}

fn label(layer: &Layer) -> String {
    match &layer.shape {
        Shape::Heat(heat) => {
            let [low, high] = heat.key();
            format!("{}, {low} to {high}", layer.label)
        }
        _ => layer.label.clone(),
    }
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
    let stripe = |index: u8| {
        let level = f64::from(index) / f64::from(RAMP_STRIPES - 1);
        let start = left + level * (SWATCH_WIDTH - STRIPE_WIDTH);
        block(start, STRIPE_WIDTH, Colour::heat(level))
    };
    match &layer.shape {
        Shape::Points(_) => vec![marker(Mark::Dot, [middle, y], colour)],
        Shape::Marks(mark, _) | Shape::Marked(mark, _) => vec![marker(*mark, [middle, y], colour)],
        Shape::Bars(_) | Shape::Upright(_) => {
            vec![line([[middle, top], [middle, bottom]], BAR_WIDTH)]
        }
        Shape::Line(_) | Shape::Level(_) => {
            vec![line([[left, y], [left + SWATCH_WIDTH, y]], MEAN_WIDTH)]
        }
        Shape::Band(_) | Shape::Strips(..) | Shape::Blocks(..) => {
            vec![block(left, SWATCH_WIDTH, colour)]
        }
        Shape::Heat(_) => (0..RAMP_STRIPES).map(stripe).collect(),
    }
}
