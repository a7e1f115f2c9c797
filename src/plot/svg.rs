//! A figure as SVG, sized and coloured for a paper.

use super::figure::{Figure, Heat, Ink, Interval, Layer, Mark, Point, Shape};
use super::scale::Projection;
use super::ticks::{Tick, ticks};
use crate::text::{printable, rounded};
use unicode_width::UnicodeWidthStr;

const WIDTH: f64 = 720.0;
const PLOT_HEIGHT: f64 = 360.0;
const FONT_SIZE: f64 = 13.0;
const LINE_HEIGHT: f64 = 22.0;
const SWATCH: f64 = 22.0;
const HEAT_TILE: f64 = 6.0;

/// Okabe and Ito's colours, which stay apart under colour blindness.
fn colour(ink: Ink) -> &'static str {
    match ink {
        Ink::Data => "#1a1a1a",
        Ink::Mean => "#d55e00",
        Ink::InnerBand => "#9cc7e8",
        Ink::OuterBand => "#e1ecf5",
        Ink::Series(index) => [
            "#0072b2", "#cc79a7", "#009e73", "#e69f00", "#56b4e9", "#7f3c8d",
        ][index % 6],
        Ink::Accent => "#0072b2",
        Ink::Alert => "#c2185b",
        Ink::Faint => "#8c8c8c",
    }
}

fn viridis(level: f64) -> String {
    const STOPS: [[f64; 3]; 5] = [
        [68., 1., 84.],
        [59., 82., 139.],
        [33., 145., 140.],
        [94., 201., 98.],
        [253., 231., 37.],
    ];
    let stop = ((level * 4.0) as usize).min(3);
    let mix = |channel: usize| {
        let (from, to) = (STOPS[stop][channel], STOPS[stop + 1][channel]);
        (from + (to - from) * (level * 4.0 - stop as f64)) as u8
    };
    format!("#{:02x}{:02x}{:02x}", mix(0), mix(1), mix(2))
}

fn text_width(text: &str) -> f64 {
    0.6 * FONT_SIZE * text.width() as f64
}

fn text([x, y]: Point, anchor: &str, content: &str) -> String {
    let content = printable(content)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    // XML has no way to write these two.
    let content = content.replace(['\u{fffe}', '\u{ffff}'], "?");
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{content}</text>\n")
}

fn rectangle([x, y]: Point, [width, height]: [f64; 2], fill: &str) -> String {
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{fill}\"/>\n"
    )
}

/// One path through `segments`, lifting the pen only where they do not join.
fn strokes(segments: impl IntoIterator<Item = [Point; 2]>, ink: Ink, width: f64) -> String {
    let (mut path, mut pen) = (String::new(), String::new());
    for ends in segments {
        let [from, to] = ends.map(|[x, y]| format!("{x:.2} {y:.2}"));
        path += &if from == pen {
            format!("L{to}")
        } else {
            format!("M{from}L{to}")
        };
        pen = to;
    }
    format!(
        "<path d=\"{path}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{width}\"/>\n",
        colour(ink)
    )
}

fn disc([x, y]: Point, radius: f64, paint: &str) -> String {
    format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" {paint}/>\n")
}

fn marker(mark: Mark, place @ [x, y]: Point, ink: Ink) -> String {
    let colour = colour(ink);
    match mark {
        Mark::Dot => disc(place, 2.6, &format!("fill=\"{colour}\"")),
        Mark::Ring => disc(
            place,
            5.0,
            &format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.5\""),
        ),
        Mark::Diamond => {
            format!(
                "<path d=\"M{x:.1} {y:.1}m0 -6l6 6l-6 6l-6 -6z\" fill=\"{colour}\" stroke=\"white\"/>\n"
            )
        }
        Mark::Cross => strokes(
            [-4.0, 4.0].map(|rise| [[x - 4.0, y - rise], [x + 4.0, y + rise]]),
            ink,
            1.5,
        ),
        Mark::Cursor => strokes(
            [[[x - 6.0, y], [x + 6.0, y]], [[x, y - 6.0], [x, y + 6.0]]],
            ink,
            1.5,
        ),
    }
}

fn band(intervals: &[Interval], ink: Ink, projection: &Projection) -> String {
    let outline = |run: &[Interval]| {
        let edges = run
            .iter()
            .map(|&[x, y, _]| [x, y])
            .chain(run.iter().rev().map(|&[x, _, y]| [x, y]));
        let near = |point| projection.place(point).map(|value| value.clamp(-1e4, 1e4));
        let corners: Vec<_> = edges
            .map(near)
            .map(|[x, y]| format!("{x:.2},{y:.2}"))
            .collect();
        format!(
            "<polygon points=\"{}\" fill=\"{}\"/>\n",
            corners.join(" "),
            colour(ink)
        )
    };
    intervals
        .split(|interval| interval.iter().any(|value| value.is_nan()))
        .map(outline)
        .collect()
}

fn heat_tiles(heat: &Heat, [width, height]: [f64; 2]) -> String {
    let starts = |length: f64| {
        (0..(length / HEAT_TILE).ceil() as usize).map(|index| index as f64 * HEAT_TILE)
    };
    let tile = |corner @ [x, y]: Point| {
        let level = heat.level(
            (x + HEAT_TILE / 2.0) / width,
            1.0 - (y + HEAT_TILE / 2.0) / height,
        )?;
        // Tiles overlap so that no seam shows between them.
        Some(rectangle(corner, [HEAT_TILE + 1.0; 2], &viridis(level)))
    };
    starts(height)
        .flat_map(|y| starts(width).map(move |x| [x, y]))
        .filter_map(tile)
        .collect()
}

fn layer(&Layer { ink, ref shape, .. }: &Layer, projection: &Projection) -> String {
    let [across, up] = projection.ranges;
    match shape {
        Shape::Points(cloud) => {
            // One disc for each pair of pixels bounds the file's size.
            let mut discs = std::collections::BTreeMap::new();
            cloud.groups(projection, 1.0, |place, count| {
                discs
                    .entry(place.map(|value| (value / 2.0) as i32))
                    .or_insert((place, 0))
                    .1 += count;
            });
            let most = discs.values().map(|(_, count)| *count).max().unwrap_or(1) as f64;
            let (radius, crowded) = if discs.len() > 600 {
                (1.3, true)
            } else {
                (2.6, false)
            };
            let drawn = discs.into_values().map(|(place, count)| {
                let opacity = if crowded {
                    0.1 + 0.7 * (count as f64 / most).sqrt()
                } else {
                    0.85
                };
                disc(place, radius, &format!("opacity=\"{opacity:.2}\""))
            });
            format!(
                "<g fill=\"{}\">\n{}</g>\n",
                colour(ink),
                drawn.collect::<String>()
            )
        }
        Shape::Marks(mark, points) => points
            .iter()
            .filter_map(|point| projection.visible(*point))
            .map(|place| marker(*mark, place, ink))
            .collect(),
        Shape::Bars(bars) => strokes(
            bars.iter()
                .filter_map(|&[x, a, b]| projection.clip([x, a], [x, b])),
            ink,
            1.0,
        ),
        Shape::Line(points) => {
            let segments = points
                .windows(2)
                .filter_map(|ends| projection.clip(ends[0], ends[1]));
            strokes(segments, ink, if ink == Ink::Mean { 2.0 } else { 1.2 })
        }
        Shape::Band(intervals) => band(intervals, ink, projection),
        Shape::Heat(heat) => heat_tiles(heat, projection.size),
        Shape::Upright(x) => strokes(projection.clip([*x, up.0], [*x, up.1]), ink, 0.8),
        Shape::Level(y) => strokes(projection.clip([across.0, *y], [across.1, *y]), ink, 0.8),
    }
}

/// The legend in rows of `width` from the origin down, and its height.
fn legend(figure: &Figure, width: f64) -> (String, f64) {
    let (mut drawn, mut x, mut y) = (String::new(), 0.0, LINE_HEIGHT / 2.0);
    for Layer { label, ink, shape } in figure.legend() {
        let label = match shape {
            Shape::Heat(heat) => format!(
                "{label}, {} to {}",
                rounded(heat.range.0, 3),
                rounded(heat.range.1, 3)
            ),
            _ => label.clone(),
        };
        let needed = SWATCH + 6.0 + text_width(&label);
        if x > 0.0 && x + needed > width {
            (x, y) = (0.0, y + LINE_HEIGHT);
        }
        let middle = x + SWATCH / 2.0;
        drawn += &match shape {
            Shape::Points(_) => marker(Mark::Dot, [middle, y], *ink),
            Shape::Marks(mark, _) => marker(*mark, [middle, y], *ink),
            Shape::Bars(_) | Shape::Upright(_) => {
                strokes([[[middle, y - 6.0], [middle, y + 6.0]]], *ink, 1.0)
            }
            Shape::Line(_) | Shape::Level(_) => strokes([[[x, y], [x + SWATCH, y]]], *ink, 2.0),
            Shape::Band(_) => rectangle([x, y - 6.0], [SWATCH, 12.0], colour(*ink)),
            Shape::Heat(_) => ((0..=10).map(|step| f64::from(step) / 10.0))
                .map(|level| {
                    rectangle(
                        [x + level * (SWATCH - 3.0), y - 6.0],
                        [3.0, 12.0],
                        &viridis(level),
                    )
                })
                .collect(),
        };
        drawn += &text([x + SWATCH + 6.0, y + 4.5], "start", &label);
        x += needed + 12.0;
    }
    let height = if drawn.is_empty() {
        0.0
    } else {
        y + LINE_HEIGHT / 2.0
    };
    (drawn, height)
}

fn axes(figure: &Figure, projection: &Projection, y_ticks: &[Tick]) -> String {
    let [width, height] = projection.size;
    let mut lines = vec![
        [[0.0, 0.0], [0.0, height]],
        [[0.0, height], [width, height]],
    ];
    let mut labels = text([width / 2.0, height + 42.0], "middle", &figure.x.caption());
    for tick in ticks(figure.x.scale, projection.ranges[0], |label| {
        (text_width(label) + 36.0) / width
    }) {
        let x = tick.fraction * width;
        lines.push([[x, height], [x, height + 5.0]]);
        labels += &text([x, height + 20.0], "middle", &tick.label);
    }
    for tick in y_ticks {
        let y = (1.0 - tick.fraction) * height;
        lines.push([[-5.0, y], [0.0, y]]);
        labels += &text([-8.0, y + 4.5], "end", &tick.label);
    }
    strokes(lines, Ink::Data, 1.0) + &labels
}

/// A whole SVG document.
pub fn to_svg(figure: &Figure) -> String {
    let y_ticks = ticks(figure.y.scale, figure.ranges()[1], |_| 40.0 / PLOT_HEIGHT);
    let left = 42.0
        + y_ticks
            .iter()
            .map(|tick| text_width(&tick.label))
            .fold(0.0, f64::max);
    let width = WIDTH - left - 30.0;
    let projection = figure.projection([width, PLOT_HEIGHT]);
    let (legend, legend_height) = legend(figure, width);
    let legend_top = if figure.title.is_empty() {
        8.0
    } else {
        8.0 + LINE_HEIGHT
    };
    let top = legend_top + legend_height + 8.0;
    let height = top + PLOT_HEIGHT + 54.0;

    let paper = rectangle([0.0, 0.0], [WIDTH, height], "white");
    let title = text([left, LINE_HEIGHT], "start", &figure.title);
    let y_caption = text(
        [-top - PLOT_HEIGHT / 2.0, 20.0],
        "middle",
        &figure.y.caption(),
    );
    let window = rectangle([0.0, 0.0], projection.size, "none");
    let layers: String = figure
        .layers
        .iter()
        .map(|each| layer(each, &projection))
        .collect();
    let axes = axes(figure, &projection, &y_ticks);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"
 font-family="DejaVu Sans, Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" stroke-linejoin="round">
{paper}{title}<g transform="rotate(-90)">{y_caption}</g>
<g transform="translate({left:.1} {legend_top})">
{legend}</g>
<g transform="translate({left:.1} {top})">
<clipPath id="window">{window}</clipPath>
<g clip-path="url(#window)">
{layers}</g>
{axes}</g>
</svg>
"#
    )
}
