//! ∫ y dx = ∫ y (dx/du) du, by a Gauss–Legendre rule on each panel of the model's own input u.
//!
//! The panels are halved until neither the area nor its sd changes.

use super::answer::{Answer, Answers};
use super::asker::Asker;
use super::line::Line;
use super::panels::{Panels, subdivided};
use super::tail::tail_end;
use crate::error::{Cause, Error, Message, Result, Warning, WarningKind};
use crate::numerics::data::Points;
use crate::numerics::data::Transform;
use crate::numerics::kernel::WeightedSum;
use crate::numerics::marginal::{Marginals, Warped};
use crate::numerics::math::Matrix;
use crate::numerics::math::legendre::{NODES_PER_PANEL, Rule};
use crate::numerics::math::vector::dot;
use crate::text::rounded;
use std::ops::RangeInclusive;

const FIRST_PANELS: RangeInclusive<usize> = 8..=1 << 16;
/// These take a few seconds, and about 200 MB.
const MOST_NODES: usize = 1 << 22;
/// The sum has settled if halving moves the area, and its sd, by less than this share of that sd,
const TOLERANCE_IN_SDS: f64 = 0.01;
/// plus this share of ∫ |mean function|, which is all there is for a formula with no error,
const MEAN_TOLERANCE: f64 = 1e-8;
/// plus, for a kernel, this share of the area that the data's scatter spans.
const KERNEL_TOLERANCE: f64 = 1e-6;
/// A sum that cannot be halved again is still given if it moved by fewer tolerances than this, and by less than before.
const MOST_TOLERANCES: f64 = 25.0;
const LEAST_GAIN: f64 = 1.2;
/// Under a logarithm, the linearisation holds while the curve's variance on the model's scale averages less than this.
const LARGEST_VARIANCE: f64 = 0.25;
/// Past this, the mean itself is ruled by rare curves far above the rest.
const HOPELESS_VARIANCE: f64 = 2.0;

pub fn area(asker: &Asker, from: f64, to: f64) -> Result<Answers> {
    if from > to {
        let mut answers = area(asker, to, from)?;
        answers.answers = answers.answers.into_iter().map(Answer::negated).collect();
        return Ok(answers);
    }
    if from == to {
        let nothing = Answer::new("area", 0.0, asker.unit(1)).with_sd(0.0);
        return Ok(Answers::one(nothing.with_interval(0.0, 0.0), None));
    }
    let rows = asker.distinct_rows();
    let mut warnings = Vec::from_iter(asker.extrapolation(&[from, to]));
    let mut doubt = None;
    let answer = asker.averaged("area", 1, &mut |line| {
        let panels = Panels::new(line, &rows, ends(line, from, to)?, FIRST_PANELS);
        let sum = settled_sum(line, panels.edges, kernel_tolerance(asker, line, to - from))?;
        doubt = doubt.take().or(sum.doubt);
        Ok(sum.distribution)
    })?;
    warnings.extend(doubt);
    Ok(Answers::one(answer, warnings))
}

/// Finite, and on the member's scale. Under a logarithm, 0 is an infinite end too.
fn ends(line: &Line, from: f64, to: f64) -> Result<[f64; 2]> {
    let input = line.input();
    let mut low = input.to_model(from);
    let mut high = input.to_model(to);
    if low.is_nan() {
        let message = format!(
            "{} must be {}",
            input.equals(from),
            input.transform.domain()
        );
        return Err(Error::data(message));
    }
    if low.is_infinite() {
        low = tail_end(line, high.min(line.span.0), -1.0)?;
    }
    if high.is_infinite() {
        high = tail_end(line, low.max(line.span.1), 1.0)?;
    }
    Ok([low, high])
}

fn kernel_tolerance(asker: &Asker, line: &Line, length: f64) -> f64 {
    if line.member.curve.model.is_mean_alone() {
        return 0.0;
    }
    let data = asker.data;
    let (first, last) = data.span(asker.slice.along);
    let scatter = data.y_sd * data.output.transform.inverse_derivative(data.y_mean);
    KERNEL_TOLERANCE * scatter * length.min(last - first)
}

fn settled_sum(line: &Line, mut edges: Vec<f64>, kernel_tolerance: f64) -> Result<Sum> {
    let mut sum = Sum::new(line, &edges)?;
    let mut changes = [f64::INFINITY; 2];
    while 2 * NODES_PER_PANEL * edges.len() <= MOST_NODES {
        edges = subdivided(&edges, 2);
        let finer = match Sum::new(line, &edges) {
            Err(error) if error.cause() == Cause::NoResult => break,
            finer => finer?,
        };
        changes = [changes[1], finer.distance_from(&sum)];
        sum = finer;
        if changes[1] <= sum.tolerance() + kernel_tolerance {
            return Ok(sum);
        }
    }
    let [earlier, last] = changes;
    if last > MOST_TOLERANCES * (sum.tolerance() + kernel_tolerance) || LEAST_GAIN * last > earlier
    {
        let statement = "this area does not settle: the curve has a pole there, or too much detail";
        let message = Message::new(statement).advice("ask for a shorter stretch");
        return Err(Error::new(Cause::NoResult, message));
    }
    let error = rounded(last, 1);
    let message = format!("the curve has more detail than the sum resolves, by about {error}");
    sum.doubt = Some(Warning::new(WarningKind::Approximate, message));
    Ok(sum)
}

/// One member's area by one rule.
struct Sum {
    distribution: Box<dyn Marginals>,
    /// The area as it would be if no parts of the mean function cancelled.
    size: f64,
    doubt: Option<Warning>,
}

impl Sum {
    fn new(line: &Line, edges: &[f64]) -> Result<Self> {
        let Rule { nodes, mut weights } = Rule::composite(edges);
        for (weight, &node) in weights.iter_mut().zip(&nodes) {
            *weight *= line.stretch(node);
        }
        let rule = WeightedSum {
            nodes: line.points(&nodes),
            input: line.along(),
            weights,
            ends: [edges[0], edges[edges.len() - 1]],
        };
        let sum = if line.member.output.is_linear() {
            Self::linear(line, &rule)?
        } else {
            Self::warped(line, rule, &nodes)?
        };
        if sum.distribution.mean(0).is_finite() {
            Ok(sum)
        } else {
            Err(not_finite(line, &nodes))
        }
    }

    fn linear(line: &Line, rule: &WeightedSum) -> Result<Self> {
        let area = line.member.curve.sum(rule)?.marginal(0, 0.0, 1.0);
        let model = &line.member.curve.model;
        let sizes = |nodes: &Points| Matrix::from_vec(nodes.nrows(), 1, model.mean_at(nodes)).abs();
        Ok(Self {
            distribution: area.into_marginals(),
            size: rule.of_functions(&sizes)[0],
            doubt: None,
        })
    }

    /// A = Σ wᵢ g⁻¹(zᵢ) has an exact mean. Its spread comes from taking ln A as linear in the zᵢ, so that the
    /// area is log-normal (Fenton 1960), and cannot be negative.
    fn warped(line: &Line, mut rule: WeightedSum, nodes: &[f64]) -> Result<Self> {
        let curve = &line.member.curve;
        let transform = line.member.output;
        let mut levels = Vec::new();
        let mut gains = Vec::new();
        let mut variances = Vec::new();
        for batch in nodes.chunks(line.member.batch_size()) {
            let latent = curve.marginals(&line.points(batch))?;
            let latent = latent.moments();
            let points = latent.means.iter().zip(&latent.variances);
            for (&mean, &variance) in points {
                levels.push(transform.mean(mean, variance));
                gains.push(transform.gain(mean, variance));
            }
            variances.extend(&latent.variances);
        }

        let area = dot(&rule.weights, &levels);
        for (weight, gain) in rule.weights.iter_mut().zip(gains) {
            *weight *= gain / area;
        }
        let known = curve.noise.exists();
        let variance = if known {
            dot(&rule.weights, &variances)
        } else {
            0.0
        };
        if variance > HOPELESS_VARIANCE {
            let message =
                Message::new("the curve is too uncertain there for its area to have a useful mean")
                    .advice("ask for a shorter stretch")
                    .advice("ask for the value of the area's formula");
            return Err(Error::new(Cause::NoResult, message));
        }
        let linearised = curve.sum(&rule)?;
        let centre = area.ln() - Transform::Log.mean_shift(0.0, linearised.variance(0));
        let inner = linearised.marginal(0, centre - linearised.joint.means[0], 1.0);
        let is_rough = variance > LARGEST_VARIANCE;
        let message = "the curve is so uncertain there that this area's interval is only rough";
        Ok(Self {
            distribution: Box::new(Warped {
                inner: inner.into_marginals(),
                transform: Transform::Log,
            }),
            size: area,
            doubt: is_rough.then(|| Warning::new(WarningKind::RoughInterval, message)),
        })
    }

    /// 0 where it is unknown.
    fn sd(&self) -> f64 {
        let sd = self.distribution.variance(0).sqrt();
        if sd.is_finite() { sd } else { 0.0 }
    }

    fn distance_from(&self, other: &Self) -> f64 {
        let between_means = self.distribution.mean(0) - other.distribution.mean(0);
        between_means.abs().max((self.sd() - other.sd()).abs())
    }

    fn tolerance(&self) -> f64 {
        TOLERANCE_IN_SDS * self.sd() + MEAN_TOLERANCE * self.size
    }
}

fn not_finite(line: &Line, nodes: &[f64]) -> Error {
    let means = line.member.curve.model.mean_at(&line.points(nodes));
    let message = match means.iter().position(|mean| !mean.is_finite()) {
        Some(node) => {
            let input = line.input();
            let place = input.equals(input.to_natural(nodes[node]));
            format!("the curve has no finite value at {place}")
        }
        None => "this area is too large to be a number".into(),
    };
    Error::new(Cause::NotFinite, message)
}
