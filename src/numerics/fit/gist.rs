//! What a fit along one input comes to, in a few words: the course of its trend, and its cycles.
//!
//! The trend is the sum of all the components that do not repeat. A line, a fading slope and a random walk can each
//! stand in for the others, so only their sum is well known. Its rate is the slope b of the least-squares line through
//! it on the model's scale, which is a growth of eᵇ − 1 under log y, and an exponent under log x and log y.

use super::whole::Fit;
use crate::error::Result;
use crate::numerics::data::{Data, Transform};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::stats::{mean, min_max, rms_about, sd};
use crate::numerics::thresholds::ROWS_FOR_SHARES;
use crate::text::{printable, rounded, to_within};
use std::f64::consts::{LN_2, LN_10};

/// A trend is straight if a line explains this share of its variance. No bend would then show in a plot.
const STRAIGHT: f64 = 0.999;
/// With this share, the line's slope is still a fair average.
const NEARLY_STRAIGHT: f64 = 0.9;
/// A trend goes one way if its two ends are this share of its range apart.
const ONE_WAY: f64 = 0.8;
/// A trend is told from a level by this many standard errors, as a slope would be.
const LEAST_STANDARD_ERRORS: f64 = 3.0;
/// A component whose sd is a smaller share of y's has been switched off by the fit.
const NEGLIGIBLE: f64 = 1e-4;

impl Fit {
    /// What y does, such as "grows about 13% a year, with a yearly cycle". None with several inputs or curves, and with a
    /// formula, which says it better.
    pub(crate) fn gist(&self) -> Result<Option<String>> {
        let data = self.data();
        let model = self.leading_model();
        let has_formula = model.mean.as_ref().is_some_and(|mean| mean.uses_inputs());
        if data.axis().is_none() || has_formula || !model.kernel.categories().is_empty() {
            return Ok(None);
        }
        let words = Words::new(data);
        let rows = from_first_to_last(data.len());
        let parts = (self.predictor()).rough_components(&data.natural_points(&rows))?;
        let mut trend = Trend {
            data,
            xs: rows.iter().map(|&row| data.x[(row, 0)]).collect(),
            heights: parts[0].clone(),
        };
        let mut cycles = Vec::new();
        for (addend, part) in model.kernel.addends().iter().zip(&parts[1..]) {
            match addend.cycle() {
                Some(_) if sd(part) <= NEGLIGIBLE * data.y_sd => {}
                Some(term) => cycles.push(term.family.describe(term, &words)),
                None => trend.add(part),
            }
        }
        cycles.dedup();
        let scatter = rms_about(&self.diagnostics().residuals, 0.0);
        let course = trend.stands_out_from(scatter).then(|| trend.course(&words));
        let gist = match (course, cycles.join(" and ")) {
            (None, cycles) if cycles.is_empty() => "shows no clear trend".into(),
            (None, cycles) => format!("has {cycles}"),
            (Some(course), cycles) if cycles.is_empty() => course,
            (Some(course), cycles) if data.output.transform != Transform::Log => {
                format!("{course}, with {cycles}")
            }
            (Some(course), cycles) => format!("{course}, with {cycles} in proportion to the level"),
        };
        Ok(Some(printable(&gist).into()))
    }
}

/// Evenly spread, with both ends.
fn from_first_to_last(rows: usize) -> Vec<usize> {
    let count = rows.min(ROWS_FOR_SHARES);
    let row = |index: usize| index * (rows - 1) / (count - 1).max(1);
    (0..count).map(row).collect()
}

/// On the model's scale, in order of x.
struct Trend<'a> {
    data: &'a Data,
    xs: Vec<f64>,
    heights: Vec<f64>,
}

impl Trend<'_> {
    fn add(&mut self, component: &[f64]) {
        for (height, part) in self.heights.iter_mut().zip(component) {
            *height += part;
        }
    }

    fn stands_out_from(&self, scatter: f64) -> bool {
        let standard_error = scatter / (self.data.len() as f64).sqrt();
        let least = (LEAST_STANDARD_ERRORS * standard_error).max(NEGLIGIBLE * self.data.y_sd);
        self.data.y_sd > 0.0 && sd(&self.heights) > least
    }

    fn course(&self, words: &Words) -> String {
        self.law(words).unwrap_or_else(|| self.sweep())
    }

    /// The rate at which it changes, if one rate stands for all of it.
    fn law(&self, words: &Words) -> Option<String> {
        let correlation = self.correlation();
        let slope = correlation * sd(&self.heights) / sd(&self.xs);
        let explained = correlation.powi(2);
        let transforms = (self.data.inputs[0].transform, self.data.output.transform);
        let name = words.name(0);
        if explained >= STRAIGHT {
            return match transforms {
                (Transform::Identity, Transform::Identity) => Some(self.rise(slope, words)),
                (Transform::Identity, Transform::Log) => Some(growth(slope, words)),
                (Transform::Log, Transform::Identity) => {
                    let change = self.change(LN_10 * slope);
                    Some(format!("{change} with each factor of 10 in {name}"))
                }
                (Transform::Log, Transform::Log) => {
                    let exponent = rounded(slope, 3);
                    Some(format!(
                        "follows a power law in {name}, with an exponent of about {exponent}"
                    ))
                }
                (Transform::ShiftedLog(_) | Transform::Logit, _)
                | (_, Transform::ShiftedLog(_) | Transform::Logit) => None,
            };
        }
        let rate = match transforms {
            (Transform::Identity, Transform::Log) => growth(slope, words),
            (Transform::Identity, Transform::Identity) if words.is_time(0) => {
                self.rise(slope, words)
            }
            _ => return None,
        };
        (explained >= NEARLY_STRAIGHT).then(|| format!("{rate} on average"))
    }

    fn correlation(&self) -> f64 {
        let standardised = |values: &[f64]| {
            let centre = mean(values);
            let spread = rms_about(values, centre);
            Vec::from_iter(values.iter().map(|value| (value - centre) / spread))
        };
        let heights = standardised(&self.heights);
        let pairs = standardised(&self.xs).into_iter().zip(heights);
        mean(&Vec::from_iter(pairs.map(|(x, height)| x * height)))
    }

    /// Such as "rises about 1.3 ppm a year".
    fn rise(&self, slope: f64, words: &Words) -> String {
        let stride = words.stride(0);
        format!("{} {}", self.change(slope * stride.length), stride.phrase)
    }

    fn change(&self, amount: f64) -> String {
        let size = self.with_unit(rounded(amount.abs(), 3));
        format!("{} about {size}", direction(amount))
    }

    /// Where it goes from end to end, in y's own units.
    fn sweep(&self) -> String {
        let natural = |&height: &f64| self.data.output.to_natural(height);
        let values = Vec::from_iter(self.heights.iter().map(natural));
        let (least, greatest) = min_max(&values);
        let ends = [values[0], values[values.len() - 1]];
        let change = ends[1] - ends[0];
        if change.abs() < ONE_WAY * (greatest - least) {
            return "rises and falls".into();
        }
        let [first, last] = ends.map(|end| to_within(end, change.abs()));
        let last = self.with_unit(last);
        format!("{} from about {first} to {last}", direction(change))
    }

    fn with_unit(&self, number: String) -> String {
        match &self.data.output.unit {
            Some(unit) => format!("{number} {unit}"),
            None => number,
        }
    }
}

/// Of a y whose logarithm has this slope. Beyond a doubling in each stride, percentages are hard to read.
fn growth(slope: f64, words: &Words) -> String {
    let stride = words.stride(0);
    let change = slope * stride.length;
    if change.abs() > LN_2 {
        let verb = if slope > 0.0 { "doubles" } else { "halves" };
        return format!(
            "{verb} about every {}",
            words.distance(0, LN_2 / slope.abs())
        );
    }
    let verb = if slope > 0.0 { "grows" } else { "falls" };
    let percent = rounded(100.0 * change.exp_m1().abs(), 2);
    format!("{verb} about {percent}% {}", stride.phrase)
}

fn direction(change: f64) -> &'static str {
    if change > 0.0 { "rises" } else { "falls" }
}
