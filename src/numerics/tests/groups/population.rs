//! Parameters that are drawn from a population.

use super::{estimate, point};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Slice, rows_by_group};
use crate::numerics::fit::{Fit, fit_text};
use crate::numerics::inference::Options;
use crate::numerics::inference::objective::Objective;
use crate::numerics::math::random::normals;
use crate::numerics::math::stats::argmax;
use crate::numerics::math::{Matrix, Vector, column, spaced};
use crate::numerics::predict::Question;
use crate::numerics::tests::{
    assert_holds_95_percent, assert_near, fit, grouped, model, simulated_sets, value,
};
use crate::parallel;
use std::f64::consts::TAU;
use std::sync::Arc;

const GROWTH: &str = "K/(1 + exp(-(x - t0)/s))";

fn logistic(top: f64, middle: f64, x: f64) -> f64 {
    top / (1.0 + (-(x - middle) / 1.5).exp())
}

/// The tops and the middles both vary.
fn herd(groups: usize, seed: u64) -> Arc<Data> {
    let deviations = normals(groups, 2, 1000 + seed);
    grouped(groups, 8, 0.3, seed, |group, x| {
        logistic(
            10.0 + 1.5 * deviations[(group, 0)],
            5.0 + 0.5 * deviations[(group, 1)],
            x,
        )
    })
}

fn lines() -> Arc<Data> {
    let deviations = normals(5, 2, 7);
    grouped(5, 6, 0.4, 3, |group, x| {
        1.0 + deviations[(group, 0)] + (2.0 + 0.3 * deviations[(group, 1)]) * x
    })
}

const LINES: &str =
    "curve(a + b*x, vary=[a, b], a=1.2, b=1.9, a.spread=0.8, b.spread=0.25) + noise(0.5)";

/// The covariance under `LINES` of the curves at two rows of points.
fn covariance_of_lines(left: &Matrix, right: &Matrix) -> Matrix {
    Matrix::from_fn(left.nrows(), right.nrows(), |i, j| {
        f64::from(left[(i, 1)] == right[(j, 1)]) * (0.64 + 0.0625 * left[(i, 0)] * right[(j, 0)])
    })
}

#[test]
fn a_linear_population_is_the_gaussian_process_that_it_equals() {
    let data = lines();
    let rows = data.len();
    let fit = fit(&data, LINES);
    let covariance = covariance_of_lines(&data.x, &data.x) + Matrix::identity(rows, rows) * 0.25;
    let residuals = Vector::from_fn(rows, |row, _| data.y[row] - 1.2 - 1.9 * data.x[(row, 0)]);
    let inverse = covariance.clone().try_inverse().unwrap();
    let alpha = &inverse * &residuals;
    let evidence =
        -0.5 * (residuals.dot(&alpha) + covariance.determinant().ln() + rows as f64 * TAU.ln());
    assert_near(&[fit.log_evidence()], &[evidence], 1e-10, "evidence");
    assert!(fit.summary().exact);

    for group in [2, 5] {
        let at = point(12.0, group);
        let cross = covariance_of_lines(&at, &data.x);
        let mean = 1.2 + 1.9 * 12.0 + (&cross * &alpha)[0];
        let variance = (covariance_of_lines(&at, &at) - &cross * &inverse * cross.transpose())[0];
        let found = fit.predictor().predict_at(&at, 0.95).unwrap()[0];
        assert_near(
            &[found.mean, found.sd_f],
            &[mean, variance.sqrt()],
            1e-8,
            "prediction",
        );
    }
    let left_out: Vec<f64> = (0..rows)
        .map(|row| alpha[row] / inverse[(row, row)])
        .collect();
    assert_near(
        &fit.diagnostics().left_out.as_ref().unwrap().residuals,
        &left_out,
        1e-8,
        "left out",
    );
}

/// With the means learned, that is generalised least squares, in which a line's slope is one group's `b`.
#[test]
fn a_group_knows_its_slope_as_well_as_its_parameter() {
    let data = lines();
    let fit = fit(&data, "curve(a + b*x, vary=[a, b])");
    let slice = Slice {
        along: 0,
        held: vec![0.0, 3.0],
    };
    let slope = &fit.ask(Question::Slope(4.0), &slice, 0.95).unwrap().answers[0];
    let own = &fit.group_summaries(1)[3].values[1];
    assert_eq!(own.name, "curve.b");
    let wanted = [own.value.unwrap(), own.sd.unwrap()];
    assert_near(&[slope.value, slope.sd.unwrap()], &wanted, 1e-6, "slope");
    let area = &fit
        .ask(Question::Area(2.0, 6.0), &slice, 0.95)
        .unwrap()
        .answers[0];
    let middle = fit.predictor().predict_at(&point(4.0, 3), 0.95).unwrap()[0];
    assert_near(
        &[area.value, area.sd.unwrap()],
        &[4.0 * middle.mean, 4.0 * middle.sd_f],
        1e-6,
        "area",
    );
}

#[test]
fn a_row_is_left_out_as_a_refit_would_leave_it() {
    let data = lines();
    let text = "curve(a + b*x, vary=[a, b], a.spread=0.8, b.spread=0.25) + noise(0.5)";
    let whole = fit(&data, text);
    let row = 17;
    let others: Vec<usize> = (0..data.len()).filter(|&other| other != row).collect();
    let refit = fit(&Arc::new(data.subset(&others)), text);
    let wanted = refit
        .predictor()
        .predict_at(&data.natural_points(&[row]), 0.95)
        .unwrap()[0];
    let left_out = whole.diagnostics().left_out.as_ref().unwrap();
    let found = [
        data.y[row] - left_out.residuals[row],
        left_out.variances[row].sqrt(),
    ];
    assert_near(&found, &[wanted.mean, wanted.sd_y], 1e-4, "left out");
}

#[test]
fn the_evidence_of_a_nonlinear_population_is_near_its_integral() {
    let data = herd(6, 1);
    let text = format!("curve({GROWTH}, vary=[t0], K=10, t0=5, s=1.5, t0.spread=0.6) + noise(1)");
    let curve = |u: f64, row: usize| logistic(10.0, 5.0 + 0.6 * u, data.x[(row, 0)]);
    let step = 1e-4;
    let grid = spaced(-6.0, 6.0, 120_001);
    let mut integral = 0.0;
    let mut laplace = 0.0;
    for (_, rows) in rows_by_group(&data.x, 1) {
        let log_density = |&u: &f64| {
            let squares = rows
                .iter()
                .map(|&row| (data.y[row] - curve(u, row)).powi(2));
            -0.5 * (u * u + squares.sum::<f64>() + (rows.len() + 1) as f64 * TAU.ln())
        };
        let heights: Vec<f64> = grid.iter().map(log_density).collect();
        integral += (step * heights.iter().map(|height| height.exp()).sum::<f64>()).ln();

        let mode = grid[argmax(heights)];
        let slope =
            |&row: &usize| (curve(mode + step, row) - curve(mode - step, row)) / (2.0 * step);
        let curvature = 1.0 + rows.iter().map(|row| slope(row).powi(2)).sum::<f64>();
        laplace += log_density(&mode) + 0.5 * (TAU / curvature).ln();
    }
    let found = fit(&data, &text).log_evidence();
    assert!((found - laplace).abs() < 1e-3, "{found} against {laplace}");
    // The curvature is Gauss and Newton's, which with noise this large costs each group a few hundredths.
    assert!(
        (found - integral).abs() < 6.0 * 0.05,
        "{found} against {integral}"
    );
}

#[test]
fn the_gradient_is_that_of_differences() {
    let data = herd(5, 2);
    let control = &Control::default();
    for (scopes, noise) in [
        ("vary=[K, t0]", "noise"),
        ("vary=[t0, s], each=[K]", "varying"),
    ] {
        let model = model(
            &format!("curve({GROWTH}, {scopes}, K~9, t0~5.5, s~1.3) + {noise}"),
            &data,
        );
        let objective = &mut Objective::new(&data, &Options::default(), control);
        let gradient = objective.quadratic_model(&model).unwrap().gradient;
        let difference = |index: usize| {
            let [before, after] = [-1e-4, 1e-4].map(|step| {
                let mut point = model.unconstrained();
                point[index] += step;
                objective.value(&model.with_unconstrained(&point)).unwrap()
            });
            (after - before) / 2e-4
        };
        let differences: Vec<f64> = (0..gradient.len()).map(difference).collect();
        assert_near(gradient.as_slice(), &differences, 1e-4, scopes);
    }
}

#[test]
fn a_population_is_recovered_and_repeats_from_its_text() {
    let data = herd(150, 3);
    let first = fit(&data, &format!("curve({GROWTH}, vary=[K, t0])"));
    let names = [
        "curve.K",
        "curve.t0",
        "curve.s",
        "curve.K.spread",
        "curve.t0.spread",
        "noise.sd",
    ];
    for (name, truth) in names.into_iter().zip([10.0, 5.0, 1.5, 1.5, 0.5, 0.3]) {
        let errors = (value(&first, name) - truth) / estimate(&first, name).sd.unwrap();
        assert!(errors.abs() < 3.0, "{name}: {errors}");
    }
    let again = fit(&data, &first.model());
    assert!((again.log_evidence() - first.log_evidence()).abs() < 1e-6);
}

#[test]
fn what_would_tie_groups_together_is_refused() {
    let text = "curve(a*x, vary=[a]) + rbf";
    let refused = fit_text(&lines(), text, &Options::default(), &Control::default());
    assert!(
        refused
            .err()
            .unwrap()
            .to_string()
            .contains("cannot be added to rbf")
    );
}

#[test]
fn the_intervals_of_a_small_population_hold() {
    let sets = simulated_sets(120);
    let groups = 6;
    let outcomes = parallel::map(sets, |set| {
        let tops = normals(groups + 1, 1, 5000 + set as u64).map(|u| 10.0 + 1.5 * u);
        let data = grouped(groups, 8, 0.3, set as u64, |group, x| {
            logistic(tops[group], 5.0, x)
        });
        let fit: Fit = fit(
            &data,
            &format!("curve({GROWTH}, vary=[K], K~10, t0~5, s~1.5)"),
        );
        let fit = fit.with_intervals(&Control::default()).unwrap();
        let holds = |name, truth| !estimate(&fit, name).interval.excludes(truth);
        let band_holds = |group: usize| {
            let band = fit
                .predictor()
                .predict_at(&point(8.0, group), 0.95)
                .unwrap()[0];
            (band.lower_f..band.upper_f).contains(&logistic(column(&tops, 0)[group], 5.0, 8.0))
        };
        let own = fit.group_summaries(1)[0].values[0].interval;
        [
            holds("curve.K", 10.0),
            holds("curve.K.spread", 1.5),
            holds("curve.t0", 5.0),
            !own.excludes(tops[0]),
            band_holds(0),
            band_holds(groups),
        ]
    });
    let kinds = [
        "mean",
        "spread",
        "shared value",
        "group's value",
        "group's curve",
        "new group's curve",
    ];
    for (kind, what) in kinds.into_iter().enumerate() {
        let held = outcomes.iter().filter(|outcome| outcome[kind]).count();
        assert_holds_95_percent(held, sets, &format!("a population of 6: {what}"));
    }
}
