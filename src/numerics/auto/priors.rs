//! Log-normal priors as model text, stated in the data's own sizes so that units do not matter.

use crate::numerics::data::{Data, Extent};
use crate::text::exact;

/// A rule such as `~lognormal(2, 0.5)`. The spread is the sd of the logarithm.
pub fn about(median: f64, spread: f64) -> String {
    format!("~lognormal({}, {spread})", exact(median))
}

/// A list of one rule for each continuous input.
pub fn for_each_input(data: &Data, rule: impl Fn(&Extent) -> String) -> String {
    let extents = &data.extents[data.continuous()];
    let rules: Vec<String> = extents.iter().map(rule).collect();
    format!("=[{}]", rules.join(", "))
}
