//! Bayes' rule for a screening test.

use super::layout::TextTable;
use crate::numerics::bayes_rule::{POPULATION, Screening};
use crate::text::{grouped, rounded};
use serde_json::{Value, json};

/// The table of counts, and what a positive result means.
pub fn text(result: &Screening) -> String {
    let positives = result.true_positives + result.false_positives;
    let negatives = result.false_negatives + result.true_negatives;
    let population = format!("of {}", grouped(POPULATION as usize));
    let mut table = TextTable::of_figures(&[&population, "test positive", "test negative", "all"]);
    let mut add_row = |name: &str, positive: f64, negative: f64| {
        let counts = [positive, negative, positive + negative].map(|count| rounded(count, 4));
        table.push([&[name.to_owned()], &counts[..]].concat());
    };
    add_row("have it", result.true_positives, result.false_negatives);
    add_row("do not", result.false_positives, result.true_negatives);
    add_row("all", positives, negatives);
    format!(
        "{}\nOf {} who test positive, {} have it: {}%.\n",
        table.text(),
        rounded(positives, 4),
        rounded(result.true_positives, 4),
        rounded(100.0 * result.posterior, 2)
    )
}

pub fn json(result: &Screening) -> Value {
    let mut report = json!(result);
    report["warnings"] = json!([]);
    report
}
