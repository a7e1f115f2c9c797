//! Whether a column's most extreme values belong with the rest.
//!
//! A rule in sds or in quartiles flags the tail of every skewed column. This one lets the tail be as heavy as a
//! power law. With d₁ > d₂ > … the distances of the extreme values from the far side of the bulk, the terms
//! i ln(dᵢ / dᵢ₊₁) of such a tail are independent and exponential (Rényi, 1953), and the mean h of m of them is
//! Hill's (1975) estimate of its weight. One more term exceeds t h with probability (1 + t/m)⁻ᵐ.

use crate::table::column::Column;
use crate::table::inspect::sample::spread_rows;

/// The chance that a power law's tail is called wild. A lighter tail's is far less.
const FALSE_ALARM: f64 = 0.002;
/// The same for a value that is only suspect, and needs the rest of its row to bear it out.
const FALSE_SUSPICION: f64 = 0.03;
/// A value is apart if it is this many times as far out as the next. Long columns would otherwise flag slight gaps.
const APART: f64 = 2.0;
/// The terms that measure a tail: enough to be steady, and few enough to be in the tail.
const MOST_TERMS: usize = 20;
const FEWEST_TERMS: usize = 4;
/// More distinct values than this, or than one for so many rows, are a second population and no accident.
const MOST_WILD: usize = 40;
const ROWS_PER_WILD: usize = 25;
/// A first look at this many rows raises the bar, so that few of the other rows pass it, even if they are sorted.
const SCOUTED_ROWS: usize = 4096;
/// Values are held against the bar this many at a time, in a loop that vectorises.
const BLOCK: usize = 64;

/// The distinct values at one end of a column.
pub struct Tail {
    /// The most extreme first.
    values: Vec<f64>,
    /// How many of them a wide gap parts from the rest.
    apart: usize,
    /// How many of them a gap parts that is unlikely in such a tail.
    suspect: usize,
    /// How many of them a gap parts that the rest of the tail cannot explain.
    wild: usize,
    /// 1 for the upper tail, and −1 for the lower.
    sign: f64,
}

impl Tail {
    /// None for text.
    pub fn both_of(column: &Column) -> Vec<Self> {
        let summary = column.summary();
        let (Some(min), Some(max), Some([lower, _, upper])) =
            (summary.min, summary.max, summary.quartiles)
        else {
            return Vec::new();
        };
        let spread = upper - lower;
        vec![
            Self::of(column, 1.0, min.max(lower - spread), upper),
            Self::of(column, -1.0, max.min(upper + spread), lower),
        ]
    }

    /// `origin` is the far side of the bulk, and `quartile` its near side.
    fn of(column: &Column, sign: f64, origin: f64, quartile: f64) -> Self {
        let values = extremes(column.values(), sign, MOST_WILD + MOST_TERMS + 1);
        let distances = values.iter().map(|value| sign * (value - origin));
        let distances: Vec<f64> = distances.take_while(|&distance| distance > 0.0).collect();
        let present = column.len() - column.summary().missing;
        let most = (present / ROWS_PER_WILD).clamp(1, MOST_WILD);
        let beyond = values
            .iter()
            .filter(|&value| sign * (value - quartile) > 0.0);
        let counts = 1..=most
            .min(beyond.count())
            .min(distances.len().saturating_sub(1));
        let ratio = |count: usize| distances[count - 1] / distances[count];
        let gaps: Vec<usize> = counts.filter(|&count| ratio(count) >= APART).collect();
        let rarer_than = |chance: f64| {
            let is_rare =
                |&count: &usize| chance_of_gap(ratio(count), &distances[count..]) < chance;
            gaps.iter().copied().rfind(is_rare).unwrap_or(0)
        };
        Self {
            apart: gaps.last().copied().unwrap_or(0),
            suspect: rarer_than(FALSE_SUSPICION),
            wild: rarer_than(FALSE_ALARM),
            values,
            sign,
        }
    }

    /// The most extreme first.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn suspect_values(&self) -> &[f64] {
        &self.values[..self.suspect]
    }

    pub fn wild_values(&self) -> &[f64] {
        &self.values[..self.wild]
    }

    /// The most extreme value that is not wild.
    pub fn edge(&self) -> f64 {
        self.values[self.wild]
    }

    pub fn is_upper(&self) -> bool {
        self.sign > 0.0
    }

    pub fn is_apart(&self, value: f64) -> bool {
        self.values[..self.apart].contains(&value)
    }
}

/// The chance that a further value is this many times as far out as the first of these: (1 + ln(ratio) / (m h))⁻ᵐ.
fn chance_of_gap(ratio: f64, distances: &[f64]) -> f64 {
    let terms = (distances.len() / 2).min(MOST_TERMS);
    if terms < FEWEST_TERMS {
        return 1.0;
    }
    let logs = distances[..terms].iter();
    let sum: f64 = logs.map(|d| (d / distances[terms]).ln()).sum();
    (1.0 + ratio.ln() / sum).powi(-(terms as i32))
}

/// The `most` distinct values for which `sign` × value is greatest, in falling order of that.
fn extremes(values: &[f64], sign: f64, most: usize) -> Vec<f64> {
    let mut kept: Vec<f64> = Vec::new();
    let mut bar = f64::NEG_INFINITY;
    let scouts = spread_rows(values.len(), SCOUTED_ROWS);
    let scouted: Vec<f64> = scouts.into_iter().map(|row| values[row]).collect();
    for block in scouted.chunks(BLOCK).chain(values.chunks(BLOCK)) {
        if !block
            .iter()
            .fold(false, |any, value| any | (sign * value > bar))
        {
            continue;
        }
        for &value in block {
            if sign * value > bar {
                let place = kept.partition_point(|other| sign * other > sign * value);
                if kept.get(place) != Some(&value) {
                    kept.insert(place, value);
                    kept.truncate(most);
                    bar = kept.get(most - 1).map_or(bar, |last| sign * last);
                }
            }
        }
    }
    kept
}
