//! A forecast's back-test: evaluation on a rolling origin (Tashman 2000).
//!
//! At each origin the model is fitted afresh to the rows up to there, and forecasts as far as the real forecast does.

use super::cadence::Cadence;
use super::horizon::Horizon;
use super::naive::Naive;
use super::origins::{Origins, rows_to_fit, rows_to_score};
use super::series::Series;
use super::trial::{Outcome, Scores, Trial};
use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::data::rows_by_group;
use crate::numerics::fit::Fit;
use crate::numerics::math::distribution::{CRITICAL_VALUE, LEVEL};
use crate::numerics::math::stats::{mean, sd};
use std::collections::BTreeMap;

/// An error below this share of y's sd is the arithmetic's, and not the forecast's.
const NEGLIGIBLE_OF_SD: f64 = 1e-6;
/// The same as a share of y's size, for a y that hardly changes.
const NEGLIGIBLE_OF_SIZE: f64 = 1e-12;

#[derive(Clone, Debug)]
pub struct RollingTest {
    /// Shorter than the forecast's own, if the series has no room for that.
    pub horizon: Horizon,
    pub is_shortened: bool,
    /// Whether some origin had too many rows to fit them all.
    pub is_thinned: bool,
    pub naive: Naive,
    /// The earliest first.
    pub trials: Vec<Trial>,
    pub scores: Scores,
    /// The model's mean absolute error over the naive forecast's.
    pub error_ratio: f64,
    /// How many of the trials would fit side by side into what they cover.
    pub stretches: f64,
}

impl RollingTest {
    /// `asked` is a horizon of the fit's own data.
    pub fn of(fit: &Fit, asked: &Horizon, control: &Control) -> Result<Self> {
        let data = fit.given_rows();
        let series = Series::of(data, &asked.cadence);
        let origins = Origins::spread_over(&series, asked.steps)?;
        let horizon = Horizon {
            steps: origins.steps,
            ..*asked
        };
        let tester = Tester {
            fit,
            series: &series,
            of_groups: series_of_groups(fit, &asked.cadence),
            naive: Naive::suiting(&series, &horizon),
            steps: origins.steps,
        };
        let count = origins.indices.len();
        let mut trials = Vec::new();
        let mut is_thinned = false;
        for (done, &origin) in origins.indices.iter().enumerate() {
            control.check()?;
            let stage = format!("back-test {} of {count}", done + 1);
            control.report(&stage, done as f64 / count as f64);
            let known = series.rows_through[origin];
            let place = format!("up to {}", data.locate(known - 1));
            let trial = tester.trial(origin, &control.silent());
            let trial = trial.map_err(|error| error.within(place))?;
            is_thinned |= trial.rows_fitted < known;
            trials.push(trial);
        }
        let scores = Scores::of_all(&trials);
        Ok(Self {
            horizon,
            is_shortened: horizon.steps < asked.steps,
            is_thinned,
            naive: tester.naive,
            trials,
            scores,
            error_ratio: error_ratio(&scores, &series),
            stretches: origins.without_overlap(&series),
        })
    }
}

struct Tester<'a> {
    fit: &'a Fit,
    series: &'a Series,
    /// The series of each group, by its label.
    of_groups: BTreeMap<usize, Series>,
    naive: Naive,
    steps: usize,
}

fn series_of_groups(fit: &Fit, cadence: &Cadence) -> BTreeMap<usize, Series> {
    let data = fit.given_rows();
    let groups = fit
        .main_category()
        .map(|category| rows_by_group(&data.x, category));
    let series =
        |(label, rows): (usize, Vec<usize>)| (label, Series::of(&data.subset(&rows), cadence));
    groups.into_iter().flatten().map(series).collect()
}

impl Tester<'_> {
    /// From the row's own group, if that had begun by the origin.
    fn naive_forecast(&self, origin: usize, row: usize) -> f64 {
        let target = self.series.index_of_row(row);
        let of_own_group = || {
            let label = self.fit.given_rows().x[(row, self.fit.main_category()?)];
            let own = self.of_groups.get(&(label as usize))?;
            let known = own
                .positions
                .partition_point(|&it| it <= self.series.positions[origin]);
            let target = own.nearest(self.series.positions[target]);
            Some(self.naive.forecast(own, known.checked_sub(1)?, target))
        };
        of_own_group().unwrap_or_else(|| self.naive.forecast(self.series, origin, target))
    }

    fn trial(&self, origin: usize, control: &Control) -> Result<Trial> {
        let data = self.fit.given_rows();
        let fitted = rows_to_fit(self.series, origin);
        let refit = self.fit.refit(&fitted, control)?;
        if !refit.predictor().knows_noise() {
            return Err(Error::data("no rows are left over to measure the noise"));
        }
        let held = rows_to_score(self.series, origin, self.steps);
        let points = data.natural_points(&held);
        let shares = [0.5 * (1.0 - LEVEL), 0.5, 0.5 * (1.0 + LEVEL)];
        let quantiles = refit
            .predictor()
            .at_rows(data, &held, |predictor, points| {
                let quantiles = predictor.quantiles_at(points, &shares)?;
                Ok(Vec::from_iter(
                    quantiles.row_iter().map(|row| [row[0], row[1], row[2]]),
                ))
            })?;
        if !quantiles.iter().flatten().all(|value| value.is_finite()) {
            return Err(Error::data("the forecast passes the largest number"));
        }
        let outcome = |(point, &row): (usize, &usize)| {
            let [lower, median, upper] = quantiles[point];
            Outcome {
                x: points[(point, 0)],
                y: data.reading(row),
                median,
                lower,
                upper,
                naive: self.naive_forecast(origin, row),
                z: standardised(data, row, [lower, median, upper]),
            }
        };
        Ok(Trial {
            origin: refit.given_rows().span(0).1,
            rows_fitted: fitted.len(),
            outcomes: held.iter().enumerate().map(outcome).collect(),
        })
    }
}

/// In y's own units, which the members of an average share. Each side of the band has its own width. A row's error bar
/// is known, and widens it in quadrature.
fn standardised(data: &Data, row: usize, [lower, median, upper]: [f64; 3]) -> f64 {
    let error = data.error(row, median);
    if error.abs() <= NEGLIGIBLE_OF_SIZE * median.abs() {
        return 0.0;
    }
    let end = if error < 0.0 { lower } else { upper };
    let stretch = data.output.transform.inverse_derivative(data.y[row]);
    let own_sd = stretch * data.known_variance(row).sqrt();
    error.abs() / own_sd.hypot((end - median) / CRITICAL_VALUE)
}

/// It is 1 if neither forecast has an error to speak of.
fn error_ratio(scores: &Scores, series: &Series) -> f64 {
    let size = mean(&series.values).abs();
    let negligible = NEGLIGIBLE_OF_SD * sd(&series.values) + NEGLIGIBLE_OF_SIZE * size;
    let least = negligible.max(f64::MIN_POSITIVE);
    scores.error.max(least) / scores.naive_error.max(least)
}
