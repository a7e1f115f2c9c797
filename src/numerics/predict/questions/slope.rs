//! dy/dx, from the exact derivatives of the kernel and the formula.
//!
//! With y = g⁻¹(z) and the model's own input u, dy/dx = (g⁻¹)′(z) · dz/du / (dx/du).

use super::answer::{Answer, Answers};
use super::asker::Asker;
use super::line::Line;
use crate::error::{Cause, Error, Message, Result, Warning, WarningKind};
use crate::numerics::data::Transform;
use crate::numerics::inference::Projected;
use crate::numerics::kernel::{Tangent, roughest_with_slope};
use crate::numerics::marginal::{Empirical, LocationScale, Marginals, signed_critical_value};
use crate::numerics::math::Matrix;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::model::Model;

/// The order of a [`Tangent`]'s functionals.
const VALUE: usize = 0;
const SLOPE: usize = 1;
/// The points of the lattice that stands for a pair (z, z′). They place a 95% interval to about 1% of its width.
const LATTICE_POINTS: usize = 4000;

pub fn slope(asker: &Asker, x: f64) -> Result<Answers> {
    check_differentiable(asker)?;
    Ok(Answers::one(slope_at(asker, x)?, asker.extrapolation(&[x])))
}

pub fn slope_at(asker: &Asker, x: f64) -> Result<Answer> {
    // This refuses an x at which the curve has no value.
    asker.means(&[x])?;
    let answer = asker.averaged("slope", -1, &mut |line| of_member(line, x))?;
    if answer.value.is_finite() {
        return Ok(answer);
    }
    let place = asker.input().equals(x);
    let message = format!("the curve has no finite slope at {place}");
    Err(Error::new(Cause::NotFinite, message))
}

/// Asks those members of an average that have a slope. If none has, the question itself says so.
pub fn by_smooth_members(
    asker: &Asker,
    question: impl Fn(&Asker) -> Result<Answers>,
) -> Result<Answers> {
    let has_slope = |model: &Model| model.kernel.term_without_slope(asker.slice.along).is_none();
    let Some((smooth, share)) = asker.predictor.among(has_slope) else {
        return question(asker);
    };
    let mut answers = question(&Asker {
        predictor: &smooth,
        ..*asker
    })?;
    if share < 0.5 {
        let statement = format!(
            "the rows favour a rough curve, which has no slope: this is that of the smooth models, with {:.0}% of the weight",
            100.0 * share
        );
        (answers.warnings).push(Warning::new(WarningKind::RoughInterval, statement));
    }
    Ok(answers)
}

pub fn check_differentiable(asker: &Asker) -> Result<()> {
    let mut models = asker.predictor.models();
    let Some(term) = models.find_map(|model| model.kernel.term_without_slope(asker.slice.along))
    else {
        return Ok(());
    };
    let smoother = roughest_with_slope().signature().names[0];
    let message = Message::new(format!("a {} curve has no slope anywhere", term.name()))
        .advice(format!("fit {smoother} or a smoother term"));
    Err(Error::new(Cause::NoResult, message))
}

fn of_member(line: &Line, x: f64) -> Result<Box<dyn Marginals>> {
    let position = line.input().to_model(x);
    let tangent = line.member.curve.tangent(&Tangent {
        at: line.points(&[position]),
        input: line.along(),
    })?;
    let output = line.member.output;
    let rate = line.stretch(position).recip();
    if output.is_linear() || !line.member.curve.noise.exists() {
        let factor = rate * output.inverse_derivative(tangent.joint.means[VALUE]);
        return Ok(tangent.marginal(SLOPE, 0.0, factor).into_marginals());
    }
    Ok(Box::new(warped(&tangent, output, rate)))
}

/// The product (g⁻¹)′(z) z′ has moments in closed form, but no quantiles.
fn warped(tangent: &Projected, output: Transform, rate: f64) -> Empirical {
    let means = [VALUE, SLOPE].map(|functional| tangent.joint.means[functional]);
    let variances = [VALUE, SLOPE].map(|functional| tangent.variance(functional));
    let covariance = tangent.joint.covariance[(VALUE, SLOPE)];
    let [mean, variance] = output.slope_moments(means, variances, covariance);
    let pairs = tangent.draws.clone().unwrap_or_else(|| lattice(tangent));
    let slope = |draw: usize, _| {
        rate * output.inverse_derivative(pairs[(VALUE, draw)]) * pairs[(SLOPE, draw)]
    };
    Empirical {
        moments: LocationScale {
            means: vec![rate * mean],
            variances: vec![rate * rate * variance.max(0.0)],
            dof: tangent.dof,
        },
        draws: Matrix::from_fn(pairs.ncols(), 1, slope),
    }
}

/// Evenly spread pairs from a bivariate t. Given that one standard part is t, the other is a t with ν + 1 degrees of
/// freedom, times √((ν + t²)/(ν + 1)) (Ding 2016).
fn lattice(tangent: &Projected) -> Matrix {
    let dof = tangent.dof;
    let slope_sd = tangent.variance(SLOPE).sqrt();
    let shared = tangent.joint.covariance[(VALUE, SLOPE)] / slope_sd.max(f64::MIN_POSITIVE);
    let own = (tangent.variance(VALUE) - shared * shared).max(0.0).sqrt();
    let pair = |index: usize| {
        let first = signed_critical_value((index as f64 + 0.5) / LATTICE_POINTS as f64, dof);
        let widening = (1.0 + (first * first - 1.0) / (dof + 1.0)).sqrt();
        let second = widening * signed_critical_value(low_discrepancy(index, 0), dof + 1.0);
        [
            tangent.joint.means[VALUE] + shared * first + own * second,
            tangent.joint.means[SLOPE] + slope_sd * first,
        ]
    };
    Matrix::from_iterator(2, LATTICE_POINTS, (0..LATTICE_POINTS).flat_map(pair))
}
