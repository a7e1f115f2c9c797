//! Rows whose x has errors.

use super::*;

fn with_errors(x: &[f64], y: &[f64], x_sds: Vec<f64>, y_sds: Option<Vec<f64>>) -> Arc<Data> {
    let observations = Observations::readings(y.into(), y_sds).with_x_sds(Some(x_sds));
    let points = Points::from_column_slice(x.len(), 1, x);
    let names = (0..x.len() as u32).collect();
    Arc::new(
        Data::new(
            vec![Variable::named("x")],
            Variable::named("y"),
            points,
            observations,
            names,
        )
        .unwrap(),
    )
}

/// Pearson's points with York's weights. The line, its errors and χ² are those of Cantrell (2008), table 2.
#[test]
fn a_line_is_yorks() {
    let x = [0.0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4];
    let y = [5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5];
    let sds = |weights: [f64; 10]| Vec::from(weights.map(|weight| weight.powf(-0.5)));
    let x_sds = sds([1000., 1000., 500., 800., 200., 80., 60., 20., 1.8, 1.]);
    let data = with_errors(
        &x,
        &y,
        x_sds,
        Some(sds([1., 1.8, 4., 8., 20., 20., 70., 70., 100., 500.])),
    );
    for fit in lines_through(&data) {
        let line = fit
            .predictor()
            .spread_at(&Points::from_column_slice(2, 1, &[0.0, 1.0]))
            .unwrap();
        let found = [
            line.means[0],
            line.means[1] - line.means[0],
            line.sds[0],
            fit.summary().chi_square.unwrap().chi2,
        ];
        assert_near(
            &found,
            &[5.479_91, -0.480_533, 0.294_97, 11.866],
            5e-4,
            &fit.model(),
        );
    }
}

/// The values are those of `scipy.odr`.
#[test]
fn a_formula_is_the_orthogonal_distance_fit() {
    let x = [0.1, 0.8, 2.2, 2.9, 4.3, 4.8, 6.2, 6.9];
    let y = [9.6, 8.9, 5.9, 5.6, 3.5, 3.3, 2.0, 1.9];
    let fit = fit(
        &with_errors(&x, &y, vec![0.3; 8], Some(vec![0.15; 8])),
        "curve(a*exp(-x/tau))",
    );
    let found = Vec::from_iter(
        fit.parameters()
            .iter()
            .flat_map(|it| [it.value, it.sd.unwrap()]),
    );
    assert_near(
        &found,
        &[10.572_782, 0.553_088_8, 3.961_059, 0.221_022_3],
        5e-4,
        "values",
    );
}

#[test]
fn a_process_learns_the_noise_that_the_errors_in_x_leave() {
    let truth = scattered(150, 1);
    let errors = normals(150, 2, 5);
    let x = Vec::from_iter((0..150).map(|row| truth[row] + 0.2 * errors[(row, 0)]));
    let y = Vec::from_iter((0..150).map(|row| 3.0 * truth[row].sin() + 0.1 * errors[(row, 1)]));
    let noise = |x_sd: f64| {
        value(
            &fit(&with_errors(&x, &y, vec![x_sd; 150], None), "rbf"),
            "noise.sd",
        )
    };
    assert!(noise(0.0) > 0.35);
    assert!((0.05..0.18).contains(&noise(0.2)), "{}", noise(0.2));
}

#[test]
fn a_slopes_interval_holds_its_share() {
    let sets = simulated_sets(60);
    let truth = scattered(30, 1);
    for has_y_bars in [true, false] {
        let holds_slope = |&seed: &u64| {
            let errors = normals(30, 2, seed);
            let x = Vec::from_iter((0..30).map(|row| truth[row] + 0.8 * errors[(row, 0)]));
            let y = Vec::from_iter((0..30).map(|row| 2.0 * truth[row] + errors[(row, 1)]));
            let data = with_errors(&x, &y, vec![0.8; 30], has_y_bars.then(|| vec![1.0; 30]));
            holds(fit(&data, "mean(a + b*x)"), "mean.b", 2.0)
        };
        let held = (0..sets as u64).filter(holds_slope).count();
        assert_holds_95_percent(
            held,
            sets,
            &format!("a slope with errors in x, bars in y: {has_y_bars}"),
        );
    }
}
