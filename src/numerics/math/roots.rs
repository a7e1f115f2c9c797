//! Roots of a function of one variable, within a bracket.

/// A guard only: a smooth function takes about ten steps, and a jump about sixty.
const MAX_BRENT_STEPS: usize = 300;

#[derive(Clone, Copy)]
struct Sample {
    x: f64,
    y: f64,
}

/// A root of `f` between `low` and `high`, to within `tolerance` plus rounding. None if `f` has the same sign at
/// both ends, or is NaN where it is tried.
///
/// Brent's method (Algorithms for Minimization without Derivatives, 1973, chapter 4) interpolates while that
/// shrinks the steps fast enough, and otherwise bisects.
pub fn brent(f: &mut dyn FnMut(f64) -> f64, low: f64, high: f64, tolerance: f64) -> Option<f64> {
    let mut sample = |x: f64| Some(Sample { x, y: f(x) }).filter(|sample| !sample.y.is_nan());
    let mut previous = sample(low)?;
    let mut best = sample(high)?;
    if same_sign(previous.y, best.y) {
        return None;
    }
    // The root always lies between `best` and `opposite`.
    let mut opposite = previous;
    let mut step = best.x - previous.x;
    let mut earlier_step = step;
    for _ in 0..MAX_BRENT_STEPS {
        if opposite.y.abs() < best.y.abs() {
            previous = best;
            std::mem::swap(&mut best, &mut opposite);
        }
        let least_step = 2.0 * f64::EPSILON * best.x.abs() + 0.5 * tolerance;
        let to_middle = 0.5 * (opposite.x - best.x);
        if to_middle.abs() <= least_step || best.y == 0.0 {
            break;
        }

        let proposal = interpolated_step(previous, best, opposite);
        let is_improving = earlier_step.abs() >= least_step && best.y.abs() < previous.y.abs();
        let is_inside = (0.0..1.5).contains(&(proposal / to_middle));
        if is_improving && is_inside && proposal.abs() < 0.5 * earlier_step.abs() {
            earlier_step = step;
            step = proposal;
        } else {
            earlier_step = to_middle;
            step = to_middle;
        }

        previous = best;
        best = sample(best.x + step.abs().max(least_step).copysign(to_middle))?;
        if same_sign(best.y, opposite.y) {
            opposite = previous;
            step = best.x - previous.x;
            earlier_step = step;
        }
    }
    Some(best.x)
}

fn same_sign(a: f64, b: f64) -> bool {
    (a > 0.0 && b > 0.0) || (a < 0.0 && b < 0.0)
}

/// From `b` to the root of the inverse quadratic through three samples, or of the secant if two are the same.
fn interpolated_step(a: Sample, b: Sample, c: Sample) -> f64 {
    let s = b.y / a.y;
    if a.x == c.x {
        return (c.x - b.x) * s / (s - 1.0);
    }
    let q = a.y / c.y;
    let r = b.y / c.y;
    let numerator = s * ((c.x - b.x) * q * (q - r) - (b.x - a.x) * (r - 1.0));
    -numerator / ((q - 1.0) * (r - 1.0) * (s - 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The root, and the number of evaluations.
    fn solve(f: fn(f64) -> f64, low: f64, high: f64) -> (Option<f64>, usize) {
        let mut calls = 0;
        let mut counted = |x: f64| {
            calls += 1;
            f(x)
        };
        (brent(&mut counted, low, high, 1e-14), calls)
    }

    #[test]
    fn smooth_roots_take_few_steps_from_either_side() {
        for (low, high) in [(0.0, 3.0), (3.0, 0.0)] {
            let (root, calls) = solve(|x| x.cos() - x, low, high);
            assert!((root.unwrap() - 0.739_085_133_215_160_7).abs() < 1e-14);
            assert!(calls <= 10, "{calls}");
            let (root, calls) = solve(|x| x.powi(3) - 2.0 * x - 5.0, low, high);
            assert!((root.unwrap() - 2.094_551_481_542_326_5).abs() < 1e-14);
            assert!(calls <= 12, "{calls}");
        }
    }

    #[test]
    fn jumps_flat_roots_and_infinities_are_still_found() {
        let hard: [fn(f64) -> f64; 3] = [
            |x| (x - 0.3).signum(),
            |x| (x - 0.3).powi(9),
            |x| (x / 0.3).ln(),
        ];
        for f in hard {
            assert!((solve(f, 0.0, 7.0).0.unwrap() - 0.3).abs() < 1e-13);
        }
    }

    #[test]
    fn an_end_may_be_the_root_but_there_must_be_a_bracket() {
        assert_eq!(solve(|x| x, 0.0, 1.0).0, Some(0.0));
        assert_eq!(solve(|x| x - 1.0, 0.0, 1.0).0, Some(1.0));
        assert_eq!(solve(|x| x + 1.0, 0.0, 1.0).0, None);
        assert_eq!(solve(f64::ln, -1.0, 2.0).0, None);
    }
}
