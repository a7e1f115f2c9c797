//! A figure's layers as drawing elements.

use super::colour::Colour;
use super::drawing::{Element, Spot};
use super::group_marks::group_marker;
use crate::plot::cloud::Cloud;
use crate::plot::heat::Heat;
use crate::plot::layer::{Ink, Interval, Layer, Mark, Shape};
use crate::plot::projection::{Point, Position, Projection, Segment};
use std::collections::BTreeMap;

pub const BAR_WIDTH: f64 = 1.0;
pub const MEAN_WIDTH: f64 = 2.0;
const STRIP_WIDTH: f64 = 10.0;
const LINE_WIDTH: f64 = 1.2;
const GUIDE_WIDTH: f64 = 0.8;
const MARKER_LINE_WIDTH: f64 = 1.5;

const DOT_RADIUS: f64 = 2.6;
const RING_RADIUS: f64 = 5.0;
const DIAMOND_RADIUS: f64 = 6.0;
const CROSS_ARM: f64 = 4.0;
const CURSOR_ARM: f64 = 6.0;

/// A cloud gets at most one disc in each square of this side, which bounds the file's size.
const BIN_SIDE: f64 = 2.0;
/// With more discs than this, they shrink and show density.
const CROWD: usize = 600;
/// On paper this gives a group's tint.
const TINT_OPACITY: f64 = 0.25;
const DOT_OPACITY: f64 = 0.85;
/// In a crowd a disc's opacity is `CROWD_OPACITY + DENSITY_OPACITY √(count / highest count)`.
const CROWD_OPACITY: f64 = 0.1;
const DENSITY_OPACITY: f64 = 0.7;

const TILE_SIDE: f64 = 6.0;
/// Tiles overlap so that no seam shows between them.
const TILE_OVERLAP: f64 = 1.0;

/// A band's corners are kept within this distance of the origin, since viewers fail on huge coordinates.
const MAX_COORDINATE: f64 = 1e4;

/// The elements of `layer`, from the back to the front.
pub fn elements(layer: &Layer, projection: &Projection) -> Vec<Element> {
    let colour = Colour::of(layer.ink);
    let lines = |segments, width| {
        vec![Element::Lines {
            segments,
            colour,
            width,
        }]
    };
    let [(left, right), (bottom, top)] = projection.ranges;
    match &layer.shape {
        Shape::Marked(mark, cloud) if cloud.len() <= CROWD => {
            let mut markers = Vec::new();
            cloud.clusters(projection, |centre, _| {
                markers.push(marker(*mark, centre, colour));
            });
            markers
        }
        Shape::Points(cloud) | Shape::Marked(_, cloud) => vec![scatter(cloud, colour, projection)],
        Shape::Strips(mark, strips) => {
            let clipped = |&([x, y], to): &(Point, f64)| projection.clip([x, y], [to, y]);
            let segments = strips.iter().filter_map(clipped);
            let thickness = if *mark == Mark::Dash {
                BAR_WIDTH
            } else {
                STRIP_WIDTH
            };
            let strip = |[[left, y], [right, _]]: Segment| Element::Rectangle {
                corner: [left, y - thickness / 2.0],
                size: [right - left, thickness],
                fill: colour,
            };
            segments.map(strip).collect()
        }
        Shape::Blocks(_, blocks) => {
            let block = |[corner, opposite]: [Position; 2]| Element::Rectangle {
                corner,
                size: [opposite[0] - corner[0], opposite[1] - corner[1]],
                fill: colour,
            };
            projection.blocks(blocks).into_iter().map(block).collect()
        }
        Shape::Marks(mark, points) => points
            .iter()
            .filter_map(|point| projection.visible(*point))
            .map(|centre| marker(*mark, centre, colour))
            .collect(),
        Shape::Bars(bars) => lines(projection.bars(bars), BAR_WIDTH),
        Shape::Spans(spans) => lines(projection.spans(spans), BAR_WIDTH),
        Shape::Line(points) if layer.ink == Ink::Mean => {
            lines(projection.polyline(points), MEAN_WIDTH)
        }
        Shape::Line(points) => lines(projection.polyline(points), LINE_WIDTH),
        Shape::Band(intervals) => intervals
            .split(|interval| interval.iter().any(|value| value.is_nan()))
            .map(|run| band(run, layer.ink, projection))
            .collect(),
        Shape::Heat(heat) => tiles(heat, projection.size),
        Shape::Upright(x) => lines(projection.polyline(&[[*x, bottom], [*x, top]]), GUIDE_WIDTH),
        Shape::Level(y) => lines(projection.polyline(&[[left, *y], [right, *y]]), GUIDE_WIDTH),
    }
}

pub fn marker(mark: Mark, centre: Position, colour: Colour) -> Element {
    let [x, y] = centre;
    let through = |[dx, dy]: [f64; 2]| -> Segment { [[x - dx, y - dy], [x + dx, y + dy]] };
    let crossed = |arms: &[[f64; 2]]| Element::Lines {
        segments: arms.iter().copied().map(through).collect(),
        colour,
        width: MARKER_LINE_WIDTH,
    };
    // From a bar at the limit. The page's y grows downwards.
    let arrow = |direction: f64| {
        let tip = [x, y + 3.0 * CROSS_ARM * direction];
        let barb = |side: f64| [tip, [x + side * CROSS_ARM, tip[1] - CROSS_ARM * direction]];
        Element::Lines {
            segments: vec![
                through([CROSS_ARM, 0.0]),
                [centre, tip],
                barb(-1.0),
                barb(1.0),
            ],
            colour,
            width: MARKER_LINE_WIDTH,
        }
    };
    match mark {
        Mark::Group(group) => group_marker(group, centre, colour),
        Mark::Dot | Mark::Speck | Mark::Solid => Element::Disc {
            centre,
            radius: DOT_RADIUS,
            fill: colour,
        },
        Mark::Ring => Element::Ring {
            centre,
            radius: RING_RADIUS,
            colour,
            width: MARKER_LINE_WIDTH,
        },
        Mark::Diamond => Element::Diamond {
            centre,
            radius: DIAMOND_RADIUS,
            fill: colour,
        },
        Mark::Cross => crossed(&[[CROSS_ARM, -CROSS_ARM], [CROSS_ARM, CROSS_ARM]]),
        Mark::Cursor => crossed(&[[CURSOR_ARM, 0.0], [0.0, CURSOR_ARM]]),
        Mark::Dash => crossed(&[[CURSOR_ARM, 0.0]]),
        Mark::Tick => crossed(&[[0.0, CURSOR_ARM]]),
        Mark::Down => arrow(1.0),
        Mark::Up => arrow(-1.0),
    }
}

/// The points of a cloud that share a disc.
struct Bin {
    centre: Position,
    count: usize,
}

fn scatter(cloud: &Cloud, fill: Colour, projection: &Projection) -> Element {
    let mut bins = BTreeMap::new();
    cloud.clusters(projection, |centre, count| {
        let key = centre.map(|coordinate| (coordinate / BIN_SIDE) as i32);
        bins.entry(key).or_insert(Bin { centre, count: 0 }).count += count;
    });
    let is_crowd = bins.len() > CROWD;
    let max_count = bins.values().map(|bin| bin.count).max().unwrap_or(1);
    let spot = |&Bin { centre, count }: &Bin| {
        let opacity = if is_crowd {
            CROWD_OPACITY + DENSITY_OPACITY * (count as f64 / max_count as f64).sqrt()
        } else {
            DOT_OPACITY
        };
        Spot { centre, opacity }
    };
    Element::Scatter {
        spots: bins.values().map(spot).collect(),
        radius: if is_crowd {
            DOT_RADIUS / 2.0
        } else {
            DOT_RADIUS
        },
        fill,
    }
}

/// Out along the lower edge, and back along the upper one.
fn band(intervals: &[Interval], ink: Ink, projection: &Projection) -> Element {
    let lower = intervals.iter().map(|&[x, lower, _]| [x, lower]);
    let upper = intervals.iter().map(|&[x, _, upper]| [x, upper]);
    let corner = |point| {
        let position = projection.position(point);
        position.map(|coordinate| coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE))
    };
    let corners = lower.chain(upper.rev()).map(corner).collect();
    match ink {
        // The bands of groups overlap, and how far they do is what a reader looks for.
        Ink::Tint(group) => Element::Wash {
            corners,
            fill: Colour::of(Ink::Series(group)),
            opacity: TINT_OPACITY,
        },
        _ => Element::Polygon {
            corners,
            fill: Colour::of(ink),
        },
    }
}

fn tiles(heat: &Heat, [width, height]: [f64; 2]) -> Vec<Element> {
    let starts = |length: f64| {
        let count = (length / TILE_SIDE).ceil() as usize;
        (0..count).map(|index| index as f64 * TILE_SIDE)
    };
    let mut tiles = Vec::new();
    for y in starts(height) {
        let up = 1.0 - (y + TILE_SIDE / 2.0) / height;
        for x in starts(width) {
            let across = (x + TILE_SIDE / 2.0) / width;
            if let Some(level) = heat.level(across, up) {
                tiles.push(Element::Rectangle {
                    corner: [x, y],
                    size: [TILE_SIDE + TILE_OVERLAP; 2],
                    fill: Colour::heat(level),
                });
            }
        }
    }
    tiles
}
