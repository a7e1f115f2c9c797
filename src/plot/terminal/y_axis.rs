//! Ticks of y that are a whole number of rows apart, and so look as even as they are.

use crate::plot::figure::Figure;
use crate::plot::layer::Shape;
use crate::plot::scale::Range;
use crate::plot::scale::Scale;
use crate::plot::ticks::Tick;

/// The least rows between ticks. A little over two, so that rounding always leaves a blank row between labels.
const SPACING: f64 = 2.2;
/// Coarser ticks are tried if they would spare the range from growing by more than this.
const MOST_GROWTH: f64 = 1.12;
/// Each try asks this many times the spacing of the finest.
const COARSER: [f64; 3] = [1.0, 1.5, 2.0];
const FEWEST_TICKS: usize = 3;

/// The range of y, grown a little if that evens out its ticks over these rows, and the ticks.
pub fn y_axis(figure: &Figure, rows: u16) -> (Range, Vec<Tick>) {
    let rows = f64::from(rows);
    let [_, range] = figure.ranges();
    let ticks = |range: Range, spacing: f64| figure.y.ticks(range, &|_| spacing / rows);
    // A heat map fills the range that it was given, and a name keeps its place.
    let has_heat = figure
        .layers
        .iter()
        .any(|layer| matches!(layer.shape, Shape::Heat(_)));
    if figure.y.scale != Scale::Linear || has_heat || !figure.y.names.is_empty() {
        return (range, ticks(range, SPACING));
    }
    let evened = |factor: f64| {
        let tried = ticks(range, factor * SPACING);
        let apart = rows * (tried.get(FEWEST_TICKS - 1)?.fraction - tried[1].fraction);
        Some((apart / apart.floor(), apart.floor()))
    };
    let tries = Vec::from_iter(COARSER.into_iter().filter_map(evened));
    let modest = tries.iter().find(|(growth, _)| *growth <= MOST_GROWTH);
    let least = || tries.iter().min_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(growth, apart)) = modest
        .or_else(least)
        .filter(|(growth, _)| growth.is_finite())
    else {
        return (range, ticks(range, SPACING));
    };
    // Bars keep their foot on the axis.
    let below = if range.0 == 0.0 {
        0.0
    } else {
        (growth - 1.0) / 2.0
    };
    let grown = Scale::Linear.drawable(Scale::Linear.part(range, -below, growth - below));
    (grown, ticks(grown, apart * (1.0 - ROW_ROUNDING)))
}

/// A tick that rounding has left this far short of a row's edge is on it.
pub const ROW_ROUNDING: f64 = 1e-6;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::Axis;

    #[test]
    fn ticks_are_whole_rows_apart_in_a_range_that_holds_the_figure() {
        for rows in 10..50 {
            for top in [1.0, 1.7, 23.0, 410.0, 0.083] {
                let figure = Figure::new(Axis::default(), Axis::default().over((-0.3 * top, top)));
                let (range, ticks) = y_axis(&figure, rows);
                assert!(range.0 <= -0.3 * top && range.1 >= top * (1.0 - 1e-12));
                let apart = f64::from(rows) * (ticks[1].fraction - ticks[0].fraction);
                assert!(
                    ticks.len() < FEWEST_TICKS || (apart - apart.round()).abs() < 1e-6,
                    "{rows} {top}"
                );
            }
        }
    }
}
