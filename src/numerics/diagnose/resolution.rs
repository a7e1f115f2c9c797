//! The step to which readings were rounded, as far as their values show it.

use crate::numerics::data::Data;
use crate::numerics::math::stats::{argsort, min_max};

/// Ties show a step once this share of the rows have them.
const LEAST_TIED_SHARE: f64 = 0.5;
/// Readings with more digits than this across their range are as good as exact.
const MOST_DIGITS: i32 = 8;
/// A multiple is whole to within this, which allows for a logarithm that was taken and undone.
const TOLERANCE: f64 = 1e-5;

/// In y's own units. Ties are looked for among `rows`.
pub fn step(data: &Data, rows: &[usize]) -> Option<f64> {
    let steps = [step_of_ties(data, rows), last_digit(data)];
    steps.into_iter().flatten().reduce(f64::max)
}

/// The least gap between values that recur at different inputs. It finds steps such as 0.25, or a converter's.
///
/// A standard that reads the same each time says nothing of the step, and nor does a lone wild value.
fn step_of_ties(data: &Data, rows: &[usize]) -> Option<f64> {
    let y: Vec<f64> = rows.iter().map(|&row| data.y[row]).collect();
    let mut levels = Vec::new();
    let mut tied = 0;
    for ties in argsort(&y).chunk_by(|&a, &b| y[a] == y[b]) {
        let inputs = |index: usize| data.x.row(rows[index]);
        if ties.iter().any(|&tie| inputs(tie) != inputs(ties[0])) {
            levels.push(data.output.to_natural(y[ties[0]]));
            tied += ties.len();
        }
    }
    if (tied as f64) < LEAST_TIED_SHARE * rows.len() as f64 {
        return None;
    }
    let gaps = levels.windows(2).map(|pair| pair[1] - pair[0]);
    gaps.reduce(f64::min)
}

/// The greatest power of ten by whose multiples all the readings differ.
fn last_digit(data: &Data) -> Option<f64> {
    let natural = |y: f64| data.output.to_natural(y);
    let (least, greatest) = min_max(&data.y);
    let origin = natural(least);
    let first = ((natural(greatest) - origin).log10() + TOLERANCE).floor() as i32;
    let mut powers = (0..MOST_DIGITS).map(|digit| 10_f64.powi(first.saturating_sub(digit)));
    powers.find(|power| {
        let mut multiples = data.y.iter().map(|&y| (natural(y) - origin) / power);
        multiples.all(|multiple| (multiple - multiple.round()).abs() < TOLERANCE)
    })
}
