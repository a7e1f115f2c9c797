//! The candidates climb the ladder together, and those that fall far behind are dropped (Maron and Moore 1994).

use super::bases::LINE;
use super::budget::{Tuner, operations};
use super::candidate::{Candidate, Context};
use super::design::Design;
use super::overlooked;
use super::structure::Structure;
use crate::error::Result;
use crate::numerics::inference::optimise::successes;
use crate::numerics::thresholds::MOST_DENSE_ROWS;
use crate::numerics::thresholds::MOST_OPERATIONS;
use crate::numerics::thresholds::OPERATIONS_FOR_RIVALS;
use crate::numerics::thresholds::ROWS_THAT_SETTLE_A_RACE;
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
            if self.has_settled() {
                break;
            }
            let survivors = self.survivors(rung);
            let climb = |index: usize| survivors[index].climbed_to(rung, context);
            self = Self::of(successes(parallel::map(survivors.len(), climb))?);
        }
        Ok(self)
    }

    /// With the inputs that its candidates overlooked on the rungs below.
    pub fn with_inputs_recovered(self, context: Context) -> Result<Self> {
        let recover = |candidate| overlooked::recovered(candidate, context);
        Ok(Self::of(successes(parallel::map_items(self.0, recover))?))
    }

    /// Whether the leader has had rows enough to settle its values, and one step on more would take many seconds.
    fn has_settled(&self) -> bool {
        let leader = self.leader();
        let next = leader.structure.scale.ladder.rung(leader.rung + 1);
        leader.rows().len() > ROWS_THAT_SETTLE_A_RACE
            && Tuner::quickest(&leader.model, next).operations > MOST_OPERATIONS
    }

    /// The leader, those that may yet find hidden detail, and as many close rivals as the next rung affords.
    fn survivors(&self, rung: usize) -> Vec<&Candidate> {
        let mut survivors = vec![self.leader()];
        let mut rivals = Rivals::of(self.leader(), rung);
        for candidate in &self.0[1..] {
            let is_needed =
                may_find_detail(candidate, &survivors, rung) || is_fallback(candidate, &survivors);
            if is_needed || rivals.admits(candidate) {
                survivors.push(candidate);
            }
        }
        survivors
    }
}

/// The best with each base that sees detail goes on while some is hidden. On very many rows, one such base is enough.
fn may_find_detail(candidate: &Candidate, survivors: &[&Candidate], rung: usize) -> bool {
    let Structure { base, scale, .. } = &candidate.structure;
    let are_very_many = scale.ladder.rung(rung).len() > ROWS_THAT_SETTLE_A_RACE;
    let does_its_work = |other: &&Candidate| {
        let others_base = other.structure.base;
        other.structure.has_base(base)
            || (are_very_many && (others_base.sees_detail || others_base.wanders()))
    };
    base.sees_detail && !scale.ladder.shows_detail(rung - 1) && !survivors.iter().any(does_its_work)
}

/// On more rows than the dense solver takes, a curve on many inputs can be approximated so poorly that a plane is better.
fn is_fallback(candidate: &Candidate, survivors: &[&Candidate]) -> bool {
    let structure = &candidate.structure;
    let may_be_approximated =
        structure.scale.design == Design::Surface && structure.all_rows().len() > MOST_DENSE_ROWS;
    let is_plane = |it: &&Candidate| it.structure.has_base(&LINE);
    may_be_approximated && is_plane(&candidate) && !survivors.iter().any(is_plane)
}

/// The allowance for those that follow a leader to a rung.
pub struct Rivals {
    least_log_weight: f64,
    rung: usize,
    operations_left: f64,
}

impl Rivals {
    pub fn of(leader: &Candidate, rung: usize) -> Self {
        Self {
            least_log_weight: leader.log_weight - DECISIVE,
            rung,
            operations_left: OPERATIONS_FOR_RIVALS,
        }
    }

    /// If the candidate is close to the leader and can be afforded. Its cost is then spent.
    pub fn admits(&mut self, candidate: &Candidate) -> bool {
        let rows = candidate.structure.scale.ladder.rung(self.rung);
        let cost = operations(&candidate.model, rows);
        let is_admitted =
            candidate.log_weight > self.least_log_weight && cost <= self.operations_left;
        if is_admitted {
            self.operations_left -= cost;
        }
        is_admitted
    }
}
