//! Rows that are limits.

use super::kernels::gradients::assert_gradient;
use super::*;
use crate::numerics::data::Side;

/// Each y at or under `floor` becomes a limit there.
fn censored(data: &Data, floor: f64) -> Arc<Data> {
    let below = (0..data.len()).filter(|&row| data.y[row] <= floor);
    let readings = Observations::readings(data.y.iter().map(|y| y.max(floor)).collect(), None);
    observed(
        data,
        readings.with_limits(below.map(|row| (row, Side::Below))),
    )
}

/// The values are scipy's maximum of Σ `norm.logpdf` + Σ `norm.logcdf`.
#[test]
fn a_formula_or_least_squares_is_the_tobit_fit() {
    let y = [
        5.1, 4.2, 4.4, 3.1, 3.3, 2.2, 2.5, 1.2, 1.6, 0., 0., 1.1, 0., 0.,
    ];
    let data = censored(
        &data_of(Points::from_fn(14, 1, |row, _| row as f64), y.into(), None),
        1.0,
    );
    for fit in lines_through(&data) {
        let line = fit
            .predictor()
            .means_at(&Points::from_column_slice(2, 1, &[0.0, 1.0]))
            .unwrap();
        let found = [line[0], line[1] - line[0], value(&fit, "noise.sd")];
        assert_near(
            &found,
            &[4.741_772, -0.410_302_76, 0.452_916_72],
            1e-3,
            &fit.model(),
        );
        assert_near(&[fit.log_evidence()], &[-7.414_774_853], 1e-6, &fit.model());
    }
}

#[test]
fn gradients_match_finite_differences() {
    let data = censored(&wave(50, 1), 0.0);
    for text in [
        "rbf + noise",
        "mean(a + b*x, a~0.3, b~0.1) + matern32 + noise",
    ] {
        assert_gradient(&model(text, &data), &data, &Options::default(), 5e-3);
    }
}

#[test]
fn the_default_fit_dips_below_a_limit() {
    let fit = fit(
        &censored(&noisy(scattered(80, 1), 0.1, 1, |x| x[0].sin()), -0.5),
        "auto",
    );
    let trough = fit
        .predictor()
        .means_at(&Points::from_element(1, 1, 4.7))
        .unwrap()[0];
    assert!((-1.3..-0.75).contains(&trough), "{trough}");
    assert!(fit.diagnostics().verdict.faults().is_empty());
}

#[test]
fn a_slopes_interval_holds_its_share() {
    let sets = simulated_sets(60);
    let holds_slope = |&seed: &u64| {
        let data = censored(
            &noisy(scattered(40, 1), 0.5, seed, |x| 3.0 - 0.3 * x[0]),
            1.2,
        );
        holds(fit(&data, "mean(a + b*x)"), "mean.b", -0.3)
    };
    assert_holds_95_percent(
        (0..sets as u64).filter(holds_slope).count(),
        sets,
        "a slope with 40% limits",
    );
}
