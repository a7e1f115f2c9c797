//! Outliers: rows whose |z| passes a critical value of t, with Bonferroni's correction for the number of rows.
//!
//! Outliers inflate the fitted noise and hide behind it, so z is measured against its median absolute size (Hampel 1974).

use super::subject::FALSE_ALARM;
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::data::Data;
use crate::numerics::likelihood::{Departure, remedy_for};
use crate::numerics::math::distribution::{critical_value, normal_quantile};
use crate::numerics::math::stats::{argsort, quantile};
use crate::numerics::thresholds::MOST_TESTED_ROWS;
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
pub fn find(z: &[f64]) -> Vec<usize> {
    let n = z.len() as f64;
    let critical = critical_value(1.0 - FALSE_ALARM / n, EFFICIENCY_OF_MEDIAN * n);
    let overall_limit = critical * robust_sd(z);
    let stands_out = |&row: &usize| {
        let neighbours = &z[row.saturating_sub(NEIGHBOURS)..z.len().min(row + NEIGHBOURS + 1)];
        z[row].abs() > overall_limit && z[row].abs() > critical * robust_sd(neighbours)
    };
    let rows: Vec<usize> = (0..z.len()).filter(stands_out).collect();
    let nearness: Vec<f64> = rows.iter().map(|&row| -z[row].abs()).collect();
    argsort(&nearness)
        .into_iter()
        .map(|index| rows[index])
        .collect()
}

fn robust_sd(z: &[f64]) -> f64 {
    let thinned = z.iter().step_by(z.len() / MOST_TESTED_ROWS + 1);
    let mut sizes: Vec<f64> = thinned.map(|z| z.abs()).collect();
    (quantile(&mut sizes, 0.5) / normal_quantile(0.75)).max(LEAST_SD)
}

pub fn dominate(rows: &[usize], z: &[f64]) -> bool {
    let own: f64 = rows.iter().map(|&row| z[row] * z[row]).sum();
    own > DOMINANT_SHARE * z.iter().map(|z| z * z).sum::<f64>()
}

pub fn warning(rows: &[usize], data: &Data) -> Option<Warning> {
    let worst = data.locate(*rows.first()?);
    let verb = if rows.len() == 1 {
        "looks like an outlier,"
    } else {
        "look like outliers, the worst"
    };
    let mut message = Message::new(format!("{} {verb} at {worst}", counted(rows.len(), "row")));
    message.remedies.extend(remedy_for(Departure::Outliers));
    Some(Warning::new(
        WarningKind::Outliers,
        message.advice("exclude them"),
    ))
}
