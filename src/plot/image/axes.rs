//! One plot: its layers between its axes, with the origin at its top left corner.

use super::colour::Colour;
use super::drawing::{Anchor, BASELINE_DROP, Element, Text, text_width};
use super::layers;
use crate::plot::figure::Figure;
use crate::plot::layer::Ink;
use crate::plot::scale::Range;
use crate::plot::ticks::Tick;

const AXIS_WIDTH: f64 = 1.0;
const TICK_LENGTH: f64 = 5.0;
/// The least space between labels of x.
const X_LABEL_GAP: f64 = 36.0;
/// The least distance between ticks of y,
const Y_TICK_SPACING: f64 = 40.0;
/// unless a low plot needs them closer to have room for this many.
const FEWEST_Y_STEPS: f64 = 4.0;
/// Labels that are any closer touch.
const CLOSEST_Y_TICKS: f64 = 15.0;
/// From the x axis to the baseline of its labels.
const X_LABEL_OFFSET: f64 = 20.0;
/// From the y axis to the end of its labels.
const Y_LABEL_OFFSET: f64 = 8.0;

/// A figure at a height. Its width is known only once the labels of y have taken their room.
pub struct Plot<'a> {
    figure: &'a Figure,
    x_range: Range,
    y_ticks: Vec<Tick>,
    pub height: f64,
}

impl<'a> Plot<'a> {
    pub fn new(figure: &'a Figure, height: f64) -> Self {
        let [x_range, y_range] = figure.ranges();
        let spacing = (height / FEWEST_Y_STEPS).clamp(CLOSEST_Y_TICKS, Y_TICK_SPACING);
        let mut y_ticks = figure.y.ticks(y_range, &|_| spacing / height);
        // An axis gets a few ticks even if there is no room for them.
        let are_touching = |next: &mut Tick, kept: &mut Tick| {
            (next.fraction - kept.fraction).abs() * height < CLOSEST_Y_TICKS
        };
        if figure.y.names.is_empty() {
            y_ticks.dedup_by(are_touching);
        }
        Self {
            y_ticks,
            figure,
            x_range,
            height,
        }
    }

    /// That of the widest label of y.
    pub fn label_width(&self) -> f64 {
        let widths = self.y_ticks.iter().map(|tick| text_width(&tick.label));
        widths.fold(0.0, f64::max)
    }

    fn x_ticks(&self, width: f64) -> Vec<Tick> {
        let room = |label: &str| (text_width(label) + X_LABEL_GAP) / width;
        self.figure.x.ticks(self.x_range, &room)
    }

    /// All but the labels of x, which only the lowest plot has.
    pub fn elements(&self, name: String, width: f64) -> Vec<Element> {
        let height = self.height;
        let projection = self.figure.projection().resized([width, height]);
        let drawn = |layer| layers::elements(layer, &projection);
        let window = Element::Window {
            name,
            size: projection.size,
            elements: self.figure.layers.iter().flat_map(drawn).collect(),
        };
        let mut segments = vec![
            [[0.0, 0.0], [0.0, height]],
            [[0.0, height], [width, height]],
        ];
        for tick in self.x_ticks(width) {
            let x = tick.fraction * width;
            segments.push([[x, height], [x, height + TICK_LENGTH]]);
        }
        let mut labels = Vec::new();
        for Tick { fraction, label } in &self.y_ticks {
            let y = (1.0 - fraction) * height;
            segments.push([[-TICK_LENGTH, y], [0.0, y]]);
            let end = [-Y_LABEL_OFFSET, y + BASELINE_DROP];
            labels.push(Element::Text(Text::new(end, Anchor::End, label)));
        }
        let lines = Element::Lines {
            segments,
            colour: Colour::of(Ink::Data),
            width: AXIS_WIDTH,
        };
        [window, lines].into_iter().chain(labels).collect()
    }

    pub fn x_labels(&self, width: f64) -> Vec<Element> {
        let label = |tick: &Tick| {
            let middle = [tick.fraction * width, self.height + X_LABEL_OFFSET];
            Element::Text(Text::new(middle, Anchor::Middle, &tick.label))
        };
        self.x_ticks(width).iter().map(label).collect()
    }
}
