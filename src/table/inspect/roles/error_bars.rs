//! Columns that hold the uncertainty of another.

use super::profile::Profile;
use super::words::{DEVIATION, ERROR_PREFIX, FILLER, STANDARD_ERROR};
use crate::table::inspect::name::is_listed;

/// A fit leaves out the rows whose error bar is zero or missing, so at least this share must have one.
const USABLE: f64 = 0.9;

/// Whether `error` is named as the uncertainty of `value`: `flux_err`, `sdFlux`, `e_flux`, `dy`.
pub fn is_named_after(error: &Profile, value: &Profile) -> bool {
    let whole = error.name.joined_without(FILLER);
    let stem = value.name.joined_without(FILLER);
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let digits = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "");
    if stem.is_empty() || digits(&whole) != digits(&stem) {
        return false;
    }
    let whole = letters(&whole);
    let stem = letters(&stem);
    let is_word = |mark: &str| {
        let words = [STANDARD_ERROR, DEVIATION, "error errors"];
        words.iter().any(|list| is_listed(mark, list))
    };
    // `slope` is no s of `lope`.
    let is_prefix = |mark: &str| {
        is_listed(mark, ERROR_PREFIX) && (error.name.has(mark) || stem.chars().count() == 1)
    };
    whole.strip_prefix(&stem).is_some_and(is_word)
        || (whole.strip_suffix(&stem)).is_some_and(|mark| is_word(mark) || is_prefix(mark))
}

/// `sd`, `std. error`: it does not say of what.
fn is_bare(error: &Profile) -> bool {
    let marks = [STANDARD_ERROR, DEVIATION, FILLER, "error errors"].join(" ");
    let is_marked = has_error_word(error) || error.name.has("error errors deviation");
    is_marked && error.name.joined_without(&marks).is_empty()
}

fn has_error_word(profile: &Profile) -> bool {
    profile.name.has(STANDARD_ERROR) || profile.name.has(DEVIATION)
}

/// Error bars are seldom longer than the largest of their values, and an axis has none. A `sigma` that fails this for
/// every other column is a stress or a conductivity.
fn could_belong_to(error: &Profile, value: &Profile) -> bool {
    let is_axis = value.is_evenly_stepped() && value.index == 0 || value.name.is_of_time();
    let sizes = value.values.iter().map(|value| value.abs());
    let largest = sizes.fold(0.0, f64::max);
    let longer = error.values.iter().filter(|&&bar| bar > largest).count();
    value.is_number() && !is_axis && 2 * longer <= error.values.len()
}

/// An error needs an x and a y beside it: in a table of steps and errors, the error is the result.
pub fn is_uncertainty(profile: &Profile, all: &[Profile]) -> bool {
    let others = || all.iter().filter(|other| other.index != profile.index);
    let could_be = profile.is_number() && profile.values.iter().all(|&value| value >= 0.0);
    let is_third = others().count() >= 2;
    let has_owner = || others().any(|other| could_belong_to(profile, other));
    could_be
        && (is_third && (has_error_word(profile) || is_bare(profile)) && has_owner()
            || others().any(|other| other.is_number() && is_named_after(profile, other)))
}

/// The one among `errors` that is named after y, or else a bare one right after it. A standard error is preferred
/// to an sd, since y is then a mean.
pub fn error_bars_of(y: &Profile, errors: &[&Profile]) -> Option<usize> {
    let follows_y = |error: &Profile| {
        let mut between = y.index + 1..error.index;
        error.index > y.index && between.all(|at| errors.iter().any(|other| other.index == at))
    };
    let is_usable = |error: &Profile| {
        let positive = error.values.iter().filter(|&&value| value > 0.0).count();
        positive as f64 >= USABLE * y.present as f64
    };
    let own = errors.iter().filter(|error| {
        let is_implied = is_bare(error) && follows_y(error) && could_belong_to(error, y);
        is_usable(error) && (is_named_after(error, y) || is_implied)
    });
    let best =
        own.min_by_key(|error| !error.name.has(STANDARD_ERROR) && !error.name.has("error"))?;
    Some(best.index)
}
