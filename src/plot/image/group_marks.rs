//! A shape for each group, so that a figure still reads in black and white.

use super::colour::Colour;
use super::drawing::Element;
use crate::plot::projection::Position;
use std::f64::consts::TAU;

const DISC_RADIUS: f64 = 2.8;
const RING_WIDTH: f64 = 1.2;

/// A figure with its corners evenly spaced about a centre.
struct Outline {
    corners: u8,
    /// Of the first corner, in turns clockwise from the top.
    turn: f64,
    /// Of the corners in turn. They make every shape about as heavy as the disc.
    radii: [f64; 2],
}

enum Glyph {
    Disc,
    Ring,
    Filled(Outline),
}

const fn filled(corners: u8, turn: f64, radii: [f64; 2]) -> Glyph {
    Glyph::Filled(Outline {
        corners,
        turn,
        radii,
    })
}

/// A disc, a triangle, a square, a diamond, a ring, a triangle on its tip, and two stars.
const GLYPHS: [Glyph; 8] = [
    Glyph::Disc,
    filled(3, 0.0, [4.2; 2]),
    filled(4, 0.125, [3.6; 2]),
    filled(4, 0.0, [3.8; 2]),
    Glyph::Ring,
    filled(3, 0.5, [4.2; 2]),
    filled(10, 0.0, [4.6, 2.0]),
    filled(8, 0.125, [4.8, 1.7]),
];

/// Groups past the last shape get a disc.
pub fn group_marker(group: usize, centre: Position, fill: Colour) -> Element {
    let radius = DISC_RADIUS;
    match GLYPHS.get(group).unwrap_or(&Glyph::Disc) {
        Glyph::Disc => Element::Disc {
            centre,
            radius,
            fill,
        },
        Glyph::Ring => Element::Ring {
            centre,
            radius,
            colour: fill,
            width: RING_WIDTH,
        },
        Glyph::Filled(outline) => {
            let corner = |index: u8| {
                let angle = TAU * (outline.turn + f64::from(index) / f64::from(outline.corners));
                let radius = outline.radii[usize::from(index % 2)];
                [
                    centre[0] + radius * angle.sin(),
                    centre[1] - radius * angle.cos(),
                ]
            };
            let corners = (0..outline.corners).map(corner).collect();
            Element::Polygon { corners, fill }
        }
    }
}
