//! The learned level, and bands that must not close.

use super::{assert_near, data_of, fit, noisy, warns};
use crate::numerics::control::Control;
use crate::numerics::data::Points;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Options;
use crate::numerics::math::spaced;
use crate::numerics::math::stats::sd;
use crate::numerics::search::search;
use std::time::Duration;

const ROWS: usize = 40;

fn centred() -> Points {
    Points::from_vec(ROWS, 1, spaced(-5.0, 5.0, ROWS))
}

fn sd_at(fit: &Fit, x: f64) -> f64 {
    let at = Points::from_element(1, 1, x);
    fit.predictor().predict_at(&at, 0.95).unwrap()[0].sd_f
}

#[test]
fn only_a_model_that_learns_and_cannot_move_its_level_gets_one() {
    let data = noisy(centred(), 1.0, 1, |x| 7.0 + x[0]);
    let has_level = |text| fit(&data, text).model_free().starts_with("mean(y0, y0~");
    for text in [
        "linear",
        "noise",
        "linear^2",
        "linear * rbf",
        "linear + const(0)",
        "student",
    ] {
        assert!(has_level(text), "{text}");
    }
    for text in [
        "rbf",
        "poly(1)",
        "bumps",
        "linear + const",
        "mean(0) + linear",
        "linear(1) + noise(1)",
    ] {
        assert!(!has_level(text), "{text}");
    }
}

#[test]
fn a_line_has_the_classical_error_at_its_centre_and_replays() {
    let data = noisy(centred(), 1.0, 1, |x| 7.0 + x[0]);
    let line = fit(&data, "linear");
    let classical = fit(&data, "mean(a + b*x)");
    for x in [0.0, 5.0] {
        assert_near(&[sd_at(&line, x)], &[sd_at(&classical, x)], 0.02, "sd");
    }
    assert!(line.warnings().is_empty());
    let again = [
        fit(&data, &line.model()).log_evidence(),
        fit(&data, &line.model_free()).score(),
    ];
    assert_near(&again, &[line.log_evidence(), line.score()], 1e-7, "replay");
}

#[test]
fn a_collapsed_amplitude_does_not_close_the_band() {
    // No trend and no correlation at any length.
    let y: Vec<f64> = (0..ROWS).map(|row| f64::from(row % 4 % 3 == 0)).collect();
    let of_level = sd(&y) / (ROWS as f64).sqrt();
    let data = data_of(centred(), y, None);
    for text in [
        "const",
        "poly(0)",
        "poly(1)",
        "dot",
        "linear + const",
        "rbf(3)",
        "dot^2",
    ] {
        assert_near(&[sd_at(&fit(&data, text), 0.0)], &[of_level], 0.06, text);
    }
    let line = fit(&data, "linear");
    let classical = sd_at(&fit(&data, "mean(a + b*x)"), 20.0);
    assert_near(&[sd_at(&line, 20.0)], &[classical], 0.06, "slope");
    assert!(warns(&line, "wide_prior"));
    assert!(!warns(&fit(&data, "linear(sd~0..0.001)"), "wide_prior"));
}

#[test]
fn the_search_does_not_hold_a_level_against_a_line() {
    let data = noisy(centred(), 1.0, 2, |x| 7.0 + x[0]);
    let budget = Duration::from_secs(600);
    let found = search(
        &data,
        budget,
        &Options::default(),
        &Control::default(),
        &mut |_| {},
    );
    let mut models = found.unwrap().ranking.models;
    assert_eq!(models[0].name, "mean(y0) + linear + noise");
    models.retain(|model| model.text != "auto");
    assert!(
        models
            .iter()
            .all(|model| model.name.starts_with("mean(y0)"))
    );
}
