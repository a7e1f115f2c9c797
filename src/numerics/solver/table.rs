//! Every solver.

use super::contract::{AUTO_NAME, Accuracy, Solver};
use super::problem::Shape;
use super::{auto, banded, dense, groups, low_rank, neighbours, state_space, weights};
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;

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

/// `auto` as it is on more rows than the dense solver suits. It finds nearly the same optimum in a fraction of the time.
pub static AUTO_WITHOUT_DENSE: Solver = Solver {
    solve: |problem, want, memo| {
        let others = choices().iter().filter(|it| it.name != dense::DENSE.name);
        auto::solve(&Vec::from_iter(others.copied()), problem, want, memo)
    },
    ..AUTO
};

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
