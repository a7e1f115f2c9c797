//! Counts that scatter more than their likelihood allows: Σ z² of their quantile residuals is about χ² on n rows.

use super::subject::{FALSE_ALARM, Subject};
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::likelihood::Departure;
use crate::numerics::math::distribution::chi_square_survival;

/// A smaller ratio of the variances does a band little harm, however sure it is.
const LEAST_RATIO: f64 = 1.25;

pub fn test(subject: &Subject) -> Option<Warning> {
    let Subject { data, model, z, .. } = subject;
    let likelihood = &model.likelihood;
    if !data.is_counted() || likelihood.expects(Departure::Overdispersion) {
        return None;
    }
    let sum: f64 = z.iter().map(|z| z * z).sum();
    if sum < LEAST_RATIO * z.len() as f64 || chi_square_survival(sum, z.len()) >= FALSE_ALARM {
        return None;
    }
    let name = likelihood.name();
    let mut message = Message::new(format!(
        "the counts scatter more than {name} allows, so the bands are too narrow"
    ));
    message
        .remedies
        .extend(subject.remedy_for(Departure::Overdispersion));
    Some(Warning::new(
        WarningKind::Overdispersed,
        message.advice("add a term for what else varies"),
    ))
}
