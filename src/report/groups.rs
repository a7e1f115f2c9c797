//! Several groups in one figure, each with a colour and a mark.

use super::layout::percent;
use super::rows::{MOST_BARS, axis, error_bar, point};
use super::rows::{add_limits, add_x_errors, readings_among};
use crate::error::{Error, Result};
use crate::numerics::data::{Data, Variable, rows_by_group};
use crate::parallel;
use crate::plot::{Axis, Cloud, Figure, GROUP_MARKS, Ink, Mark, Point, Shape};
use crate::study::READINGS;
use crate::study::explore::{Curve, Strand};
use std::sync::Arc;

/// A figure's curves have about this many points in all,
const POINTS_IN_ALL: usize = 4000;
/// and each has between these.
const FEWEST_CURVE_POINTS: usize = 40;
const MOST_CURVE_POINTS: usize = 300;
/// More lines than this are one blot, so of more groups only some are drawn.
const MOST_CURVES: usize = 400;

/// How far each group's curve is drawn.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// Over its own rows.
    Rows,
    /// From its first row to the end of the axis, as in a forecast.
    Onwards,
}

/// The axes, and what is drawn about each curve.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub x: Axis,
    pub y: Axis,
    pub extent: Extent,
    /// The share that a curve's band holds. None draws no bands.
    pub level: Option<f64>,
}

impl Drawing {
    /// On the axes of the first strand's fit, over all the rows.
    pub fn of(strands: &[Strand], level: f64) -> Result<Self> {
        let first = strands
            .first()
            .ok_or_else(|| Error::data("no fit succeeded, so there is nothing to draw"))?;
        if strands
            .iter()
            .any(|strand| strand.fit.data().axis().is_none())
        {
            return Err(Error::usage(
                "groups are drawn together along one input, and these fits have several",
            ));
        }
        let data = first.fit.given_rows();
        let mut y = axis(&data.output);
        if strands
            .iter()
            .any(|strand| strand.fit.data().output.name != data.output.name)
        {
            y.label = Variable {
                name: READINGS.into(),
                ..data.output.clone()
            }
            .label();
        }
        // The models' logarithms may differ from fit to fit, and then the axes are the columns' own.
        let seen = first.fit.data();
        let has_same_scale = |strand: &Strand| strand.fit.data().inputs[0] == seen.inputs[0];
        let x = if strands.iter().all(has_same_scale) {
            seen
        } else {
            data
        };
        Ok(Self {
            x: axis(&x.inputs[0]),
            y,
            extent: Extent::Rows,
            level: Some(level),
        })
    }

    /// More groups than there are marks get no bands and no legend, and their colours repeat.
    pub fn together(&self, strands: &[Strand]) -> Result<Figure> {
        let are_few = strands.len() <= GROUP_MARKS;
        let mut figure = Figure::new(self.x.clone(), self.y.clone());
        let stride = strands.len().div_ceil(MOST_CURVES).max(1);
        let drawn = Vec::from_iter(strands.iter().enumerate().step_by(stride));
        if stride > 1 {
            figure.title = format!(
                "the curves of {} of the {} groups",
                drawn.len(),
                strands.len()
            );
        }
        let count =
            (POINTS_IN_ALL / drawn.len().max(1)).clamp(FEWEST_CURVE_POINTS, MOST_CURVE_POINTS);
        let curves = parallel::try_map(drawn.len(), |index| self.curve(drawn[index].1, count))?;

        for ((index, strand), curve) in drawn.iter().zip(&curves).filter(|_| are_few) {
            let label = self.level.filter(|_| *index == 0).map(band_name);
            self.add_band(
                &mut figure,
                label.unwrap_or_default(),
                Ink::Tint(strand.mark),
                strand,
                curve,
            );
        }
        for (place, ((_, strand), curve)) in drawn.iter().zip(&curves).enumerate() {
            let place = if are_few { strand.mark } else { place };
            figure.add(
                "",
                Ink::Series(place),
                Shape::line(&curve.xs, curve.means()),
            );
        }
        if are_few {
            // The legend starts with the layer in front.
            for strand in strands.iter().rev() {
                add_rows(&mut figure, strand);
            }
        } else {
            figure.add(
                "",
                Ink::Faint,
                Shape::points(strands.iter().flat_map(points)),
            );
        }
        Ok(figure)
    }

    /// One of several small figures, which have no room for a band.
    pub fn alone(&self, strand: &Strand) -> Result<Figure> {
        let mut figure = Figure::new(self.x.clone(), self.y.clone()).titled(&strand.label);
        let curve = self.curve(strand, FEWEST_CURVE_POINTS)?;
        figure.add("", Ink::Mean, Shape::line(&curve.xs, curve.means()));
        figure.add("", Ink::Data, Shape::points(points(strand)));
        Ok(figure)
    }

    fn curve(&self, strand: &Strand, count: usize) -> Result<Curve> {
        let (first, last) = strand.span();
        let (left, right) = self.x.range.unwrap_or((first, last));
        let end = match self.extent {
            Extent::Rows => last.min(right),
            Extent::Onwards => right,
        };
        let start = first.max(left);
        let xs = if start <= end {
            self.x.scale.steps((start, end), count)
        } else {
            vec![first]
        };
        strand.curve(&xs, self.level.unwrap_or(0.5))
    }

    fn add_band(
        &self,
        figure: &mut Figure,
        label: String,
        ink: Ink,
        strand: &Strand,
        curve: &Curve,
    ) {
        let predictor = strand.fit.predictor();
        if self.level.is_some() && predictor.knows_noise() && predictor.has_curve_band() {
            let ends = curve.predictions.iter().map(|at| (at.lower_f, at.upper_f));
            figure.add(label, ink, Shape::band(&curve.xs, ends));
        }
    }
}

fn band_name(level: f64) -> String {
    format!("{} curve", percent(level))
}

pub fn points<'a>(strand: &'a Strand) -> impl Iterator<Item = Point> + 'a {
    strand
        .rows
        .iter()
        .map(|&row| point(strand.fit.data(), 0, row))
}

fn add_rows(figure: &mut Figure, strand: &Strand) {
    let index = strand.mark;
    let data = strand.fit.data();
    if data.has_error_bars() && data.len() <= MOST_BARS {
        let bars = strand
            .rows
            .iter()
            .filter_map(|&row| error_bar(data, 0, row));
        figure.add("", Ink::Series(index), Shape::Bars(bars.collect()));
    }
    add_x_errors(figure, Ink::Series(index), data, &strand.rows);
    let place = |row: usize| point(data, 0, row);
    add_limits(figure, Ink::Series(index), data, &strand.rows, &|row| {
        Some(place(row))
    });
    let readings = readings_among(data, &strand.rows).into_iter().map(place);
    figure.add(&strand.label, Ink::Series(index), marked(index, readings));
}

pub(super) fn marked(group: usize, points: impl IntoIterator<Item = Point>) -> Shape {
    Shape::Marked(Mark::Group(group), Arc::new(Cloud::new(points)))
}

/// Adds a point for each of these rows that has one: by the groups of a category, if they are few enough to tell
/// apart, and otherwise under `label`.
pub fn add_points(
    figure: &mut Figure,
    label: &str,
    data: &Data,
    category: Option<usize>,
    rows: &[usize],
    place: &dyn Fn(usize) -> Option<Point>,
) {
    add_limits(figure, Ink::Data, data, rows, place);
    let rows = &readings_among(data, rows);
    let is_few = |&category: &usize| {
        data.inputs[category]
            .labels()
            .is_some_and(|it| it.len() <= GROUP_MARKS)
    };
    let Some(category) = category.filter(is_few) else {
        let points = rows.iter().filter_map(|&row| place(row));
        return figure.add(label, Ink::Data, Shape::points(points));
    };
    for (group, places) in rows_by_group(&data.x.select_rows(rows), category)
        .into_iter()
        .rev()
    {
        let points = places.into_iter().filter_map(|index| place(rows[index]));
        let label = data.inputs[category].show(group as f64);
        let mark = data.mark_of(category, group);
        figure.add(label, Ink::Series(mark), marked(mark, points));
    }
}
