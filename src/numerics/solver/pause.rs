//! Evaluations that go without an attempt, after one has failed.

use super::contract::Rival;
use super::memo::{Kept, Memo};
use super::solution::Solution;
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use std::collections::BTreeMap;

/// The parameters must move before an attempt that failed can succeed, which takes about this many evaluations.
const EVALUATIONS_TO_SKIP: usize = 7;

const FOR_GOOD: usize = usize::MAX;

#[derive(Default)]
struct Pauses {
    /// How many more evaluations each solver sits out, by its name.
    left: BTreeMap<&'static str, usize>,
    have_been_lifted: bool,
}

impl Kept for Pauses {
    /// An attempt that failed at the start of a run may succeed at its optimum, so it gets one more chance there.
    fn refresh(&mut self, _: &Kernel, _: &Points) -> bool {
        let lifts = !self.have_been_lifted && self.left.values().any(|&left| left == FOR_GOOD);
        if lifts {
            self.left.clear();
            self.have_been_lifted = true;
        }
        lifts
    }
}

/// Makes the attempt, unless this solver's last one failed too lately.
pub fn unless_paused(
    solver: &'static str,
    memo: &mut Memo,
    rival: &Rival,
    attempt: impl FnOnce(&mut Memo) -> Result<Option<Solution>>,
) -> Result<Option<Solution>> {
    let mut pauses = memo.take::<Pauses>().unwrap_or_default();
    let left = pauses.left.entry(solver).or_default();
    let outcome = if *left > 0 {
        *left -= usize::from(*left != FOR_GOOD);
        Ok(None)
    } else {
        let outcome = attempt(memo);
        if matches!(outcome, Ok(None)) {
            // An objective that moved between an accurate and a rough solver would jump, so that choice lasts the run.
            *left = if rival.is_exact {
                EVALUATIONS_TO_SKIP
            } else {
                FOR_GOOD
            };
        }
        outcome
    };
    memo.keep(pauses);
    outcome
}
