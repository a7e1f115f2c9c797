//! Summaries and orderings of samples.
//!
//! Each closure given to a sort compiles a new copy of the sort, so the whole crate shares the ones here.

/// The mean, which for equal values is exactly that value; 0 for none.
pub fn mean(values: &[f64]) -> f64 {
    let first = values.first().copied().unwrap_or(0.0);
    let excess: f64 = values.iter().map(|value| value - first).sum();
    first + excess / values.len().max(1) as f64
}

/// The root mean square distance from `centre`.
pub fn rms_about(values: &[f64], centre: f64) -> f64 {
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / values.len().max(1) as f64).sqrt()
}

/// The standard deviation, dividing by n.
pub fn sd(values: &[f64]) -> f64 {
    rms_about(values, mean(values))
}

/// The least and the greatest, passing over NaN; (∞, −∞) for none.
pub fn min_max(values: &[f64]) -> (f64, f64) {
    let mut min = f64::INFINITY;
    let mut max = f64::NEG_INFINITY;
    for &value in values {
        min = min.min(value);
        max = max.max(value);
    }
    (min, max)
}

/// The value with this share of the others below it. Reorders `values`, which must not be empty.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = (share * (values.len() - 1) as f64).round() as usize;
    let (_, value, _) = values.select_nth_unstable_by(rank, f64::total_cmp);
    *value
}

/// Puts the values in rising order.
pub fn sort(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}

/// The indices of `values` in rising order of value; ties keep their order.
pub fn argsort(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}

/// From 0 for the smallest value, and equal values share their mean rank.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for ties in argsort(values).chunk_by(|&a, &b| values[a] == values[b]) {
        for &index in ties {
            ranks[index] = below as f64 + 0.5 * (ties.len() - 1) as f64;
        }
        below += ties.len();
    }
    ranks
}

/// The index of the first largest value; 0 for none.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> usize {
    let mut best = 0;
    let mut largest = f64::NEG_INFINITY;
    for (index, value) in values.into_iter().enumerate() {
        if value > largest {
            best = index;
            largest = value;
        }
    }
    best
}

/// The correlation of a series with itself `lag` steps on: Σ (xᵢ − x̄)(xᵢ₊ₗ − x̄) / Σ (xᵢ − x̄)².
pub fn autocorrelation(values: &[f64], lag: usize) -> f64 {
    let centre = mean(values);
    let autocovariance = |lag: usize| -> f64 {
        let pairs = values.iter().zip(values.iter().skip(lag));
        pairs.map(|(a, b)| (a - centre) * (b - centre)).sum()
    };
    autocovariance(lag) / autocovariance(0).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries_of_a_small_sample() {
        let mut values = [2.0, 4.0, 4.0, 9.0, 4.0, 5.0, 5.0, 7.0];
        assert_eq!(mean(&values), 5.0);
        assert_eq!(sd(&values), 2.0);
        assert_eq!(min_max(&values), (2.0, 9.0));
        assert_eq!(argmax(values), 3);
        assert_eq!(autocorrelation(&values, 1), -4.0 / 32.0);
        assert_eq!(argsort(&values), [0, 1, 2, 4, 5, 6, 7, 3]);
        assert_eq!(ranks(&[7.0, 1.0, 7.0, 9.0]), [1.5, 0.0, 1.5, 3.0]);
        assert_eq!(quantile(&mut values, 0.85), 7.0);
        sort(&mut values);
        assert_eq!(values, [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]);
    }

    #[test]
    fn equal_values_have_no_spread_at_all() {
        assert_eq!(mean(&[0.1; 7]), 0.1);
        assert_eq!(sd(&[0.1; 7]), 0.0);
        assert_eq!(autocorrelation(&[0.1; 7], 1), 0.0);
    }
}
