//! Questions against closed forms, at scales far from the data's own, and their intervals by simulation.

use super::*;
use crate::error::Result;
use crate::numerics::data::Slice;
use crate::numerics::inference::{Method, solver_named};
use crate::numerics::math::spaced;
use crate::numerics::predict::{Answer, Answers, Goal, OutOfRange, Question};
use crate::parallel;
use std::f64::consts::{PI, TAU};

const INFINITY: f64 = f64::INFINITY;

fn evenly(from: f64, to: f64, rows: usize) -> Points {
    Points::from_vec(rows, 1, spaced(from, to, rows))
}

fn try_asking(fit: &Fit, question: Question) -> Result<Answers> {
    fit.ask(question, &Slice::central(fit.data(), 0), 0.95)
}

fn ask(fit: &Fit, question: Question) -> Answer {
    try_asking(fit, question).unwrap().answers.remove(0)
}

fn codes(fit: &Fit, question: Question) -> Vec<String> {
    let warnings = try_asking(fit, question).unwrap().warnings;
    warnings.into_iter().map(|warning| warning.code).collect()
}

/// A formula with no parameters, on rows from 1 to 1000 that say nothing of it.
fn known(formula: &str) -> Fit {
    let data = noisy(evenly(1.0, 1000.0, 50), 1.0, 0, |_| 0.0);
    fit(&data, &format!("mean({formula}) + noise(1)"))
}

#[track_caller]
fn assert_relative(got: f64, want: f64, tolerance: f64) {
    assert!(
        (got / want - 1.0).abs() <= tolerance,
        "got {got}, want {want}"
    );
}

#[test]
fn a_formulas_slope_is_exact_at_any_scale() {
    let fit = known("2*x/(0.00001 + x)");
    for x in [1e-7, 1e-5, 1.0, 1e3] {
        let slope = ask(&fit, Question::Slope(x)).value;
        assert_relative(slope, 2e-5 / (1e-5 + x).powi(2), 1e-7);
    }
    assert!(try_asking(&known("sqrt(x)"), Question::Slope(0.0)).is_err());
}

#[test]
fn areas_match_their_closed_forms() {
    let cases = [
        ("sin(25*x)", 0.0, 1000.0, (1.0 - 25_000f64.cos()) / 25.0),
        (
            "exp(-(x - c)^2/0.000002), c=417.3",
            0.0,
            1e3,
            1e-3 * TAU.sqrt(),
        ),
        ("exp(-x/3)", 0.0, 1e9, 3.0),
        ("exp(-x/3)", 0.0, INFINITY, 3.0),
        ("exp(-x/3)", INFINITY, 0.0, -3.0),
        ("x^2*exp(-x/1e6)", 0.0, INFINITY, 2e18),
        ("exp(-x/50)*cos(x)", 0.0, INFINITY, 0.02 / 1.0004),
        ("1/(1 + (x - 30)^2)", -INFINITY, INFINITY, PI),
        ("x^-1.5", 4.0, INFINITY, 1.0),
        ("x^-0.5", 0.0, 4.0, 4.0),
        ("log(x)", 0.0, 1.0, -1.0),
        ("abs(x - 7.3)", 0.0, 10.0, 0.5 * (7.3 * 7.3 + 2.7 * 2.7)),
    ];
    for (formula, from, to, area) in cases {
        let answer = try_asking(&known(formula), Question::Area(from, to));
        let got = answer.unwrap_or_else(|error| panic!("{formula}: {error}"));
        let got = got.answers[0].value;
        assert!((got / area - 1.0).abs() < 1e-4, "{formula}: {got}");
    }
}

#[test]
fn an_area_with_no_limit_is_refused() {
    let cases = [
        ("1/x", 1.0, INFINITY),
        ("exp(-x) + 0.000001", 0.0, INFINITY),
        ("exp(-x)", -INFINITY, 0.0),
        ("sin(x)", 0.0, INFINITY),
        ("1/x", 0.0, 1.0),
        ("1/(x - 3.3)^2", 0.0, 10.0),
        ("sqrt(x)", -1.0, 1.0),
    ];
    for (formula, from, to) in cases {
        let answer = try_asking(&known(formula), Question::Area(from, to));
        assert!(answer.is_err(), "{formula}: {answer:?}");
    }
    // The mean of this process returns to zero, but its uncertainty stays.
    let process = fit(&wave(20, 1), "rbf(1, sd=1) + noise(0.2)");
    assert!(try_asking(&process, Question::Area(0.0, INFINITY)).is_err());
}

/// Far from the rows, Var ∫ f over a stretch T of a `matern12` process is 2 sd² L² (T/L − 1 + exp(−T/L)).
#[test]
fn the_area_of_a_rough_process_has_its_exact_sd() {
    for rows in [20, 400] {
        let fit = fit(&wave(rows, 1), "matern12(0.5, sd=3) + noise(0.2)");
        let sd = ask(&fit, Question::Area(100.0, 110.0)).sd.unwrap();
        assert_relative(sd, (2.0 * 9.0 * 0.25 * 19.0_f64).sqrt(), 0.01);
    }
}

#[test]
fn searches_find_what_is_far_narrower_than_the_rows_spacing() {
    let fit = known("x/1000 + 5*exp(-(x - c)^2/(2*0.001^2)), c=417.3");
    assert!((ask(&fit, Question::Peak).value - 417.3).abs() < 1e-6);
    let steepest = ask(&fit, Question::Steepest).value;
    assert!((steepest - 417.299).abs() < 1e-6, "{steepest}");
    let crossings = try_asking(&fit, Question::Invert(5.0)).unwrap().answers;
    let half_width = 1e-3 * (-2.0 * (4.5827_f64 / 5.0).ln()).sqrt();
    assert!((crossings[0].value - (417.3 - half_width)).abs() < 1e-7);
}

#[test]
fn the_highest_of_many_near_rivals_is_found() {
    let fit = known("sin(3*x)*(1 - 0.00000001*(x - 600)^2)");
    let cycle = (600.0 * 3.0 / TAU - 0.25).round();
    assert_relative(
        ask(&fit, Question::Peak).value,
        TAU * (cycle + 0.25) / 3.0,
        1e-7,
    );
}

#[test]
fn a_pole_is_neither_a_crossing_nor_a_sure_peak() {
    let pole = known("1000/(x - 333.3333)");
    let answers = try_asking(&pole, Question::Invert(-10.0)).unwrap().answers;
    assert!(answers.iter().all(|answer| answer.value < 300.0));
    let peak = try_asking(&pole, Question::Peak);
    assert!(!peak.is_ok_and(|peak| peak.answers[0].has_interval));
}

#[test]
fn the_steepest_place_does_not_depend_on_the_unit_of_y() {
    for unit in [1e-12, 1.0, 1e12] {
        let rise = |x: &[f64]| unit * (1.0 + 2.0 / (1.0 + (7.0 - 0.02 * x[0]).exp()));
        let data = noisy(evenly(0.0, 1000.0, 40), 1e-3 * unit, 1, rise);
        let starts = format!("c~{unit}, a~{}, m~300, s~40", 2.0 * unit);
        let fit = fit(
            &data,
            &format!("curve(c + a/(1 + exp(-(x - m)/s)), {starts})"),
        );
        assert!(
            (ask(&fit, Question::Steepest).value - 350.0).abs() < 1.0,
            "{unit}"
        );
    }
}

#[test]
fn neighbours_give_the_area_of_the_exact_solver_or_refuse_a_long_one() {
    let data = noisy(evenly(0.0, 400.0, 4000), 0.1, 1, |x| x[0].sin());
    let [exact, local] = ["state-space", "neighbours"].map(|name| {
        let options = Options {
            solver: solver_named(name).unwrap(),
            ..Options::default()
        };
        fit_with(&data, "matern32(2, sd=1) + noise(0.1)", options)
    });
    let [want, got] = [&exact, &local].map(|fit| ask(fit, Question::Area(10.0, 40.0)));
    assert!((got.value - want.value).abs() < 0.01 * want.sd.unwrap());
    assert_relative(got.sd.unwrap(), want.sd.unwrap(), 0.01);
    assert!(try_asking(&local, Question::Area(0.0, 400.0)).is_err());
}

#[test]
fn searches_see_one_row_among_many() {
    let spike = |x: &[f64]| if x[0] == 43_217.0 { 30.0 } else { 0.0 };
    let data = noisy(evenly(0.0, 59_999.0, 60_000), 1.0, 4, spike);
    let fit = fit(&data, "matern32(1, sd=1) + noise(0.3)");
    assert!((ask(&fit, Question::Peak).value - 43_217.0).abs() < 0.3);
    assert!((ask(&fit, Question::Steepest).value - 43_217.0).abs() < 1.0);
    assert!((ask(&fit, Question::Next(Goal::Max, 1)).value - 43_217.0).abs() < 1.0);
    assert!((ask(&fit, Question::Invert(20.0)).value - 43_217.0).abs() < 1.0);
}

#[test]
fn an_answer_beyond_the_data_is_marked() {
    let line = fit(
        &noisy(evenly(1.0, 9.0, 9), 0.1, 1, |x| x[0]),
        "mean(a + b*x)",
    );
    let peak = ask(&line, Question::Peak);
    assert_eq!(peak.out_of_range, Some(OutOfRange::Above));
    assert_eq!((peak.value, peak.sd, peak.upper), (9.0, None, None));

    assert!(try_asking(&line, Question::Steepest).is_err());

    let first = line.predictor().means_at(&evenly(1.0, 1.0, 1)).unwrap()[0];
    let blank = ask(&line, Question::Invert(first - 0.05));
    assert_eq!(blank.out_of_range, Some(OutOfRange::Below));
    assert!(blank.lower.is_none() && blank.upper.unwrap() > 1.0);

    let far = try_asking(&line, Question::Invert(50.0)).unwrap();
    assert!(far.answers.is_empty());
    assert_eq!(far.nearest.unwrap().out_of_range, Some(OutOfRange::Above));
}

#[test]
fn a_rival_peak_is_named_and_the_sd_follows_the_interval() {
    let twins = noisy(evenly(0.0, 10.0, 60), 0.1, 2, |x| -(1.257 * x[0]).cos());
    let fit = fit(&twins, "rbf");
    let peak = ask(&fit, Question::Peak);
    let [lower, upper] = [peak.lower, peak.upper].map(Option::unwrap);
    assert!(lower < 3.0 && upper > 7.0, "{peak:?}");
    assert_relative(peak.sd.unwrap(), (upper - lower) / 3.92, 1e-3);
    assert_eq!(codes(&fit, Question::Peak), ["ambiguous"]);
}

#[test]
fn an_answer_whose_error_is_not_known_has_no_interval() {
    let data = noisy(evenly(0.0, 10.0, 30), 0.2, 1, |x| 3.0 - (x[0] - 4.2).abs());
    let plugged_in = Options {
        method: Method::Map,
        ..Options::default()
    };
    let mode = fit_with(&data, "rbf", plugged_in);
    let corner = fit(&data, "mean(a - b*abs(x - k), k~4)");
    let lopsided = fit(&data, "mean(min(a + b*x, c - 3*x), a~-1, b~1, c~16)");
    let stepped = noisy(evenly(0.0, 10.0, 30), 0.1, 1, |x| f64::from(x[0] > 4.2));
    let change = fit(&stepped, "changepoint(const, const)");
    let jump = fit(&stepped, "mean(a*step(x - 4.2))");
    let cases = [
        (&change, Question::Steepest),
        (&jump, Question::Steepest),
        (&mode, Question::Slope(2.0)),
        (&mode, Question::Area(1.0, 2.0)),
        (&mode, Question::Peak),
        (&corner, Question::Peak),
        (&lopsided, Question::Peak),
        (&change, Question::Invert(0.5)),
    ];
    for (fit, question) in cases {
        assert!(!ask(fit, question).has_interval, "{question:?}");
        assert_eq!(codes(fit, question), ["no_interval"]);
    }
}

/// With little noise, the place of a formula's peak is as sure as the parameter that names it.
#[test]
fn a_precise_peak_has_the_sd_of_its_parameter() {
    for noise in [1e-2, 1e-6] {
        let bump = |x: &[f64]| (-0.5 * (x[0] - 4.3).powi(2)).exp();
        let data = noisy(evenly(0.0, 10.0, 200), noise, 1, bump);
        let fit = fit(&data, "mean(a*exp(-(x - c)^2/(2*w^2)), a~1, c~4, w~1)");
        let centre = &fit.parameters()[1];
        let peak = ask(&fit, Question::Peak);
        assert_relative(peak.sd.unwrap(), centre.sd.unwrap(), 0.1);
        let middle = 0.5 * (peak.lower.unwrap() + peak.upper.unwrap());
        assert!((middle - centre.value).abs() < 0.2 * centre.sd.unwrap());
    }
}

/// For a parabola the peak is −b/2c, whose interval Fieller's theorem gives exactly.
#[test]
fn the_interval_of_a_peak_is_that_of_the_slopes_zero() {
    let parabola = |x: &[f64]| 10.0 - 0.2 * (x[0] - 6.0).powi(2);
    let fit = fit(
        &noisy(scattered(6, 1), 0.2, 3, parabola),
        "mean(a + b*x + c*x^2)",
    );
    let peak = ask(&fit, Question::Peak);
    let rising = ask(&fit, Question::Slope(peak.lower.unwrap()));
    let falling = ask(&fit, Question::Slope(peak.upper.unwrap()));
    assert!(rising.lower.unwrap().abs() < 0.4 * rising.sd.unwrap());
    assert!(falling.upper.unwrap().abs() < 0.4 * falling.sd.unwrap());
}

/// A curve, the rows on which it is measured, its model, and questions with their true answers.
struct Experiment {
    curve: fn(f64) -> f64,
    rows: usize,
    noise: f64,
    model: &'static str,
    truths: &'static [(Question, f64)],
    /// The x at which a reading is taken, to be inverted.
    unknown: f64,
}

const EXPERIMENTS: [Experiment; 3] = [
    Experiment {
        curve: |x| 10.0 - 0.2 * (x - 6.0).powi(2),
        rows: 5,
        noise: 0.2,
        model: "mean(a + b*x + c*x^2, a~3, b~2, c~-0.2)",
        truths: &[
            (Question::Slope(1.0), 2.0),
            (Question::Area(3.0, 9.0), 56.4),
            (Question::Peak, 6.0),
        ],
        unknown: 2.0,
    },
    Experiment {
        curve: |x| 4.0 / (1.0 + (4.0 - x).exp()),
        rows: 15,
        noise: 0.15,
        model: "mean(a/(1 + exp(-(x - c)/w)), a~4, c~4, w~1)",
        truths: &[(Question::Slope(4.0), 1.0), (Question::Steepest, 4.0)],
        unknown: 7.0,
    },
    Experiment {
        curve: |x| 3.0 * (-0.4 * x).exp(),
        rows: 12,
        noise: 0.1,
        model: "mean(a*exp(-k*x), a~3, k~0.4)",
        truths: &[(Question::Area(0.0, INFINITY), 7.5)],
        unknown: 9.0,
    },
];

impl Experiment {
    /// For each question, and then for the inversion, whether some interval holds the truth.
    fn outcomes(&self, seed: u64) -> Vec<bool> {
        let rows = evenly(0.0, 10.0, self.rows);
        let data = noisy(rows, self.noise, seed, |x| (self.curve)(x[0]));
        let fit = fit(&data, self.model);
        let reading = (self.curve)(self.unknown) + self.noise * normals(1, 1, !seed)[0];
        let inversion = (Question::Invert(reading), self.unknown);
        let outcome = |&(question, truth): &(Question, f64)| {
            let answers = try_asking(&fit, question).unwrap().answers;
            let has_ends = |answer: &Answer| answer.lower.is_some() || answer.upper.is_some();
            let of_first_kind = answers.iter().filter(|one| one.name == answers[0].name);
            // An interval that holds everything is no credit.
            let mut first_kind = of_first_kind.filter(|answer| has_ends(answer));
            first_kind.any(|answer| {
                answer.lower.is_none_or(|lower| lower <= truth)
                    && answer.upper.is_none_or(|upper| truth <= upper)
            })
        };
        self.truths
            .iter()
            .chain([&inversion])
            .map(outcome)
            .collect()
    }
}

#[test]
fn each_answer_holds_the_truth_as_often_as_it_claims() {
    let sets = simulated_sets(150);
    for experiment in &EXPERIMENTS {
        let outcomes = parallel::map(sets, |seed| experiment.outcomes(seed as u64));
        for question in 0..=experiment.truths.len() {
            let held = outcomes.iter().filter(|held| held[question]).count();
            let what = format!(
                "{}: {:?}",
                experiment.model,
                experiment.truths.get(question)
            );
            assert_holds_95_percent(held, sets, &what);
        }
    }
}
