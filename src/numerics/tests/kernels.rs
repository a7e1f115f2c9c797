//! One suite that every family in the table must pass.

use super::*;
use crate::numerics::inference::Method;
use crate::numerics::inference::objective::Objective;
use crate::numerics::kernel::{Basis, FAMILIES};
use crate::numerics::math::{linalg, spaced};
use crate::numerics::model::Style;

fn covariances() -> impl Iterator<Item = &'static str> {
    let composed = [
        "(rbf + matern32) * periodic * linear(origin~)",
        "dot^2 + (rq + const)^3",
        "rbf(shared=true) + periodic(shared=true) + linear(shared=true, origin~) + bumps(4, shared=true)",
        "changepoint(rbf * periodic, const + matern12, at=4) + rbf(length=2)",
    ];
    FAMILIES
        .iter()
        .map(|family| family.signature.example)
        .chain(composed)
}

/// Against central differences of the objective's own value.
pub fn assert_gradient(model: &Model, data: &Data, options: &Options, tolerance: f64) {
    let control = Control::default();
    let mut objective = Objective::new(data, options, &control);
    let (local, at) = (objective.local(model).unwrap(), model.unconstrained());
    let mut difference = |j: usize| {
        let [down, up] = [-1e-5, 1e-5].map(|step| {
            let mut codes = at.clone();
            codes[j] += step;
            objective.value(&model.with_unconstrained(&codes)).unwrap()
        });
        (up - down) / 2e-5
    };
    let differences: Vec<f64> = (0..at.len()).map(&mut difference).collect();
    assert_near(
        local.gradient.as_slice(),
        &differences,
        tolerance,
        &format!("{} by {}", model.text(Style::Outline), options.solver.name),
    );
}

#[test]
fn gradients_match_finite_differences() {
    let dense = Options {
        solver: crate::numerics::inference::solver_named("dense").unwrap(),
        ..Options::default()
    };
    for inputs in [1, 3] {
        let data = wave(150, inputs);
        covariances().for_each(|text| assert_gradient(&model(text, &data), &data, &dense, 1e-5));
    }
}

#[test]
fn gradients_of_means_noises_and_priors_match_finite_differences() {
    let plain = wave(60, 1);
    let with_bars = data_of(plain.x.clone(), plain.y.clone(), Some(spaced(0.1, 0.3, 60)));
    let texts = [
        "rbf + varying(4)",
        "rbf + student",
        "rbf(length~lognormal(2, 0.5), sd~normal(1, 0.3)) + noise",
        "mean(a*exp(-x/t) + sqrt(x)^p + erf(a*x) - atan(t)/tanh(p), a~0.3, t~4, p~0.7) + matern32 + noise",
        "mean(log(a*x)*cos(a) + log10(x + a) + tan(sin(a)*abs(-a)/9), a~0.6) + poly(2) + noise",
    ];
    for (text, data) in texts
        .iter()
        .flat_map(|text| [(text, &plain), (text, &with_bars)])
    {
        assert_gradient(&model(text, data), data, &Options::default(), 2e-4);
    }
    let least_squares = Options {
        method: Method::LeastSquares,
        ..Options::default()
    };
    assert_gradient(
        &model("bumps(5, sd=1) + varying(3)", &plain),
        &plain,
        &least_squares,
        1e-5,
    );
}

#[test]
fn covariances_are_symmetric_and_positive() {
    for (text, inputs) in covariances().flat_map(|text| [(text, 1), (text, 3)]) {
        let data = wave(40, inputs);
        let kernel = model(text, &data).kernel;
        let matrix = kernel.cross(&data.x, &data.x);
        assert_near(
            matrix.as_slice(),
            matrix.transpose().as_slice(),
            1e-13,
            text,
        );
        assert_near(
            &kernel.diagonal(&data.x),
            matrix.diagonal().as_slice(),
            1e-13,
            text,
        );
        let spectrum = linalg::eigen(&matrix).unwrap().0;
        assert!(
            spectrum.min() > -1e-12 * spectrum.max() && spectrum.max() > 0.0,
            "{text}"
        );
    }
}

#[test]
fn features_and_reach_agree_with_the_covariance() {
    for (text, inputs) in covariances().flat_map(|text| [(text, 1), (text, 3)]) {
        let data = wave(20, inputs);
        let kernel = model(text, &data).kernel;
        if Basis::covers(&kernel) {
            let design = Basis::of(&kernel).design(&data.x, None);
            assert_near(
                linalg::outer(&design, &design).as_slice(),
                kernel.cross(&data.x, &data.x).as_slice(),
                1e-12,
                text,
            );
        }
        if inputs == 1 && kernel.reach().is_finite() {
            let ends = Points::from_vec(2, 1, vec![0.0, kernel.reach()]);
            assert!(
                kernel.cross(&ends, &ends)[(0, 1)]
                    < 1e-17 * kernel.diagonal(&ends).iter().sum::<f64>(),
                "{text}"
            );
        }
    }
}

#[test]
fn covariances_follow_their_formulas() {
    let (data, ends) = (
        wave(5, 2),
        Points::from_row_slice(2, 2, &[1.0, 2.0, 4.0, 3.0]),
    );
    let r = (9.0f64 / 4.0 + 1.0 / 25.0).sqrt();
    let (s3, s5, gate) = (3f64.sqrt() * r, 5f64.sqrt() * r, |x: f64| {
        1.0 / (1.0 + (-(x - 2.0) / 0.5).exp())
    });
    let sine = |turns: f64| (std::f64::consts::PI * turns).sin().powi(2);
    let cases = [
        ("const(3)", 9.0),
        ("rbf([2, 5], sd=3)", 9.0 * (-r * r / 2.0).exp()),
        ("rbf(2, sd=3, on=b)", 9.0 * (-0.125f64).exp()),
        ("matern12([2, 5], sd=3)", 9.0 * (-r).exp()),
        ("matern32([2, 5], sd=3)", 9.0 * (1.0 + s3) * (-s3).exp()),
        (
            "matern52([2, 5], sd=3)",
            9.0 * (1.0 + s5 + s5 * s5 / 3.0) * (-s5).exp(),
        ),
        (
            "rq([2, 5], alpha=0.7, sd=3)",
            9.0 * (1.0 + r * r / 1.4).powf(-0.7),
        ),
        (
            "periodic([7, 3], length=0.8, sd=3)",
            9.0 * (-2.0 * (sine(3.0 / 7.0) + sine(1.0 / 3.0)) / 0.64).exp(),
        ),
        ("linear([2, 3], origin=[0, 1])", 4.0 * 4.0 + 9.0 * 2.0),
        ("dot(2, sd=3)^2", (9.0f64 * 14.0).powi(2)),
        (
            "poly(2, sd=2, origin=0, unit=1)",
            4.0 * (1.0 + 4.0 + 6.0 + 16.0 + 24.0 + 36.0),
        ),
        (
            "bumps(2, width=1, sd=1, from=1, to=4, on=x)",
            2.0 * (-4.5f64).exp(),
        ),
        (
            "changepoint(const(2), const(3), at=2, width=0.5)",
            4.0 * (1.0 - gate(1.0)) * (1.0 - gate(4.0)) + 9.0 * gate(1.0) * gate(4.0),
        ),
    ];
    for (text, want) in cases {
        assert_near(
            &[model(text, &data).kernel.cross(&ends, &ends)[(0, 1)]],
            &[want],
            1e-14,
            text,
        );
    }
}

#[test]
fn every_family_prints_as_it_parses_and_explains_itself() {
    let data = wave(20, 3);
    for text in covariances().chain(FAMILIES.iter().map(|family| family.signature.example)) {
        let first = model(text, &data);
        for style in [Style::Fixed, Style::Free, Style::Written] {
            assert_eq!(
                model(&first.text(style), &data).text(style),
                first.text(style)
            );
        }
        assert_eq!(
            model(&first.text(Style::Free), &data).unconstrained(),
            first.unconstrained(),
            "{text}"
        );
        assert!(
            first.params().all(|param| param.about.ends_with('.')),
            "{text}"
        );
    }
}
