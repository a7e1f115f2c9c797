//! Outliers: rows whose |z| passes a critical value of t, with Bonferroni's correction for the number of rows.
//!
//! Outliers inflate the fitted noise and hide behind it, so z is measured against its median absolute size (Hampel 1974).

use super::subject::{FALSE_ALARM, Subject, robust_sd, rows_in_order};
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::likelihood::Departure;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::stats::argsort;
use crate::text::counted;

/// The median absolute size is as uncertain as an sd from this share of the rows (Rousseeuw and Croux 1993).
const EFFICIENCY_OF_MEDIAN: f64 = 0.37;
/// The robust sd of z is taken as no less than this, so that rows fitted almost exactly make no outliers of the rest.
const LEAST_SD: f64 = 0.2;
/// Where the scatter is wide, a row has to stand out from this many rows on each side too.
const NEIGHBOURS: usize = 15;
/// Outliers with more than this share of Σ z² drag the curve from their neighbours, which would pass for other faults.
const DOMINANT_SHARE: f64 = 0.4;

/// The rows that lie implausibly far out, the farthest first.
pub fn find(z: &[f64], data: &Data) -> Vec<usize> {
    let n = z.len();
    let critical = critical_value(
        1.0 - FALSE_ALARM / n as f64,
        EFFICIENCY_OF_MEDIAN * n as f64,
    );
    let limit = |z: &[f64]| critical * robust_sd(z).max(LEAST_SD);
    let overall_limit = limit(z);
    let order = rows_in_order(data);
    let mut rows = Vec::new();
    for (place, &row) in order.iter().enumerate() {
        if z[row].abs() <= overall_limit {
            continue;
        }
        let nearby = &order[place.saturating_sub(NEIGHBOURS)..n.min(place + NEIGHBOURS + 1)];
        let neighbours: Vec<f64> = nearby.iter().map(|&row| z[row]).collect();
        if z[row].abs() > limit(&neighbours) {
            rows.push(row);
        }
    }
    let nearness: Vec<f64> = rows.iter().map(|&row| -z[row].abs()).collect();
    argsort(&nearness)
        .into_iter()
        .map(|index| rows[index])
        .collect()
}

pub fn dominate(rows: &[usize], z: &[f64]) -> bool {
    let own: f64 = rows.iter().map(|&row| z[row] * z[row]).sum();
    own > DOMINANT_SHARE * z.iter().map(|z| z * z).sum::<f64>()
}

pub fn warning(rows: &[usize], subject: &Subject) -> Option<Warning> {
    let data = subject.data;
    let &row = rows.first()?;
    let mut worst = data.locate(row);
    if data.axis().is_none() {
        // Many rows of a design share their first input.
        worst += &format!(" with {}", data.output.equals(data.reading(row)));
    }
    let verb = if rows.len() == 1 {
        "looks like an outlier,"
    } else {
        "look like outliers, the worst"
    };
    let mut message = Message::new(format!("{} {verb} at {worst}", counted(rows.len(), "row")));
    message
        .remedies
        .extend(subject.remedy_for(Departure::Outliers));
    Some(Warning::new(
        WarningKind::Outliers,
        message.advice("exclude them"),
    ))
}
