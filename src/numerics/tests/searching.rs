//! The comparison and the search, on data whose structure is known.

use super::*;
use crate::error::{ErrorKind, Remedy, Result, Setting, Warning, WarningKind};
use crate::numerics::fit::{Ranking, compare};
use crate::numerics::inference::Method;
use crate::numerics::model::Style;
use crate::numerics::search::{Found, search};
use std::f64::consts::TAU;
use std::time::Duration;

type Curve = fn(&[f64]) -> f64;

/// Long enough that no search here is cut short.
const AMPLE: Duration = Duration::from_secs(600);

fn searched(data: &Arc<Data>, budget: Duration) -> Found {
    search(
        data,
        budget,
        &Options::default(),
        &Control::default(),
        &mut |_| {},
    )
    .unwrap()
}

fn by(method: Method) -> Options {
    Options {
        method,
        ..Options::default()
    }
}

fn compared(texts: &[&str], prior: &[f64], method: Method) -> Result<Ranking> {
    let texts: Vec<String> = texts.iter().map(|text| text.to_string()).collect();
    compare(
        &wave(12, 1),
        &texts,
        prior,
        &by(method),
        &Control::default(),
    )
    .map(|comparison| comparison.ranking().clone())
}

fn outline(fit: &Fit) -> String {
    fit.leading_model().text(Style::Outline)
}

fn warning(ranking: &Ranking, kind: WarningKind) -> Option<&Warning> {
    ranking.warnings.iter().find(|found| found.kind() == kind)
}

#[test]
fn under_least_squares_auto_finds_the_degree() {
    let cubic = noisy(scattered(40, 1), 0.2, 9, |x| 0.1 * (x[0] - 4.0).powi(3));
    let fit = fit_with(&cubic, "auto", by(Method::LeastSquares));
    assert_eq!(outline(&fit), "poly(3) + noise");
}

#[test]
fn the_search_finds_a_growing_cycle_and_says_so() {
    let growing: Curve = |x| (1.0 + x[0]) * (TAU * x[0] / 1.6).sin();
    let found = searched(&noisy(scattered(50, 1), 0.2, 1, growing), AMPLE);
    let sentence = &found.best.description().unwrap().join(" ");
    assert!(sentence.contains("a cycle of 1.6 in x"), "{sentence}");
    assert!(sentence.contains("amplitude grows with x"), "{sentence}");
    assert!(found.ranking.models.is_sorted_by(|a, b| a.score >= b.score));
    assert_eq!(found.ranking.warnings, []);
}

#[test]
fn the_search_finds_a_step_and_nothing_in_noise() {
    let found = |curve: Curve| {
        let data = noisy(scattered(50, 1), 0.2, 2, curve);
        searched(&data, AMPLE).best
    };
    let step = found(|x| if x[0] < 6.0 { 0.0 } else { 3.0 });
    assert!(step.leading_model().kernel.has_switch());
    assert_eq!(outline(&found(|_| 1.0)), "mean(y0) + noise");
}

#[test]
fn the_search_finds_which_inputs_matter_and_that_they_add() {
    let data = noisy(scattered(70, 3), 0.1, 3, |x| x[0].sin() + 0.3 * x[2]);
    let best = searched(&data, AMPLE).best;
    let addends = best.leading_model().kernel.addends();
    let mut inputs: Vec<Vec<usize>> = addends.iter().map(|addend| addend.inputs()).collect();
    inputs.sort();
    assert_eq!(inputs, [[0], [2]], "{}", best.model());
    assert!(best.effects().unwrap().shares[1] < 1e-3);
}

#[test]
fn a_search_with_no_time_keeps_the_default_model_and_warns() {
    let found = searched(&wave(60, 1), Duration::ZERO);
    let late = warning(&found.ranking, WarningKind::OutOfTime).unwrap();
    assert_eq!(late.parts().remedies, [Remedy::Raise(Setting::Budget)]);
    assert!(found.ranking.models[0].loo_rmse.unwrap() < 0.3);
}

#[test]
fn a_search_averages_with_the_default_model_and_its_text_repeats_that() {
    let data = wave(30, 1);
    let best = searched(&data, AMPLE).best;
    let text = best.repeating_text();
    assert!(text.contains("share 0.5: auto"), "{text}");
    let said = best.description().unwrap().join(" ");
    assert!(said.contains("of the weight goes to auto"), "{said}");
    let points = Points::from_vec(2, 1, vec![5.0, 14.0]);
    let figures = |fit: &Fit| {
        let spread = fit.predictor().spread_at(&points).unwrap();
        [spread.means, spread.sds].concat()
    };
    assert_near(
        &figures(&fit(&data, &text)),
        &figures(&best),
        1e-2,
        "replay",
    );

    let plug_in = Options {
        plug_in: true,
        ..Options::default()
    };
    let alone = search(&data, AMPLE, &plug_in, &Control::default(), &mut |_| {}).unwrap();
    assert_eq!(alone.best.predictor().models().count(), 1);
    assert_eq!(outline(&alone.best), outline(&best));
}

#[test]
fn a_searchs_back_test_starts_from_nothing_that_the_later_rows_gave() {
    let data = wave(30, 1);
    let best = searched(&data, AMPLE).best;
    let early: Vec<usize> = (0..20).collect();
    let refit = best.refit(&early, &Control::default()).unwrap();
    let text = refit.repeating_text();
    let noise = value(&best, "noise.sd").to_string();
    assert!(best.repeating_text().contains(&noise));
    assert!(!text.contains(&noise), "{text}");
    assert!(text.contains("share 0.5: auto"), "{text}");
}

/// `curve` of 0, 1, 2 and so on.
fn evenly_spaced(rows: usize, curve: Curve) -> Arc<Data> {
    noisy(Points::from_fn(rows, 1, |row, _| row as f64), 0.1, 4, curve)
}

#[test]
fn a_search_takes_logarithms_and_a_trend_that_goes_on() {
    let x = Points::from_fn(40, 1, |row, _| row as f64);
    let logarithms = noisy(x.clone(), 0.05, 5, |x| 0.1 * x[0]);
    let data = data_of(x, logarithms.y.iter().map(|y| y.exp()).collect(), None);
    let best = searched(&data, AMPLE).best;
    assert!(outline(&best).starts_with("logs(y)"), "{}", outline(&best));
    let ahead = best.predictor().means_at(&Points::from_element(1, 1, 45.0));
    assert_near(&ahead.unwrap(), &[4.5f64.exp()], 0.1, "forecast");
}

#[test]
fn a_period_gives_way_to_the_longer_one_that_it_mimics() {
    const PATTERN: [f64; 7] = [1.0, -0.4, 0.2, 0.9, -1.1, 0.5, -0.8];
    let weekly = evenly_spaced(70, |x| PATTERN[x[0] as usize % 7]);
    for text in ["periodic", "periodic(~3.5)", "periodic(~2.3333)"] {
        let period = value(&fit(&weekly, text), "periodic.period");
        assert_near(&[period], &[7.0], 0.01, text);
    }
    let sine = evenly_spaced(70, |x| (TAU * x[0] / 3.5).sin());
    let period = value(&fit(&sine, "periodic"), "periodic.period");
    assert_near(&[period], &[3.5], 0.01, "a true period of 3.5 steps");
}

#[test]
fn a_comparison_warns_when_its_winner_overfits() {
    let unguarded = compared(&["poly(0..11)"], &[], Method::LeastSquares).unwrap();
    assert!(warning(&unguarded, WarningKind::Overfit).is_some());
    assert_eq!(unguarded.models[11].score, None);
    let guarded = compared(&["poly(0..11)"], &[], Method::Bayes).unwrap();
    assert_eq!(warning(&guarded, WarningKind::Overfit), None);
}

#[test]
fn a_comparison_keeps_a_failed_model_and_names_a_lower_bound() {
    let undefined = "mean(log(-x))";
    let ranking = compared(&[undefined, "rbf + student"], &[], Method::Bayes).unwrap();
    assert_eq!(ranking.models[0].probability, 0.0);
    assert_eq!(ranking.models[1].probability, 1.0);
    assert!(warning(&ranking, WarningKind::ModelFailed).is_some());
    let approximate = warning(&ranking, WarningKind::Approximate).unwrap();
    assert!(approximate.message.contains("model 2 (a lower bound)"));
    let all_failed = compared(&[undefined], &[], Method::Bayes).unwrap_err();
    assert_eq!(all_failed.kind(), ErrorKind::Failed);
}

#[test]
fn a_comparison_refuses_a_prior_that_is_no_distribution() {
    let priors: [&[f64]; 4] = [&[1.0], &[0.0, 0.0], &[1.0, -1.0], &[1.0, f64::NAN]];
    for prior in priors {
        let error = compared(&["poly(0..1)"], prior, Method::Bayes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage, "{prior:?}");
    }
}

#[test]
fn components_add_up_to_the_curve() {
    let fit = fit(&wave(60, 1), "linear + rbf");
    let points = scattered(5, 1);
    let bands = fit.predictor().component_bands(&points).unwrap();
    let sum = |point: usize| bands.iter().map(|band| band.means[point]).sum();
    let sums: Vec<f64> = (0..5).map(sum).collect();
    let predictions = fit.predictor().predict_at(&points, 0.95).unwrap();
    let means: Vec<f64> = predictions
        .iter()
        .map(|prediction| prediction.mean)
        .collect();
    assert_near(&sums, &means, 1e-10, "sums");
}
