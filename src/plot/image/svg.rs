//! A drawing as SVG.

use super::colour::Colour;
use super::drawing::{Anchor, Drawing, Element, FONT_SIZE, Spot, Text};
use crate::plot::projection::{Position, Segment};

const FONTS: &str = "DejaVu Sans, Helvetica, Arial, sans-serif";

/// A whole document.
pub fn encode(drawing: &Drawing) -> String {
    let [width, height] = drawing.size;
    let [outer_width, outer_height] = match drawing.paper {
        Some(paper) => paper.millimetres().map(|side| format!("{side}mm")),
        None => drawing.size.map(|side| side.to_string()),
    };
    let paper = rectangle([0.0, 0.0], drawing.size, &paint(Colour::PAPER));
    let body = all(&drawing.elements);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{outer_width}" height="{outer_height}" viewBox="0 0 {width} {height}"
 font-family="{FONTS}" font-size="{FONT_SIZE}" stroke-linejoin="round">
{paper}
{body}</svg>
"#
    )
}

/// Each element on a new line.
fn all(elements: &[Element]) -> String {
    elements.iter().map(|each| element(each) + "\n").collect()
}

fn element(element: &Element) -> String {
    match element {
        Element::Rectangle { corner, size, fill } => rectangle(*corner, *size, &paint(*fill)),
        Element::Polygon { corners, fill } => polygon(corners, &filled(*fill)),
        Element::Wash {
            corners,
            fill,
            opacity,
        } => polygon(
            corners,
            &format!(r#"{} opacity="{opacity}""#, filled(*fill)),
        ),
        Element::Lines {
            segments,
            colour,
            width,
        } => {
            format!(
                r#"<path d="{}" {}/>"#,
                path(segments),
                stroked(*colour, *width)
            )
        }
        Element::Disc {
            centre,
            radius,
            fill,
        } => circle(*centre, *radius, &filled(*fill)),
        Element::Ring {
            centre,
            radius,
            colour,
            width,
        } => circle(*centre, *radius, &stroked(*colour, *width)),
        Element::Diamond {
            centre,
            radius,
            fill,
        } => diamond(*centre, *radius, *fill),
        Element::Scatter {
            spots,
            radius,
            fill,
        } => scatter(spots, *radius, *fill),
        Element::Text(content) => text(content),
        Element::UprightText(content) => {
            format!("<g transform=\"rotate(-90)\">{}\n</g>", text(content))
        }
        Element::Group {
            origin: [x, y],
            elements,
        } => {
            format!(
                "<g transform=\"translate({x:.1} {y})\">\n{}</g>",
                all(elements)
            )
        }
        Element::Window {
            name,
            size,
            elements,
        } => window(name, *size, elements),
    }
}

fn paint(colour: Colour) -> String {
    match colour {
        Colour::PAPER => "white".to_owned(),
        Colour([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}"),
    }
}

fn filled(colour: Colour) -> String {
    format!(r#"fill="{}""#, paint(colour))
}

fn stroked(colour: Colour, width: f64) -> String {
    let stroke = paint(colour);
    format!(r#"fill="none" stroke="{stroke}" stroke-width="{width}""#)
}

fn rectangle([x, y]: Position, [width, height]: [f64; 2], fill: &str) -> String {
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#
    )
}

fn polygon(corners: &[Position], attributes: &str) -> String {
    let corner = |[x, y]: &Position| format!("{x:.2},{y:.2}");
    let points: Vec<String> = corners.iter().map(corner).collect();
    format!(r#"<polygon points="{}" {attributes}/>"#, points.join(" "))
}

/// Path data that lifts the pen only where the segments do not join.
fn path(segments: &[Segment]) -> String {
    let mut path = String::new();
    let mut pen = String::new();
    for segment in segments {
        let [from, to] = segment.map(|[x, y]| format!("{x:.2} {y:.2}"));
        if from != pen {
            path.extend(["M", &from]);
        }
        path.extend(["L", &to]);
        pen = to;
    }
    path
}

fn circle([x, y]: Position, radius: f64, attributes: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" {attributes}/>"#)
}

fn diamond([x, y]: Position, r: f64, fill: Colour) -> String {
    let path = format!("M{x:.1} {y:.1}m0 -{r}l{r} {r}l-{r} {r}l-{r} -{r}z");
    let outline = paint(Colour::PAPER);
    format!(r#"<path d="{path}" {} stroke="{outline}"/>"#, filled(fill))
}

fn scatter(spots: &[Spot], radius: f64, fill: Colour) -> String {
    let disc = |Spot { centre, opacity }: &Spot| {
        circle(*centre, radius, &format!(r#"opacity="{opacity:.2}""#)) + "\n"
    };
    let discs: String = spots.iter().map(disc).collect();
    format!("<g {}>\n{discs}</g>", filled(fill))
}

fn text(text: &Text) -> String {
    let [x, y] = text.position;
    let anchor = match text.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let content = escaped(&text.content);
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{content}</text>"#)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        // XML has no way to write these two.
        .replace(['\u{fffe}', '\u{ffff}'], "?")
}

fn window(name: &str, size: [f64; 2], elements: &[Element]) -> String {
    let outline = rectangle([0.0, 0.0], size, "none");
    let body = all(elements);
    format!(
        "<clipPath id=\"{name}\">{outline}\n</clipPath>\n<g clip-path=\"url(#{name})\">\n{body}</g>"
    )
}
