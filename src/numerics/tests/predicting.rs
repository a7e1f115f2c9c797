//! Averages of predictors, and inputs that a model does not read.

use super::*;
use crate::numerics::data::{InputKind, Observations, Transform};
use crate::numerics::predict::{Predictor, Spread};

/// The share of drawn curves that lie within the curve's band, at each point.
fn share_of_draws_in_band(predictor: &Predictor, points: &Points, level: f64) -> Vec<f64> {
    const DRAWS: usize = 4000;
    let draws = predictor.draws_at(points, DRAWS, 3).unwrap();
    let bands = predictor.predict_at(points, level).unwrap();
    let share = |point: usize| {
        let band = bands[point].lower_f..=bands[point].upper_f;
        let inside = draws
            .row(point)
            .iter()
            .filter(|draw| band.contains(draw))
            .count();
        inside as f64 / DRAWS as f64
    };
    (0..points.nrows()).map(share).collect()
}

fn with_logarithms(data: &Data) -> Arc<Data> {
    let logged = |name: &str| Variable {
        transform: Transform::Log,
        ..Variable::named(name)
    };
    let y = Observations::readings(data.y.iter().map(|y| y.ln()).collect(), None);
    let data = Data::new(
        vec![logged("x")],
        logged("y"),
        data.x.map(f64::ln),
        y,
        data.rows.clone(),
    );
    Arc::new(data.unwrap())
}

fn power_law() -> Arc<Data> {
    noisy(scattered(14, 1).add_scalar(1.0), 0.4, 2, |x| {
        2.0 * x[0].powf(0.7)
    })
}

#[test]
fn an_average_may_mix_structures_and_transforms() {
    let data = power_law();
    let line = fit(&data, "poly(1)");
    let power = fit(&with_logarithms(&data), "mean(a + b*x)");
    let parts = [(1.0, line.predictor()), (3.0, power.predictor())];
    let average = Predictor::average(&parts).unwrap();

    let points = Points::from_vec(2, 1, vec![5.0, 40.0]);
    let [of_line, of_power] = parts.map(|(_, part)| part.means_at(&points).unwrap());
    let expected = [0, 1].map(|point| 0.25 * of_line[point] + 0.75 * of_power[point]);
    let joint = average.joint(&points).unwrap();
    assert_near(&joint.means, &expected, 1e-12, "joint means");

    let Spread { means, sds } = average.spread_at(&points).unwrap();
    let draws = average.draws_at(&points, 4000, 1).unwrap();
    let share_below = |point: usize, value: f64| {
        let row = draws.row(point);
        row.iter().filter(|&&draw| draw < value).count() as f64 / 4000.0
    };
    let below_centre = [0, 1].map(|point| share_below(point, means[point]));
    assert_near(&below_centre, &[0.5; 2], 0.04, "medians");
    let exact_sd = joint.covariance[(0, 0)].sqrt();
    assert_near(&[sds[0] / exact_sd], &[1.0], 0.15, "sd among the rows");
    assert_near(
        &share_of_draws_in_band(&average, &points, 0.9),
        &[0.9; 2],
        0.025,
        "draws",
    );
    assert_eq!(average.component_bands(&points).unwrap().len(), 2);
}

#[test]
fn an_average_needs_weight_and_one_set_of_inputs() {
    let one_input = fit(&wave(10, 1), "linear");
    let two_inputs = fit(&wave(10, 2), "linear");
    assert!(Predictor::average(&[]).is_err());
    assert!(Predictor::average(&[(0.0, one_input.predictor())]).is_err());
    assert!(
        Predictor::average(&[(1.0, one_input.predictor()), (1.0, two_inputs.predictor())]).is_err()
    );
}

#[test]
fn a_category_changes_neither_the_fit_nor_its_solver() {
    let plain = wave(600, 1);
    let group = Variable {
        kind: InputKind::Category(["a".to_owned(), "b".to_owned()].into()),
        ..Variable::named("group")
    };
    let x = Points::from_fn(600, 2, |row, input| [plain.x[row], (row % 2) as f64][input]);
    let y = Observations::readings(plain.y.clone(), None);
    let inputs = vec![Variable::named("x"), group];
    let grouped =
        Arc::new(Data::new(inputs, Variable::named("y"), x, y, plain.rows.clone()).unwrap());
    for text in ["matern32", "rbf", "poly(3)"] {
        let [without, with] = [&plain, &grouped].map(|data| fit(data, text));
        assert_eq!(with.summary().solver, without.summary().solver, "{text}");
        assert_near(
            &[with.log_evidence()],
            &[without.log_evidence()],
            1e-9,
            text,
        );
    }
}
