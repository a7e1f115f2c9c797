//! The interval of each learned value, each by the cheapest way that holds.

use super::curvature;
use super::ends::{End, Interval};
use super::profiler::{Profiler, coordinate};
use super::walk::Outcome;
use crate::error::{Message, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::kernel::Basis;
use crate::numerics::math::Vector;
use crate::numerics::param::{Param, Role};
use crate::numerics::thresholds::OPERATIONS_FOR_SLICES;
use crate::parallel;
use crate::text::printable;

/// A slice takes about as long as this many gradients.
const GRADIENTS_PER_SLICE: f64 = 5.0;
/// Of the values that one warning is about.
const MOST_LISTED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Profile,
    /// value ± t·sd, where that is the profile or nearly so.
    Wald,
    /// The same where it is not, but the profile costs too much.
    RoughWald,
    /// Exact, for the sd of plain noise.
    ChiSquare,
    /// From the standard error of a value of the kernel or the likelihood.
    Curvature,
    /// With the other values held, for one that has no standard error.
    Slice,
    None,
}

/// In the order of the learned values, with what should be said of them.
pub fn of_learned(profiler: &Profiler, control: &Control) -> Result<(Vec<Interval>, Vec<Warning>)> {
    let params: Vec<&Param> = profiler.model.learned().collect();
    let ways: Vec<Way> = (0..params.len())
        .map(|index| way(profiler, index))
        .collect();
    let outcomes = profiles(&ways, profiler, control)?;
    let intervals = parallel::try_map(params.len(), |index| {
        let interval = match &outcomes[index] {
            Some(outcome) => constrained(outcome.interval, params[index]),
            None => without_profile(ways[index], index, params[index], profiler, control)?,
        };
        Result::Ok(within_bounds(interval, params[index]))
    })?;

    let named = profiler.model.named_params().into_iter();
    let names: Vec<String> = (named.filter(|named| named.param.learned))
        .map(|named| named.name)
        .collect();
    let list = |is_listed: &dyn Fn(usize) -> bool| {
        let listed = (0..names.len()).filter(|&index| is_listed(index));
        let listed: Vec<&str> = listed.map(|index| &*names[index]).collect();
        let mut text = listed[..listed.len().min(MOST_LISTED)].join(", ");
        if listed.len() > MOST_LISTED {
            text += &format!(" and {} more", listed.len() - MOST_LISTED);
        }
        (!listed.is_empty()).then_some(text)
    };
    let has_failed =
        |index: usize| ways[index] == Way::Profile && intervals[index].has(End::Unknown);
    let outcomes = outcomes.into_iter().flatten();
    let highest = outcomes.max_by(|a, b| a.gain.total_cmp(&b.gain));
    let warnings = [
        highest.and_then(|outcome| profiler.better_optimum(&outcome)),
        list(&has_failed).map(|names| failed_profile(&names)),
        list(&|index| ways[index] == Way::RoughWald).map(|names| unprofiled(&names)),
    ];
    Ok((intervals, warnings.into_iter().flatten().collect()))
}

fn way(profiler: &Profiler, index: usize) -> Way {
    let model = profiler.model;
    let has_sd = profiler.sd(index).is_some();
    if index < model.learned_in_mean() {
        return match has_sd {
            true if profiler.is_quadratic() => Way::Wald,
            _ if profiler.affords_formula() => Way::Profile,
            true if profiler.is_nearly_linear() => Way::Wald,
            true => Way::RoughWald,
            false => Way::None,
        };
    }
    let count = profiler.landscape.peak.len();
    let slices = (model.learned_in_mean()..count).filter(|&other| profiler.sd(other).is_none());
    let slicing = slices.count() as f64 * GRADIENTS_PER_SLICE * profiler.operations;
    if index + 1 == count && profiler.has_plain_noise() {
        Way::ChiSquare
    } else if profiler.data.y_sd == 0.0 || (profiler.is_rough() && Basis::covers_all(&model.kernel))
    {
        // The curve meets every row, and its evidence is all rounding.
        Way::None
    } else if profiler.affords_hyperparameters() {
        Way::Profile
    } else if has_sd {
        Way::Curvature
    } else if slicing <= OPERATIONS_FOR_SLICES {
        Way::Slice
    } else {
        Way::None
    }
}

/// A walk follows one ridge. If another value's has been under the threshold beyond its end, it goes on from there.
fn profiles(ways: &[Way], profiler: &Profiler, control: &Control) -> Result<Vec<Option<Outcome>>> {
    let profile = |index: usize, is_wanted: bool, witnesses: &[Vector]| {
        let limits = profiler.landscape.bounds[index];
        let walk =
            || (profiler.about(&[index])).profile(&coordinate(index), limits, witnesses, control);
        is_wanted.then(walk).transpose()
    };
    let first = parallel::try_map(ways.len(), |index| {
        profile(index, ways[index] == Way::Profile, &profiler.rivals)
    })?;
    let found = first
        .iter()
        .flatten()
        .flat_map(|outcome| &outcome.witnesses);
    let witnesses: Vec<Vector> = found.cloned().collect();
    let second = parallel::try_map(ways.len(), |index| {
        let is_contradicted = |outcome: &Outcome| {
            let mut values = witnesses.iter().map(|theta| theta[index]);
            values.any(|value| outcome.interval.excludes(value))
        };
        profile(
            index,
            first[index].as_ref().is_some_and(is_contradicted),
            &witnesses,
        )
    })?;
    Ok(second
        .into_iter()
        .zip(first)
        .map(|(second, first)| second.or(first))
        .collect())
}

fn without_profile(
    way: Way,
    index: usize,
    param: &Param,
    profiler: &Profiler,
    control: &Control,
) -> Result<Interval> {
    let sd = profiler.sd(index).unwrap_or_default();
    Ok(match way {
        Way::Slice => constrained(profiler.slice(index, control)?, param),
        Way::Wald | Way::RoughWald => Interval::about(
            param.value,
            profiler.about(&[index]).landscape.critical_value * sd * param.rate(),
        ),
        Way::ChiSquare => {
            let unbiased = profiler.noise.inflate(param.value.powi(2)).sqrt();
            let dof = profiler.noise.dof.min(profiler.data.len() as f64);
            let (lower, upper) = curvature::of_sd(unbiased, dof);
            // Where few rows are left over, the most likely sd is so biased that it lies under the lower end.
            Interval::between(lower.min(param.value), upper)
        }
        Way::Curvature => curvature::of_hyperparameter(param, sd),
        Way::Profile | Way::None => Interval::UNKNOWN,
    })
}

/// From the optimiser's scale to the value's own.
fn constrained(interval: Interval, param: &Param) -> Interval {
    let end = |end: End| {
        end.value()
            .map_or(end, |at| End::at(param.to_constrained(at)))
    };
    Interval {
        lower: end(interval.lower),
        upper: end(interval.upper),
    }
}

/// An end that gets to a written bound stops there. A default bound is where the model has stopped changing, so an end
/// that gets to one goes on: to the least value that there can be, or for ever.
fn within_bounds(interval: Interval, param: &Param) -> Interval {
    let (low, high) = param.range;
    let is_positive = matches!(param.role, Role::Free) && low > 0.0;
    let floor = param.role.floor().or(is_positive.then_some(0.0));
    let (least, most) = match param.written.bounds {
        Some((least, most)) => (End::at(least.max(floor.unwrap_or(least))), End::at(most)),
        None => (floor.map_or(End::Open, End::At), End::Open),
    };
    Interval {
        lower: match interval.lower {
            End::At(value) if value > low => interval.lower,
            End::At(_) | End::Open => least,
            End::Unknown => End::Unknown,
        },
        upper: match interval.upper {
            End::At(value) if value < high => interval.upper,
            End::At(_) | End::Open => most,
            End::Unknown => End::Unknown,
        },
    }
}

pub fn failed_profile(names: &str) -> Warning {
    let statement = format!(
        "the profile likelihood of {} could not be followed to an end, so that end is left out",
        printable(names)
    );
    let message = Message::new(statement)
        .advice("simplify the model")
        .remedy(Remedy::Enable(Setting::Integration));
    Warning::new(WarningKind::RoughInterval, message)
}

pub fn unprofiled(names: &str) -> Warning {
    let statement = format!(
        "the interval of {} is from standard errors alone, though the formula is not linear over it",
        printable(names)
    );
    Warning::new(WarningKind::RoughInterval, statement)
}
