//! Results against other implementations, on the built-in examples.
//!
//! Gaussian processes are checked against scikit-learn's `GaussianProcessRegressor`, fitted to y less its mean.

use crate::harness::{Folder, assert_close, each, fields, number, warns};

const WAVE: &str = "fit @wave -m 'rbf(0.7, sd=0.8) + noise(0.2)' --save fit.json";

#[test]
fn each_kernel_matches_scikit_learn() {
    // The log evidence, then the mean and sd_f at 2.5.
    let cases = [
        (
            "rbf(0.7, sd=0.8)",
            [4.6730287669, 0.52096789906, 0.081171282498],
        ),
        (
            "matern12(0.7, sd=0.8)",
            [-23.221154071, 0.41313268293, 0.20978880395],
        ),
        (
            "matern32(0.7, sd=0.8)",
            [-4.3361435792, 0.44361769231, 0.11081609112],
        ),
        (
            "matern52(0.7, sd=0.8)",
            [-0.28505099554, 0.46599151802, 0.10053497632],
        ),
        (
            "rq(0.7, alpha=1.5, sd=0.8)",
            [2.2944264873, 0.49280651525, 0.090801578788],
        ),
        (
            "periodic(3, length=1.2, sd=0.8)",
            [-321.47420845, 0.2032131947, 0.065400776438],
        ),
        (
            "dot(2, sd=0.3)",
            [-383.99785176, 0.38231404079, 0.027980111384],
        ),
        (
            "dot(2, sd=0.3)^2",
            [-303.25482039, 0.2573988688, 0.029516351918],
        ),
        (
            "const(0.5) + rbf(4, sd=0.8) * periodic(3, length=1.2, sd=1)",
            [-17.124115599, 0.56808966768, 0.09375326359],
        ),
    ];
    let folder = Folder::new();
    for (kernel, wanted) in cases {
        let fit = folder.json(&format!(
            "fit @wave -m '{kernel} + noise(0.2)' --save fit.json"
        ));
        let [mean, sd_f, ..] = folder.predict("fit.json --grid 2.5:2.5:1");
        assert_close(&[number(&fit["log_evidence"]), mean, sd_f], &wanted, 1e-8);
    }
    let fit = folder.json("fit @stackloss -m 'rbf([20, 10, 50], sd=10) + noise(3)'");
    assert_close(&fields(&fit, &["log_evidence"]), &[-61.346602634], 1e-9);
}

#[test]
fn bands_and_leave_one_out_match_scikit_learn() {
    let folder = Folder::new();
    // From 80 refits, each without one row.
    let loo = fields(
        &folder.json(WAVE)["loo"],
        &["rmse", "log_density", "coverage95"],
    );
    assert_close(&loo, &[0.16990214034, 0.31183266992, 0.9875], 1e-8);
    let wanted = [
        0.52096789906,
        0.081171282498,
        0.21584433535,
        0.4169427149,
        0.62499308323,
        0.24435225318,
        0.79758354494,
    ];
    assert_close(
        &folder.predict("fit.json --grid 2.5:2.5:1 --level 0.8"),
        &wanted,
        1e-8,
    );

    let out = folder
        .run("sample fit.json --grid 2.5:2.5:1 -n 4000")
        .done()
        .out;
    let draws: Vec<f64> = out
        .lines()
        .nth(1)
        .unwrap()
        .split(',')
        .skip(1)
        .map(|cell| cell.parse().unwrap())
        .collect();
    let mean = draws.iter().sum::<f64>() / 4000.0;
    let sd = (draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / 4000.0).sqrt();
    assert_close(&[mean], &wanted[..1], 0.01);
    assert_close(&[sd], &wanted[1..2], 0.05);
}

#[test]
fn optimised_values_match_scikit_learn() {
    let cases = [
        (
            "rbf",
            10.660285098,
            [0.82283747425, 0.87618471961, 0.14588615761],
        ),
        (
            "matern32",
            5.7502291859,
            [1.5815695199, 1.0320885991, 0.14599805068],
        ),
    ];
    for (model, evidence, values) in cases {
        let fit = Folder::new().json(&format!("fit @wave -m {model}"));
        assert_close(
            &fields(&fit, &["log_evidence", "score"]),
            &[evidence, evidence - 1.5 * 80_f64.ln()],
            2e-4,
        );
        assert_close(&each(&fit["parameters"], "value"), &values, 5e-3);
    }
}

#[test]
fn dates_and_durations_match_scikit_learn_in_years() {
    let folder = Folder::new();
    let model = "rbf(5y, sd=3) + periodic(1y, length=1.3, sd=2) + noise(0.4)";
    let fit = folder.json(&format!(
        "fit @co2 --where 'date < 1962-01-01' -m '{model}' --save fit.json"
    ));
    assert_close(
        &fields(&fit, &["n", "log_evidence"]),
        &[178.0, -111.67483902],
        1e-8,
    );
    assert_close(
        &folder.predict("fit.json --grid 1962-06-01:1962-06-01:1")[..2],
        &[320.7973776, 0.16142123427],
        1e-8,
    );
}

#[test]
fn log_y_gives_the_log_normal_in_the_units_of_y() {
    // scikit-learn on ln y with variances (err/y)² + 0.01, then scipy.stats.lognorm.
    let folder = Folder::new();
    let fit = folder.json("fit @decay --log-y -m 'rbf(1000, sd=2) + noise(0.1)' --save fit.json");
    assert_close(&fields(&fit, &["log_evidence"]), &[-142.36484611], 1e-8);
    let wanted = [
        1468.1593534,
        59.394875374,
        159.62389371,
        1355.1785894,
        1587.9603741,
        1187.4122197,
        1812.319146,
    ];
    assert_close(&folder.predict("fit.json --grid 500:500:1"), &wanted, 1e-8);
}

#[test]
fn least_squares_matches_statsmodels() {
    let folder = Folder::new();
    let fit = folder.json("fit @calibration -m 'poly(2)' --method ls --save fit.json");
    assert_close(
        &each(&fit["coefficients"], "value"),
        &[0.011404423801, 0.021100798236, -6.1346794815e-5],
        1e-9,
    );
    assert_close(
        &each(&fit["coefficients"], "sd"),
        &[0.002244769591, 0.00018451922328, 2.3569620825e-6],
        1e-8,
    );
    let figures = fields(&fit, &["residual_sd", "r_squared", "log_likelihood"]);
    assert_close(&figures, &[0.006525668611, 0.99982481453, 88.3161366], 1e-8);
    let [mean, sd_f, _, bands @ ..] = folder.predict("fit.json --grid 30:30:1");
    assert_close(&[mean, sd_f], &[0.58921625555, 0.0023776072232], 1e-8);
    assert_close(
        &bands,
        &[0.58427175065, 0.59416076045, 0.57477268734, 0.60365982376],
        1e-8,
    );

    let plane = &folder.json("fit @stackloss -m linear --method ls")["coefficients"];
    assert_close(
        &each(plane, "value"),
        &[-39.91967442, 0.71564020049, 1.2952861244, -0.15212251915],
        1e-9,
    );
    assert_close(
        &each(plane, "sd"),
        &[11.895996851, 0.13485818536, 0.36802426527, 0.15629404325],
        1e-8,
    );

    // OLS on the first 64 rows, tested on the last 16.
    let tested = folder.json("fit @wave -m 'poly(1)' --method ls --holdout 20%");
    assert_close(
        &fields(&tested["holdout"], &["rows", "rmse"]),
        &[16.0, 1.0723551559],
        1e-8,
    );
}

#[test]
fn bayesian_weights_and_rankings_match_the_closed_form() {
    // numpy for the weights, scipy.stats.multivariate_normal for the evidence.
    let model = |degree: &str| {
        format!("@seventeen -m 'mean(0) + poly({degree}, sd=1, origin=0, unit=1) + noise(0.3)'")
    };
    let folder = Folder::new();
    let weights = &folder.json(&format!("fit {}", model("3")))["coefficients"];
    assert_close(
        &each(weights, "value"),
        &[0.35736383722, -1.2637262326, 0.17159851381, 0.54666133396],
        1e-9,
    );
    assert_close(
        &each(weights, "sd"),
        &[0.11476742003, 0.17212132651, 0.10783856452, 0.093815060977],
        1e-9,
    );

    folder.json(&format!("fit {} --method map --save fit.json", model("3")));
    assert_close(
        &folder.predict("fit.json --grid 0:0:1")[..3],
        &[0.35736383722, 0.0, 0.3],
        1e-9,
    );

    let ranked = &folder.json(&format!("compare {} --prior 1,1,1,5", model("1..4")))["models"];
    assert_close(
        &each(ranked, "log_evidence"),
        &[-50.289018221, -25.573471273, -10.962876169, -12.663073329],
        1e-9,
    );
    assert_close(
        &each(ranked, "probability"),
        &[
            4.3561669341e-18,
            2.3600987283e-7,
            0.52267412606,
            0.47732563793,
        ],
        1e-8,
    );
}

#[test]
fn a_formula_matches_scipy_curve_fit() {
    let folder = Folder::new();
    // With absolute_sigma.
    let fit = folder.json("fit @decay");
    assert_close(
        &each(&fit["parameters"], "value"),
        &[4942.6837245, 400.54846634, 47.025399122],
        1e-6,
    );
    assert_close(
        &each(&fit["parameters"], "sd"),
        &[44.717475559, 4.3989632329, 5.3015704952],
        1e-5,
    );
    assert_close(
        &fields(&fit, &["chi2", "dof", "p_value"]),
        &[24.881267777, 22.0, 0.30278635661],
        1e-7,
    );
    for method in ["ls", "bayes"] {
        let found = &folder.json(&format!("fit @decay --yerr '' --method {method}"))["parameters"];
        assert_close(
            &each(found, "value")[..3],
            &[4951.8991429, 397.39398327, 53.263326133],
            1e-5,
        );
        assert_close(
            &each(found, "sd")[..3],
            &[19.003557882, 3.4687394694, 9.2876606458],
            1e-4,
        );
    }
}

#[test]
fn answers_match_values_worked_from_the_joint_gaussian() {
    let folder = Folder::new();
    let ask = |question: &str, names: &[&str]| {
        fields(
            &folder.json(&format!("ask fit.json {question}"))["answers"][0],
            names,
        )
    };
    // Differences, sums and maxima of scikit-learn's mean and covariance on fine grids.
    folder.json(WAVE);
    assert_close(
        &ask("slope 2.5", &["value", "sd"]),
        &[-0.74603067438, 0.28447542828],
        1e-4,
    );
    assert_close(
        &ask("area 1 3", &["value", "sd"]),
        &[1.1694952367, 0.10487571004],
        1e-5,
    );
    assert_close(&ask("next", &["value"]), &[6.37872], 1e-4);
    assert_close(&ask("peak", &["value"]), &[9.94], 1e-9);
    assert!(warns(&folder.json("ask fit.json peak"), "extrapolation"));

    // Where statsmodels' curve and prediction interval cross 0.7.
    folder.json("fit @calibration --save fit.json");
    assert_close(
        &ask("invert 0.7", &["value", "lower", "upper"]),
        &[36.508766, 35.636451555, 37.387813145],
        1e-7,
    );
    assert!(warns(&folder.json("ask fit.json invert 9"), "out_of_range"));

    let parabola = folder.json("fit made.csv -x x -m 'poly(2)' --method ls --save fit.json");
    let weights = each(&parabola["coefficients"], "value");
    let top = -0.5 * weights[1] / weights[2];
    assert_close(&ask("peak", &["value"]), &[top], 1e-6);
    let both = each(&folder.json("ask fit.json invert 4.85")["answers"], "value");
    assert_close(&[both[0] + both[1]], &[2.0 * top], 1e-6);
}

#[test]
fn rejection_sampling_matches_quadrature_on_any_number_of_threads() {
    let folder = Folder::new();
    let [one, three] = [1, 3].map(|threads| {
        folder.json(&format!(
            "fit @three-points --samples 2e5 --threads {threads}"
        ))
    });
    assert_eq!(one, three);
    // scipy.integrate.quad over the slope, of the chance that the intercept passes every point.
    let error = number(&one["log_evidence_se"]);
    assert!(
        (number(&one["log_evidence"]) + 1.2959326124).abs() < 3.0 * error && error < 0.02,
        "{one}"
    );
}

#[test]
fn bayes_rule_gives_the_textbook_answer() {
    let found = Folder::new().json("bayes --prior 1% --hit-rate 0.8 --false-alarm 9.6%");
    assert_close(
        &fields(&found, &["posterior"]),
        &[0.008 / (0.008 + 0.99 * 0.096)],
        1e-12,
    );
}
