//! The verdict on coarse and tied readings, and the steps that it advises.

use super::verdict::Verdict;
use crate::error::{Remedy, Setting};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, Observations, Points, Variable};
use crate::numerics::fit::{Fit, fit_text};
use crate::numerics::inference::Options;
use crate::numerics::math::random::normals;
use crate::numerics::math::stats::argsort;
use crate::parallel;
use std::sync::Arc;

const SETS: usize = 40;

fn data_of(x: Points, y: Vec<f64>) -> Arc<Data> {
    let inputs = ["x", "w"].map(Variable::named)[..x.ncols()].to_vec();
    let rows = (0..y.len() as u32).collect();
    let readings = Observations::readings(y, None);
    Arc::new(Data::new(inputs, Variable::named("y"), x, readings, rows).unwrap())
}

fn fit(data: &Arc<Data>, model: &str) -> Fit {
    fit_text(data, model, &Options::default(), &Control::default()).unwrap()
}

fn warns(fit: &Fit, code: &str) -> bool {
    fit.warnings().iter().any(|warning| warning.code == code)
}

/// A way to make data sets, with x from 0 to 1.
#[derive(Clone, Copy)]
struct Design {
    rows: usize,
    /// The number of distinct x.
    sites: usize,
    curve: fn(f64) -> f64,
    noise: fn(f64) -> f64,
    /// Readings are rounded to this.
    step: f64,
}

const FLAT: Design = Design {
    rows: 200,
    sites: 200,
    curve: |_| 20.04,
    noise: |_| 0.03,
    step: 0.1,
};

impl Design {
    /// In the order of y, which is the worst for rows that share an x.
    fn data(&self, seed: u64) -> Arc<Data> {
        let x = |row: usize| (row % self.sites) as f64 / (self.sites - 1) as f64;
        let reading = |(row, error): (usize, &f64)| {
            let value = (self.curve)(x(row)) + (self.noise)(x(row)) * error;
            (value / self.step).round() * self.step
        };
        let y: Vec<f64> = normals(self.rows, 1, seed)
            .iter()
            .enumerate()
            .map(reading)
            .collect();
        let order = argsort(&y);
        let points = Points::from_fn(self.rows, 1, |row, _| x(order[row]));
        data_of(points, order.iter().map(|&row| y[row]).collect())
    }

    /// Of [`SETS`] straight lines, how many have a finding that `counts`.
    fn alarms(&self, counts: impl Fn(&Fit) -> bool + Sync) -> usize {
        let alarmed = parallel::map(SETS, |seed| counts(&fit(&self.data(seed as u64), "linear")));
        alarmed.into_iter().filter(|&alarmed| alarmed).count()
    }
}

#[test]
fn rounding_and_ties_raise_no_alarm() {
    let designs = [
        ("two levels", FLAT),
        (
            "a rare second level",
            Design {
                curve: |_| 20.0,
                noise: |_| 0.025,
                ..FLAT
            },
        ),
        (
            "a staircase",
            Design {
                curve: |x| 20.0 + 1.3 * x,
                noise: |_| 0.015,
                ..FLAT
            },
        ),
        (
            "sixteenths",
            Design {
                step: 0.0625,
                ..FLAT
            },
        ),
        (
            "whole numbers, none tied",
            Design {
                curve: |x| 2010.0 * x,
                noise: |_| 0.1,
                step: 1.0,
                ..FLAT
            },
        ),
        (
            "fine replicates",
            Design {
                sites: 5,
                step: 1e-9,
                ..FLAT
            },
        ),
        (
            "coarse replicates",
            Design {
                sites: 8,
                noise: |_| 0.06,
                ..FLAT
            },
        ),
    ];
    for (name, design) in designs {
        let alarms = design.alarms(|fit| !fit.diagnostics().verdict.faults().is_empty());
        assert!(alarms <= SETS / 10, "{name}: {alarms} of {SETS}");
    }
}

#[test]
fn faults_are_found_through_rounding_and_ties() {
    let wave = Design {
        curve: |x| 20.0 + 0.08 * (12.0 * x).sin(),
        ..FLAT
    };
    let designs = [
        ("leftover_structure", wave),
        ("leftover_structure", Design { sites: 8, ..wave }),
        (
            "changing_scatter",
            Design {
                noise: |x| 0.03 + 0.2 * x,
                ..FLAT
            },
        ),
        (
            "outliers",
            Design {
                curve: |x| if x == 1.0 { 20.6 } else { 20.04 },
                ..FLAT
            },
        ),
    ];
    for (code, design) in designs {
        let alarms = design.alarms(|fit| warns(fit, code));
        assert!(alarms >= SETS * 9 / 10, "{code}: {alarms} of {SETS}");
    }
}

#[test]
fn the_gaps_between_precise_standards_are_not_taken_for_rounding() {
    let standards = Design {
        rows: 60,
        sites: 10,
        curve: |x| x + 0.01 * x * x,
        noise: |_| 0.0,
        step: 1e-5,
    };
    assert!(warns(
        &fit(&standards.data(0), "linear"),
        "leftover_structure"
    ));
}

#[test]
fn a_step_that_could_hide_a_pattern_is_named() {
    let staircase = Design {
        curve: |x| 5.0 * x,
        noise: |_| 0.0,
        step: 0.25,
        ..FLAT
    };
    let fit = fit(&staircase.data(0), "linear");
    assert!(matches!(
        fit.diagnostics().verdict,
        Verdict::Coarse { step: 0.25 }
    ));
}

fn remedies(data: &Arc<Data>, model: &str, code: &str) -> Vec<Remedy> {
    let fit = fit(data, model);
    let warning = fit.warnings().iter().find(|warning| warning.code == code);
    warning.expect(model).parts().remedies.clone()
}

#[test]
fn a_logarithm_is_advised_only_where_every_parameter_keeps_its_meaning() {
    let fanning = Design {
        curve: |x| 1.0 + 9.0 * x,
        noise: |x| 0.05 + 0.9 * x,
        step: 1e-9,
        ..FLAT
    };
    let data = fanning.data(0);
    for (model, is_advised) in [
        ("matern32", true),
        ("matern32(length=2, sd~5)", true),
        ("curve(a + b*x)", true),
        ("mean(a + b*x)", false),
        ("linear", false),
        ("matern32(sd=5)", false),
        ("curve(a + b*x) + noise(0.6)", false),
    ] {
        let remedies = remedies(&data, model, "changing_scatter");
        assert_eq!(
            remedies.contains(&Remedy::Enable(Setting::LogY)),
            is_advised,
            "{model}"
        );
    }
}

#[test]
fn a_formula_is_neither_searched_away_nor_robbed_of_an_input() {
    let wave = Design {
        curve: |x| (12.0 * x).sin(),
        ..FLAT
    }
    .data(0);
    let searches = |model| remedies(&wave, model, "leftover_structure").contains(&Remedy::Search);
    assert!(searches("linear") && !searches("mean(a + c*x)"));

    let x = Points::from_fn(
        20,
        2,
        |row, input| if input == 0 { row as f64 } else { 3.0 },
    );
    let data = data_of(x, normals(20, 1, 0).data.into());
    assert_eq!(
        remedies(&data, "rbf", "constant_x"),
        [Remedy::DropInput("w".into())]
    );
    assert_eq!(remedies(&data, "mean(a*x/w)", "constant_x"), []);
}
