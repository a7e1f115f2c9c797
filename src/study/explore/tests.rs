//! Each picture's numbers, against sums that can be done by hand.

use super::*;
use crate::numerics::control::Control;
use crate::numerics::data::Slice;
use crate::numerics::fit::{Fit, Ranked};
use crate::numerics::inference::Method;
use crate::study::{Settings, Study};
use crate::table::{ReadOptions, Table};

const FIVE_ROWS: &str = "x,y\n-2,-3.1\n-1,-0.8\n0,1.1\n1,2.9\n2,4.9\n";

fn study(csv: &str) -> Study {
    Study::new(Table::from_bytes("test", csv.as_bytes(), &ReadOptions::default()).unwrap())
}

fn fit(model: &str) -> Fit {
    study(FIVE_ROWS).model(model).fit().unwrap()
}

fn example(source: &str) -> Study {
    Study::open(Settings::for_source(source)).unwrap()
}

fn slice(fit: &Fit) -> Slice {
    Slice::central(fit.data(), 0)
}

#[track_caller]
fn assert_close(found: f64, wanted: f64) {
    let tolerance = 1e-6 * wanted.abs().max(1e-3);
    assert!(
        (found - wanted).abs() < tolerance,
        "{found} is not {wanted}"
    );
}

#[test]
fn a_prior_pair_has_the_kernels_correlation_and_conditions_by_it() {
    let fit = fit("rbf(length=1, sd=2) + noise(0.1)");
    let pair = Pair::of(&fit, &slice(&fit), [0.0, 1.0], Stage::Prior).unwrap();
    let rho = (-0.5f64).exp();
    assert_close(pair.first.sd, 2.0);
    assert_close(pair.correlation, rho);
    let given = pair.second_given(1.5);
    assert_close(given.mean - pair.second.mean, 3.0 * rho);
    assert_close(given.sd, 2.0 * (1.0 - rho * rho).sqrt());

    // p(a, b) = p(a) p(b | a)
    let a = pair.first.at(1.5);
    let product = pair.first.relative_density(a) * given.relative_density(0.3);
    assert_close(pair.joint().relative_density([a, 0.3]), product);
}

#[test]
fn the_likelihood_of_two_weights_peaks_at_least_squares_and_the_prior_shrinks_it() {
    let model = "poly(1, sd=1) + noise(2)";
    let least = study(FIVE_ROWS).model(model).method(Method::LeastSquares);
    let least = WeightPair::of(&least.fit().unwrap(), 0, 0).unwrap();
    assert!(least.prior_sds.is_none());
    assert_close(least.posterior.mode[1], least.likelihood.mode[1]);

    // The rows are symmetric about 0, so the intercept stands alone: its precision is n / σ² = 1.25.
    let bayes = WeightPair::of(&fit(model), 0, 0).unwrap();
    assert_close(bayes.posterior_sds[0], 1.0 / 1.5);
    assert_close(bayes.likelihood.mode[1], least.likelihood.mode[1]);
    let shrinkage = 1.0 - (bayes.posterior_sds[1] / bayes.prior_sds.unwrap()[1]).powi(2);
    assert_close(
        bayes.posterior.mode[1],
        shrinkage * bayes.likelihood.mode[1],
    );
    assert!(weight_count(&fit("rbf")).is_err());
}

#[test]
fn a_cut_and_a_landscape_give_the_evidence_of_fits_at_those_values() {
    let at = |length: f64, noise: f64| fit(&format!("rbf(length={length}, sd=3) + noise({noise})"));
    let centre = at(2.0, 0.5);
    let sweep = |name: &str, values: &[f64]| Sweep {
        id: centre.leading_model().find_param(name).unwrap(),
        values: values.into(),
    };
    let lengths = sweep("rbf.length", &[1.0, 2.0, 4.0]);
    let noises = sweep("noise.sd", &[0.5, 1.0]);
    let control = Control::default();

    let cut = Evidence::cut(&centre, &lengths, &control).unwrap();
    assert_close(cut.values[0].unwrap(), at(1.0, 0.5).log_evidence());
    assert_eq!(cut.depth_holding(0.0), Some(0.0));
    let lowest = cut.values.iter().flatten().fold(f64::MAX, |a, b| a.min(*b));
    assert_eq!(cut.depth_holding(1.0), Some(cut.top - lowest));

    let landscape = Evidence::landscape(&centre, &lengths, &noises, &control).unwrap();
    assert_close(landscape.values[5].unwrap(), at(4.0, 1.0).log_evidence());
}

#[test]
fn each_optimum_gives_a_model_with_its_evidence() {
    let study = example("@two-optima");
    let best = study.fit().unwrap();
    let rival = model_at_optimum(&best, 1).unwrap();
    let held = study.hold(best.data(), &rival, &Control::default());
    let wanted = best.tuning().optima[1].log_evidence;
    assert_close(held.unwrap().log_evidence(), wanted);
    let id = rival.learned_ids()[0];
    assert_eq!(optimum_values(&best, id)[1], rival.param(id).unwrap().value);
    assert_eq!(rival_values(&best, id)[..2], optimum_values(&best, id)[..2]);
}

#[test]
fn a_curve_has_a_gap_where_its_formula_has_no_value() {
    let fit = fit("mean(a*sqrt(x + 3))");
    let curve = Curve::of(fit.predictor(), &slice(&fit), &[-5.0, -2.0, 1.0], 0.9).unwrap();
    assert_eq!(curve.xs, [-2.0, 1.0]);
    assert_close(curve.predictions[1].mean, 2.0 * curve.predictions[0].mean);
}

#[test]
fn components_and_their_covariances_add_up() {
    let fit = fit("linear(sd=1) + rbf(length=1, sd=0.5) + noise(0.2)");
    let slice = slice(&fit);
    let xs = [0.5, 3.0];
    let parts = component_curves(&fit, &slice, &xs, 0.95).unwrap();
    assert!(parts[0].name.starts_with("linear"));
    let sum: f64 = parts.iter().map(|part| part.means[1]).sum();
    assert_close(sum, means_along(&fit, &slice, &xs).unwrap()[1]);

    let model = fit.leading_model();
    let data = fit.data();
    let addends = Covariance::addends(model, data, &slice, &xs, 1.0).unwrap();
    assert_close(addends[1].values[1], 0.25 * (-2.0f64).exp());
    let total = Covariance::total(model, data, &slice, &xs, 1.0).unwrap();
    assert_close(total.values[1], addends[0].values[1] + addends[1].values[1]);
}

#[test]
fn a_plane_and_partial_residuals_recover_an_exact_surface() {
    let row = |i: i32| format!("{},{},{}\n", i % 4, i / 4, (i % 4) + 10 * (i / 4));
    let csv = format!("a,b,y\n{}", String::from_iter((0..12).map(row)));
    let study = study(&csv).x(["a", "b"]).y("y");
    let fit = study.model("poly(1)").method(Method::LeastSquares);
    let fit = fit.fit().unwrap();
    assert_eq!(fit.effects().unwrap().ranked_inputs()[0], 1);

    let plane = Plane {
        slice: slice(&fit),
        second: 1,
        xs: vec![1.0, 2.0],
        ys: vec![1.0, 3.0],
    };
    let values = plane.values(&fit, Quantity::Mean).unwrap();
    for (found, wanted) in values.into_iter().zip([11.0, 12.0, 31.0, 32.0]) {
        assert_close(found, wanted);
    }

    // The slice holds b at 1, so the row with a = 2 and b = 0 moves up by 10.
    let curve = Curve::of(fit.predictor(), &slice(&fit), &[1.0, 2.0], 0.9).unwrap();
    let moved = |table_row: u32| {
        let row = fit.data().rows.iter().position(|row| *row == table_row);
        curve.partial_residual(&fit, 0, row.unwrap())
    };
    assert_close(moved(2).unwrap(), 12.0);
    assert_eq!(moved(3), None);
}

#[test]
fn residuals_are_set_against_normal_quantiles_and_their_neighbours() {
    let residuals = Residuals {
        z: vec![1.0, -1.0, 2.0, -2.0, 0.0],
        outliers: Vec::new(),
    };
    let points = residuals.quantiles(&[0, 1]);
    assert_close(points[0][0], -0.674_489_75);
    assert_eq!(points[0][1], -1.0);
    let correlations = residuals.autocorrelations(&fit("linear"), 0);
    assert_eq!(correlations.len(), 1);
    assert_close(correlations[0], -7.0 / 10.0);
}

#[test]
fn degrees_are_read_from_the_models_and_sorted() {
    let ranked = ["poly(2)", "rbf", "poly(0)", "bumps(2)", "poly(1)"].map(|m| Ranked::of(&fit(m)));
    let data = study(FIVE_ROWS).data().unwrap();
    let degrees = Degrees::among(&ranked.each_ref(), &data).unwrap();
    assert_eq!(degrees.name, "degree");
    let ranks = Vec::from_iter(degrees.models.iter().map(|degree| degree.rank));
    assert_eq!(ranks, [2, 4, 0]);
    assert!(Degrees::among(&ranked.each_ref()[..4], &data).is_none());
}

#[test]
fn starts_are_rounded_by_how_sharply_they_matter() {
    let data = study(FIVE_ROWS).data().unwrap();
    let text = readable(
        "periodic(period~1.23456789123, length~1.23456, sd=1.23456)",
        &data,
    );
    for part in ["period~1.2345679,", "length~1.23,", "sd=1.23456"] {
        assert!(text.contains(part), "{text}");
    }
}
