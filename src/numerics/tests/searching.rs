//! The shortlist, the search, and the words for what they find.

use super::*;
use crate::numerics::inference::Method;
use crate::numerics::model::Style;
use crate::numerics::search::{Found, Ranking, compare, search};
use std::time::Duration;

fn searched(data: &Arc<Data>, seconds: f64) -> Found {
    search(
        data,
        Duration::from_secs_f64(seconds),
        &Options::default(),
        &Control::default(),
        |_| {},
    )
    .unwrap()
}

#[test]
fn the_shortlist_tells_plain_shapes_apart() {
    type Curve = fn(&[f64]) -> f64;
    let cases: [(Curve, &str); 4] = [
        (|_| 5.0, "mean(y0) + noise"),
        (|x| 0.3 * x[0], "mean(y0) + linear + noise"),
        (|x| (-(x[0] - 4.0).powi(2) / 4.0).exp() * 3.0, "rbf + noise"),
        (|x| 0.05 * x[0] * x[0] + (6.0 * x[0]).sin(), "periodic"),
    ];
    for (curve, want) in cases {
        let outline = fit(&noisy(scattered(120, 1), 0.2, 9, curve), "auto")
            .leading_model()
            .text(Style::Outline);
        assert!(
            outline == want || (want == "periodic" && outline.contains(want)),
            "{outline} for {want}"
        );
    }
}

#[test]
fn the_search_finds_a_growing_cycle_and_says_so() {
    let found = searched(
        &noisy(scattered(50, 1), 0.2, 1, |x| {
            (1.0 + x[0]) * (std::f64::consts::TAU * x[0] / 1.6).sin()
        }),
        600.0,
    );
    let sentence = &found.best.description().unwrap()[0];
    assert!(
        sentence.contains("a cycle of 1.6 in x")
            && sentence.contains("whose amplitude grows with x"),
        "{sentence}"
    );
    assert!(
        found.ranking.models.is_sorted_by(|a, b| a.score >= b.score)
            && found.ranking.warnings.is_empty()
    );
}

#[test]
fn the_search_finds_a_step_and_nothing_in_noise() {
    let outline = |curve: fn(&[f64]) -> f64| {
        searched(&noisy(scattered(50, 1), 0.2, 2, curve), 600.0)
            .best
            .leading_model()
            .text(Style::Outline)
    };
    assert!(outline(|x| if x[0] < 6.0 { 0.0 } else { 3.0 }).contains("changepoint"));
    assert_eq!(outline(|_| 1.0), "noise");
}

#[test]
fn the_search_finds_which_inputs_matter_and_that_they_add() {
    let best = searched(
        &noisy(scattered(70, 3), 0.1, 3, |x| x[0].sin() + 0.3 * x[2]),
        600.0,
    )
    .best;
    assert!(
        best.leading_model()
            .kernel
            .terms()
            .iter()
            .all(|term| term.inputs == [0] || term.inputs == [2]),
        "{}",
        best.model()
    );
    assert_eq!(
        (
            best.leading_model().kernel.addends().len(),
            best.relevance().unwrap()[1]
        ),
        (2, 0.0)
    );
}

#[test]
fn a_search_with_no_time_keeps_the_shortlist_and_warns() {
    let found = searched(&wave(60, 1), 1e-6);
    assert!(
        found
            .ranking
            .warnings
            .iter()
            .any(|warning| warning.code == "out_of_time")
    );
    assert!(found.best.diagnostics().loo.unwrap().rmse < 0.3);
}

#[test]
fn a_comparison_warns_when_its_winner_overfits() {
    let ranked = |method| {
        let options = Options {
            method,
            ..Options::default()
        };
        compare(
            &wave(12, 1),
            &["poly(0..11)".into()],
            &[],
            &options,
            &Control::default(),
        )
        .unwrap()
    };
    let overfits = |ranking: &Ranking| {
        ranking
            .warnings
            .iter()
            .any(|warning| warning.code == "overfit")
    };
    let unguarded = ranked(Method::LeastSquares);
    assert!(
        overfits(&unguarded)
            && unguarded.models[11].score.is_none()
            && !overfits(&ranked(Method::Bayes))
    );
}

#[test]
fn components_add_up_to_the_curve() {
    let (fit, at) = (fit(&wave(60, 1), "linear + rbf"), scattered(5, 1));
    let bands = fit.predictor().component_bands(&at).unwrap();
    let sums: Vec<f64> = (0..5)
        .map(|i| bands.iter().map(|band| band.0[i]).sum())
        .collect();
    assert_near(
        &sums,
        &fit.predictor()
            .predict_at(&at, 0.95)
            .unwrap()
            .iter()
            .map(|said| said.mean)
            .collect::<Vec<_>>(),
        1e-10,
        "sums",
    );
}
