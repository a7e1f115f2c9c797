//! Integration over the learned values, against quadrature and closed forms.

use super::*;
use crate::numerics::inference::integrate::Marginal;
use crate::numerics::inference::starts::typical;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::{Matrix, Vector, spaced};

fn integrated(data: &Arc<Data>, text: &str) -> Fit {
    let options = Options {
        integrate: true,
        ..Options::default()
    };
    fit_with(data, text, options)
}

fn marginal(fit: &Fit, name: &str) -> Marginal {
    let model = fit.leading_model();
    let index = model.learned_index(model.find_param(name).unwrap());
    fit.tuning().chains.as_ref().unwrap().marginals[index.unwrap()]
}

/// The members' mean of a function of one value.
fn expectation(fit: &Fit, name: &str, function: impl Fn(f64) -> f64) -> f64 {
    let id = fit.leading_model().find_param(name).unwrap();
    let members = fit.inferred().ensemble.iter();
    members
        .map(|member| member.weight * function(member.model.param(id).unwrap().value))
        .sum()
}

/// The mean of a function over a grid of points with this log density.
fn quadrature<P>(grid: &[P], log_density: impl Fn(&P) -> f64, function: impl Fn(&P) -> f64) -> f64 {
    let logs: Vec<f64> = grid.iter().map(log_density).collect();
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    let weights = logs.iter().map(|log| (log - largest).exp());
    let terms = weights.clone().zip(grid).map(|(w, at)| w * function(at));
    terms.sum::<f64>() / weights.sum::<f64>()
}

fn pairs(first: &[f64], second: &[f64]) -> Vec<(f64, f64)> {
    let row = |&a: &f64| second.iter().map(move |&b| (a, b));
    first.iter().flat_map(row).collect()
}

fn log_likelihood(data: &Data, sd: f64, curve: impl Fn(f64) -> f64) -> f64 {
    let rows = data.x.iter().zip(&data.y);
    rows.map(|(&x, y)| -0.5 * ((y - curve(x)) / sd).powi(2))
        .sum()
}

fn even(rows: usize) -> Points {
    Points::from_vec(rows, 1, spaced(0.0, 10.0, rows))
}

fn peak(x: f64, centre: f64, width: f64) -> f64 {
    (-((x - centre) / width).powi(2)).exp()
}

#[test]
fn separate_modes_of_one_value_get_their_weights() {
    for (height, rule) in [
        (1.9, ", c~0..10"),
        (1.96, ", c~0..10"),
        (1.9, ""),
        (1.9, ", c~7"),
    ] {
        let two_peaks = |x: &[f64]| 2.0 * peak(x[0], 2.5, 0.7) + height * peak(x[0], 7.5, 0.7);
        let data = noisy(even(61), 0.0, 0, two_peaks);
        let text = format!("mean(2*exp(-((x-c)/0.7)^2){rule}) + noise(0.6)");
        let fit = integrated(&data, &text);
        let want = quadrature(
            &spaced(0.0, 10.0, 2000),
            |&c| log_likelihood(&data, 0.6, |x| 2.0 * peak(x, c, 0.7)),
            |&c| f64::from(c > 5.0),
        );
        let got = expectation(&fit, "mean.c", |c| f64::from(c > 5.0));
        assert!((0.01..0.3).contains(&want), "{want}");
        assert!(
            (got - want).abs() < 0.05 * want.sqrt(),
            "{text}: {got} {want}"
        );
        assert!(!warns(&fit, "not_converged"), "{text}");
    }
}

#[test]
fn a_low_wide_mode_is_weighed_against_a_high_narrow_one() {
    let two_peaks = |x: &[f64]| 2.0 * peak(x[0], 2.0, 0.3) + 0.85 * peak(x[0], 7.0, 1.5);
    let data = noisy(even(81), 0.0, 0, two_peaks);
    let fit = integrated(
        &data,
        "mean(exp(-((x-c)/w)^2)/sqrt(w), c~0..10, w~0.1..2.5) + noise(0.5)",
    );
    let grid = pairs(&spaced(0.0, 10.0, 400), &spaced(0.1, 2.5, 120));
    let log_density =
        |&(c, w): &(f64, f64)| log_likelihood(&data, 0.5, |x| peak(x, c, w) / w.sqrt());
    let share = quadrature(&grid, log_density, |&(c, _)| f64::from(c > 4.5));
    let width = quadrature(&grid, log_density, |&(_, w)| w);
    let product = quadrature(&grid, log_density, |&(c, w)| c * w);
    let centre = quadrature(&grid, log_density, |&(c, _)| c);
    assert!((0.05..0.95).contains(&share), "{share}");
    let got = [
        expectation(&fit, "mean.c", |c| f64::from(c > 4.5)),
        expectation(&fit, "mean.w", |w| w),
        fit.tuning().chains.as_ref().unwrap().covariance[(0, 1)],
    ];
    assert_near(
        &got,
        &[share, width, product - centre * width],
        0.06,
        "moments",
    );
    assert!(!warns(&fit, "not_converged"));
}

#[test]
fn signal_and_noise_are_both_weighed_on_the_example_with_two_optima() {
    let lines = include_str!("../../../data/two-optima.csv").lines();
    let rows = lines.filter_map(|line| {
        let (x, y) = line.split_once(',')?;
        x.parse::<f64>().ok().zip(y.parse::<f64>().ok())
    });
    let (x, y): (Vec<f64>, Vec<f64>) = rows.unzip();
    let data = data_of(Points::from_vec(x.len(), 1, x), y, None);
    let text = "mean(0) + rbf";
    let fit = integrated(&data, text);

    // The logarithms of the length, the amplitude and the noise, within their bounds and four sds of their priors.
    let prepared = model(text, &data);
    let centres = typical(&prepared, &data).unconstrained();
    let midpoints = |index: usize| -> Vec<f64> {
        let (low, high) = prepared.unconstrained_bounds()[index];
        let ends = spaced(
            low.max(centres[index] - 6.0),
            high.min(centres[index] + 6.0),
            31,
        );
        ends.windows(2)
            .map(|pair| 0.5 * (pair[0] + pair[1]))
            .collect()
    };
    let mut grid = Vec::new();
    for (length, sd) in pairs(&midpoints(0), &midpoints(1)) {
        let noises = midpoints(2).into_iter();
        grid.extend(noises.map(|noise| Vector::from_vec(vec![length, sd, noise])));
    }
    let log_density = |logs: &Vector| {
        let values = logs.map(f64::exp);
        let covariance = Matrix::from_fn(data.len(), data.len(), |i, j| {
            let signal = peak(data.x[i], data.x[j], values[0] * 2f64.sqrt());
            values[1].powi(2) * signal + values[2].powi(2) * f64::from(i == j)
        });
        let lower = covariance.cholesky().unwrap().unpack();
        let whitened = lower.solve_lower_triangular(&Vector::from(data.y.clone()));
        let squares = whitened.unwrap().norm_squared() + ((logs - &centres) / 1.5).norm_squared();
        -0.5 * squares - lower.diagonal().map(f64::ln).sum()
    };
    for (index, name) in ["rbf.length", "rbf.sd", "noise.sd"].into_iter().enumerate() {
        let want = quadrature(&grid, log_density, |logs| logs[index]);
        let variance = quadrature(&grid, log_density, |logs| (logs[index] - want).powi(2));
        let got = expectation(&fit, name, f64::ln);
        let got_variance = expectation(&fit, name, |value| (value.ln() - got).powi(2));
        assert!(
            (got - want).abs() < 0.15 * variance.sqrt(),
            "{name}: {got} {want}"
        );
        assert!(
            ((got_variance / variance).sqrt() - 1.0).abs() < 0.2,
            "{name}"
        );
    }
    assert!(!warns(&fit, "not_converged"));
}

#[test]
fn signs_labels_and_turns_of_a_phase_smear_no_interval() {
    let two_peaks = |x: &[f64]| peak(x[0], 3.0, 0.8) + peak(x[0], 7.0, 0.8);
    let data = noisy(even(60), 0.1, 2, two_peaks);
    let fit = integrated(&data, "mean(a*exp(-((x-c)/w)^2) + b*exp(-((x-d)/w)^2))");
    assert!(
        ["mean.c", "mean.d", "mean.w"]
            .iter()
            .all(|name| marginal(&fit, name).sd < 0.1)
    );
    assert!(!warns(&fit, "not_converged"));

    // A wave so weak that its amplitude reaches zero, and its phase goes all the way round.
    let data = noisy(even(40), 0.5, 2, |x| 0.15 * (2.0 * x[0]).sin());
    let fit = integrated(&data, "mean(a*sin(2*x + p))");
    let phase = marginal(&fit, "mean.p");
    assert!(phase.upper - phase.lower < std::f64::consts::TAU);
    assert!(!warns(&fit, "not_converged"));
}

#[test]
fn an_improper_posterior_is_named_and_a_bound_mends_it() {
    let names_improper = |fit: &Fit, name: &str| {
        let mut messages = fit.warnings().iter().map(|warning| &warning.message);
        messages.any(|message| message.contains("improper") && message.contains(name))
    };
    let barely_bent = noisy(even(30), 0.1, 1, |x| 5.0 * x[0] / (60.0 + x[0]));
    assert!(names_improper(
        &integrated(&barely_bent, "mean(v*x/(k + x))"),
        "mean.k"
    ));
    let bounded = integrated(&barely_bent, "mean(v*x/(k + x), k~0..100)");
    assert!(!warns(&bounded, "not_converged"));

    let product = integrated(&barely_bent, "mean(a*b*x + c)");
    assert!(names_improper(&product, "mean.a") && !names_improper(&product, "mean.c"));
}

/// With a flat prior on the line and on the logarithm of the noise, the band is that of least squares.
#[test]
fn a_formulas_band_is_students() {
    let data = noisy(even(12), 0.3, 4, |x| 1.0 + 0.5 * x[0]);
    let fit = integrated(&data, "mean(a + b*x) + noise(sd~0.01..10)");
    let plain = super::fit(&data, "mean(a + b*x)");
    let at = Points::from_vec(5, 1, spaced(-5.0, 15.0, 5));
    let exact = plain.predictor().predict_at(&at, 0.95).unwrap();
    for (level, tolerance) in [(0.5, 0.2), (0.95, 0.1), (0.99, 0.15)] {
        let band = fit.predictor().predict_at(&at, level).unwrap();
        for (got, want) in band.iter().zip(&exact) {
            let scale = (want.upper_f - want.mean) / critical_value(0.95, 10.0);
            let half_width = scale * critical_value(level, 10.0);
            let reaches = [got.upper_f - want.mean, want.mean - got.lower_f];
            assert_near(&reaches, &[half_width; 2], tolerance, &format!("{level}"));
        }
    }
}

#[test]
fn ordinary_fits_converge() {
    for (rows, inputs, text) in [(12, 1, "rbf"), (30, 1, "matern32 + linear"), (40, 2, "rbf")] {
        let fit = integrated(&wave(rows, inputs), text);
        let marginals = &fit.tuning().chains.as_ref().unwrap().marginals;
        assert!(
            marginals
                .iter()
                .all(|it| it.r_hat <= 1.01 && it.effective_draws >= 400.0)
        );
    }
}
