//! The interval of a value from weighted draws of it.

use super::ends::Interval;

pub struct Draw {
    pub value: f64,
    pub weight: f64,
}

/// In rising order, with weights that add up to 1. There is at least one.
pub struct Draws(Vec<Draw>);

impl Draws {
    pub fn new(mut draws: Vec<Draw>) -> Self {
        draws.sort_by(|a, b| a.value.total_cmp(&b.value));
        let total: f64 = draws.iter().map(|draw| draw.weight).sum();
        for draw in &mut draws {
            draw.weight /= total;
        }
        Self(draws)
    }

    pub fn sd(&self) -> f64 {
        let mean = self.mean_of(|value| value);
        self.mean_of(|value| (value - mean).powi(2)).sqrt()
    }

    fn mean_of(&self, function: impl Fn(f64) -> f64) -> f64 {
        let terms = self.0.iter().map(|draw| draw.weight * function(draw.value));
        terms.sum()
    }

    /// With equal tails. It is unknown if those lie beyond the outermost draws.
    pub fn interval(&self, level: f64) -> Interval {
        if 0.5 - 0.5 * level < 1.0 / (self.0.len() + 1) as f64 {
            return Interval::UNKNOWN;
        }
        Interval::between(
            self.quantile(0.5 - 0.5 * level),
            self.quantile(0.5 + 0.5 * level),
        )
    }

    /// On average the k-th of m equal draws has k/(m + 1) of the distribution below it, so it stands there.
    fn quantile(&self, share: f64) -> f64 {
        let count = self.0.len() as f64;
        let wanted = (share * (count + 1.0) - 0.5) / count;
        let mut middle = 0.5 * self.0[0].weight;
        for pair in self.0.windows(2) {
            let gap = 0.5 * (pair[0].weight + pair[1].weight);
            if wanted <= middle + gap {
                let part = ((wanted - middle) / gap).max(0.0);
                return pair[0].value + part * (pair[1].value - pair[0].value);
            }
            middle += gap;
        }
        self.0[self.0.len() - 1].value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kth_of_99_equal_draws_is_the_kth_percentile() {
        let draw = |k: i32| Draw {
            value: k.into(),
            weight: 3.0,
        };
        let draws = Draws::new((1..100).rev().map(draw).collect());
        assert!((draws.quantile(0.025) - 2.5).abs() < 1e-9);
        assert!((draws.quantile(0.9) - 90.0).abs() < 1e-9);
        assert_eq!(draws.interval(0.9999), Interval::UNKNOWN);
    }
}
