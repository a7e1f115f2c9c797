//! Evaluations that go without an attempt, after one has failed.

use super::contract::Rival;
use super::memo::{Kept, Memo};
use super::solution::Solution;
use crate::error::Result;
use std::collections::BTreeMap;

/// The parameters must move before an attempt that failed can succeed, which takes about this many evaluations.
const EVALUATIONS_TO_SKIP: usize = 7;

/// How many more evaluations each solver sits out, by its name.
#[derive(Default)]
struct Pauses(BTreeMap<&'static str, usize>);

impl Kept for Pauses {}

/// Makes the attempt, unless this solver's last one failed too lately.
pub fn unless_paused(
    solver: &'static str,
    memo: &mut Memo,
    rival: &Rival,
    attempt: impl FnOnce(&mut Memo) -> Result<Option<Solution>>,
) -> Result<Option<Solution>> {
    let mut pauses = memo.take::<Pauses>().unwrap_or_default();
    let left = pauses.0.entry(solver).or_default();
    let outcome = if *left > 0 {
        *left -= 1;
        Ok(None)
    } else {
        let outcome = attempt(memo);
        if matches!(outcome, Ok(None)) {
            // An objective that moved between an accurate and a rough solver would jump, so that choice is for good.
            *left = if rival.is_exact {
                EVALUATIONS_TO_SKIP
            } else {
                usize::MAX
            };
        }
        outcome
    };
    memo.keep(pauses);
    outcome
}
