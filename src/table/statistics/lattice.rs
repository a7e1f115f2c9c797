//! The even steps on which whole, rounded or regularly sampled values lie.

/// Fewer values lie on some lattice by chance.
const FEWEST_POINTS: usize = 4;
/// A value may miss its point by this share of a step, as the first days of months and rounded twelfths do.
const TOLERANCE: f64 = 0.1;

/// The step, of distinct values in ascending order. It starts as their least gap, and is refined along the way.
pub fn step_of(points: &[f64]) -> Option<f64> {
    if points.len() < FEWEST_POINTS {
        return None;
    }
    let gaps = points.array_windows().map(|[low, high]| high - low);
    let mut step = gaps.clone().fold(f64::INFINITY, f64::min);
    let mut steps = 0.0;
    for (gap, point) in gaps.zip(&points[1..]) {
        steps += (gap / step).round();
        step = (point - points[0]) / steps;
    }
    let is_on_it = |point: &f64| {
        let place = (point - points[0]) / step;
        (place - place.round()).abs() <= TOLERANCE
    };
    points.iter().all(is_on_it).then_some(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lattice_may_have_holes_and_rounding() {
        assert_eq!(step_of(&[1.0, 1.25, 2.0, 7.5]), Some(0.25));
        let twelfths = Vec::from_iter((0..=240).map(|k| (f64::from(k) / 0.012).round() / 1e3));
        assert_eq!(step_of(&twelfths), Some(20.0 / 240.0));
        assert_eq!(step_of(&[0.0, 1.0, 2.4, 3.9, 5.1]), None);
    }
}
