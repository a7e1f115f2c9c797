//! Bayes' rule for a positive test result:
//!
//! P(affected | positive) = prior · hit rate / (prior · hit rate + (1 − prior) · false-alarm rate).

use crate::error::{Error, Result};
use serde::Serialize;

/// The group that the table of counts describes.
pub const POPULATION: f64 = 10_000.0;

/// Expected counts in the [`POPULATION`], and the chance that a positive result is a true one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Screening {
    pub posterior: f64,
    pub true_positives: f64,
    pub false_negatives: f64,
    pub false_positives: f64,
    pub true_negatives: f64,
}

pub fn screening(prior: f64, hit_rate: f64, false_alarm: f64) -> Result<Screening> {
    for (name, chance) in [
        ("prior", prior),
        ("hit rate", hit_rate),
        ("false-alarm rate", false_alarm),
    ] {
        if !(0.0..=1.0).contains(&chance) {
            return Err(Error::usage(format!(
                "the {name} must lie between 0 and 1, or be a percentage such as 1%"
            )));
        }
    }
    let affected = POPULATION * prior;
    let unaffected = POPULATION * (1.0 - prior);
    let true_positives = affected * hit_rate;
    let false_positives = unaffected * false_alarm;
    if true_positives + false_positives == 0.0 {
        return Err(Error::usage(
            "with these rates no result is ever positive, so there is no posterior",
        ));
    }
    Ok(Screening {
        posterior: true_positives / (true_positives + false_positives),
        true_positives,
        false_negatives: affected - true_positives,
        false_positives,
        true_negatives: unaffected - false_positives,
    })
}
