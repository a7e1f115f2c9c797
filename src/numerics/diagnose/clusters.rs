//! Whether the residuals of one group's rows are alike, as those of repeated measures are.
//!
//! The residuals' normal scores are regressed on a level and a slope for each group, and the F test sets that against
//! one level and slope for all (Chow 1960). Scores keep a few wild rows from passing for a group's own curve.

use super::subject::FALSE_ALARM;
use crate::numerics::math::distribution::{f_survival, normal_quantile};
use crate::numerics::math::stats::{mean, ranks};
use crate::numerics::math::vector::dot;

/// Groups that account for less of the residuals' variance hardly move an interval, however surely they exist.
const LEAST_SHARE: f64 = 0.05;

/// Residuals that are ready to be tested against any labels.
pub struct Clusters {
    /// In the order of the first input, which is `x`.
    scores: Vec<f64>,
    x: Vec<f64>,
}

/// A regression's residual sum of squares, and how many values it fitted.
#[derive(Clone, Copy, Default)]
struct Regression {
    unexplained: f64,
    values: usize,
}

impl Clusters {
    /// `x` rises.
    pub fn new(residuals: &[f64], x: Vec<f64>) -> Self {
        let ranks = ranks(residuals);
        let middle = mean(&ranks);
        let score = |rank: &f64| normal_quantile(0.5 + (rank - middle) / ranks.len() as f64);
        Self {
            scores: ranks.iter().map(score).collect(),
            x,
        }
    }

    /// The share of the residuals' variance that lies between these groups, if it is more than chance. Each group is
    /// some rows in rising order, and the test is one of `tests`.
    pub fn share_between(&self, groups: &[Vec<usize>], tests: usize) -> Option<f64> {
        let mut rows = groups.concat();
        rows.sort_unstable();
        if groups.len() < 2 || self.follow_one_another(groups) {
            return None;
        }
        let together = self.line_through(&rows);
        let mut apart = Regression::default();
        for line in groups.iter().map(|group| self.line_through(group)) {
            apart.unexplained += line.unexplained;
            apart.values += line.values;
        }
        let dof = [
            apart.values.checked_sub(together.values)?,
            rows.len() - apart.values,
        ];
        let within = apart.unexplained / dof[1] as f64;
        let between = (together.unexplained - apart.unexplained) / dof[0] as f64;
        let share = 1.0 - within * (rows.len() - together.values) as f64 / together.unexplained;
        let is_real =
            share >= LEAST_SHARE && f_survival(between / within, dof) < FALSE_ALARM / tests as f64;
        is_real.then_some(share)
    }

    /// Whether most groups have a stretch of x to themselves, as the years of a series do. What they seem to share is
    /// then a pattern along x, which another test reports.
    fn follow_one_another(&self, groups: &[Vec<usize>]) -> bool {
        let ends = |group: &Vec<usize>| Some((*group.first()?, *group.last()?));
        let mut stretches: Vec<(usize, usize)> = groups.iter().filter_map(ends).collect();
        stretches.sort_unstable();
        let is_after = |pair: &&[(usize, usize)]| self.x[pair[1].0] > self.x[pair[0].1];
        2 * stretches.windows(2).filter(is_after).count() >= stretches.len()
    }

    /// Rows at one x, or too few to leave anything over, get a level alone.
    fn line_through(&self, rows: &[usize]) -> Regression {
        let centred = |values: &[f64]| -> Vec<f64> {
            let own = Vec::from_iter(rows.iter().map(|&row| values[row]));
            let centre = mean(&own);
            own.iter().map(|value| value - centre).collect()
        };
        let x = centred(&self.x);
        let scores = centred(&self.scores);
        let mut line = Regression {
            unexplained: dot(&scores, &scores),
            values: 1,
        };
        if rows.len() > 2 && x.first() != x.last() {
            line.unexplained -= dot(&x, &scores).powi(2) / dot(&x, &x);
            line.values += 1;
        }
        line
    }
}
