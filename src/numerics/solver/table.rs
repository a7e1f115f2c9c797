//! Every solver.

use super::contract::{AUTO_NAME, Accuracy, Solver};
use super::problem::Shape;
use super::{auto, banded, dense, groups, low_rank, neighbours, state_space, weights};
use crate::numerics::data::Points;
use crate::numerics::kernel::Basis;
use crate::numerics::kernel::Kernel;
use crate::numerics::thresholds::MOST_ROWS_TO_TUNE_DENSELY;

/// `auto`, and then those that it chooses among.
pub const SOLVERS: &[&Solver] = &[
    &AUTO,
    &dense::DENSE,
    &weights::WEIGHTS,
    &state_space::STATE_SPACE,
    &banded::BANDED,
    &low_rank::LOW_RANK,
    &low_rank::COARSE,
    &groups::GROUPS,
    &neighbours::NEIGHBOURS,
];

pub static AUTO: Solver = Solver {
    name: AUTO_NAME,
    about: "the cheapest that is exact, or else accurate, or else feasible",
    accuracy: Accuracy::Unknown,
    cost: |shape| Ok(auto::cost(choices(), shape)),
    solve: |problem, want, memo| auto::solve(choices(), problem, want, memo),
};

/// `auto`, but with the dense solver only for few distinct rows. It finds nearly the same optimum in a fraction of the
/// time.
static STAND_IN: Solver = Solver {
    solve: |problem, want, memo| {
        let are_few = problem.rows() <= MOST_ROWS_TO_TUNE_DENSELY;
        let allowed = choices()
            .iter()
            .filter(|it| are_few || it.name != dense::DENSE.name);
        auto::solve(&Vec::from_iter(allowed.copied()), problem, want, memo)
    },
    ..AUTO
};

/// A solver to tune with, for a process on several inputs and on so many rows that dense evaluations would be dear.
pub fn stand_in(kernel: &Kernel, x: &Points) -> Option<&'static Solver> {
    let is_surface = !Shape::new(kernel, x).is_series()
        && kernel.categories().is_empty()
        && !Basis::covers_all(kernel);
    (is_surface && x.nrows() > MOST_ROWS_TO_TUNE_DENSELY).then_some(&STAND_IN)
}

pub fn choices() -> &'static [&'static Solver] {
    &SOLVERS[1..]
}

/// Whether an exact solver takes this kernel at a small cost for each row, however many rows there are.
pub fn is_cheap_per_row(kernel: &Kernel, x: &Points) -> bool {
    auto::is_cheap_per_row(choices(), &Shape::new(kernel, x))
}

/// Whether `auto` condenses many rows for this kernel, after which an evaluation no longer depends on their number.
pub fn condenses(kernel: &Kernel, x: &Points) -> bool {
    low_rank::can_condense(&Shape::new(kernel, x)) && !is_cheap_per_row(kernel, x)
}
