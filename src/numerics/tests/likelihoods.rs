//! Student and varying noise against values computed by other means.

use super::*;

/// A line with two wild readings.
fn strayed_line() -> Arc<Data> {
    let y = [1.1, 1.4, 2.3, 2.4, 3.2, 9.0, 3.7, 4.8, 4.9, 5.3, 2.0, 6.7];
    data_of(Points::from_fn(12, 1, |row, _| row as f64), y.into(), None)
}

/// With no kernel the bound is tight. The values are scipy's maximum of Σ `t.logpdf`.
#[test]
fn a_formula_under_student_noise_is_the_maximum_likelihood_fit() {
    let fit = fit(&strayed_line(), "mean(a + b*x) + student(dof=4)");
    let found = ["mean.a", "mean.b", "student.sd"].map(|name| value(&fit, name));
    assert_near(
        &found,
        &[1.09594332, 0.48564987, 0.64468110],
        1e-3,
        "values",
    );
    assert_near(&[fit.log_evidence()], &[-20.0782625312], 1e-6, "evidence");
}

/// With one latent value the exact posterior is an integral, which scipy's `quad` gave.
#[test]
fn the_variational_bound_lies_just_below_the_exact_evidence() {
    let fit = fit(
        &strayed_line(),
        "mean(0) + const(sd=3) + student(sd=1.5, dof=4)",
    );
    let gap = -32.1649911080 - fit.log_evidence();
    assert!((0.0..0.5).contains(&gap), "{gap}");
    let level = fit.predictor().means_at(&scattered(1, 1)).unwrap()[0];
    let exact_sd = 0.4943887;
    assert!((level - 3.3377028).abs() < 0.1 * exact_sd, "{level}");
}

/// The values are scikit-learn's, given each row's variance from scipy's `BSpline`.
#[test]
fn varying_noise_is_a_process_with_a_variance_for_each_row() {
    let text = "mean(0) + rbf(3, sd=2) + varying(4, sd=[0.2, 0.5, 2, 1])";
    let fit = fit(&strayed_line(), text);
    assert_near(&[fit.log_evidence()], &[-38.8773902007], 1e-9, "evidence");
    let points = Points::from_vec(2, 1, vec![2.5, 8.2]);
    let predictions = fit.predictor().predict_at(&points, 0.95).unwrap();
    let found: Vec<f64> = (predictions.iter())
        .flat_map(|at| [at.mean, at.sd_f, at.sd_y])
        .collect();
    let expected = [
        2.45548207, 0.23213956, 0.44228495, 4.86739762, 0.68247059, 1.72054724,
    ];
    assert_near(&found, &expected, 1e-7, "predictions");
}

#[test]
fn integrating_keeps_the_heavy_tails() {
    let data = strayed_line();
    let text = "mean(1.1 + 0.49*x) + student(sd~0.6..0.7, dof=3)";
    let half_width = |integrate: bool| {
        let options = Options {
            integrate,
            ..Options::default()
        };
        let fit = fit_with(&data, text, options);
        let at = fit.predictor().predict_at(&scattered(1, 1), 0.999).unwrap()[0];
        (at.upper_y - at.mean) / at.sd_y
    };
    // t₃(0.9995)/√3 = 7.46, where a normal has 3.29.
    assert_near(
        &[half_width(false), half_width(true)],
        &[7.46, 7.46],
        0.01,
        "sds",
    );
}
