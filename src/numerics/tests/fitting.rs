//! Optimisation: of hyperparameters, and of formulas with no starts.

use super::*;
use crate::numerics::inference::{Method, solver_named};
use crate::numerics::math::spaced;
use crate::numerics::model::{Draft, READY_FORMULAS};

#[test]
fn the_answer_does_not_depend_on_the_units() {
    let data = wave(60, 1);
    for text in [
        "rbf",
        "matern32 + linear",
        "periodic * rbf",
        "poly(4)",
        "rbf + student",
        "auto",
    ] {
        let plain = fit(&data, text);
        for (stretch, shift, gain) in [(3600.0, 1.7e9, 1e-9), (1e-7, 0.0, 1e12)] {
            let moved = data_of(
                data.x.map(|x| x * stretch + shift),
                data.y.iter().map(|y| (y + 50.0) * gain).collect(),
                None,
            );
            let evidence = fit(&moved, text).log_evidence() + 60.0 * f64::ln(gain);
            assert!(
                (evidence - plain.log_evidence()).abs() < 1e-3,
                "{text}: {evidence} and {}",
                plain.log_evidence()
            );
        }
    }
}

#[test]
fn the_free_form_repeats_the_fit_and_its_errors() {
    let data = wave(50, 2);
    for text in [
        "rbf",
        "matern52(length~1..2) + linear",
        "rq(alpha~lognormal(1, 0.5))",
        "mean(a*sin(x)) + rbf(on=b)",
    ] {
        let first = fit(&data, text);
        let figures = |fit: &Fit| {
            [fit.score()]
                .into_iter()
                .chain(fit.parameters().iter().map(|e| e.sd.map_or(0.0, f64::ln)))
                .collect::<Vec<_>>()
        };
        assert_near(
            &figures(&fit(&data, &first.model_free())),
            &figures(&first),
            5e-3,
            text,
        );
    }
}

#[test]
fn written_starts_are_climbed_from_on_all_the_rows() {
    // The fast ripple is one explanation and noise another; a sample of the rows sees little of the first.
    let data = noisy(scattered(900, 1), 0.3, 2, |x| {
        x[0].sin() + 0.3 * (60.0 * x[0]).sin()
    });
    let [slow, fast] = [2.0, 0.03].map(|start| {
        fit(
            &data,
            &format!("rbf(length~{start}, sd~0.7) + noise(sd~0.3)"),
        )
    });
    assert!(value(&slow, "rbf.length") > 1.0 && value(&fast, "rbf.length") < 0.1);
    assert!(fit(&data, &fast.model_free()).tuning().path.len() <= 2);
}

#[test]
fn a_standard_error_is_the_curvature_of_the_evidence() {
    let fit = fit(&wave(60, 1), "rbf(sd=1) + noise(0.2)");
    let length = &fit.parameters()[0];
    let beside =
        [-0.05, 0.05].map(|sds| vec![(length.id, length.value + sds * length.sd.unwrap())]);
    let fall: f64 = fit
        .evidence_with(&beside, &Control::default())
        .unwrap()
        .iter()
        .map(|value| fit.log_evidence() - value.unwrap())
        .sum();
    assert_near(&[fall / 0.05f64.powi(2)], &[1.0], 0.01, "curvature");
}

#[test]
fn doubtful_fits_say_so() {
    let smooth = noisy(scattered(60, 1), 0.0, 0, |x| x[0].sin());
    assert!(warns(
        &fit(&wave(40, 1), "rbf(length~0.1..0.3)"),
        "at_bound"
    ));
    assert!(warns(&fit(&smooth, "rbf(3, sd=1) + noise(0)"), "jitter"));
    assert!(!warns(
        &fit(&smooth, "matern12(3, sd=1) + noise(0)"),
        "jitter"
    ));
    assert!(warns(&fit(&wave(40, 1), "mean(a*b*x)"), "rank_deficient"));
    assert!(fit(&wave(80, 1), "rbf").warnings().is_empty());
}

#[test]
fn constant_y_predicts_that_constant() {
    for (text, level) in [
        ("rbf", 4321.1),
        ("auto", 0.0),
        ("matern32 + linear + student", -1e-9),
    ] {
        let fit = fit(&noisy(scattered(12, 1), 0.0, 0, |_| level), text);
        assert!(warns(&fit, "constant_y"));
        assert_eq!(
            fit.predictor()
                .predict_at(&Points::from_element(1, 1, 50.0), 0.95)
                .unwrap()[0]
                .mean,
            level
        );
    }
}

#[test]
fn periods_are_found_unaided() {
    for (n, period) in [(60, 2.3), (150, 0.37), (1500, 0.061)] {
        let saw = |x: &[f64]| (x[0] / period).fract().powi(2) + 0.3 * x[0];
        let found = value(
            &fit(&noisy(scattered(n, 1), 0.1, 4, saw), "periodic + linear"),
            "periodic.period",
        );
        assert!((found / period - 1.0).abs() < 0.02, "{found} for {period}");
    }
}

#[test]
fn ready_formulas_need_no_starts_at_any_scale() {
    // For x in 0..10; `@` stands for the scale of x.
    let truths = [
        "a=40, tau=2@, c=7",
        "a=-9, centre=6.5@, width=0.4@, c=3",
        "a=9, centre=2@, width=0.3@, c=-3",
        "a=5, centre=7@, width=0.5@, c=1",
        "a=3, b=1.7",
        "vmax=12, km=1.5@",
        "a=8, tau=6@, period=1.3@, phase=0.7, c=2",
        "y0=90, yinf=4, ec50=2@, hill=1.8",
        "a1=8, tau1=0.4@, a2=3, tau2=5@",
        "a=7, ke=0.2/@, ka=2/@",
        "a=6, k=0.9/@, centre=4@",
        "area=3@, centre=4@, sigma=0.4@, gamma=0.3@, c=1",
        "slope=2/@, c=5",
    ];
    assert_eq!(truths.len(), READY_FORMULAS.len());
    for ((_, text), truth) in READY_FORMULAS.iter().zip(truths) {
        for (power, x) in [-6, 0, 5].map(|power| {
            (
                power,
                Points::from_vec(80, 1, spaced(0.05, 10.0, 80)) * 10f64.powi(power),
            )
        }) {
            let truth = truth.replace("/@", &format!("e{}", -power));
            let truth = truth.replace('@', &format!("e{power}"));
            let rules = truth.split(", ");
            let given = rules
                .fold(Draft::parse(text).unwrap(), Draft::with_rule)
                .text();
            let curve = model(&given, &wave(9, 1)).mean_at(&x);
            let noise = normals(80, 1, 7) * 0.03 * crate::numerics::math::stats::sd(&curve);
            let data = data_of(
                x,
                curve
                    .iter()
                    .zip(&noise)
                    .map(|(y, noise)| y + noise)
                    .collect(),
                None,
            );
            let found = fit(&data, text);
            let from_truth = fit(&data, &given.replace('=', "~"));
            assert_near(
                &[found.log_evidence()],
                &[from_truth.log_evidence()],
                1e-7,
                &found.model(),
            );
            let sizes = |fit: &Fit| {
                fit.parameters()
                    .iter()
                    .flat_map(|e| [e.value.signum(), e.value.abs().ln()])
                    .collect::<Vec<_>>()
            };
            assert_near(&sizes(&found), &sizes(&from_truth), 1e-4, &given);
        }
    }
}

#[test]
fn a_formula_has_the_errors_and_bands_of_least_squares() {
    let data = wave(12, 1);
    let at = scattered(3, 1);
    let line = fit_with(
        &data,
        "poly(1)",
        Options {
            method: Method::LeastSquares,
            ..Options::default()
        },
    );
    let formula = fit(&data, "mean(a + k*x)");
    let want: Vec<f64> = line
        .summary()
        .coefficients
        .iter()
        .flat_map(|found| &found.plain)
        .flat_map(|term| [term.value, term.sd.unwrap()])
        .collect();
    assert_near(
        &formula.parameters()[..2]
            .iter()
            .flat_map(|e| [e.value, e.sd.unwrap()])
            .collect::<Vec<_>>(),
        &want,
        1e-9,
        "errors",
    );
    let bands = |fit: &Fit| {
        fit.predictor()
            .predict_at(&at, 0.95)
            .unwrap()
            .iter()
            .flat_map(|prediction| [prediction.lower_f, prediction.upper_y])
            .collect::<Vec<_>>()
    };
    assert_near(&bands(&formula), &bands(&line), 1e-9, "bands");
}

#[test]
fn a_formula_beside_a_kernel_is_the_limit_of_a_wide_prior() {
    let data = wave(30, 1);
    let at = scattered(3, 1) * 2.0;
    let sds = |text: &str| {
        fit(&data, text)
            .predictor()
            .predict_at(&at, 0.95)
            .unwrap()
            .iter()
            .flat_map(|prediction| [prediction.mean, prediction.sd_f])
            .collect::<Vec<_>>()
    };
    assert_near(
        &sds("mean(a + k*x) + rbf(1, sd=1) + noise(0.2)"),
        &sds("poly(1, sd=1000) + rbf(1, sd=1) + noise(0.2)"),
        1e-3,
        "bands",
    );
}

#[test]
fn cancelled_work_stops() {
    let control = Control::default();
    control.cancel();
    let error = fit_text(&wave(50, 1), "auto", &Options::default(), &control)
        .err()
        .unwrap();
    assert_eq!(error.kind(), crate::ErrorKind::Cancelled);
}

/// On a grid, neighbours tie, and rounding decides which are taken.
#[test]
fn an_approximate_solver_gives_the_errors_of_the_exact_one() {
    let grid = Points::from_vec(200, 1, spaced(0.0, 199.0, 200));
    let data = noisy(grid, 0.1, 3, |x| (0.57 * x[0]).sin() + (0.21 * x[0]).cos());
    let [exact, approximate] = ["dense", "neighbours"].map(|name| {
        let solver = solver_named(name).unwrap();
        let fit = fit_with(
            &data,
            "matern32",
            Options {
                solver,
                ..Options::default()
            },
        );
        let sds = fit.parameters().iter().map(|estimate| estimate.sd.unwrap());
        sds.collect::<Vec<f64>>()
    });
    assert_near(&approximate, &exact, 2e-3, "standard errors");
}
