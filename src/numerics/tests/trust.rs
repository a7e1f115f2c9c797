//! The verdict, robust noise, and whether bands hold what they claim.

use super::*;
use crate::numerics::predict::prior_draws;
use crate::parallel;

/// `n` rows to fit and `extra` new readings, from the prior of an rbf with noise.
fn drawn(n: usize, extra: usize, seed: u64) -> (Arc<Data>, Points, Vec<f64>) {
    let x = normals(n + extra, 1, seed + 10_000)
        .map(|z| 10.0 * crate::numerics::math::distribution::normal_cdf(z));
    let stage = Data::placeholder(vec![Variable::named("x")], x.clone()).unwrap();
    let curve = prior_draws(
        &model("rbf(1.5, sd=1)", &stage),
        &stage,
        &x,
        1,
        seed,
        u64::MAX,
    )
    .unwrap();
    let y: Vec<f64> = (curve + normals(n + extra, 1, seed + 20_000) * 0.3)
        .data
        .into();
    (
        data_of(x.rows(0, n).into_owned(), y[..n].to_vec(), None),
        x.rows(n, extra).into_owned(),
        y[n..].to_vec(),
    )
}

fn with_outliers() -> Arc<Data> {
    let clean = noisy(scattered(80, 1), 0.1, 5, |x| x[0].sin());
    data_of(
        clean.x.clone(),
        clean
            .y
            .iter()
            .enumerate()
            .map(|(i, y)| y + if i % 20 == 9 { 3.0 } else { 0.0 })
            .collect(),
        None,
    )
}

fn fanning() -> Arc<Data> {
    let x = scattered(150, 1);
    data_of(
        x.clone(),
        x.iter()
            .zip(&normals(150, 1, 6))
            .map(|(x, z)| x.sin() + (0.03 + 0.06 * x) * z)
            .collect(),
        None,
    )
}

#[test]
fn each_finding_fires_on_its_fault_and_goes_with_its_remedy() {
    let data = wave(100, 1);
    let with_bars = |size: f64| data_of(data.x.clone(), data.y.clone(), Some(vec![size; 100]));
    let cases = [
        ("leftover_structure", data.clone(), "linear", "rbf"),
        ("changing_scatter", fanning(), "rbf", "rbf + varying"),
        ("outliers", with_outliers(), "rbf", "rbf + student"),
        (
            "narrow_bands",
            data.clone(),
            "rbf(2, sd=1) + noise(0.1)",
            "rbf(2, sd=1)",
        ),
        (
            "excess_scatter",
            with_bars(0.1),
            "rbf(2, sd=1)",
            "rbf(2, sd=1) + noise",
        ),
    ];
    for (code, data, faulty, mended) in cases {
        assert!(
            warns(&fit(&data, faulty), code) && !warns(&fit(&data, mended), code),
            "{code}"
        );
    }
    assert!(warns(&fit(&with_bars(0.6), "rbf"), "loose_error_bars"));
    let strayed = fit(&with_outliers(), "rbf");
    assert_eq!(strayed.diagnostics().outliers().len(), 4);
    assert_eq!(strayed.diagnostics().verdict.faults().len(), 1);
    assert!(fit(&fanning(), "rbf").diagnostics().outliers().is_empty());
}

#[test]
fn findings_are_rare_on_data_from_the_model() {
    for n in [15, 60] {
        let alarmed = parallel::map(200, |seed| {
            let (data, ..) = drawn(n, 0, seed as u64);
            let fit = fit(&data, "rbf(length~1.5, sd~1) + noise(sd~0.3)");
            !fit.diagnostics().verdict.faults().is_empty()
        });
        let alarms = alarmed.into_iter().filter(|&alarmed| alarmed).count();
        assert!(alarms <= 10, "{alarms} of 200 with {n} rows");
    }
}

#[test]
fn student_noise_ignores_outliers_and_varying_noise_follows_the_scatter() {
    let at = with_outliers().x.select_rows(&[9, 29, 49, 69]);
    let worst = |text: &str| {
        fit(&with_outliers(), text)
            .predictor()
            .predict_at(&at, 0.95)
            .unwrap()
            .iter()
            .zip(&at)
            .map(|(prediction, x)| (prediction.mean - x.sin()).abs())
            .fold(0.0, f64::max)
    };
    assert!(worst("rbf + student") < 0.08 && worst("rbf") > 0.15);
    let prediction = fit(&fanning(), "rbf + varying")
        .predictor()
        .predict_at(&Points::from_vec(2, 1, vec![1.5, 8.5]), 0.95)
        .unwrap();
    assert_near(
        &[prediction[0].sd_y / 0.12, prediction[1].sd_y / 0.54],
        &[1.0, 1.0],
        0.35,
        "scatter",
    );
}

#[test]
fn a_backtest_exposes_a_model_that_cannot_forecast() {
    let data = noisy(scattered(100, 1), 0.1, 8, |x| 0.1 * x[0] * x[0]);
    let [line, parabola] = ["linear", "poly(2)"]
        .map(|text| fit(&data, text).backtest(0.2, &Control::default()).unwrap());
    assert!(line.warning().is_some() && parabola.warning().is_none());
    assert!(parabola.rows == 20 && parabola.rmse < 0.2 && line.rmse > 1.0);
}

/// docs/performance.md quotes the figures that this prints.
#[test]
fn integrating_gives_bands_that_hold_on_few_rows() {
    const SETS: usize = 150;
    let held = |integrate: bool| {
        let of_set = |seed: usize| {
            let (data, at, readings) = drawn(10 + seed % 11, 30, seed as u64);
            let prediction = fit_with(
                &data,
                "rbf",
                Options {
                    integrate,
                    ..Options::default()
                },
            )
            .predictor()
            .predict_at(&at, 0.95)
            .unwrap();
            prediction
                .iter()
                .zip(readings)
                .filter(|(prediction, y)| (prediction.lower_y..=prediction.upper_y).contains(y))
                .count()
        };
        parallel::map(SETS, of_set).into_iter().sum::<usize>() as f64 / (30 * SETS) as f64
    };
    let integrated = held(true);
    let optimised = held(false);
    println!("the 95% band held {integrated:.3} when integrated and {optimised:.3} when optimised");
    assert!((0.93..=0.97).contains(&integrated) && optimised < integrated);
}
