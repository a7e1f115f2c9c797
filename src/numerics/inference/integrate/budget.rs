//! How much work integration may do. It is counted from the model and the rows, and never timed, so a fit repeats.
//!
//! Work is in the operations of `solver::Cost`, where the dense solver takes rows³.

use super::mcmc::Length;
use crate::numerics::data::{Data, count_locations};
use crate::numerics::inference::options::Options;
use crate::numerics::inference::population;
use crate::numerics::model::Model;
use crate::numerics::thresholds::MOST_ROWS_FOR_MANY_MEMBERS;
use crate::numerics::thresholds::OPERATIONS_PER_PAIR;

/// One row's residual and noise take as long as this many operations of a factorisation.
const OPERATIONS_PER_ROW: f64 = 2000.0;
/// A variational likelihood refines its locations in about this many solves.
const VARIATIONAL_SOLVES: f64 = 20.0;

/// Chains that do not converge stop after this much work, which takes some seconds,
const MOST_WORK: f64 = 8e11;
/// but within these numbers of moves for each learned value.
const MOVES_PER_VALUE: [usize; 2] = [800, 20_000];
/// Work that nobody waits for. It buys more draws and more climbs than the fewest.
const SLIGHT_WORK: f64 = 1e10;
/// Fewer draws than the first of these seldom pass the tests of convergence.
const DRAWS: [usize; 2] = [800, 2000];
/// A formula alone has no variance at fixed values, so the far ends of its band come from the draws and nothing else.
const DRAWS_OF_A_FORMULA: [usize; 2] = [1600, 8000];
/// A climb to a mode costs about this many evaluations.
const EVALUATIONS_PER_CLIMB: f64 = 60.0;
const CLIMBS: [usize; 2] = [2, 12];

/// The members that predict: for a formula alone, where the values are loose, where they are not, and at the least.
const MEMBERS_OF_A_FORMULA: usize = 1000;
const MANY_MEMBERS: usize = 200;
const FEW_MEMBERS: usize = 48;
const FEWEST_MEMBERS: usize = 8;
/// All members together hold no more than this, and no more than a quarter of the memory limit.
const MOST_MEMBER_BYTES: f64 = 1e9;
/// The numbers that a member keeps for each row: at most, and at least with a solver whose cost is linear.
const MOST_NUMBERS_PER_ROW: f64 = 4000.0;
const LINEAR_NUMBERS_PER_ROW: f64 = 30.0;

pub struct Budget {
    pub length: Length,
    /// The dispersed starts from which modes are sought.
    pub climbs: usize,
    pub members: usize,
}

impl Budget {
    pub fn new(model: &Model, data: &Data, options: &Options) -> Self {
        let rows = data.len() as f64;
        let locations = count_locations(&data.x, &model.kernel.inputs());
        let n = locations as f64;
        let linear = options.solver.linear_operations(&model.kernel, &data.x);
        let solve = linear.unwrap_or(n * n * (n + OPERATIONS_PER_PAIR));
        let solves = if model.likelihood.conditioning_on(data).sweeps() {
            VARIATIONAL_SOLVES
        } else {
            1.0
        };
        let solves = solves * population::linearisations(model);
        let evaluation = solves * (solve + OPERATIONS_PER_ROW * rows);
        let bought = |work: f64, [fewest, most]: [usize; 2]| {
            ((work / evaluation) as usize).clamp(fewest, most)
        };

        let is_formula = model.kernel.is_zero();
        let draws = if is_formula {
            DRAWS_OF_A_FORMULA
        } else {
            DRAWS
        };
        let values = model.learned().count().max(3);
        let wanted = if is_formula {
            MEMBERS_OF_A_FORMULA
        } else if locations <= MOST_ROWS_FOR_MANY_MEMBERS || model.learned_in_mean() > 1 {
            MANY_MEMBERS
        } else {
            FEW_MEMBERS
        };
        let numbers_per_row = match linear {
            // A row's operations go as the square of its numbers.
            Some(operations) => LINEAR_NUMBERS_PER_ROW.max((operations / rows).sqrt()),
            None => n.min(MOST_NUMBERS_PER_ROW),
        };
        let bytes = (options.max_memory as f64 / 4.0).min(MOST_MEMBER_BYTES);
        let affordable = (bytes / (8.0 * n * numbers_per_row)) as usize;
        Self {
            length: Length {
                fewest_draws: bought(SLIGHT_WORK, draws),
                most_moves: bought(MOST_WORK, MOVES_PER_VALUE.map(|moves| moves * values)),
            },
            climbs: bought(SLIGHT_WORK / EVALUATIONS_PER_CLIMB, CLIMBS),
            members: affordable.clamp(FEWEST_MEMBERS, wanted),
        }
    }
}
