//! Changing scatter: Kruskal and Wallis's (1952) test on the errors' sizes, in k stretches of an input, or in k groups.
//!
//! H = 12/(n (n + 1)) Σⱼ nⱼ (mean rank of stretch j − mean rank)² is χ² with k − 1 degrees of freedom.

use super::subject::FALSE_ALARM;
use super::subject::{Series, Subject};
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::numerics::data::{Data, Transform};
use crate::numerics::data::{categories, rows_by_group};
use crate::numerics::likelihood::Departure;
use crate::numerics::math::distribution::chi_square_survival;
use crate::numerics::math::stats::{argmax, mean, min_max, ranks};
use crate::text::rounded;
use std::ops::Range;

const ROWS_PER_STRETCH: usize = 10;
const MOST_STRETCHES: usize = 5;
/// A smaller ratio of the widest scatter to the narrowest does a band little harm, however sure it is.
const LEAST_RATIO: f64 = 1.5;
/// No larger ratio is printed, as the narrowest scatter may be zero.
const LARGEST_RATIO: f64 = 1e3;

pub fn test(subject: &Subject) -> Option<Warning> {
    if subject.model.likelihood.expects(Departure::ChangingScatter) {
        return None;
    }
    let statement = subject.series().find_map(|series| test_along(&series))?;
    let mut message = Message::new(statement);
    message
        .remedies
        .extend(subject.remedy_for(Departure::ChangingScatter));
    if could_take_logarithm(subject.data) && subject.model.means_the_same_of_log_y() {
        message = message.remedy(Remedy::Enable(Setting::LogY));
    }
    Some(Warning::new(WarningKind::ChangingScatter, message))
}

fn could_take_logarithm(data: &Data) -> bool {
    data.output.transform == Transform::Identity && data.y.iter().all(|&y| y > 0.0)
}

fn test_along(series: &Series) -> Option<String> {
    let n = series.z.len();
    let sizes: Vec<f64> = series.z.iter().map(|z| z.abs()).collect();
    let count = (n / ROWS_PER_STRETCH).clamp(2, MOST_STRETCHES);
    let stretch = |index: usize| index * n / count..(index + 1) * n / count;
    let stretches: Vec<Range<usize>> = (0..count).map(stretch).collect();

    let spread = Spread::among(&sizes, &stretches, series.false_alarm)?;
    let side = match spread.widest {
        0 => "low",
        index if index + 1 == count => "high",
        _ => "middling",
    };
    let name = &series.name;
    let ratio = rounded(spread.ratio, 2);
    Some(format!(
        "the scatter changes along {name}: it is widest at {side} {name}, {ratio} times its narrowest"
    ))
}

/// The same among the groups of each category.
pub fn test_groups(subject: &Subject) -> Option<Warning> {
    categories(&subject.data.inputs).find_map(|category| among_groups(subject, category))
}

fn among_groups(subject: &Subject, category: usize) -> Option<Warning> {
    let data = subject.data;
    let mut groups = rows_by_group(&data.x, category);
    groups.retain(|(_, rows)| rows.len() >= ROWS_PER_STRETCH);
    let mut sizes = Vec::new();
    let mut stretches = Vec::new();
    for (_, rows) in &groups {
        stretches.push(sizes.len()..sizes.len() + rows.len());
        sizes.extend(rows.iter().map(|&row| subject.z[row].abs()));
    }
    let false_alarm = FALSE_ALARM / categories(&data.inputs).len() as f64;
    let spread = Spread::among(&sizes, &stretches, false_alarm)?;
    let input = &data.inputs[category];
    let widest = input.equals(groups[spread.widest].0 as f64);
    let ratio = rounded(spread.ratio, 2);
    let statement = format!(
        "the scatter differs among the groups, which share one noise: at {widest} it is {ratio} times the narrowest"
    );
    let message = Message::new(statement).remedy(Remedy::set(Setting::Split, &input.name));
    Some(Warning::new(WarningKind::ChangingScatter, message))
}

/// How the errors' mean size differs among some stretches.
struct Spread {
    widest: usize,
    /// Of the widest to the narrowest.
    ratio: f64,
}

impl Spread {
    /// None unless the difference is both sure and large.
    fn among(sizes: &[f64], stretches: &[Range<usize>], false_alarm: f64) -> Option<Self> {
        if stretches.len() < 2 {
            return None;
        }
        let p_value = chi_square_survival(kruskal_wallis(sizes, stretches), stretches.len() - 1);
        let levels = Vec::from_iter(stretches.iter().map(|rows| mean(&sizes[rows.clone()])));
        let (narrowest, widest) = min_max(&levels);
        (p_value < false_alarm && widest > LEAST_RATIO * narrowest).then(|| Self {
            widest: argmax(levels),
            ratio: (widest / narrowest).min(LARGEST_RATIO),
        })
    }
}

/// H
fn kruskal_wallis(values: &[f64], groups: &[Range<usize>]) -> f64 {
    let n = values.len() as f64;
    let ranks = ranks(values);
    let mean_rank = 0.5 * (n - 1.0);
    let term =
        |rows: &Range<usize>| rows.len() as f64 * (mean(&ranks[rows.clone()]) - mean_rank).powi(2);
    12.0 * groups.iter().map(term).sum::<f64>() / (n * (n + 1.0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_statistic_matches_a_worked_example() {
        // The ranks from 1 are (1, 2, 4) and (3, 5, 6), so H = 12/42 · (7²/3 + 14²/3) − 21.
        let statistic = super::kruskal_wallis(&[0.1, 0.2, 0.4, 0.3, 0.5, 0.6], &[0..3, 3..6]);
        assert!((statistic - 7.0 / 3.0).abs() < 1e-12);
    }
}
