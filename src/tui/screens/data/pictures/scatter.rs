//! One column of numbers against another.

use super::easel::{Easel, Picture};
use crate::plot::Mark;
use crate::plot::{Cloud, Figure, Ink, Shape};
use crate::report::rows::MOST_BARS;
use crate::table::{Censored, Limit};
use std::sync::Arc;

/// No column across is the row number.
pub fn picture(across: Option<usize>, up: usize, easel: &Easel) -> Picture {
    let subset = &easel.subset;
    let xs = subset.values(across);
    let ys = subset.column(up).values();
    let point = |position: usize| [xs[position], ys[position]];
    let complete = (0..subset.count()).filter(|position| !(xs[*position] + ys[*position]).is_nan());
    let mut figure = Figure::new(easel.axis(across), easel.axis(Some(up)));

    let roles = easel.roles.as_ref().filter(|roles| roles.y == up);
    if let Some(errors) = roles.and_then(|roles| roles.yerr)
        && subset.count() <= MOST_BARS
    {
        let errors = subset.column(errors).values();
        let bar = |position: usize| {
            let [x, y] = point(position);
            [x, y - errors[position], y + errors[position]]
        };
        figure.add(
            "",
            Ink::Faint,
            Shape::Bars(complete.clone().map(bar).collect()),
        );
    }
    if let Some(errors) = roles
        .filter(|roles| roles.x.first() == across.as_ref())
        .and_then(|roles| roles.xerr)
        && subset.count() <= MOST_BARS
    {
        let errors = subset.column(errors).values();
        let span = |position: usize| {
            let [x, y] = point(position);
            [y, x - errors[position], x + errors[position]]
        };
        figure.add(
            "",
            Ink::Faint,
            Shape::Spans(complete.clone().map(span).collect()),
        );
    }
    add_limits(&mut figure, subset.column(up).censored(), &xs);
    let mut clouds = Vec::new();
    match easel.grouping(easel.group) {
        None => {
            let cloud = Arc::new(Cloud::new(complete.map(point)));
            figure.add("", Ink::Data, Shape::Points(cloud.clone()));
            clouds.push(cloud);
        }
        Some(grouping) => {
            let all = easel.series(Some(&grouping), complete);
            // The legend starts with the layer in front.
            for series in all
                .iter()
                .rev()
                .filter(|series| !series.positions.is_empty())
            {
                let cloud = Arc::new(Cloud::new(series.positions.iter().copied().map(point)));
                figure.add(
                    &series.label,
                    series.ink,
                    Shape::Marked(series.mark, cloud.clone()),
                );
                clouds.push(cloud);
            }
        }
    }
    Picture {
        columns: Some((across, up)),
        clouds,
        ..easel.picture(figure, across)
    }
}

fn add_limits(figure: &mut Figure, censored: &Censored, xs: &[f64]) {
    let mut below = Vec::new();
    let mut above = Vec::new();
    for (&position, &limit) in censored {
        match limit {
            Limit::Below(y) => below.push([xs[position], y]),
            Limit::Above(y) => above.push([xs[position], y]),
        }
    }
    for (label, mark, points) in [
        ("under a limit", Mark::Down, below),
        ("over a limit", Mark::Up, above),
    ] {
        if !points.is_empty() {
            figure.add(label, Ink::Data, Shape::Marks(mark, points));
        }
    }
}
