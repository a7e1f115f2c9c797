//! What the rules know of one column.

use crate::numerics::math::stats::{autocorrelation, ranks, rms_about, sd};
use crate::table::column::{Column, Kind};
use crate::table::inspect::name::Name;
use crate::table::inspect::sample::spread_rows;
use crate::table::statistics::{Levels, correlation_ratio};

/// Enough rows to know a correlation within 0.03.
const SAMPLED_ROWS: usize = 1000;
/// A column is in order if this share of its steps go one way: a marker row or a reset may break the rule.
const IN_ORDER: f64 = 0.9;
/// Fewer rows are in order by chance more than once in 12.
const FEWEST_IN_ORDER: usize = 4;
/// Steps are even if they differ by less than this share, which allows for rounding.
const EVEN: f64 = 0.05;
/// The correlation of each value with the next, above which a column is a trace.
const SMOOTH: f64 = 0.7;
/// A column with no more values than this, each on several rows, is a grade or a setting.
const FEW_VALUES: usize = 10;
const ROWS_PER_FEW: usize = 3;
/// A log's clock stays on one value for fewer rows than this.
const ROWS_PER_BATCH: usize = 20;
/// In sds. Values that are written with two or three digits are off by about this much.
const ROUNDING: f64 = 0.02;

/// The rows that are looked at.
pub struct Sample {
    /// From all over, for what a column holds.
    pub spread: Vec<usize>,
    /// Neighbours, for how it goes from one row to the next.
    first: Vec<usize>,
}

impl Sample {
    pub fn of_all(rows: usize) -> Self {
        Self {
            spread: spread_rows(rows, SAMPLED_ROWS),
            first: (0..rows.min(SAMPLED_ROWS)).collect(),
        }
    }

    pub fn of(rows: &[usize]) -> Self {
        let spread = spread_rows(rows.len(), SAMPLED_ROWS).into_iter();
        Self {
            spread: spread.map(|place| rows[place]).collect(),
            first: rows.iter().copied().take(SAMPLED_ROWS).collect(),
        }
    }
}

pub struct Profile<'a> {
    pub index: usize,
    pub column: &'a Column,
    pub name: Name,
    /// The sampled cells that are present.
    pub present: usize,
    pub distinct: usize,
    /// How many of them hold the commonest value.
    pub commonest: usize,
    /// Those present among the sampled rows; none for text.
    pub values: Vec<f64>,
    /// Those present among the first rows.
    first: Vec<f64>,
    /// One for each sampled row.
    ranks: Column,
    sample: &'a Sample,
}

impl<'a> Profile<'a> {
    pub fn of(index: usize, column: &'a Column, sample: &'a Sample) -> Self {
        let levels = column.tally(sample.spread.iter().copied());
        let present_on = |rows: &[usize]| -> Vec<f64> {
            let values = rows.iter().filter_map(|&row| column.values().get(row));
            values.copied().filter(|value| !value.is_nan()).collect()
        };
        let values = present_on(&sample.spread);
        let mut ranks = ranks(&values).into_iter();
        let rank_on = |&row: &usize| {
            let rank = (!column.is_missing(row)).then(|| ranks.next());
            rank.flatten().unwrap_or(f64::NAN)
        };
        Self {
            index,
            column,
            name: Name::new(column.name()),
            present: levels.iter().map(|level| level.count).sum(),
            distinct: levels.len(),
            commonest: levels.first().map_or(0, |level| level.count),
            ranks: Column::numbers("", sample.spread.iter().map(rank_on)),
            values,
            first: present_on(&sample.first),
            sample,
        }
    }

    pub fn is_number(&self) -> bool {
        self.column.kind() == Kind::Number
    }

    pub fn is_whole(&self) -> bool {
        self.is_number() && self.values.iter().all(|value| value.fract() == 0.0)
    }

    pub fn is_whole_within(&self, least: f64, greatest: f64) -> bool {
        let is_within = |value| (least..=greatest).contains(value);
        self.is_whole() && self.values.iter().all(is_within)
    }

    pub fn has_few_values(&self) -> bool {
        self.distinct <= FEW_VALUES && self.distinct * ROWS_PER_FEW <= self.present
    }

    /// Rising or falling from the first row to the last, perhaps with ties.
    pub fn is_in_order(&self) -> bool {
        runs_one_way(&self.values, IN_ORDER)
    }

    /// Numbers in order, each on many rows, as the years of a survey are.
    pub fn is_in_batches(&self) -> bool {
        self.is_number() && self.is_in_order() && self.distinct * ROWS_PER_BATCH <= self.present
    }

    /// Rising or falling on most steps, as the times of one series after another do.
    pub fn is_in_runs(&self) -> bool {
        runs_one_way(&self.first, 2.0 / 3.0)
    }

    pub fn is_evenly_stepped(&self) -> bool {
        let steps: Vec<f64> = steps(&self.first).collect();
        let is_like_first = |step: &f64| (step - steps[0]).abs() < EVEN * steps[0].abs();
        steps.len() >= 2 && steps.iter().all(is_like_first)
    }

    /// The share of its steps on which it stays the same, as a subject's own traits do. Ties from sorting do not count.
    pub fn held_share(&self) -> f64 {
        if runs_one_way(&self.first, IN_ORDER) {
            return 0.0;
        }
        let halts = steps(&self.first).filter(|&step| step == 0.0).count();
        halts as f64 / self.first.len().max(1) as f64
    }

    pub fn counts_up(&self) -> bool {
        self.is_whole() && steps(&self.first).all(|step| step == 1.0)
    }

    pub fn is_smooth(&self) -> bool {
        autocorrelation(&self.first, 1) > SMOOTH
    }

    /// The size of Spearman's correlation. With gaps, the ranks are those among each column's own values.
    pub fn association(&self, other: &Self) -> f64 {
        self.ranks.correlation(&other.ranks).map_or(0.0, f64::abs)
    }

    /// The share of the variance of `other`'s ranks that lies between this column's values, less what chance gives.
    pub fn explained_share(&self, other: &Self) -> f64 {
        let keys = self.sample.spread.iter().map(|&row| self.column.key(row));
        let levels = Levels::of(keys, usize::MAX);
        let ratio = levels.and_then(|levels| correlation_ratio(&levels, other.ranks.values()));
        ratio.map_or(0.0, |ratio| ratio.powi(2))
    }

    /// Whether it is the sum or the mean of these columns of numbers, but for rounding.
    pub fn sums_up(&self, parts: &[&Self]) -> bool {
        let own_and_sum = |&row: &usize| {
            let sum: f64 = parts.iter().map(|part| part.column.values()[row]).sum();
            [self.column.values()[row], sum]
        };
        let pairs = self.sample.spread.iter().map(own_and_sum);
        let complete = Vec::from_iter(pairs.filter(|[own, sum]| !(own + sum).is_nan()));
        let fits = |divisor: f64| {
            let misses = Vec::from_iter(complete.iter().map(|[own, sum]| own - sum / divisor));
            rms_about(&misses, 0.0) < ROUNDING * sd(&self.values)
        };
        !complete.is_empty() && (fits(1.0) || fits(parts.len() as f64))
    }
}

fn steps(values: &[f64]) -> impl Iterator<Item = f64> {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

fn runs_one_way(values: &[f64], share: f64) -> bool {
    let rises = steps(values).filter(|&step| step > 0.0).count();
    let falls = steps(values).filter(|&step| step < 0.0).count();
    let onward = rises.max(falls);
    onward + 1 >= FEWEST_IN_ORDER && onward as f64 >= share * (rises + falls) as f64
}
