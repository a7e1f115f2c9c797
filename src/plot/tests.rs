use super::ticks::ticks;
use super::*;
use ratatui::{buffer::Buffer, layout::Rect};
use std::path::Path;
use std::sync::Arc;

fn wave() -> Figure {
    let xs = Scale::Linear.steps((0.0, 10.0), 101);
    let band = |half: f64| {
        Shape::Band(
            xs.iter()
                .map(|&x| [x, x.sin() - half, x.sin() + half])
                .collect(),
        )
    };
    let mut figure = Figure::new(Axis::named("time (s)"), Axis::named("<height> & co"));
    figure.add("new reading", Ink::OuterBand, band(0.7));
    figure.add("curve", Ink::InnerBand, band(0.3));
    figure.add(
        "mean",
        Ink::Mean,
        Shape::Line(xs.iter().map(|&x| [x, x.sin()]).collect()),
    );
    figure.add(
        "data",
        Ink::Data,
        Shape::points(
            xs.iter()
                .step_by(2)
                .map(|&x| [x, x.sin() + 0.5 * (x * 37.0).sin()]),
        ),
    );
    figure
}

fn labels(scale: Scale, range: Range) -> String {
    ticks(scale, range, |_| 0.15)
        .into_iter()
        .map(|tick| tick.label)
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn ticks_are_round_or_on_the_calendar() {
    assert_eq!(
        labels(Scale::Linear, (-0.03, 1.02)),
        "0.0, 0.2, 0.4, 0.6, 0.8, 1.0"
    );
    assert_eq!(
        labels(Scale::Linear, (0.9e-9, 3.1e-9)),
        "1e-9, 1.5e-9, 2e-9, 2.5e-9, 3e-9"
    );
    assert_eq!(labels(Scale::Log, (0.5, 2e4)), "1, 10, 100, 1000, 10000");
    assert_eq!(
        labels(Scale::Time, (-3.7e8, 1e9)),
        "1960, 1970, 1980, 1990, 2000"
    );
    assert_eq!(
        labels(Scale::Time, (0.0, 3e7)),
        "1970-01, 1970-03, 1970-05, 1970-07, 1970-09, 1970-11"
    );
    assert_eq!(
        labels(Scale::Time, (6e4, 1.3e5)),
        "18:00, 21:00, Jan 2, 03:00, 06:00, 09:00, 12:00"
    );
}

#[test]
fn each_kind_of_glyph_draws_the_figure() {
    let drawn = [Glyphs::Braille, Glyphs::Block, Glyphs::Ascii]
        .map(|glyphs| to_text(&wave(), 70, 16, glyphs));
    assert!(drawn[2].is_ascii());
    insta::assert_snapshot!(drawn.join("\n"));
}

#[test]
fn a_wild_curve_does_not_flatten_the_data() {
    let mut figure = wave();
    figure.add("", Ink::Mean, Shape::Line(vec![[0.0, 1e9], [5.0, -1e12]]));
    let (low, high) = figure.ranges()[1];
    assert!(low > -2.5 && high < 2.5, "{low} to {high}");
}

#[test]
fn a_crowd_is_grouped_and_keeps_its_outlier() {
    let crowd = (0..200_000).map(|index| [f64::from(index), f64::from(index % 100)]);
    let cloud = Arc::new(Cloud::new(crowd.chain([[5.0, 1000.0]])));
    let mut figure = Figure::default();
    figure.add("", Ink::Data, Shape::Points(cloud.clone()));
    let (mut groups, mut counted) = (0, 0);
    cloud.groups(&figure.projection([40.0, 20.0]), 1.0, |_, count| {
        (groups, counted) = (groups + 1, counted + count)
    });
    assert_eq!(counted, 200_001);
    assert!(groups < 5000, "{groups} groups");
    assert_ne!(
        to_text(&figure, 12, 5, Glyphs::Braille).lines().next(),
        Some("")
    );
}

#[test]
fn no_size_or_value_panics() {
    let odd = [
        f64::NAN,
        f64::INFINITY,
        f64::MIN,
        f64::MAX,
        0.0,
        1e-320,
        -1.0,
        1e18,
    ];
    for (index, (a, b)) in odd
        .into_iter()
        .flat_map(|a| odd.map(|b| (a, b)))
        .enumerate()
    {
        let scale = [Scale::Linear, Scale::Log, Scale::Time][index % 3];
        let mut figure = Figure::new(
            Axis {
                scale,
                ..Axis::named("横軸")
            },
            Axis {
                scale,
                ..Axis::default()
            },
        );
        figure.x.range = (index % 2 == 0).then_some((a, b));
        for shape in [
            Shape::Heat(Heat::new(2, vec![a, b, 1.0, 2.0])),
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
        let svg = super::svg::to_svg(&Figure {
            layers: figure.layers.split_off(1),
            ..figure
        });
        assert!(!svg.contains("NaN"), "{a} {b}");
    }
}

#[test]
fn images_follow_the_extension_and_escape_text() {
    let svg = String::from_utf8(to_image(&wave(), Path::new("a.SVG")).unwrap()).unwrap();
    assert!(svg.contains("&lt;height&gt; &amp; co"));
    assert!(
        to_image(&wave(), Path::new("a.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    assert!(to_image(&wave(), Path::new("a.pdf")).is_err());
}
