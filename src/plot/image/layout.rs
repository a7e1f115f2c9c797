//! A page laid out for a paper: the title, the legend, the plot and any panel, the captions, and the note.

use super::axes::Plot;
use super::drawing::{Anchor, Drawing, Element, FONT_SIZE, LINE_HEIGHT, PIXEL, Text, lines_within};
use super::legend::Legend;
use crate::error::{Error, Message, Result};
use crate::plot::figure::Figure;
use crate::plot::page::Page;
use crate::plot::size::Size;

/// Of a page with no size: the width of a page's text, 7.5 inches, and the height of its plot.
const WIDTH: f64 = 720.0;
const PLOT_HEIGHT: f64 = 360.0;
/// Paper that is smaller than this has smaller type, and paper that is larger has larger.
const USUAL_SIZE: [f64; 2] = [WIDTH, 430.0];
/// The least that journals take is 7 points, of which a pixel has 0.75.
const SMALLEST_FONT_SIZE: f64 = 7.0 / 0.75;
/// A plot with a shorter side shows nothing.
const SHORTEST_PLOT_SIDE: f64 = 40.0;
/// A panel's height, as a share of the plot's.
const PANEL_SHARE: f64 = 0.35;
const PANEL_GAP: f64 = 16.0;

/// Left of the labels of y. It holds one line of the caption.
const LEFT_MARGIN: f64 = 42.0;
/// Room for half of the last label of x.
const RIGHT_MARGIN: f64 = 30.0;
/// Below the x axis. It holds the labels and one line of the caption.
const BOTTOM_MARGIN: f64 = 54.0;
/// Above and below the legend, and beside text that runs across the paper.
const PADDING: f64 = 8.0;
/// Between the lines of one text.
const LEADING: f64 = 16.0;
/// From the x axis to the first baseline of its caption.
const X_CAPTION_OFFSET: f64 = 42.0;
/// From the paper's left edge to the first baseline of the caption of y.
const Y_CAPTION_OFFSET: f64 = 20.0;
/// A caption of y may be this much longer than its axis.
const CAPTION_OVERHANG: f64 = 2.0 * PANEL_GAP;

/// The margins depend on the plot's size through its ticks and captions, and its size on them. So they are widened
/// until they hold what they must.
pub fn lay_out(page: &Page) -> Result<Drawing> {
    Ok(Drawing {
        paper: page.size,
        ..lay_out_within(page, page.size.map(drawing_size), "")?
    })
}

/// In a drawing of the `given` size, if there is one. `name` tells it from the other pages of that drawing.
pub fn lay_out_within(page: &Page, given: Option<[f64; 2]>, name: &str) -> Result<Drawing> {
    let panel = page
        .panel
        .as_ref()
        .map(|panel| beneath(&page.figure, panel));
    let figures: Vec<&Figure> = [&page.figure].into_iter().chain(&panel).collect();
    let mut left = LEFT_MARGIN;
    loop {
        let layout = Layout::new(&figures, given, left)?;
        let needed = layout.left_needed();
        if needed <= left {
            return Ok(layout.drawing(name));
        }
        left = needed;
    }
}

/// `panel` on the x axis of `figure`.
fn beneath(figure: &Figure, panel: &Figure) -> Figure {
    let [x_range, _] = figure.ranges();
    Figure {
        x: figure.x.clone().over(x_range),
        ..panel.clone()
    }
}

/// The size of the drawing that is scaled to this paper.
fn drawing_size(paper: Size) -> [f64; 2] {
    let [width, height] = paper.millimetres().map(|side| side / PIXEL);
    let fitting = (width / USUAL_SIZE[0]).min(height / USUAL_SIZE[1]);
    let zoom = fitting.max(SMALLEST_FONT_SIZE / FONT_SIZE);
    [width / zoom, height / zoom]
}

/// The room for the lines of a text after its first.
fn beyond_first(lines: &[String]) -> f64 {
    LEADING * lines.len().saturating_sub(1) as f64
}

/// The room for a text that may be absent.
fn room_for(lines: &[String]) -> f64 {
    if lines.is_empty() {
        0.0
    } else {
        LINE_HEIGHT + beyond_first(lines)
    }
}

/// Lines of text, the first at this position.
fn stacked(lines: &[String], [x, y]: [f64; 2], anchor: Anchor) -> impl Iterator<Item = Text> {
    let text = move |(index, line): (usize, &String)| {
        Text::new([x, y + LEADING * index as f64], anchor, line)
    };
    lines.iter().enumerate().map(text)
}

struct Layout<'a> {
    size: [f64; 2],
    /// The left edge and the width of every plot, and the top of the first.
    left: f64,
    width: f64,
    top: f64,
    title: Vec<String>,
    legend: Legend,
    /// From the top down, each with the lines of its caption of y.
    plots: Vec<(Plot<'a>, Vec<String>)>,
    x_caption: Vec<String>,
    note: Vec<String>,
}

impl<'a> Layout<'a> {
    /// Of a figure, and its panel if it has one.
    fn new(figures: &[&'a Figure], given: Option<[f64; 2]>, left: f64) -> Result<Self> {
        let figure = figures[0];
        let whole_width = given.map_or(WIDTH, |[width, _]| width);
        let width = whole_width - left - RIGHT_MARGIN;
        let text_width = whole_width - left - PADDING;
        let title = lines_within(&figure.title, text_width);
        let legend = Legend::new(figure, text_width);
        let x_caption = lines_within(&figure.x.label, width + RIGHT_MARGIN);
        let note = lines_within(&figure.note, whole_width - 2.0 * PADDING);

        let top = room_for(&title) + PADDING + legend.height + PADDING;
        let bottom = BOTTOM_MARGIN + beyond_first(&x_caption) + room_for(&note);
        let panels = (figures.len() - 1) as f64;
        let around = top + panels * PANEL_GAP + bottom;
        let shares = 1.0 + panels * PANEL_SHARE;
        let height = given.map_or(PLOT_HEIGHT, |[_, whole]| (whole - around) / shares);
        if width.min(height) < SHORTEST_PLOT_SIDE {
            let message = Message::new("the figure's text leaves no room for its plot")
                .advice("give it a larger size")
                .advice("shorten its title and labels");
            return Err(Error::usage(message));
        }
        let [width, height] = figure.box_within([width, height]);
        let plot = |(figure, share): (&&'a Figure, f64)| {
            let caption = lines_within(&figure.y.label, share * height + CAPTION_OVERHANG);
            (Plot::new(figure, share * height), caption)
        };
        Ok(Self {
            size: given.unwrap_or([WIDTH, around + shares * height]),
            plots: figures.iter().zip([1.0, PANEL_SHARE]).map(plot).collect(),
            left,
            width,
            top,
            title,
            legend,
            x_caption,
            note,
        })
    }

    /// The margin that holds the captions and labels of y.
    fn left_needed(&self) -> f64 {
        let needed = |(plot, caption): &(Plot, Vec<String>)| {
            LEFT_MARGIN + beyond_first(caption) + plot.label_width()
        };
        self.plots.iter().map(needed).fold(0.0, f64::max)
    }

    fn drawing(self, name: &str) -> Drawing {
        let title = stacked(&self.title, [self.left, LINE_HEIGHT], Anchor::Start);
        let mut elements: Vec<Element> = title.map(Element::Text).collect();
        elements.push(Element::Group {
            origin: [self.left, room_for(&self.title) + PADDING],
            elements: self.legend.elements,
        });
        let mut top = self.top;
        let mut axis = top;
        for (index, (plot, caption)) in self.plots.iter().enumerate() {
            let middle = [-top - plot.height / 2.0, Y_CAPTION_OFFSET];
            elements.extend(stacked(caption, middle, Anchor::Middle).map(Element::UprightText));
            let mut drawn = plot.elements(["window", "panel"][index].to_owned() + name, self.width);
            if index + 1 == self.plots.len() {
                drawn.extend(plot.x_labels(self.width));
            }
            elements.push(Element::Group {
                origin: [self.left, top],
                elements: drawn,
            });
            axis = top + plot.height;
            top = axis + PANEL_GAP;
        }
        let middle = [self.left + self.width / 2.0, axis + X_CAPTION_OFFSET];
        elements.extend(stacked(&self.x_caption, middle, Anchor::Middle).map(Element::Text));
        let start = [
            PADDING,
            middle[1] + beyond_first(&self.x_caption) + LINE_HEIGHT,
        ];
        elements.extend(stacked(&self.note, start, Anchor::Start).map(Element::Text));
        Drawing {
            size: self.size,
            paper: None,
            elements,
        }
    }
}
