//! A figure laid out for a paper: the title, the legend, and the layers between their axes.

use super::colour::Colour;
use super::drawing::{Anchor, BASELINE_DROP, Drawing, Element, LINE_HEIGHT, Text, text_width};
use super::layers;
use super::legend::Legend;
use crate::plot::figure::Figure;
use crate::plot::layer::Ink;
use crate::plot::projection::Projection;
use crate::plot::ticks::Tick;

/// The width of a page's text: 7.5 inches.
const WIDTH: f64 = 720.0;
const PLOT_HEIGHT: f64 = 360.0;
/// Left of the labels of y. It holds the caption.
const LEFT_MARGIN: f64 = 42.0;
/// Room for half of the last label of x.
const RIGHT_MARGIN: f64 = 30.0;
/// It holds the labels and the caption of x.
const BOTTOM_MARGIN: f64 = 54.0;
/// Above and below the legend.
const PADDING: f64 = 8.0;

const AXIS_WIDTH: f64 = 1.0;
const TICK_LENGTH: f64 = 5.0;
/// The least space between labels of x.
const X_LABEL_GAP: f64 = 36.0;
/// The least distance between ticks of y.
const Y_TICK_SPACING: f64 = 40.0;
/// From the x axis to the baseline of its labels.
const X_LABEL_OFFSET: f64 = 20.0;
/// From the x axis to the baseline of its caption.
const X_CAPTION_OFFSET: f64 = 42.0;
/// From the y axis to the end of its labels.
const Y_LABEL_OFFSET: f64 = 8.0;
/// From the paper's left edge to the baseline of the caption of y.
const Y_CAPTION_OFFSET: f64 = 20.0;

pub fn lay_out(figure: &Figure) -> Drawing {
    let projection = figure.projection();
    let y_ticks = figure
        .y
        .ticks(projection.ranges[1], &|_| Y_TICK_SPACING / PLOT_HEIGHT);
    let label_widths = y_ticks.iter().map(|tick| text_width(&tick.label));
    let left = LEFT_MARGIN + label_widths.fold(0.0, f64::max);
    let width = WIDTH - left - RIGHT_MARGIN;
    let projection = projection.resized([width, PLOT_HEIGHT]);

    let legend = Legend::new(figure, width);
    let title_height = if figure.title.is_empty() {
        0.0
    } else {
        LINE_HEIGHT
    };
    let legend_top = title_height + PADDING;
    let top = legend_top + legend.height + PADDING;

    let title = Text::new([left, LINE_HEIGHT], Anchor::Start, &figure.title);
    let caption_position = [-top - PLOT_HEIGHT / 2.0, Y_CAPTION_OFFSET];
    let y_caption = Text::new(caption_position, Anchor::Middle, &figure.y.caption());
    let mut plot = vec![window(figure, &projection)];
    plot.extend(axes(figure, &projection, &y_ticks));
    Drawing {
        size: [WIDTH, top + PLOT_HEIGHT + BOTTOM_MARGIN],
        elements: vec![
            Element::Text(title),
            Element::UprightText(y_caption),
            Element::Group {
                origin: [left, legend_top],
                elements: legend.elements,
            },
            Element::Group {
                origin: [left, top],
                elements: plot,
            },
        ],
    }
}

fn window(figure: &Figure, projection: &Projection) -> Element {
    let mut elements = Vec::new();
    for layer in &figure.layers {
        elements.append(&mut layers::elements(layer, projection));
    }
    Element::Window {
        size: projection.size,
        elements,
    }
}

/// Both axes with their ticks and labels, and the caption of x.
fn axes(figure: &Figure, projection: &Projection, y_ticks: &[Tick]) -> Vec<Element> {
    let [width, height] = projection.size;
    let x_ticks = figure.x.ticks(projection.ranges[0], &|label| {
        (text_width(label) + X_LABEL_GAP) / width
    });
    let mut segments = vec![
        [[0.0, 0.0], [0.0, height]],
        [[0.0, height], [width, height]],
    ];
    let caption_position = [width / 2.0, height + X_CAPTION_OFFSET];
    let mut texts = vec![Text::new(
        caption_position,
        Anchor::Middle,
        &figure.x.caption(),
    )];
    for Tick { fraction, label } in &x_ticks {
        let x = fraction * width;
        segments.push([[x, height], [x, height + TICK_LENGTH]]);
        texts.push(Text::new(
            [x, height + X_LABEL_OFFSET],
            Anchor::Middle,
            label,
        ));
    }
    for Tick { fraction, label } in y_ticks {
        let y = (1.0 - fraction) * height;
        segments.push([[-TICK_LENGTH, y], [0.0, y]]);
        texts.push(Text::new(
            [-Y_LABEL_OFFSET, y + BASELINE_DROP],
            Anchor::End,
            label,
        ));
    }
    let mut elements = vec![Element::Lines {
        segments,
        colour: Colour::of(Ink::Data),
        width: AXIS_WIDTH,
    }];
    elements.extend(texts.into_iter().map(Element::Text));
    elements
}
