//! The bounds of each parameter: defaults from its role, widened to hold what the user wrote.
//!
//! A default bound lies where the model has stopped changing, so that reaching it has a meaning to report.

use super::periods::shortest_period;
use super::scales::{ResidualScales, extent_of};
use crate::numerics::data::{Data, Extent};
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Prior, Role};
use crate::numerics::term::{Declared, Term};

/// The lower and the upper bound.
type Bounds = (f64, f64);

/// The optimiser's unit step in a changepoint's location, in ranges. The log evidence changes quickly with it.
const LOCATION_STEP: f64 = 0.05;
/// The bounds hold this many sds of a prior on each side,
const PRIOR_SDS: f64 = 5.0;
/// but no more than this in the logarithm of a log-normal one, so that variances stay finite.
const WIDEST_LOG_PRIOR: f64 = 40.0;
/// The room that is left beyond a written value, on the unconstrained scale.
const ROOM: f64 = 3.0;
/// A start this near a bound, on the unconstrained scale, is that bound as printed, and does not move it.
const ON_BOUND: f64 = 1e-3;
/// A written lower bound that cannot be reached, such as 0, is raised by at most this share of the interval.
const ABOVE_FLOOR: f64 = 1e-6;
/// Under a log-normal prior, a lower bound that is not positive becomes this share of the upper one.
const ABOVE_ZERO: f64 = 1e-9;

/// Sets the bounds of the kernel's and the likelihood's parameters. `typical` is the model at its typical values.
pub fn set_bounds(model: &mut Model, typical: &Model, data: &Data, scales: ResidualScales) {
    let terms = model.kernel.terms_mut();
    for (term, typical) in terms.into_iter().zip(typical.kernel.terms()) {
        let has_basis = typical.has_basis();
        set_term_bounds(&mut term.params, typical, has_basis, data, scales);
    }
    let noise = &mut model.likelihood.params;
    set_term_bounds(noise, &typical.likelihood, false, data, scales);
}

fn set_term_bounds<F: Declared + ?Sized>(
    params: &mut [Param],
    term: &Term<F>,
    has_basis: bool,
    data: &Data,
    scales: ResidualScales,
) {
    for (param, typical) in params.iter_mut().zip(&term.params) {
        let context = Context {
            typical: typical.value,
            extent: extent_of(param, term, data),
            scales,
            is_ard: term.inputs.len() > 1,
            is_counted: data.is_counted(),
            has_basis,
        };
        param.scale = match param.role {
            Role::Place => LOCATION_STEP * context.extent.range(),
            _ => context.extent.range(),
        };
        param.range = bounds_in_force(param, context.default_bounds(param.role));
    }
}

/// What a parameter's default bounds depend on.
struct Context {
    /// Its typical value.
    typical: f64,
    extent: Extent,
    scales: ResidualScales,
    /// Its term sees several inputs.
    is_ard: bool,
    /// The curve is a link of a rate or of a chance.
    is_counted: bool,
    /// Its term is a weighted sum of finitely many basis functions.
    has_basis: bool,
}

impl Context {
    /// The table of default bounds.
    fn default_bounds(&self, role: Role) -> Bounds {
        let Extent {
            min,
            max,
            gap,
            small_gap,
            ..
        } = self.extent;
        let ResidualScales { rms, sd, .. } = self.scales;
        let range = self.extent.range();
        let typical = self.typical;
        match role {
            // The weights of overlapping basis functions can be huge, and cancel.
            Role::Scale if self.has_basis => (typical / 1e7, typical * 1e7),
            // Log odds that are any larger only repeat that an outcome is certain.
            Role::Scale if self.is_counted => (1e-6 * typical * sd / rms, 100.0 * typical),
            // From a term that does nothing to one that a long lengthscale has made a polynomial.
            Role::Scale => (1e-6 * typical * sd / rms, 1e4 * typical),
            // From exact readings to far more than there is to explain.
            Role::Noise => (1e-9 * sd, 100.0 * rms),
            // From white noise to an input that is ignored.
            Role::Length if self.is_ard => ((0.5 * small_gap).min(0.01 * range), 1e4 * range),
            // From white noise to a constant.
            Role::Length => ((0.5 * gap).min(2.0 * small_gap), 1e3 * range),
            // From the Nyquist limit to a quarter of a cycle over the data.
            Role::Period => (shortest_period(&self.extent), 4.0 * range),
            // From a step between two rows to a slope across them all.
            Role::Width => (0.02 * gap, 10.0 * range),
            // A change outside the data cannot be seen.
            Role::Place => (min, min + range),
            Role::Offset => (typical / 1e4, typical * 1e4),
            Role::Shape { low, high, .. } => (low, high),
            // From a variance that is barely finite to a Gaussian.
            Role::Dof => (2.1, 200.0),
            Role::Count { least, most, .. } => (least as f64, most as f64),
            Role::GivenSpan(_) => (1e-3 * range, 1e3 * range),
            // From so far away, a line through the origin is level across the data.
            Role::Origin | Role::GivenPlace(_) | Role::Spread | Role::Free => {
                (min - 50.0 * range, max + 50.0 * range)
            }
        }
    }
}

/// The written bounds if there are any, kept to values that the role and the prior allow.
pub fn bounds_in_force(param: &Param, default: Bounds) -> Bounds {
    let default = widened(param, default);
    let written = param
        .written
        .bounds
        .map(|written| closed(param, written, default));
    let (low, high) = match (written, param.role.floor()) {
        (Some((low, high)), Some(floor)) if low <= floor => {
            (default.0.min(floor + ABOVE_FLOOR * (high - floor)), high)
        }
        (Some(written), _) => written,
        (None, _) => default,
    };
    if low <= 0.0 && matches!(param.written.prior, Some(Prior::LogNormal { .. })) {
        return (ABOVE_ZERO * high.abs(), high.abs());
    }
    (low, high)
}

/// An infinite bound becomes the default one, or one that leaves room beyond the other.
fn closed(param: &Param, (low, high): Bounds, default: Bounds) -> Bounds {
    let beyond = |end: f64, room: f64| param.to_constrained(param.to_unconstrained(end) + room);
    match (low.is_finite(), high.is_finite()) {
        (true, true) => (low, high),
        (true, false) => (low, default.1.max(beyond(low, ROOM))),
        (false, true) => (default.0.min(beyond(high, -ROOM)), high),
        (false, false) => default,
    }
}

/// Bounds that hold the written start and the bulk of the written prior.
fn widened(param: &Param, (mut low, mut high): Bounds) -> Bounds {
    let prior_ends = param.written.prior.into_iter().flat_map(prior_ends);
    for value in param.written.value.into_iter().chain(prior_ends) {
        let written = param.to_unconstrained(value);
        let held = param.to_unconstrained(low) - ON_BOUND..=param.to_unconstrained(high) + ON_BOUND;
        if written.is_finite() && !held.contains(&written) {
            low = low.min(param.to_constrained(written - ROOM));
            high = high.max(param.to_constrained(written + ROOM));
        }
    }
    (low, high)
}

fn prior_ends(prior: Prior) -> [f64; 2] {
    [-PRIOR_SDS, PRIOR_SDS].map(|z| match prior {
        Prior::LogNormal { median, sd } => {
            median * (z * sd).clamp(-WIDEST_LOG_PRIOR, WIDEST_LOG_PRIOR).exp()
        }
        Prior::Normal { mean, sd } => mean + z * sd,
    })
}
