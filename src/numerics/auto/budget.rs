//! About what one evaluation of a structure costs, so that the work can be rationed by counts and not by the clock.

use crate::numerics::data::{Data, rows_by_group};
use crate::numerics::kernel::Basis;
use crate::numerics::model::Model;
use crate::numerics::solver::{AUTO, NEIGHBOURS, Solver, stand_in};
use crate::numerics::thresholds::{
    FEWEST_GROUPS_FOR_LANDMARKS, FEWEST_OPERATIONS_PER_FILTERED_ROW,
    OPERATIONS_PER_NEIGHBOURHOOD_AND_INPUT, OPERATIONS_PER_PAIR_AND_TERM,
    UNSTATED_OPERATIONS_PER_ROW,
};

/// A rough evaluation of counts or limits takes about this many solves, each with this much work on each row's site.
const ROUGH_SOLVES: f64 = 4.0;
const OPERATIONS_PER_SITE: f64 = 4000.0;

/// Under `auto`'s own choice of solver.
pub fn operations(model: &Model, rows: &Data) -> f64 {
    let n = rows.len() as f64;
    let solve = match AUTO.linear_operations(&model.kernel, &rows.x) {
        Some(stated) if Basis::covers_all(&model.kernel) => stated,
        Some(stated) => stated.max(FEWEST_OPERATIONS_PER_FILTERED_ROW * n),
        None => {
            let entries = OPERATIONS_PER_PAIR_AND_TERM * model.kernel.terms().len() as f64 * n * n;
            let is_hard = rows.axis().is_none() || has_few_groups(model, rows);
            (n.powi(3) + entries).min(n * UNSTATED_OPERATIONS_PER_ROW[usize::from(is_hard)])
        }
    };
    with_sweeps(solve, model, rows)
}

/// How a structure is taken to its mode on some rows.
pub struct Tuner {
    pub solver: &'static Solver,
    /// Of one evaluation.
    pub operations: f64,
}

impl Tuner {
    /// With the solver that the final fit will have.
    pub fn exact(model: &Model, rows: &Data) -> Self {
        Self {
            solver: &AUTO,
            operations: operations(model, rows),
        }
    }

    pub fn quickest(model: &Model, rows: &Data) -> Self {
        let kernel = &model.kernel;
        let Some(solver) = stand_in(kernel, &rows.x) else {
            return Self::exact(model, rows);
        };
        let factorising = NEIGHBOURS
            .linear_operations(kernel, &rows.x)
            .unwrap_or_default();
        let filling = OPERATIONS_PER_NEIGHBOURHOOD_AND_INPUT * rows.x.len() as f64;
        Self {
            solver,
            operations: with_sweeps(factorising + filling, model, rows),
        }
    }
}

fn with_sweeps(solve: f64, model: &Model, rows: &Data) -> f64 {
    if model.likelihood.conditioning_on(rows).sweeps() {
        ROUGH_SOLVES * (solve + OPERATIONS_PER_SITE * rows.len() as f64)
    } else {
        solve
    }
}

/// A curve with much detail that a few groups share gets no landmarks, so it can cost what one on several inputs does.
fn has_few_groups(model: &Model, rows: &Data) -> bool {
    let categories = model.kernel.categories().into_iter();
    let counts = categories.map(|category| rows_by_group(&rows.x, category).len());
    counts
        .max()
        .is_some_and(|most| most < FEWEST_GROUPS_FOR_LANDMARKS)
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::tests::grouped;

    #[test]
    fn a_few_large_groups_are_budgeted_as_dense_and_many_small_ones_are_not() {
        let rows = 3000;
        let share_of_dense = |groups: usize| {
            let data = grouped(groups, rows / groups, 0.1, 1, |_, x| x.sin());
            let model = Model::parse("rbf + group * rbf", &data).unwrap();
            operations(&model, &data) / (rows as f64).powi(3)
        };
        assert!(share_of_dense(4) >= 1.0);
        assert!(share_of_dense(100) < 0.1);
    }
}
