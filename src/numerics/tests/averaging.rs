//! The default model, on data whose truth is known.

use super::*;
use crate::numerics::inference::Method;
use crate::numerics::math::spaced;
use crate::numerics::model::Style;
use crate::numerics::param::Role;
use crate::numerics::predict::Prediction;
use crate::numerics::thresholds::{MOST_DENSE_ROWS, MOST_ROWS_TO_TUNE_DENSELY};
use std::f64::consts::TAU;

fn outline(fit: &Fit) -> String {
    fit.leading_model().text(Style::Outline)
}

fn along(xs: &[f64]) -> Points {
    Points::from_column_slice(xs.len(), 1, xs)
}

/// 0, 1, 2, ...
fn counted(rows: usize) -> Points {
    Points::from_fn(rows, 1, |row, _| row as f64)
}

fn predicted(fit: &Fit, x: f64) -> Prediction {
    fit.predictor().predict_at(&along(&[x]), 0.95).unwrap()[0]
}

/// Those of the leading model, the shortest first.
fn periods(fit: &Fit) -> Vec<f64> {
    let params = fit.leading_model().params();
    let periods = params.filter(|param| matches!(param.role, Role::Period));
    let mut periods: Vec<f64> = periods.map(|param| param.value).collect();
    periods.sort_by(f64::total_cmp);
    periods
}

fn random_walk(rows: usize, seed: u64) -> Vec<f64> {
    let mut level = 0.0;
    let step = |step: &f64| {
        level += step;
        level
    };
    normals(rows, 1, seed).iter().map(step).collect()
}

#[test]
fn plain_shapes_are_told_apart() {
    let chosen =
        |curve: fn(&[f64]) -> f64| outline(&fit(&noisy(scattered(120, 1), 0.2, 9, curve), "auto"));
    assert_eq!(chosen(|_| 0.0), "const + noise");
    assert_eq!(chosen(|x| 0.3 * x[0] - 1.0), "const + linear + noise");
    assert_eq!(
        chosen(|x| 3.0 * (-(x[0] - 4.0).powi(2) / 4.0).exp()),
        "const + rbf + noise"
    );
    assert!(chosen(|x| 0.05 * x[0] * x[0] + (6.0 * x[0]).sin()).contains("periodic"));
}

#[test]
fn beside_error_bars_noise_is_added_only_if_they_are_too_small() {
    let line = noisy(scattered(60, 1), 0.2, 9, |x| 0.3 * x[0] - 1.0);
    let chosen = |bar: f64| {
        let data = data_of(line.x.clone(), line.y.to_vec(), Some(vec![bar; 60]));
        outline(&fit(&data, "auto"))
    };
    assert_eq!(chosen(0.2), "const + linear");
    assert_eq!(chosen(0.05), "const + linear + noise");
}

#[test]
fn a_dilution_series_is_fitted_in_decades_with_or_without_a_blank() {
    let response = |dose: f64| 100.0 / (1.0 + dose / 0.2);
    let diluted: Vec<f64> = (0..11).map(|step| 100.0 / 3f64.powi(step)).collect();
    for doses in [diluted.clone(), [diluted, vec![0.0]].concat()] {
        let data = noisy(along(&doses), 1.5, 3, |x| response(x[0]));
        let between = predicted(&fit(&data, "auto"), 6.0);
        assert!((between.mean - response(6.0)).abs() < 3.0, "{between:?}");
    }
}

#[test]
fn a_power_law_is_a_line_in_logarithms_and_extends_as_one() {
    let xs: Vec<f64> = spaced(0.0, 7.0, 20).into_iter().map(f64::exp).collect();
    let in_logs = noisy(along(&xs), 0.05, 4, |x| 1.5 * x[0].ln());
    let y = in_logs.y.iter().map(|z| z.exp()).collect();
    let fit = fit(&data_of(in_logs.x.clone(), y, None), "auto");
    assert_eq!(outline(&fit), "logs(x, y) + const + linear + noise");
    let beyond = predicted(&fit, 3000.0).mean;
    assert_near(&[beyond], &[3000f64.powf(1.5)], 0.1, "beyond the data");
}

#[test]
fn two_cycles_are_found_at_once_and_neither_as_an_alias() {
    let curve = |x: f64| (TAU * x / 7.0).sin() + 2.0 * (TAU * x / 43.0).cos() + 0.01 * x;
    let fit = fit(&noisy(counted(260), 0.3, 5, |x| curve(x[0])), "auto");
    assert_near(&periods(&fit), &[7.0, 43.0], 0.01, "periods");
    for x in [100.5, 280.5] {
        assert!((predicted(&fit, x).mean - curve(x)).abs() < 0.5, "at {x}");
    }
}

#[test]
fn a_random_walk_has_no_cycle_and_its_band_keeps_widening() {
    for seed in 0..4 {
        let fit = fit(&data_of(counted(150), random_walk(150, seed), None), "auto");
        assert!(periods(&fit).is_empty(), "seed {seed}");
        let near = predicted(&fit, 159.0).sd_y;
        let far = predicted(&fit, 309.0).sd_y;
        assert!(far > 2.5 * near, "seed {seed}: {near} and {far}");
    }
}

#[test]
fn a_peak_too_narrow_for_a_sample_of_the_rows_is_kept() {
    let peak = |x: f64| 8.0 * (-0.5 * ((x - 1234.0) / 2.0).powi(2)).exp();
    let data = noisy(counted(3000), 0.3, 6, |x| (x[0] / 500.0).sin() + peak(x[0]));
    let top = predicted(&fit(&data, "auto"), 1234.0).mean;
    assert!(top > 6.0, "{top}");
}

#[test]
fn the_units_of_the_columns_change_nothing() {
    let data = wave(25, 1);
    let band = |x_unit: f64, y_unit: f64| {
        let y = data.y.iter().map(|y| y_unit * y).collect();
        let fit = fit(&data_of(&data.x * x_unit, y, None), "auto");
        let at = predicted(&fit, 11.0 * x_unit);
        [at.lower_y / y_unit, at.upper_y / y_unit]
    };
    // Neither unit of x allows a period of 1, which plain numbers are expected to have.
    assert_near(&band(1e-3, 1e6), &band(1e3, 1.0), 0.02, "band");
}

#[test]
fn the_leading_model_can_be_typed_and_is_all_that_plugging_in_keeps() {
    let data = noisy(counted(30), 0.05, 7, |x| (0.15 * x[0]).exp());
    let averaged = fit(&data, "auto");
    let typed = fit(&data, &averaged.model());
    let evidence = [typed.log_evidence()];
    assert_near(&evidence, &[averaged.log_evidence()], 1e-9, "evidence");
    let options = Options {
        plug_in: true,
        ..Options::default()
    };
    let plugged = fit_with(&data, "auto", options);
    assert_eq!(plugged.model(), averaged.model());
    assert_eq!(plugged.predictor().models().count(), 1);
    assert!(averaged.predictor().models().count() > 10);
    let weights = averaged.structures().into_iter().map(|it| it.weight);
    assert_near(&[weights.sum()], &[1.0], 1e-6, "weights");
}

#[test]
fn a_refit_chooses_again_from_its_own_rows() {
    let data = noisy(scattered(60, 1), 0.1, 8, |x| (x[0] - 6.0).max(0.0).powi(2));
    let whole = fit(&data, "auto");
    let level_part: Vec<usize> = (0..60).filter(|&row| data.x[(row, 0)] < 6.0).collect();
    let refit = whole.refit(&level_part, &Control::default()).unwrap();
    assert_eq!(outline(&refit), "const + noise");
}

/// Whether the band from all but the last row holds that one.
fn holds_last(x: Points, mut y: Vec<f64>) -> bool {
    let last = y.pop().unwrap();
    let rows = y.len();
    let data = data_of(x.rows(0, rows).into_owned(), y, None);
    let band = predicted(&fit(&data, "auto"), x[(rows, 0)]);
    (band.lower_y..=band.upper_y).contains(&last)
}

#[test]
fn the_band_holds_on_ten_rows_of_a_curve_and_is_not_idly_wide() {
    const NOISE: f64 = 0.2;
    const NEW_ROWS: usize = 40;
    let sets = simulated_sets(50);
    let mut held = 0;
    let mut width = 0.0;
    for set in 0..sets {
        let phase = TAU * low_discrepancy(set, 1);
        let curve = |x: &[f64]| (5.0 * x[0] + phase).sin();
        let x = Points::from_fn(10, 1, |row, _| low_discrepancy(10 * set + row, 0));
        let fit = fit(&noisy(x, NOISE, set as u64, curve), "auto");
        let new_x = along(&spaced(0.05, 0.95, NEW_ROWS));
        let new = noisy(new_x, NOISE, (sets + set) as u64, curve);
        let bands = fit.predictor().predict_at(&new.x, 0.95).unwrap();
        for (band, y) in bands.iter().zip(new.y.iter()) {
            held += usize::from((band.lower_y..=band.upper_y).contains(y));
            width += band.upper_y - band.lower_y;
        }
    }
    let count = (sets * NEW_ROWS) as f64;
    let share = held as f64 / count;
    assert!((0.92..0.99).contains(&share), "{share}");
    let width_if_known = 2.0 * 1.96 * NOISE;
    assert!(width / count < 2.0 * width_if_known, "{}", width / count);
}

#[test]
fn the_band_holds_ten_steps_beyond_a_random_walk() {
    let sets = simulated_sets(50);
    let holds = |&set: &usize| {
        let mut y = random_walk(35, set as u64);
        y.drain(25..34);
        let mut x = counted(26);
        x[(25, 0)] = 34.0;
        holds_last(x, y)
    };
    assert_holds_95_percent((0..sets).filter(holds).count(), sets, "auto, a random walk");
}

#[test]
fn steady_growth_is_expected_to_last() {
    let wobble = random_walk(60, 2);
    let level = |row: usize| (0.05 * row as f64 + 0.02 * wobble[row]).exp();
    let fit = fit(
        &data_of(counted(60), (0..60).map(level).collect(), None),
        "auto",
    );
    let rate = (predicted(&fit, 99.0).mean / level(59)).ln() / 40.0;
    assert!((rate - 0.05).abs() < 0.01, "{rate}: {}", outline(&fit));
}

#[test]
fn a_forecast_in_logarithms_is_the_median_however_wide_its_band_grows() {
    for seed in 0..3 {
        let y = random_walk(10, seed).into_iter().map(|z| (0.4 * z).exp());
        let fit = fit(&data_of(counted(10), y.collect(), None), "auto");
        let far = predicted(&fit, 30.0);
        let median = fit.predictor().quantiles_at(&along(&[30.0]), &[0.5]);
        let width = far.upper_y - far.lower_y;
        let gap = (far.mean - median.unwrap()[(0, 0)]).abs();
        assert!(gap < 0.01 * width && far.sd_y < width, "{far:?}");
    }
}

#[test]
fn sampling_times_that_double_are_tried_in_logarithms() {
    let times = [0.25, 0.5, 1.0, 2.0, 3.5, 5.0, 7.0, 9.0, 12.0, 24.0];
    let level = |t: &[f64]| 12.0 * ((-0.06 * t[0]).exp() - (-1.8 * t[0]).exp());
    let fit = fit(&noisy(along(&times), 0.3, 1, level), "auto");
    assert!(outline(&fit).starts_with("logs(x"), "{}", outline(&fit));
}

#[test]
fn a_refit_under_least_squares_chooses_its_degree_again() {
    let kinked = noisy(counted(40), 0.1, 3, |x| (x[0] - 20.0).abs());
    let options = Options {
        method: Method::LeastSquares,
        ..Options::default()
    };
    let first_half: Vec<usize> = (0..20).collect();
    let whole = fit_with(&kinked, "auto", options);
    let refit = whole.refit(&first_half, &Control::default()).unwrap();
    assert_near(&[predicted(&refit, 40.0).mean], &[-20.0], 0.05, "a line");
}

#[test]
fn a_refit_takes_no_logarithm_that_a_held_out_row_lacks() {
    let noise = normals(21, 1, 4);
    let reading = |row: usize| (row as f64).powf(2.5) * (0.02 * noise[row]).exp();
    let whole = fit(
        &data_of(counted(21), (0..21).map(reading).collect(), None),
        "auto",
    );
    let positive: Vec<usize> = (1..21).collect();
    let refit = whole.refit(&positive, &Control::default()).unwrap();
    assert!(predicted(&refit, 0.0).mean.is_finite());
}

#[test]
fn an_input_whose_turns_a_small_sample_hides_is_found() {
    for (input, frequency) in [0.9, 1.5]
        .into_iter()
        .flat_map(|it| (0..4).map(move |input| (input, it)))
    {
        let data = noisy(scattered(700, 4), 0.1, input as u64, |x| {
            (frequency * x[input]).sin().abs() + 0.1 * (x[0] - x[3]).abs() + 0.05 * (x[1] + x[2])
        });
        let error = fit(&data, "auto").diagnostics().loo.unwrap().rmse;
        assert!(error < 0.14, "input {input} at {frequency}: {error}");
    }
}

#[test]
fn many_inputs_that_all_matter_are_fitted_no_worse_than_by_a_plane() {
    for (rows, most) in [
        (MOST_ROWS_TO_TUNE_DENSELY + 100, 0.9),
        (MOST_DENSE_ROWS + 100, 1.001),
    ] {
        let data = noisy(normals(rows, 20, 2), 0.2, 1, |x| {
            x.iter().map(|x| x + 0.3 * x.abs()).sum()
        });
        let [auto, plane] =
            ["auto", "linear"].map(|model| fit(&data, model).diagnostics().loo.unwrap().rmse);
        assert!(auto < most * plane, "{rows} rows: {auto} against {plane}");
    }
}
