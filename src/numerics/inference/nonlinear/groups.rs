//! The least-squares values of a formula in which each group has some parameters of its own.
//!
//! A search over all of them at once would seldom succeed. So the starts come from fits of one curve: to all the rows,
//! and to each group's.

use super::fit::{finite, first_unless_beaten, fit_one_curve, settle};
use super::levenberg_marquardt::{Minimum, descend};
use super::near::fit_near;
use super::own_units::with_error_bars;
use super::problem::{Point, Problem};
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::data::{Data, rows_by_group};
use crate::numerics::inference::starts::{Heuristics, is_open};
use crate::numerics::math::stats::quantile;
use crate::numerics::model::{Formula, Grouping, Scope};
use crate::numerics::thresholds::MOST_DESCENT_STEPS;
use crate::parallel;

/// Moves the learned parameters to their least-squares values, and says whether the descent converged.
pub fn fit_formula(
    formula: &mut Formula,
    data: &Data,
    control: &Control,
    heuristics: Heuristics,
) -> Result<bool> {
    if data.is_counted() {
        // Weighted least squares on the working values comes near the likeliest values, where the search goes on.
        let sds = data.kinds.iter().map(|kind| kind.known_variance().sqrt());
        let weighted = with_error_bars(data.clone(), sds.collect());
        return fit_formula(formula, &weighted, control, heuristics);
    }
    let Some(grouping) = formula.grouping_with(Scope::Each) else {
        return fit_one_curve(formula, data, control, heuristics);
    };
    let starts = if formula.params.iter().any(is_open) {
        starts(formula, grouping, data, control, heuristics)?
    } else {
        vec![formula.clone()]
    };
    let problem = Problem::new(formula, data);
    let from = |start: &Formula| {
        descend(
            &problem,
            start.learned_values(),
            MOST_DESCENT_STEPS,
            control,
        )
    };
    let mut best = from(&starts[0])?;
    for start in &starts[1..] {
        best = first_unless_beaten(best, from(start)?, &problem);
    }
    let Minimum { point, converged } = finite(best)?;
    settle(formula, problem, &point);
    Ok(converged)
}

/// One group's rows, and the fit of every parameter to them alone.
struct Part {
    group: usize,
    rows: Data,
    separate: Vec<f64>,
}

/// The shared values start at the pooled fit's. If the groups lie far apart that fit is a poor one, so they also start at
/// the medians of the separate fits'.
fn starts(
    formula: &Formula,
    grouping: &Grouping,
    data: &Data,
    control: &Control,
    heuristics: Heuristics,
) -> Result<Vec<Formula>> {
    let written = formula.pooled();
    let mut pooled = written.clone();
    fit_one_curve(&mut pooled, data, control, heuristics)?;
    let groups = rows_by_group(&data.x, grouping.input);
    let parts = parallel::try_map(groups.len(), |index| {
        let (group, rows) = &groups[index];
        let rows = data.subset(rows).measured();
        let separate = fit_near(&written, &pooled, &rows, control)?;
        Result::Ok(Part {
            group: *group,
            rows,
            separate: separate.param_values(),
        })
    })?;
    let pooled = pooled.param_values();
    let median = |symbol: usize| {
        let mut values: Vec<f64> = parts.iter().map(|part| part.separate[symbol]).collect();
        quantile(&mut values, 0.5)
    };
    let medians: Vec<f64> = (0..pooled.len()).map(median).collect();
    let starts = [pooled, medians].into_iter();
    starts
        .map(|common| start_about(&common, formula, grouping, &parts, control))
        .collect()
}

/// With the shared values held at `common`, which has one for each symbol, and each group's own fitted to its rows.
fn start_about(
    common: &[f64],
    formula: &Formula,
    grouping: &Grouping,
    parts: &[Part],
    control: &Control,
) -> Result<Formula> {
    let mut start = formula.clone();
    for (symbol, &value) in grouping.symbols.iter().zip(common) {
        let params = start.params[symbol.params.clone()].iter_mut();
        for param in params.filter(|param| is_open(param)) {
            param.value = value;
        }
    }
    for part in parts {
        let mut own = start.of_group(part.group);
        for (param, symbol) in own.params.iter_mut().zip(&grouping.symbols) {
            param.learned &= symbol.scope == Scope::Each;
        }
        let learned: Vec<usize> = (0..common.len())
            .filter(|&j| own.params[j].learned)
            .collect();
        if learned.is_empty() {
            continue;
        }
        let problem = Problem::new(&own, &part.rows);
        let separate = learned.iter().map(|&j| part.separate[j]).collect();
        let mut minima = Vec::new();
        for values in [own.learned_values(), separate] {
            minima.push(descend(&problem, values, MOST_DESCENT_STEPS, control)?.point);
        }
        let values = Point::lowest(minima)
            .into_iter()
            .flat_map(|best| best.values);
        for (&j, value) in learned.iter().zip(values) {
            start.params[grouping.symbols[j].param_of(part.group)].value = value;
        }
    }
    Ok(start)
}
