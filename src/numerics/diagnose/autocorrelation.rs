//! Leftover structure. Under the model, neighbours' errors are independent or opposed; a missed shape makes them agree.
//!
//! The lag-one autocorrelation of n independent ranks is about N(0, 1/n) (Wald and Wolfowitz 1943).

use super::subject::{Series, Subject};
use crate::error::{Message, Remedy, Warning, WarningKind};
use crate::numerics::math::distribution::normal_quantile;
use crate::numerics::math::stats::{autocorrelation, ranks};
use crate::text::rounded;

/// A weaker correlation stands for 1% of the variance or less, however sure it is.
const LEAST_CORRELATION: f64 = 0.1;

pub fn test(subject: &Subject) -> Option<Warning> {
    let message = Message::new(subject.series().find_map(|series| test_along(&series))?);
    let message = if subject.model.has_curve_formula() {
        message.advice("extend the formula").advice("try another")
    } else {
        message.advice("add a term").remedy(Remedy::Search)
    };
    Some(Warning::new(WarningKind::LeftoverStructure, message))
}

fn test_along(series: &Series) -> Option<String> {
    let correlation = autocorrelation(&ranks(&series.z), 1);
    let critical = normal_quantile(1.0 - series.false_alarm) / (series.z.len() as f64).sqrt();
    if correlation <= critical.max(LEAST_CORRELATION) {
        return None;
    }
    Some(format!(
        "neighbouring rows along {} miss the curve on the same side (correlation {}), so there is structure left",
        series.name,
        rounded(correlation, 2)
    ))
}
