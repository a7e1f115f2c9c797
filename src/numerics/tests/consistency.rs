//! One posterior: over every curve, likelihood, method, transform and solver, draws agree with bands, slopes and areas
//! with predictions and with draws, and leave-one-out with refitting.

use super::*;
use crate::error::Cause;
use crate::numerics::data::{Slice, Transform};
use crate::numerics::inference::Method;
use crate::numerics::likelihood::Conditioning;
use crate::numerics::math::{Vector, column, spaced};
use crate::numerics::predict::{Answer, Prediction, Question};
use crate::numerics::solver::SOLVERS;
use crate::parallel;

/// Their values suit the rows on every scale. A kernel's are fixed, as leave-one-out holds them.
const CURVES: &[&str] = &[
    "mean(a*x^b, a~1, b~0.5)",
    "poly(2, sd=1)",
    "mean(c, c=2) + rbf(4, sd=1)",
    "mean(a + b*x) + matern32(3, sd=0.3)",
    "changepoint(const(sd=2), matern52(5, sd=2) * linear(sd=0.3, origin=0), at=1.5, width=0.5)",
];
const LIKELIHOODS: &[&str] = &["noise", "student(dof=4)", "varying(2)", "uniform(1.5)"];
const TRANSFORMS: [[Transform; 2]; 3] = [
    [Transform::Identity, Transform::Identity],
    [Transform::Log, Transform::Identity],
    [Transform::Identity, Transform::Log],
];

const LEVEL: f64 = 0.8;
const DRAWS: usize = 2000;
/// Four standard errors of a share of the draws.
const SHARE_TOLERANCE: f64 = 0.036;
/// The stretch of the area, with the points of Simpson's rule. The slope is at its middle.
const STRETCH: [f64; 2] = [4.0, 8.0];
const SIMPSON_POINTS: usize = 33;
const STEP: f64 = 1e-3;

fn rows([of_x, of_y]: [Transform; 2]) -> Arc<Data> {
    let x = scattered(16, 1).add_scalar(2.0);
    let natural = noisy(x, 0.15, 2, |x| 1.5 * x[0].powf(0.4) + 0.2 * x[0].sin());
    let variable = |name: &str, transform| Variable {
        transform,
        ..Variable::named(name)
    };
    let y = natural.y.iter().map(|&y| of_y.forward(y)).collect();
    let data = Data::new(
        vec![variable("x", of_x)],
        variable("y", of_y),
        natural.x.map(|x| of_x.forward(x)),
        Observations::readings(y, None),
        natural.rows.clone(),
    );
    Arc::new(data.unwrap())
}

/// Each method on each solver, and integration.
fn all_options() -> Vec<Options> {
    let plain = Options {
        samples: 20_000,
        ..Options::default()
    };
    let mut options = vec![Options {
        integrate: true,
        ..plain
    }];
    for method in Method::ALL {
        let solvers = SOLVERS.iter();
        options.extend(solvers.map(|&solver| Options {
            method,
            solver,
            ..plain
        }));
    }
    options
}

#[test]
fn every_combination_has_one_posterior() {
    let mut cases = Vec::new();
    for transforms in TRANSFORMS {
        for curve in CURVES {
            for likelihood in LIKELIHOODS {
                let text = format!("{curve} + {likelihood}");
                let options = all_options().into_iter();
                cases.extend(options.map(|options| (transforms, text.clone(), options)));
            }
        }
    }
    let faults = parallel::map(cases.len(), |case| {
        let (transforms, text, options) = &cases[case];
        let fit = match fit_text(&rows(*transforms), text, options, &Control::default()) {
            Err(error) if matches!(error.cause(), Cause::Unsupported | Cause::Usage) => {
                return None;
            }
            fit => fit.unwrap_or_else(|error| panic!("{text}: {error}")),
        };
        let Options { method, solver, .. } = options;
        let what = format!("{text}, {transforms:?}, {method:?}, {}", solver.name);
        let what = format!(
            "{what}{}",
            if options.integrate {
                ", integrated"
            } else {
                ""
            }
        );
        let faults = faults(&fit).into_iter();
        Some(
            faults
                .map(|fault| format!("{what}: {fault}"))
                .collect::<Vec<_>>(),
        )
    });
    let fitted = cases
        .iter()
        .zip(&faults)
        .filter(|(_, faults)| faults.is_some());
    let fitted: Vec<_> = fitted.map(|(case, _)| case).collect();
    for part in CURVES.iter().chain(LIKELIHOODS) {
        let count = fitted
            .iter()
            .filter(|(_, text, _)| text.contains(part))
            .count();
        assert!(count >= TRANSFORMS.len(), "{part} was fitted {count} times");
    }
    // These rows have no groups.
    for solver in SOLVERS.iter().filter(|solver| solver.name != "groups") {
        let mut solvers = fitted.iter().map(|(_, _, options)| options.solver.name);
        assert!(solvers.any(|name| name == solver.name), "{}", solver.name);
    }
    let faults: Vec<String> = faults.into_iter().flatten().flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn faults(fit: &Fit) -> Vec<String> {
    let [from, to] = STRETCH;
    let middle = 0.5 * (from + to);
    let beside = [middle - STEP, middle + STEP];
    let mut faults = Vec::new();
    faults.extend(band_faults(fit));
    let difference = Rule::new(&beside, vec![-0.5 / STEP, 0.5 / STEP]);
    faults.extend(difference.faults(fit, Question::Slope(middle)));
    faults.extend(Rule::simpson(from, to).faults(fit, Question::Area(from, to)));
    faults.extend(left_out_faults(fit));
    faults
}

fn points(x: &[f64]) -> Points {
    Points::from_column_slice(x.len(), 1, x)
}

/// A fault unless the interval holds `LEVEL` of the draws.
fn share_fault(what: &str, draws: &[f64], lower: f64, upper: f64) -> Option<String> {
    let inside = draws.iter().filter(|draw| (lower..=upper).contains(draw));
    let share = inside.count() as f64 / draws.len() as f64;
    ((share - LEVEL).abs() > SHARE_TOLERANCE).then(|| format!("{what} holds {share} of the draws"))
}

/// Among the rows, and beyond them.
fn band_faults(fit: &Fit) -> Vec<String> {
    let predictor = fit.predictor();
    if !predictor.has_curve_band() {
        return Vec::new();
    }
    let at = points(&[5.0, 14.0]);
    let draws = predictor.draws_at(&at, DRAWS, 3).unwrap().transpose();
    let bands = predictor.predict_at(&at, LEVEL).unwrap();
    let fault = |(point, band): (usize, &Prediction)| {
        share_fault("a band", column(&draws, point), band.lower_f, band.upper_f)
    };
    bands.iter().enumerate().filter_map(fault).collect()
}

/// Σ weightᵢ f(pointᵢ)
struct Rule {
    points: Points,
    weights: Vector,
}

impl Rule {
    fn new(x: &[f64], weights: Vec<f64>) -> Self {
        Self {
            points: points(x),
            weights: weights.into(),
        }
    }

    fn simpson(from: f64, to: f64) -> Self {
        let last = SIMPSON_POINTS - 1;
        let weight = |point: usize| match point {
            _ if point == 0 || point == last => 1.0,
            _ if point % 2 == 1 => 4.0,
            _ => 2.0,
        };
        let third = (to - from) / last as f64 / 3.0;
        let weights = (0..=last).map(|point| third * weight(point)).collect();
        Self::new(&spaced(from, to, SIMPSON_POINTS), weights)
    }

    /// Where the answer differs from this rule, applied to the predictions and to the draws.
    fn faults(&self, fit: &Fit, question: Question) -> Vec<String> {
        let answers = fit.ask(question, &Slice::central(fit.data(), 0), LEVEL);
        let Answer {
            name,
            value,
            lower,
            upper,
            ..
        } = answers.unwrap().answers.remove(0);
        let predictor = fit.predictor();
        let means = Vector::from(predictor.means_at(&self.points).unwrap());
        let predicted = self.weights.dot(&means);
        let mut faults = Vec::new();
        if (value - predicted).abs() > 1e-4 * value.abs().max(1.0) {
            faults.push(format!(
                "the {name} is {value}, but {predicted} from predictions"
            ));
        }
        if predictor.has_curve_band() {
            let draws = predictor.draws_at(&self.points, DRAWS, 3).unwrap();
            let draws = draws.tr_mul(&self.weights);
            faults.extend(share_fault(
                &name,
                draws.as_slice(),
                lower.unwrap(),
                upper.unwrap(),
            ));
        }
        faults
    }
}

/// At the first, a middle and the last row. The refit learns the mean again, and holds the other values.
fn left_out_faults(fit: &Fit) -> Vec<String> {
    let Some(left_out) = &fit.diagnostics().left_out else {
        return Vec::new();
    };
    let data = fit.data();
    let mut model = fit.leading_model().clone();
    let in_mean = model.learned_in_mean();
    for (index, param) in model.learned_mut().enumerate() {
        if index < in_mean {
            param.start_at(param.value);
        } else {
            param.fix(param.value);
        }
    }
    let options = Options {
        integrate: false,
        ..*fit.options()
    };
    let is_linear = model.mean.as_ref().is_none_or(|mean| mean.is_linear());
    let tolerance_in_sds = match model.likelihood.conditioning() {
        Conditioning::Conjugate if is_linear => 1e-3,
        Conditioning::Conjugate => 0.1,
        // The other rows keep their sites, which a refit revises.
        _ => 0.4,
    };

    let fault = |row: usize| {
        let others: Vec<usize> = (0..data.len()).filter(|&other| other != row).collect();
        let others = Arc::new(data.subset(&others));
        let refit = Fit::learn(&others, &model, &options, &Control::default()).unwrap();
        let band = refit
            .predictor()
            .predict_at(&data.natural_points(&[row]), LEVEL);
        let band = &band.unwrap()[0];
        let ends = [band.lower_y, band.upper_y].map(|end| data.output.to_model(end));
        let residual = data.y[row] - 0.5 * (ends[0] + ends[1]);
        let own = left_out.residuals[row];
        let agrees = (own - residual).abs() <= tolerance_in_sds * left_out.variances[row].sqrt();
        (!agrees)
            .then(|| format!("row {row} left out misses by {own}, but by {residual} on refitting"))
    };
    [0, 7, data.len() - 1]
        .into_iter()
        .filter_map(fault)
        .collect()
}
