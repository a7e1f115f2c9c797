//! Every solver.

use super::contract::{AUTO_NAME, Accuracy, Solver};
use super::problem::Shape;
use super::{auto, banded, dense, low_rank, neighbours, state_space, weights};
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
    &neighbours::NEIGHBOURS,
];

pub static AUTO: Solver = Solver {
    name: AUTO_NAME,
    about: "the cheapest that is exact, or else accurate, or else feasible",
    accuracy: Accuracy::Unknown,
    cost: |shape| Ok(auto::cost(choices(), shape)),
    solve: |problem, want, memo| auto::solve(choices(), problem, want, memo),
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

// TRANSITIONAL
pub fn is_linear_in_rows(kernel: &Kernel, inputs: usize) -> bool {
    is_cheap_per_row(kernel, &Points::zeros(1, inputs))
}

// TRANSITIONAL: lets `(solver.check)(..)` compile.
pub struct Legacy {
    pub check: fn(&Kernel, &Points, u64) -> crate::error::Result<()>,
}

// TRANSITIONAL
impl std::ops::Deref for Solver {
    type Target = Legacy;
    fn deref(&self) -> &Legacy {
        macro_rules! each {
            ($($i:literal)*) => { [$(Legacy { check: |k, x, m| SOLVERS[$i].check(k, x, m) }),*] };
        }
        static ALL: [Legacy; 7] = each!(0 1 2 3 4 5 6);
        &ALL[SOLVERS
            .iter()
            .position(|s| s.name == self.name)
            .unwrap_or(0)]
    }
}
