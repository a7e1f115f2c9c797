//! A picture as primitives that know nothing of data or of file formats.
//!
//! Lengths are in CSS pixels until the whole is scaled to its paper, and y runs down.

use super::colour::Colour;
use crate::plot::projection::{Position, Segment};
use crate::plot::size::Size;
use crate::text::{printable, wrapped};
use unicode_width::UnicodeWidthStr;

pub const MILLIMETRES_PER_INCH: f64 = 25.4;
/// A CSS pixel in millimetres.
pub const PIXEL: f64 = MILLIMETRES_PER_INCH / 96.0;
/// The size of all text.
pub const FONT_SIZE: f64 = 13.0;
/// The distance between rows of text.
pub const LINE_HEIGHT: f64 = 22.0;
/// Text whose baseline is this far below a position looks centred on it.
pub const BASELINE_DROP: f64 = 4.5;
/// The width of a typical character, in font sizes. The reader of an SVG picks the font, so none can be measured.
const CHARACTER_WIDTH: f64 = 0.6;

/// A whole picture, on white paper.
pub struct Drawing {
    pub size: [f64; 2],
    /// What it is scaled to, if anything.
    pub paper: Option<Size>,
    /// From the back to the front.
    pub elements: Vec<Element>,
}

impl Drawing {
    /// Its size on paper.
    pub fn millimetres(&self) -> [f64; 2] {
        let unscaled = self.size.map(|length| length * PIXEL);
        self.paper.map_or(unscaled, Size::millimetres)
    }

    /// All that it says.
    pub fn text(&self) -> String {
        text_of(&self.elements)
    }
}

fn text_of(elements: &[Element]) -> String {
    let text = |element: &Element| match element {
        Element::Text(text) | Element::UprightText(text) => text.content.clone(),
        Element::Group { elements, .. } | Element::Window { elements, .. } => text_of(elements),
        _ => String::new(),
    };
    elements.iter().map(text).collect()
}

/// A primitive, or a group of them.
pub enum Element {
    Rectangle {
        corner: Position,
        size: [f64; 2],
        fill: Colour,
    },
    Polygon {
        corners: Vec<Position>,
        fill: Colour,
    },
    /// A polygon through which others show.
    Wash {
        corners: Vec<Position>,
        fill: Colour,
        opacity: f64,
    },
    /// Segments that share an end are joined roundly. Free ends are cut square.
    Lines {
        segments: Vec<Segment>,
        colour: Colour,
        width: f64,
    },
    Disc {
        centre: Position,
        radius: f64,
        fill: Colour,
    },
    Ring {
        centre: Position,
        radius: f64,
        colour: Colour,
        width: f64,
    },
    /// Outlined in the paper's colour, one pixel wide.
    Diamond {
        centre: Position,
        radius: f64,
        fill: Colour,
    },
    /// Translucent discs of one size and colour.
    Scatter {
        spots: Vec<Spot>,
        radius: f64,
        fill: Colour,
    },
    Text(Text),
    /// Text in a frame that is turned a quarter anticlockwise about the origin, so that it reads upwards.
    UprightText(Text),
    /// Elements whose origin is at `origin`.
    Group {
        origin: Position,
        elements: Vec<Element>,
    },
    /// Elements cut to the box from the origin to `size`.
    Window {
        /// No two in a drawing have the same.
        name: String,
        size: [f64; 2],
        elements: Vec<Element>,
    },
}

/// One disc of a scatter.
pub struct Spot {
    pub centre: Position,
    pub opacity: f64,
}

/// The part of a text that lies at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text.
pub struct Text {
    /// On the baseline.
    pub position: Position,
    pub anchor: Anchor,
    pub content: String,
}

impl Text {
    /// Control characters are made visible.
    pub fn new(position: Position, anchor: Anchor, content: &str) -> Self {
        let content = printable(content).into_owned();
        Self {
            position,
            anchor,
            content,
        }
    }
}

/// The room to leave for `text`.
pub fn text_width(text: &str) -> f64 {
    CHARACTER_WIDTH * FONT_SIZE * text.width() as f64
}

/// `text` in lines that fit in `width`. Empty text has none.
pub fn lines_within(text: &str, width: f64) -> Vec<String> {
    let columns = width / (CHARACTER_WIDTH * FONT_SIZE);
    let lines = wrapped(&printable(text), columns as u16);
    lines.iter().map(|line| line.trim_end().into()).collect()
}
