//! A plot as plain data.

use super::layer::{Ink, Layer, Shape};
use super::limits;
use super::projection::Projection;
use super::scale::{Range, Scale};
use super::ticks::{Tick, ticks};
use crate::text::printable;

/// One side of a figure.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// With its unit.
    pub label: String,
    pub scale: Scale,
    /// Chosen from the layers when absent.
    pub range: Option<Range>,
    /// If there are any, they stand at 0, −1, −2 and so on, in place of numbers.
    pub names: Vec<String>,
}

impl Axis {
    /// A linear axis.
    pub fn named(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    /// An upright axis with a place for each name, the first at the top.
    pub fn of_names(label: impl Into<String>, names: Vec<String>) -> Self {
        Self {
            range: Some((0.5 - names.len() as f64, 0.5)),
            names,
            ..Self::named(label)
        }
    }

    /// Its names, or else as many round values as fit. `room` gives the share of the axis that a label needs.
    pub(super) fn ticks(&self, range: Range, room: &dyn Fn(&str) -> f64) -> Vec<Tick> {
        if self.names.is_empty() {
            return ticks(self.scale, range, room);
        }
        let tick = |(place, name): (usize, &String)| Tick {
            fraction: self.scale.fraction(range, -(place as f64)),
            label: printable(name).into_owned(),
        };
        self.names.iter().enumerate().map(tick).collect()
    }

    /// The same axis over `range`.
    pub fn over(self, range: Range) -> Self {
        Self {
            range: Some(range),
            ..self
        }
    }

    /// The label, safe to show.
    pub(super) fn caption(&self) -> String {
        printable(&self.label).into_owned()
    }
}

/// A plot that knows nothing of where its numbers came from.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub title: String,
    /// What a screen says beside the plot, and so a file must say within it.
    pub note: String,
    pub x: Axis,
    pub y: Axis,
    /// Whether a unit is as long across as it is up, as on a map.
    pub has_equal_scales: bool,
    /// From the back to the front.
    pub layers: Vec<Layer>,
}

impl Figure {
    /// Empty axes.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            x,
            y,
            ..Self::default()
        }
    }

    /// The same figure with a title.
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Adds a layer in front. An empty `label` keeps it out of the legend.
    pub fn add(&mut self, label: impl AsRef<str>, ink: Ink, shape: Shape) {
        self.layers.push(Layer {
            label: printable(label.as_ref()).into_owned(),
            ink,
            shape,
        });
    }

    /// The layers that the legend names, front first.
    pub(super) fn legend(&self) -> impl Iterator<Item = &Layer> {
        self.layers
            .iter()
            .rev()
            .filter(|layer| !layer.label.is_empty())
    }

    /// The ranges of x and y that are drawn.
    pub fn ranges(&self) -> [Range; 2] {
        let x = match self.x.range {
            Some(range) => range,
            None => limits::x_range(&self.layers, self.scales()),
        };
        let x = self.x.scale.drawable(x);
        let y = match self.y.range {
            Some(range) => range,
            None => limits::y_range(&self.layers, self.y.scale, x),
        };
        [x, self.y.scale.drawable(y)]
    }

    /// Fixes the range of y, widened to hold these values.
    pub fn keep_in_sight(&mut self, ys: impl IntoIterator<Item = f64>) {
        let [_, range] = self.ranges();
        self.y.range = Some(limits::widened(self.y.scale, range, ys));
    }

    /// The largest box within this one in which it is drawn true.
    pub(super) fn box_within(&self, [width, height]: [f64; 2]) -> [f64; 2] {
        if !self.has_equal_scales {
            return [width, height];
        }
        let [across, up] = self.ranges().map(|(from, to)| to - from);
        let unit = (width / across).min(height / up);
        [unit * across, unit * up]
    }

    fn scales(&self) -> [Scale; 2] {
        [self.x.scale, self.y.scale]
    }

    /// Onto a box of unit size, which a renderer resizes once the labels have taken their room.
    pub(super) fn projection(&self) -> Projection {
        Projection {
            scales: self.scales(),
            ranges: self.ranges(),
            size: [1.0, 1.0],
        }
    }
}
