//! Formulas with kinks and steps, against a search of every gap between the rows.

use super::*;
use crate::numerics::math::{Matrix, linalg, spaced};
use crate::numerics::tests::{fit, noisy, value, warns};

fn on_a_grid(rows: usize, seed: u64, curve: impl Fn(f64) -> f64) -> Arc<Data> {
    let x = Points::from_vec(rows, 1, spaced(0.0, 10.0, rows));
    noisy(x, 0.4, seed, |x| curve(x[0]))
}

/// The place, among `places`, at which a + b × shape(x − place) fits best.
fn best_place(data: &Data, places: &[f64], shape: fn(f64) -> f64) -> f64 {
    let misfit = |place: f64| {
        let design = Matrix::from_fn(data.len(), 2, |row, j| {
            shape(data.x[row] - place).powi(j as i32)
        });
        let y = Matrix::from_column_slice(data.len(), 1, &data.y);
        linalg::qr_triangle(&design, &y)[(2, 2)].abs()
    };
    let by_misfit = |a: &f64, b: &f64| misfit(*a).total_cmp(&misfit(*b));
    places.iter().copied().min_by(by_misfit).unwrap()
}

#[test]
fn a_kink_converges_even_on_a_row() {
    let mut on_a_row = 0;
    for seed in 0..12 {
        let data = on_a_grid(21, seed, |x| (x - 6.0).max(0.0));
        let want = best_place(&data, &spaced(4.0, 8.0, 801), |u| u.max(0.0));
        on_a_row += usize::from((2.0 * want).fract() == 0.0);
        let hinge = fit(&data, "a + b*max(0, x - k)");
        assert!((value(&hinge, "curve.k") - want).abs() < 0.005, "{seed}");
        // Here the kink depends on all three parameters.
        let lines = fit(&data, "max(a, b + c*x)");
        assert!(
            !warns(&hinge, "not_converged") && !warns(&lines, "not_converged"),
            "{seed}"
        );
    }
    assert!(on_a_row > 0);
}

#[test]
fn a_step_is_found_in_the_middle_of_its_gap_from_any_start() {
    for seed in 0..6 {
        let data = on_a_grid(101, seed, |x| f64::from(x > 6.33));
        let want = best_place(&data, &spaced(0.05, 9.95, 100), |u| f64::from(u >= 0.0));
        for text in ["a + b*step(x - k)", "a + b*step(x - k), k~2"] {
            assert!(
                (value(&fit(&data, text), "curve.k") - want).abs() < 1e-9,
                "{seed}: {text}"
            );
        }
    }
}
