//! Whole figures, in each medium.

use super::*;
use flate2::read::ZlibDecoder;
use ratatui::{buffer::Buffer, layout::Rect};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

const WHITE: [u8; 3] = [0xff; 3];
const INNER_BAND: [u8; 3] = [0x9c, 0xc7, 0xe8];
const MEAN: [u8; 3] = [0xd5, 0x5e, 0x00];

fn wave() -> Figure {
    let xs = Scale::Linear.steps((0.0, 10.0), 101);
    let band = |half: f64| Shape::band(&xs, xs.iter().map(|x| (x.sin() - half, x.sin() + half)));
    let reading = |&x: &f64| [x, x.sin() + 0.5 * (x * 37.0).sin()];
    let mut figure = Figure::new(Axis::named("time (s)"), Axis::named("<height> & co"));
    figure.add("new reading", Ink::OuterBand, band(0.7));
    figure.add("curve", Ink::InnerBand, band(0.3));
    figure.add(
        "mean",
        Ink::Mean,
        Shape::line(&xs, xs.iter().map(|x| x.sin())),
    );
    figure.add(
        "data",
        Ink::Data,
        Shape::points(xs.iter().step_by(2).map(reading)),
    );
    figure
}

/// Empty axes from 0 to 1.
fn unit_square() -> Figure {
    let axis = Axis::default().over((0.0, 1.0));
    Figure::new(axis.clone(), axis)
}

fn file(page: Page, name: &str) -> Vec<u8> {
    to_image(&page, Path::new(name)).unwrap().bytes
}

fn svg(figure: &Figure) -> String {
    String::from_utf8(file(figure.clone().into(), "a.SVG")).unwrap()
}

/// The PNG of a figure, decoded.
struct Picture {
    size: [usize; 2],
    per_metre: usize,
    rows: Vec<u8>,
}

impl Picture {
    fn of(page: impl Into<Page>) -> Self {
        let file = file(page.into(), "a.png");
        assert!(file.starts_with(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"));
        assert!(file.ends_with(b"\0\0\0\0IEND\xae\x42\x60\x82"));
        let number = |at: usize| u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        let size = [number(16), number(20)];
        let mut rows = Vec::new();
        ZlibDecoder::new(&file[62..62 + number(54)])
            .read_to_end(&mut rows)
            .unwrap();
        assert_eq!(rows.len(), (1 + 3 * size[0]) * size[1]);
        assert_eq!(&file[37..41], b"pHYs");
        let per_metre = number(41);
        Self {
            size,
            per_metre,
            rows,
        }
    }

    /// The colour at a point of [`unit_square`], whose box is 624.6 by 360 with its corner at (65.4, 16).
    fn at(&self, [x, y]: Point) -> [u8; 3] {
        let column = (3.125 * (65.4 + 624.6 * x)) as usize;
        let row = (3.125 * (16.0 + 360.0 * (1.0 - y))) as usize;
        let start = row * (1 + 3 * self.size[0]) + 1 + 3 * column;
        self.rows[start..start + 3].try_into().unwrap()
    }
}

#[test]
fn each_kind_of_glyph_draws_the_figure() {
    let drawn = [Glyphs::Braille, Glyphs::Block, Glyphs::Ascii]
        .map(|glyphs| to_text(&wave(), 70, 16, glyphs));
    assert!(drawn[2].is_ascii());
    insta::assert_snapshot!(drawn.join("\n"));
}

#[test]
fn each_shape_has_its_svg() {
    let mut figure = unit_square().titled("<height> & co");
    let bounds = vec![[0.0, 0.2, 0.4], [1.0, 0.5, 2.0]];
    figure.add("band", Ink::InnerBand, Shape::Band(bounds));
    figure.add(
        "line",
        Ink::Mean,
        Shape::line(&[0.0, 0.5, 2.0], [0.3, 0.6, 0.6]),
    );
    figure.add("bars", Ink::Faint, Shape::Bars(vec![[0.5, 0.4, 0.6]]));
    figure.add("points", Ink::Data, Shape::points([[0.5, 0.5], [0.7, 0.1]]));
    figure.add("", Ink::Alert, Shape::Upright(0.25));
    figure.add("", Ink::Series(1), Shape::Level(0.25));
    for mark in [
        Mark::Dot,
        Mark::Ring,
        Mark::Cross,
        Mark::Diamond,
        Mark::Cursor,
    ] {
        figure.add("", Ink::Accent, Shape::Marks(mark, vec![[0.1, 0.9]]));
    }
    insta::assert_snapshot!(svg(&figure));
}

#[test]
fn a_png_paints_layers_in_order_and_only_inside_the_axes() {
    let mut figure = unit_square();
    let bounds = vec![
        [0.2, 0.4, 0.6],
        [0.5, 0.4, 0.6],
        [0.6, -1e9, 1e9],
        [2.0, -1e9, 1e9],
    ];
    figure.add("", Ink::InnerBand, Shape::Band(bounds));
    figure.add("", Ink::Mean, Shape::line(&[0.0, 1.0], [0.5, 0.5]));
    figure.add("", Ink::Data, Shape::points([[0.1, 0.9]]));
    let picture = Picture::of(figure);
    assert_eq!(picture.size, [2250, 1344]);
    assert_eq!(picture.per_metre, 11812);
    assert_eq!(picture.at([0.3, 0.5]), MEAN);
    assert_eq!(picture.at([0.3, 0.55]), INNER_BAND);
    assert_eq!(picture.at([0.3, 0.65]), WHITE);
    assert_eq!(picture.at([0.9, 0.99]), INNER_BAND);
    assert_eq!(picture.at([0.9, 1.01]), WHITE);
    assert_eq!(picture.at([1.01, 0.7]), WHITE);
    // 85% of 0x1a, over white.
    assert_eq!(picture.at([0.1, 0.9]), [60; 3]);
}

#[test]
fn a_png_has_its_captions_where_the_svg_has() {
    let mut figure = unit_square();
    figure.x.label = "███".to_owned();
    figure.y.label = "███".to_owned();
    let picture = Picture::of(figure);
    assert_eq!(picture.at([0.5, -0.105]), [0; 3]);
    assert_eq!(picture.at([0.55, -0.105]), WHITE);
    assert_eq!(picture.at([-0.08, 0.53]), [0; 3]);
    assert_eq!(picture.at([-0.08, 0.56]), WHITE);
}

#[test]
fn a_page_has_its_size_in_both_formats_and_type_of_seven_points() {
    let page = Page {
        figure: wave(),
        panel: Some(unit_square()),
        size: Some(Size::parse("85 mm × 60.5mm").unwrap()),
    };
    let picture = Picture::of(page.clone());
    assert_eq!(picture.size, [2008, 1429]);
    assert_eq!(picture.per_metre, 23623);
    let svg = String::from_utf8(file(page, "a.svg")).unwrap();
    // 13 of 447.47 units in 85 mm are 7 points.
    assert!(svg.contains(r#"width="85mm" height="60.5mm" viewBox="0 0 447.4"#));
    assert!(svg.contains("url(#window)") && svg.contains("url(#panel)"));
    for text in [
        "85", "85x", "0x60", "85x60x3", "nanx60", "85x9000", "3inx2in",
    ] {
        assert!(Size::parse(text).is_err(), "{text}");
    }
}

#[test]
fn long_text_wraps_until_the_plot_has_no_room() {
    let page = |words: usize| Page {
        figure: unit_square().titled("word ".repeat(words)),
        panel: None,
        size: Some(Size::parse("85x60").unwrap()),
    };
    let svg = String::from_utf8(file(page(20), "a.svg")).unwrap();
    assert_eq!(svg.matches(">word").count(), 3);
    assert_eq!(svg.matches("word").count(), 20);
    let error = to_image(&page(200), Path::new("a.svg")).unwrap_err();
    assert!(error.to_string().contains("no room for its plot"));
}

#[test]
fn only_a_png_warns_of_what_its_font_lacks() {
    let warning = |title: &str, name: &str| {
        let page = unit_square().titled(title).into();
        to_image(&page, Path::new(name)).unwrap().warning
    };
    assert!(
        warning("温度 温", "a.png")
            .unwrap()
            .message
            .contains("度温")
    );
    assert_eq!(warning("温度", "a.svg"), None);
    assert_eq!(warning("µ Ж \u{628}\u{628}", "a.png"), None);
}

#[test]
fn an_unknown_extension_is_refused() {
    let error = to_image(&wave().into(), Path::new("a.pdf")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "a plot's name must end in .svg or .png, not a.pdf"
    );
}

#[test]
fn a_wild_curve_does_not_flatten_the_data() {
    let mut figure = wave();
    figure.add("", Ink::Mean, Shape::Line(vec![[0.0, 1e9], [5.0, -1e12]]));
    let (low, high) = figure.ranges()[1];
    assert!(low > -2.5 && high < 2.5, "{low} to {high}");
}

#[test]
fn a_crowd_is_clustered_and_keeps_its_outlier() {
    let crowd = (0..200_000).map(|index| [f64::from(index), f64::from(index % 100)]);
    let cloud = Arc::new(Cloud::new(crowd.chain([[5.0, 1000.0]])));
    let mut figure = Figure::default();
    figure.add("", Ink::Data, Shape::Points(cloud.clone()));
    let mut counts = Vec::new();
    cloud.clusters(&figure.projection().resized([40.0, 20.0]), |_, count| {
        counts.push(count);
    });
    assert_eq!(counts.iter().sum::<usize>(), 200_001);
    assert!(counts.len() < 5000, "{} clusters", counts.len());
    assert_ne!(
        to_text(&figure, 12, 5, Glyphs::Braille).lines().next(),
        Some("")
    );
}

/// A figure of every shape but a heat map, made of two values.
fn figure_of(a: f64, b: f64, scale: Scale) -> Figure {
    let mut figure = Figure::new(Axis::named("横軸"), Axis::default());
    figure.x.scale = scale;
    figure.y.scale = scale;
    for shape in [
        Shape::Band(vec![[a, b, a], [b, a, b], [1.0, 0.0, 2.0]]),
        Shape::Bars(vec![[a, b, 1.0]]),
        Shape::Line(vec![[a, b], [b, a], [1.0, 1.0]]),
        Shape::Marks(Mark::Cross, vec![[a, b]]),
        Shape::Upright(a),
        Shape::Level(b),
        Shape::points([[a, b], [b, a]]),
    ] {
        figure.add("layer", Ink::Data, shape);
    }
    figure
}

#[test]
fn no_size_or_value_panics() {
    const ODD: [f64; 8] = [
        f64::NAN,
        f64::INFINITY,
        f64::MIN,
        f64::MAX,
        0.0,
        1e-320,
        -1.0,
        1e18,
    ];
    /// Painting is slow, so only one figure in this many is painted.
    const PAINTED: usize = 13;
    let pairs = ODD.into_iter().flat_map(|a| ODD.map(|b| (a, b)));
    for (index, (a, b)) in pairs.enumerate() {
        let mut figure = figure_of(
            a,
            b,
            [
                Scale::Linear,
                Scale::Log,
                Scale::Time,
                Scale::ShiftedLog(0.5),
            ][index % 4],
        );
        figure.x.range = (index % 2 == 0).then_some((a, b));
        assert!(!svg(&figure).contains("NaN"), "{a} {b}");
        if index % PAINTED == 0 {
            Picture::of(figure.clone());
        }
        figure.add(
            "heat",
            Ink::Data,
            Shape::Heat(Heat::new(2, vec![a, b, 1.0, 2.0])),
        );
        for (width, height) in [(0, 0), (1, 1), (16, 6), (17, 12), (60, 20)] {
            let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
            draw(
                &figure,
                Rect::new(0, 0, 80, 24),
                &mut buffer,
                Theme::default(),
            );
            to_text(&figure, width, height, Glyphs::Ascii);
        }
    }
}

/// The symbols of the layers alone, in colour.
fn symbols_in_colour(figure: &Figure) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, 100, 5));
    draw(figure, buffer.area, &mut buffer, Theme::default());
    buffer.content.iter().map(|cell| cell.symbol()).collect()
}

/// Two groups, with these numbers of points in each cell of three rows of 100.
fn two_groups(counts: impl Fn(usize) -> [usize; 2]) -> String {
    let mut figure = unit_square();
    for group in 0..2 {
        let centre = |cell: usize| {
            [
                ((cell % 100) as f64 + 0.3) / 100.0,
                ((cell / 100) as f64 + 0.3) / 5.0,
            ]
        };
        let cells = (0..500).filter(|cell| cell / 100 % 2 == 0);
        let points = cells.flat_map(|cell| vec![centre(cell); counts(cell)[group]]);
        let shape = Shape::Marked(Mark::Group(group), Arc::new(Cloud::new(points)));
        figure.add("", Ink::Series(group), shape);
    }
    symbols_in_colour(&figure)
}

fn dotted(symbols: &str) -> usize {
    symbols
        .matches(|symbol| ('⠁'..='⣿').contains(&symbol))
        .count()
}

#[test]
fn groups_show_in_proportion_to_their_points() {
    let mixed = two_groups(|_| [9, 1]);
    assert_eq!(mixed.matches('∘').count(), 270);
    assert_eq!(mixed.matches('▴').count(), 30);
    let rare = two_groups(|cell| [9, usize::from(cell % 10 == 0)]);
    assert_eq!(rare.matches('▴').count(), 3);
}

#[test]
fn thin_cells_keep_their_dots_only_where_marks_would_hide_many_points() {
    let overlapping = two_groups(|cell| [[1, 0], [0, 2], [6, 0]][cell % 100 % 3]);
    assert_eq!(dotted(&overlapping), 201);
    assert_eq!(overlapping.matches('∘').count(), 99);
    assert_eq!(dotted(&two_groups(|cell| [[1, 0], [0, 1]][cell % 2])), 0);
}

#[test]
fn a_densely_sampled_line_keeps_its_dots() {
    let xs = Scale::Linear.steps((0.0, 1.0), 50_000);
    let line = Arc::new(Cloud::new(
        xs.iter().map(|x| [*x, 0.5 + 0.4 * (9.0 * x).sin()]),
    ));
    for shape in [
        Shape::Points(line.clone()),
        Shape::Marked(Mark::Group(0), line),
    ] {
        let mut figure = unit_square();
        figure.add("", Ink::Data, shape);
        let symbols = symbols_in_colour(&figure).replace(' ', "");
        assert!(dotted(&symbols) >= 100);
        assert_eq!(dotted(&symbols), symbols.chars().count());
    }
}
