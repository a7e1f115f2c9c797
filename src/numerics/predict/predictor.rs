//! A weighted average of posteriors, which may differ in values, in structure and in transforms:
//!
//! p(· | data) = Σₖ wₖ p(· | data, member k)   (Hoeting et al. 1999, eq. 1).
//!
//! A plain fit is the case of one member.

use super::member::Member;
use super::member::counts_about;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::data::{Points, Transform, Variable};
use crate::numerics::inference::{DrawSet, Joint, Method};
use crate::numerics::marginal::{Marginals, Mixture, Robust};
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::Model;
use crate::numerics::solver::afford;
use crate::text::counted;

/// For a joint posterior, no solver holds more than this many rows for each point.
const MOST_ROWS_HELD: usize = 20_000;

/// What a fit expects at one point. An sd or a bound is infinite where the data leaves nothing to estimate it from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The curve: its mean or, for an average of models with a logarithm of y among them, its median.
    pub mean: f64,
    /// The uncertainty of the curve.
    pub sd_f: f64,
    /// The uncertainty of a new reading.
    pub sd_y: f64,
    /// The lower end of the curve's band.
    pub lower_f: f64,
    /// The upper end of the curve's band.
    pub upper_f: f64,
    /// The lower end of a new reading's band.
    pub lower_y: f64,
    /// The upper end of a new reading's band.
    pub upper_y: f64,
}

/// A mean and an sd for each point.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    pub means: Vec<f64>,
    pub sds: Vec<f64>,
}

impl Spread {
    pub(super) fn extend(&mut self, marginals: &dyn Marginals) {
        for point in 0..marginals.len() {
            self.means.push(marginals.mean(point));
            self.sds.push(marginals.variance(point).sqrt());
        }
    }
}

/// Where one value stands among the new readings at a point.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// The curve.
    pub mean: f64,
    pub sd_y: f64,
    /// The chance that a new reading is no greater than the value.
    pub cdf: f64,
}

/// What is given as a prediction's mean and sd.
#[derive(Clone, Copy)]
pub(super) enum Moments {
    Exact,
    /// See [`Robust`].
    Robust,
}

impl Moments {
    pub(super) fn of(self, mixture: Mixture) -> Box<dyn Marginals> {
        match self {
            Self::Exact => Box::new(mixture),
            Self::Robust => Box::new(Robust::of(Box::new(mixture))),
        }
    }
}

#[derive(Clone)]
pub struct Predictor {
    /// At least one. Their weights add up to 1.
    pub(super) members: Vec<Member>,
    pub(super) moments: Moments,
    rows: usize,
    max_memory: u64,
}

impl Predictor {
    /// Of members that were all conditioned on the same rows, of this number. Only the ratios of the weights matter.
    pub fn new(members: Vec<Member>, rows: usize, max_memory: u64) -> Result<Self> {
        Ok(Self {
            members: normalised(members)?,
            moments: Moments::Exact,
            rows,
            max_memory,
        })
    }

    /// For members that the rows chose. One in log y has the mean exp(μ + σ²/2), so however little it weighs, a wide
    /// one would carry the mean of them all far outside their band.
    pub fn into_model_average(mut self) -> Self {
        let is_in_logs = |member: &Member| member.output == Transform::Log;
        if self.members.len() > 1 && self.members.iter().any(is_in_logs) {
            self.moments = Moments::Robust;
        }
        self
    }

    /// For a formula that can come so near the edge of its link that the mean on that scale runs wild. The median is
    /// the formula's own value.
    pub fn with_medians(self) -> Self {
        Self {
            moments: Moments::Robust,
            ..self
        }
    }

    /// Whether the curve is the chance of a success.
    pub fn is_of_chance(&self) -> bool {
        self.models().all(|model| model.likelihood.has_trials())
    }

    /// Of predictors of one y from the same inputs. The first one's components stand for the whole.
    pub fn average(parts: &[(f64, &Predictor)]) -> Result<Self> {
        let mut members: Vec<Member> = Vec::new();
        for (weight, part) in parts {
            members.extend(part.members.iter().map(|member| Member {
                weight: weight * member.weight,
                ..member.clone()
            }));
        }
        let members = normalised(members)?;
        let (_, first) = parts[0];
        if !parts.iter().all(|(_, part)| part.has_inputs_of(first)) {
            return Err(Error::unsupported(
                "only fits to the same inputs can be averaged",
            ));
        }
        Ok(Self { members, ..*first }.into_model_average())
    }

    /// The average of the members whose models pass, and their share of the whole weight. None if none does.
    pub fn among(&self, passes: impl Fn(&Model) -> bool) -> Option<(Self, f64)> {
        let mut members = self.members.clone();
        members.retain(|member| passes(&member.curve.model));
        let share = members.iter().map(|member| member.weight).sum();
        let members = normalised(members).ok()?;
        Some((Self { members, ..*self }, share))
    }

    /// The average of so many of its heaviest members.
    pub fn heaviest(&self, count: usize) -> Result<Self> {
        let mut members = self.members.clone();
        members.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        members.truncate(count);
        let members = normalised(members)?;
        Ok(Self { members, ..*self })
    }

    fn inputs(&self) -> &[Variable] {
        &self.members[0].curve.model.inputs
    }

    fn has_inputs_of(&self, other: &Self) -> bool {
        let others = other.inputs().iter().map(|input| &input.name);
        self.inputs().iter().map(|input| &input.name).eq(others)
    }

    pub fn weighted_models(&self) -> impl Iterator<Item = (f64, &Model)> {
        self.members
            .iter()
            .map(|member| (member.weight, &member.curve.model))
    }

    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.members.iter().map(|member| &member.curve.model)
    }

    /// False if no rows were left over to measure the noise, so that every interval is infinite.
    pub fn knows_noise(&self) -> bool {
        self.members
            .iter()
            .all(|member| member.curve.noise.exists())
    }

    /// Whether the groups of this category can have different curves.
    pub fn tells_apart(&self, category: usize) -> bool {
        self.models().any(|model| model.tells_apart(category))
    }

    /// False if the curve is plugged in as though it were certain.
    pub fn has_curve_band(&self) -> bool {
        self.members.iter().any(|member| member.curve.has_band)
    }

    /// Whether its draws of the curve differ, and are finite.
    pub fn can_draw(&self) -> bool {
        self.has_curve_band() && self.knows_noise()
    }

    /// The curve and its two bands, each of which holds `level` of the probability.
    pub fn predict_at(&self, points: &Points, level: f64) -> Result<Vec<Prediction>> {
        check_level(level)?;
        let mut predictions = Vec::with_capacity(points.nrows());
        for batch in self.batches(points) {
            let (curve, readings) = self.predictive(&batch)?;
            let curve_band = curve.intervals(level);
            let reading_band = readings.intervals(level);
            predictions.extend((0..batch.nrows()).map(|point| Prediction {
                mean: curve.mean(point),
                sd_f: curve.variance(point).sqrt(),
                sd_y: readings.variance(point).sqrt(),
                lower_f: curve_band.lower[point],
                upper_f: curve_band.upper[point],
                lower_y: reading_band.lower[point],
                upper_y: reading_band.upper[point],
            }));
        }
        Ok(predictions)
    }

    /// Quantiles of a new reading: a row for each point, and a column for each probability.
    pub fn quantiles_at(&self, points: &Points, probabilities: &[f64]) -> Result<Matrix> {
        let mut columns = vec![Vec::new(); probabilities.len()];
        for batch in self.batches(points) {
            let (_, readings) = self.predictive(&batch)?;
            for (column, &probability) in columns.iter_mut().zip(probabilities) {
                column.extend(readings.quantiles(probability));
            }
        }
        let entries = columns.concat();
        Ok(Matrix::from_vec(points.nrows(), columns.len(), entries))
    }

    /// This costs far less than bands, whose quantiles are each a search of the cdf. A proportion, such as the half that
    /// a dose kills, is a chance and not a reading, so it stands among the curves.
    pub fn standing_at(&self, points: &Points, value: f64) -> Result<Vec<Standing>> {
        let mut standings = Vec::with_capacity(points.nrows());
        for batch in self.batches(points) {
            let (curve, readings) = self.predictive(&batch)?;
            let readings = if self.is_of_chance() {
                &curve
            } else {
                &readings
            };
            standings.extend((0..batch.nrows()).map(|point| Standing {
                mean: curve.mean(point),
                sd_y: readings.variance(point).sqrt(),
                cdf: readings.cdf(point, value),
            }));
        }
        Ok(standings)
    }

    /// The sd of a new reading at each point.
    pub fn reading_sds_at(&self, points: &Points) -> Result<Vec<f64>> {
        let mut spread = Spread::default();
        for batch in self.batches(points) {
            spread.extend(&*self.predictive(&batch)?.1);
        }
        Ok(spread.sds)
    }

    /// The curve's mean and sd alone, which cost less than bands.
    pub fn spread_at(&self, points: &Points) -> Result<Spread> {
        let mut spread = Spread::default();
        for batch in self.batches(points) {
            spread.extend(&*self.curve_marginals(&batch)?);
        }
        Ok(spread)
    }

    pub fn means_at(&self, points: &Points) -> Result<Vec<f64>> {
        let mut means = Vec::with_capacity(points.nrows());
        for batch in self.batches(points) {
            let curve = self.curve_marginals(&batch)?;
            means.extend((0..curve.len()).map(|point| curve.mean(point)));
        }
        Ok(means)
    }

    /// The weighted mean of the members' medians. It needs no variance, and so suits a search over many points.
    pub fn centres_at(&self, points: &Points) -> Result<Vec<f64>> {
        let mut centres = vec![0.0; points.nrows()];
        for member in &self.members {
            let own = member.curve.centres(&member.to_model(points)?)?;
            for (centre, own) in centres.iter_mut().zip(own) {
                *centre += member.weight * member.output.inverse(own);
            }
        }
        Ok(centres)
    }

    fn curve_marginals(&self, points: &Points) -> Result<Box<dyn Marginals>> {
        let mut curve = Mixture::default();
        for member in &self.members {
            let own = member.curve_marginals(points)?;
            curve.components.push((member.weight, own));
        }
        let curve = self.moments.of(curve);
        self.check_finite(&*curve, points)?;
        Ok(curve)
    }

    fn batches<'a>(&self, points: &'a Points) -> impl Iterator<Item = Points> + 'a {
        let size = self
            .members
            .iter()
            .map(Member::batch_size)
            .min()
            .unwrap_or(1);
        let batch = move |first: usize| {
            points
                .rows(first, size.min(points.nrows() - first))
                .into_owned()
        };
        (0..points.nrows()).step_by(size).map(batch)
    }

    /// The distributions of the curve and of a new reading.
    fn predictive(&self, points: &Points) -> Result<(Box<dyn Marginals>, Box<dyn Marginals>)> {
        let mut curve = Mixture::default();
        let mut readings = Mixture::default();
        for member in &self.members {
            let own = member.predictive(points)?;
            curve.components.push((member.weight, own.curve));
            readings.components.push((member.weight, own.readings));
        }
        let curve = self.moments.of(curve);
        self.check_finite(&*curve, points)?;
        let readings = match self.moments {
            Moments::Robust if readings.step().is_some() => {
                counts_about(&self.members, &*curve, readings)
            }
            moments => moments.of(readings),
        };
        Ok((curve, readings))
    }

    fn check_finite(&self, curve: &dyn Marginals, points: &Points) -> Result<()> {
        let Some(point) = (0..curve.len()).find(|&point| !curve.mean(point).is_finite()) else {
            return Ok(());
        };
        let coordinates = points.row(point);
        let inputs = self.inputs().iter().zip(&coordinates);
        let location: Vec<String> = inputs.map(|(input, &value)| input.equals(value)).collect();
        let is_linked = self.models().any(|model| model.likelihood.link().is_some());
        let lack = if is_linked {
            "is no possible rate or chance"
        } else {
            "has no finite value"
        };
        let message = format!("the curve {lack} at {}", location.join(", "));
        Err(Error::new(Cause::NotFinite, message))
    }

    /// The mean and covariance of the curve's values at these points, by the law of total covariance.
    pub fn joint(&self, points: &Points) -> Result<Joint> {
        self.afford(points.nrows(), 0, self.joint_numbers(points.nrows()))?;
        let size = points.nrows();
        let mut covariance = Matrix::zeros(size, size);
        let mut own_means = Matrix::zeros(size, self.members.len());
        let mut means = Vector::zeros(size);
        for (index, member) in self.members.iter().enumerate() {
            let own = member.joint(points)?;
            covariance += own.covariance * member.weight;
            own_means.set_column(index, &Vector::from(own.means));
            means += own_means.column(index) * member.weight;
        }
        let deviations = own_means.map_with_location(|point, index, own| {
            (own - means[point]) * self.members[index].weight.sqrt()
        });
        Ok(Joint {
            means: means.data.into(),
            covariance: covariance + linalg::outer(&deviations, &deviations),
        })
    }

    /// Draws of the curve, one in each column. The same seed gives the same random numbers under any values.
    pub fn draws_at(&self, points: &Points, count: usize, seed: u64) -> Result<Matrix> {
        let is_pathwise = |member: &Member| member.curve.draws_pathwise(points.nrows());
        let joint_numbers = if self.members.iter().all(is_pathwise) {
            0.0
        } else {
            self.joint_numbers(points.nrows())
        };
        self.afford(points.nrows(), count, joint_numbers)?;
        if !self.knows_noise() {
            let statement =
                "no rows are left over to measure the noise, so there is nothing to draw from";
            let message = Message::new(statement).remedy(Method::Bayes.as_remedy());
            return Err(Error::new(Cause::NoResult, message));
        }
        let set = DrawSet::new(points.nrows(), count, seed);
        let mut draws = Matrix::zeros(points.nrows(), count);
        for (member, columns) in self.members.iter().zip(self.share_out(count)) {
            if columns.is_empty() {
                continue;
            }
            let own = member.draws(points, &set.subset(&columns))?;
            for (&column, draw) in columns.iter().zip(own.column_iter()) {
                draws.set_column(column, &draw);
            }
        }
        Ok(draws)
    }

    /// The draws that each member makes: a low-discrepancy sequence, put through the inverse cdf of the weights.
    fn share_out(&self, count: usize) -> Vec<Vec<usize>> {
        let mut total = 0.0;
        let mut cumulative = Vec::new();
        for member in &self.members {
            total += member.weight;
            cumulative.push(total);
        }
        let mut shares = vec![Vec::new(); self.members.len()];
        for draw in 0..count {
            let uniform = low_discrepancy(draw, 0) * total;
            shares[cumulative.partition_point(|&below| below < uniform)].push(draw);
        }
        shares
    }

    /// A joint covariance takes up to four matrices of points × points at once, and two of points × rows.
    fn joint_numbers(&self, points: usize) -> f64 {
        points as f64 * (4 * points + 2 * self.rows.min(MOST_ROWS_HELD)) as f64
    }

    /// Draws take up to four matrices of points × draws, beside the other numbers.
    fn afford(&self, points: usize, draws: usize, other_numbers: f64) -> Result<()> {
        let numbers = 4.0 * points as f64 * draws as f64 + other_numbers;
        let work = format!(
            "drawing {} at {}",
            counted(draws, "curve"),
            counted(points, "point")
        );
        afford(&work, numbers, self.max_memory)
    }
}

pub fn check_level(level: f64) -> Result<()> {
    if level > 0.0 && level < 1.0 {
        return Ok(());
    }
    Err(Error::usage(
        "the level must lie between 0 and 1, such as 0.95",
    ))
}

/// Without members of no weight, and with weights that add up to 1.
fn normalised(mut members: Vec<Member>) -> Result<Vec<Member>> {
    members.retain(|member| member.weight > 0.0);
    let total: f64 = members.iter().map(|member| member.weight).sum();
    if !total.is_normal() {
        return Err(Error::new(
            Cause::NoResult,
            "no model has any weight in the average",
        ));
    }
    for member in &mut members {
        member.weight /= total;
    }
    Ok(members)
}
