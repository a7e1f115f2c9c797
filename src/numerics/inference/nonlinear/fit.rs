//! The least-squares values of a formula: from its written starts, or from scans where it has none.

use super::aliases::without_aliases;
use super::bins::binned;
use super::breaks::move_breaks;
use super::guesses::Guesses;
use super::levenberg_marquardt::{Minimum, descend, descend_roughly};
use super::own_units::{in_own_units, within_domain};
use super::problem::{Point, Problem};
use super::pursuit::{Pursuit, amplitudes};
use super::scan::Scan;
use super::symmetries::conventional;
use crate::error::{Cause, Error, Message, Result};
use crate::numerics::control::Control;
use crate::numerics::data::Data;
use crate::numerics::inference::starts::{Heuristic, Heuristics, is_open};
use crate::numerics::math::random::random;
use crate::numerics::model::Formula;
use crate::numerics::param::Param;
use crate::numerics::thresholds::{
    FORMULA_SCANS, MOST_DESCENT_STEPS, MOST_TERMS_FOR_SCANS, PURSUED_ROWS, SCANNED_ROWS,
    SCANS_BEFORE_A_PURSUIT, STEPS_AFTER_A_SCAN,
};
use crate::parallel;

/// The scans do not take the user's seed, so that a fit depends on the model and the rows alone.
const SEED: u64 = 0;
/// A minimum replaces the one nearest to the written starts only if it is lower by this share.
const CLEARLY_LOWER: f64 = 1e-9;
/// When the log evidence is optimised afterwards, a parameter's unit step is this many standard errors,
const ERRORS_PER_STEP: f64 = 10.0;
/// and at least this share of its value, so that a step is not lost in rounding.
const LEAST_RELATIVE_STEP: f64 = 1e-7;

/// Moves the learned parameters, which all the rows share, to their least-squares values. Says whether that converged.
pub fn fit_one_curve(
    formula: &mut Formula,
    data: &Data,
    control: &Control,
    heuristics: Heuristics,
) -> Result<bool> {
    let fitter = Fitter {
        formula,
        data,
        control,
        heuristics,
    };
    let problem = fitter.problem_on(data);
    let Minimum { point, converged } = if formula.is_transformed() {
        fitter.minimise_through_own_units(&problem)?
    } else {
        fitter.minimise(&problem)?
    };
    settle(formula, problem, &point);
    Ok(converged)
}

/// Gives the formula the point's values, and steps that suit their errors.
pub fn settle(formula: &mut Formula, mut problem: Problem, point: &Point) {
    *formula = problem.formula_at(&point.values).clone();
    if let Some(errors) = problem.standard_errors(point) {
        set_step_sizes(formula, &errors);
    }
}

struct Fitter<'a> {
    formula: &'a Formula,
    data: &'a Data,
    control: &'a Control,
    heuristics: Heuristics,
}

impl Fitter<'_> {
    fn problem_on<'d>(&self, data: &'d Data) -> Problem<'d> {
        let problem = Problem::new(self.formula, data);
        if self.heuristics.has(Heuristic::VariableProjection) {
            problem
        } else {
            problem.without_projection()
        }
    }

    fn start(&self) -> Vec<f64> {
        let learned = self.formula.params.iter().filter(|param| param.learned);
        learned.map(starting_value).collect()
    }

    /// The search is made where the formula was written, and only the last descent on the model's scale.
    fn minimise_through_own_units(&self, problem: &Problem) -> Result<Minimum> {
        let formula = self.formula.untransformed();
        let rows = in_own_units(self.data);
        let inner = Fitter {
            formula: &formula,
            data: &rows,
            ..*self
        };
        let found = inner.minimise(&inner.problem_on(&rows))?.point.values;
        let usable = within_domain(found, &formula, rows, problem, self.control)?;
        let searched = self.descend(problem, usable)?;
        if self.formula.params.iter().any(is_open) {
            return finite(searched);
        }
        let written = self.descend(problem, self.start())?;
        finite(first_unless_beaten(written, searched, problem))
    }

    fn minimise(&self, problem: &Problem) -> Result<Minimum> {
        let start = self.start();
        let needs_guess = |&j: &usize| is_open(problem.param(j)) && !problem.is_linear(j);
        let open: Vec<usize> = (0..start.len()).filter(needs_guess).collect();
        if open.is_empty() {
            let minimum = self.minimise_from_start(problem, start)?;
            return self.with_breaks_moved(problem, minimum);
        }
        let mut found = self.search(&start, &open)?;
        // On many rows a descent is dear, so only the best point gets one.
        if self.data.len() > PURSUED_ROWS {
            let projected = found.into_iter().map(|point| problem.project(point.values));
            found = vec![self.best_of(projected.collect(), problem)?];
        }
        let mut minima = Vec::new();
        for point in found {
            let minimum = self.descend(problem, point.values)?;
            minima.push(self.with_breaks_moved(problem, minimum)?.point);
        }
        let best = self.best_of(minima, problem)?;
        let best = conventional(problem, best, &open);
        finite(self.descend(problem, best.values)?)
    }

    fn with_breaks_moved(&self, problem: &Problem, minimum: Minimum) -> Result<Minimum> {
        if self.heuristics.has(Heuristic::MovedBreaks) {
            move_breaks(problem, minimum, self.control)
        } else {
            Ok(minimum)
        }
    }

    fn minimise_from_start(&self, problem: &Problem, start: Vec<f64>) -> Result<Minimum> {
        let projected = self.descend(problem, start.clone())?;
        let all_written = !self.formula.params.iter().any(is_open);
        if !(all_written && self.heuristics.has(Heuristic::PlainDescent)) {
            return finite(projected);
        }
        // Projection discards the starts of the linear parameters, and can swap two terms or flip two signs.
        // The plain descent keeps closest to what the user wrote, so it wins a tie.
        let plain = self.descend(&problem.clone().without_projection(), start)?;
        finite(first_unless_beaten(plain, projected, problem))
    }

    fn descend(&self, problem: &Problem, start: Vec<f64>) -> Result<Minimum> {
        descend(problem, start, MOST_DESCENT_STEPS, self.control)
    }

    /// The best point of the scans, on a sample of the rows, and that of the pursuits, on their averages.
    fn search(&self, start: &[f64], open: &[usize]) -> Result<Vec<Point>> {
        let sample = self.data.thinned(SCANNED_ROWS);
        let problem = self.searched_problem_on(&sample);
        let open: Vec<usize> = open
            .iter()
            .copied()
            .filter(|&j| !problem.is_linear(j))
            .collect();
        let scan = Scan {
            guesses: &Guesses::new(&problem, self.data, self.heuristics),
            start,
            open: &open,
            heuristics: self.heuristics,
        };
        let terms = if self.heuristics.has(Heuristic::TermByTerm) {
            amplitudes(&problem, &open)
        } else {
            Vec::new()
        };
        let scans = if terms.len() > MOST_TERMS_FOR_SCANS {
            SCANS_BEFORE_A_PURSUIT
        } else {
            FORMULA_SCANS
        };
        let minima = parallel::try_map(scans, |stream| {
            let guess = scan.run(&problem, &mut random(SEED, stream as u64));
            descend_roughly(&problem, guess.values, STEPS_AFTER_A_SCAN, self.control)
        })?;
        let scanned = self.best_of(minima, &problem)?;
        if terms.is_empty() {
            return Ok(vec![scanned]);
        }
        let bins = binned(self.data, PURSUED_ROWS);
        let pursuit = Pursuit {
            problem: &self.searched_problem_on(&bins),
            amplitudes: &terms,
            scan: &scan,
            control: self.control,
        };
        let runs = [Pursuit::run, Pursuit::run_with_one_sign];
        let pursued = parallel::try_map(runs.len(), |run| {
            let random = &mut random(SEED, (scans + run) as u64);
            runs[run](&pursuit, &scanned.values, random)
        })?;
        Ok(vec![scanned, self.best_of(pursued, pursuit.problem)?])
    }

    fn searched_problem_on<'d>(&self, data: &'d Data) -> Problem<'d> {
        if self.heuristics.has(Heuristic::VariableProjection) {
            self.problem_on(data).with_bounded_projection()
        } else {
            self.problem_on(data)
        }
    }

    fn best_of(&self, mut minima: Vec<Point>, problem: &Problem) -> Result<Point> {
        if self.heuristics.has(Heuristic::DropAliases) && minima.len() > 1 {
            minima = without_aliases(&minima, problem);
        }
        Point::lowest(minima).ok_or_else(no_finite_value)
    }
}

/// The written start, or else the centre of the prior, or else a placeholder.
fn starting_value(param: &Param) -> f64 {
    match param.written.prior {
        Some(prior) if is_open(param) => prior.centre(),
        _ => param.value,
    }
}

pub fn first_unless_beaten(first: Minimum, second: Minimum, problem: &Problem) -> Minimum {
    let to_beat = first.point.sum_of_squares * (1.0 - CLEARLY_LOWER) - problem.rounding();
    if second.point.sum_of_squares < to_beat {
        second
    } else {
        first
    }
}

pub fn finite(minimum: Minimum) -> Result<Minimum> {
    if minimum.point.sum_of_squares.is_finite() {
        Ok(minimum)
    } else {
        Err(no_finite_value())
    }
}

fn no_finite_value() -> Error {
    let message = Message::new("the formula has no finite value on this data at any values tried")
        .advice("check it")
        .advice("give starts with ~");
    Error::new(Cause::NotFinite, message)
}

fn set_step_sizes(formula: &mut Formula, standard_errors: &[f64]) {
    let learned = formula.params.iter_mut().filter(|param| param.learned);
    for (param, error) in learned.zip(standard_errors) {
        if error.is_normal() {
            param.scale = (ERRORS_PER_STEP * error).max(LEAST_RELATIVE_STEP * param.value.abs());
        }
    }
}
