//! A fit's residuals, and the table of tests that are made of them.

use super::chi_square::ChiSquare;
use super::loo::Loo;
use super::outcomes::Outcomes;
use super::subject::Subject;
use super::unrounded::Unrounded;
use super::verdict::Verdict;
use super::{autocorrelation, coverage, error_bars, outliers, scatter};
use super::{overdispersion, support};
use crate::error::Warning;
use crate::numerics::data::Data;
use crate::numerics::inference::condition::ConditionedModel;
use crate::numerics::likelihood::Departure;
use crate::numerics::math::stats::rms_about;
use crate::numerics::model::Model;
use crate::numerics::solver::LeftOut;
use crate::numerics::thresholds::FEWEST_ROWS_TO_TEST;
use std::sync::Arc;

/// The tests that follow the search for outliers, in the order of their warnings.
const TESTS: &[fn(&Subject) -> Option<Warning>] =
    &[autocorrelation::test, scatter::test, coverage::test];

/// Residuals under this share of y's sd are rounding, whose patterns mean nothing.
const ROUNDING: f64 = 1e-7;

#[derive(Clone)]
pub struct Diagnostics {
    /// y less the curve at each row, on the model's scale.
    pub residuals: Arc<[f64]>,
    /// None where some row cannot be predicted from the others, and under rejection sampling.
    pub left_out: Option<Arc<LeftOut>>,
    /// Where some rows are counts or limits: the standardised residuals of all.
    pub quantile_residuals: Option<Arc<[f64]>>,
    pub loo: Option<Loo>,
    pub verdict: Verdict,
    outliers: Vec<usize>,
}

impl Diagnostics {
    pub fn of(conditioned: ConditionedModel, chi_square: Option<ChiSquare>, data: &Data) -> Self {
        let ConditionedModel {
            curve,
            residuals,
            left_out,
            ..
        } = conditioned;
        let likelihood = &curve.model.likelihood;
        let mut loo = None;
        let mut quantile_residuals = None;
        if let Some(left_out) = &left_out {
            let outcomes = Outcomes::of(left_out, likelihood, data);
            loo = Some(Loo::of(left_out, &outcomes, &curve, data));
            quantile_residuals = (!outcomes.is_empty()).then(|| outcomes.standardised(left_out));
        }

        let mut faults = Vec::new();
        if !likelihood.adds_scatter() {
            faults.extend(chi_square.and_then(error_bars::test));
        }
        let mut outliers = Vec::new();
        let without_faults = match (loo, &left_out) {
            (Some(loo), Some(left_out)) if data.y_sd > 0.0 => {
                if data.len() < FEWEST_ROWS_TO_TEST {
                    Verdict::TooFewRows
                } else {
                    let is_exact = are_rounding(&residuals, data);
                    let findings = match &quantile_residuals {
                        Some(z) => Findings::of_quantile_residuals(&curve.model, loo, z, data),
                        None => Findings::of(&curve.model, loo, left_out, is_exact, data),
                    };
                    faults.extend(support::test(left_out, data));
                    faults.extend(findings.faults);
                    outliers = findings.outliers;
                    findings.otherwise
                }
            }
            _ => Verdict::Untestable,
        };
        Self {
            residuals: residuals.into(),
            left_out: left_out.map(Arc::new),
            quantile_residuals: quantile_residuals.map(Arc::from),
            loo,
            verdict: if faults.is_empty() {
                without_faults
            } else {
                Verdict::Faults(faults)
            },
            outliers,
        }
    }

    /// Whether the curve passes through every row.
    pub fn is_exact(&self, data: &Data) -> bool {
        are_rounding(&self.residuals, data)
    }

    /// Each row's leave-one-out error in units of its predicted sd, or its quantile residual.
    pub fn standardised_residuals(&self) -> Option<Vec<f64>> {
        let quantile_residuals = self.quantile_residuals.as_deref().map(Vec::from);
        quantile_residuals.or_else(|| self.left_out.as_deref().map(LeftOut::standardised))
    }

    /// The rows that lie implausibly far out, the farthest first.
    pub fn outliers(&self) -> Vec<usize> {
        self.outliers.clone()
    }
}

/// What the leave-one-out errors show.
struct Findings {
    faults: Vec<Warning>,
    outliers: Vec<usize>,
    /// The verdict if there is no fault.
    otherwise: Verdict,
}

impl Findings {
    /// Counts that scatter too much would fail the other tests too, for that reason alone.
    fn of_quantile_residuals(model: &Model, loo: Loo, z: &[f64], data: &Data) -> Self {
        let subject = Subject {
            data,
            model,
            loo,
            z,
            is_unrounded: false,
        };
        let outliers = outliers::find(z, data);
        let overdispersed =
            overdispersion::test(&subject).filter(|_| !outliers::dominate(&outliers, z));
        let faults = match overdispersed {
            Some(fault) => [autocorrelation::test(&subject), Some(fault)]
                .into_iter()
                .flatten()
                .collect(),
            None => run_tests(&subject, &outliers),
        };
        Self {
            faults,
            outliers,
            otherwise: Verdict::Clean,
        }
    }

    /// `is_exact` if the curve passes through every row.
    fn of(model: &Model, loo: Loo, left_out: &LeftOut, is_exact: bool, data: &Data) -> Self {
        let z = left_out.standardised();
        if is_exact {
            return Self {
                faults: Vec::new(),
                outliers: outliers::find(&z, data),
                otherwise: Verdict::Clean,
            };
        }
        let unrounded = Unrounded::of(&z, left_out, data);
        let subject = Subject {
            data,
            model,
            loo,
            z: unrounded.as_ref().map_or(&z, |unrounded| &unrounded.z),
            is_unrounded: unrounded.is_some(),
        };
        let outliers = outliers::find(subject.z, data);
        Self {
            faults: run_tests(&subject, &outliers),
            outliers,
            otherwise: match unrounded.and_then(|unrounded| unrounded.hiding_step) {
                Some(step) => Verdict::Coarse { step },
                None => Verdict::Clean,
            },
        }
    }
}

fn are_rounding(residuals: &[f64], data: &Data) -> bool {
    rms_about(residuals, 0.0) <= ROUNDING * data.y_sd
}

fn run_tests(subject: &Subject, outlying_rows: &[usize]) -> Vec<Warning> {
    // The rows of a noisy group pass for outliers, so that test comes first. Being of ranks, it is safe from real ones.
    let mut faults = Vec::from_iter(scatter::test_groups(subject));
    if !subject.model.likelihood.expects(Departure::Outliers) {
        faults.extend(outliers::warning(outlying_rows, subject));
        if outliers::dominate(outlying_rows, subject.z) {
            return faults;
        }
    }
    faults.extend(TESTS.iter().filter_map(|test| test(subject)));
    faults
}
