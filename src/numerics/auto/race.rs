//! The candidates climb the ladder together, and those that fall far behind are dropped (Maron and Moore 1994).

use super::candidate::{Candidate, Context, operations};
use super::structure::Structure;
use crate::error::Result;
use crate::numerics::inference::optimise::successes;
use crate::numerics::thresholds::OPERATIONS_FOR_RIVALS;
use crate::parallel;

/// A lead of this much log weight on a sample holds on more rows, except over a candidate that sees detail.
pub const DECISIVE: f64 = 8.0;

/// Candidates on one rung, the best first. There is at least one.
pub struct Field(Vec<Candidate>);

impl Field {
    /// On the lowest rung. A structure that cannot be fitted is left out.
    pub fn start(structures: &[Structure], context: Context) -> Result<Self> {
        let start = |index: usize| Candidate::start(&structures[index], None, 0, context);
        Ok(Self::of(successes(parallel::map(structures.len(), start))?))
    }

    fn of(mut candidates: Vec<Candidate>) -> Self {
        candidates.sort_by(|a, b| b.log_weight.total_cmp(&a.log_weight));
        Self(candidates)
    }

    pub fn candidates(&self) -> &[Candidate] {
        &self.0
    }

    pub fn leader(&self) -> &Candidate {
        &self.0[0]
    }

    /// With more candidates on the same rung.
    pub fn joined_by(mut self, others: Vec<Candidate>) -> Self {
        self.0.extend(others);
        Self::of(self.0)
    }

    pub fn climbed_to(mut self, top: usize, context: Context) -> Result<Self> {
        for rung in self.leader().rung + 1..=top {
            let survivors = self.survivors(rung);
            let climb = |index: usize| survivors[index].climbed_to(rung, context);
            self = Self::of(successes(parallel::map(survivors.len(), climb))?);
        }
        Ok(self)
    }

    /// The leader, the best with each base that sees detail, and as many close rivals as the next rung affords.
    fn survivors(&self, rung: usize) -> Vec<&Candidate> {
        let mut survivors = vec![self.leader()];
        let mut spent = 0.0;
        for candidate in &self.0[1..] {
            let base = candidate.structure.base;
            let is_first_of_base = !survivors.iter().any(|it| it.structure.has_base(base));
            let is_close = self.leader().log_weight - candidate.log_weight < DECISIVE;
            let cost = operations(
                &candidate.model,
                candidate.structure.scale.ladder.rung(rung),
            );
            if base.sees_detail && is_first_of_base {
                survivors.push(candidate);
            } else if is_close && spent + cost <= OPERATIONS_FOR_RIVALS {
                spent += cost;
                survivors.push(candidate);
            }
        }
        survivors
    }
}
