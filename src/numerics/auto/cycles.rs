//! The search for cycles: one at a time, each in what the others leave, for as long as the evidence rises.
//!
//! Periods are sought in all the rows. A cycle that is plain on a sample is accepted there, and any other is judged on
//! all the rows, since a weak one shows only on many.

use super::bases::{FAIRLY_SMOOTH, LEVEL, LINE};
use super::candidate::{Candidate, Context};
use super::contender::{Contender, climb, started};
use super::cycle::Cycle;
use super::periods;
use super::race::{DECISIVE, Field, Rivals};
use super::scales::Scale;
use super::structure::Structure;
use crate::error::Result;
use crate::numerics::math::stats::argmax;
use crate::numerics::solver::Want;
use std::sync::Arc;

/// A day, a week and a year.
const MOST_CYCLES: usize = 3;

/// The candidates with cycles, on the field's rung.
pub fn search(field: &Field, scales: &[Arc<Scale>], context: Context) -> Result<Vec<Candidate>> {
    let mut candidates = field.candidates().iter();
    let Some(drift) = candidates.find(|candidate| candidate.structure.base.wanders()) else {
        return Ok(Vec::new());
    };
    // No cycle is needed, so only being cancelled is a failure.
    let found = search_from(drift, scales, context).unwrap_or_default();
    context.control.check()?;
    Ok(found)
}

fn search_from(
    drift: &Candidate,
    scales: &[Arc<Scale>],
    context: Context,
) -> Result<Vec<Candidate>> {
    let mut search = Search {
        tried: vec![Contender::of(drift, context)?],
        best: 0,
        top: drift.rung,
        context,
    };
    while search.best().structure().cycles.len() < MOST_CYCLES && search.add_a_cycle()? {}
    search.try_variants(scales)?;
    search.finish()
}

struct Search<'a> {
    /// The first has no cycle.
    tried: Vec<Contender>,
    /// The index of the one whose cycles have all been accepted.
    best: usize,
    /// The field's rung.
    top: usize,
    context: Context<'a>,
}

impl Search<'_> {
    fn best(&self) -> &Contender {
        &self.tried[self.best]
    }

    /// False if none raises the evidence.
    fn add_a_cycle(&mut self) -> Result<bool> {
        let Structure { scale, cycles, .. } = self.best().structure().clone();
        let rows = scale.ladder.rung(self.top);
        let known = &periods::known(scale.ladder.all_rows());
        let suggested = periods::suggested(rows, known, &self.residuals()?, &cycles);
        if self.accepts_one_of(&suggested)? {
            return Ok(true);
        }
        self.accepts_one_of(&periods::hidden(rows, known, &[cycles, suggested].concat()))
    }

    /// C⁻¹r, in which whatever the best model can follow is weak, and whatever it cannot stands out.
    fn residuals(&self) -> Result<Vec<f64>> {
        let best = self.best();
        let mut objective = (self.context).objective(best.structure().scale.ladder.rung(self.top));
        let mut solution = objective.evaluate(best.model(), Want::Posterior)?.solution;
        Ok(solution.take_conditioned()?.left_out.alpha())
    }

    fn accepts_one_of(&mut self, cycles: &[Cycle]) -> Result<bool> {
        let parent = self.best;
        let with_cycle = |&cycle: &Cycle| self.best().structure().with_cycle(cycle);
        let structures: Vec<Structure> = cycles.iter().map(with_cycle).collect();
        let children = started(&structures, Some(self.best().model()), self.context)?;
        if children.is_empty() {
            return Ok(false);
        }
        let first = self.tried.len();
        self.tried.extend(children);
        let mut child = self.heaviest(first, Contender::sample_weight);
        if self.tried[child].sample_weight() < self.best().sample_weight() + DECISIVE {
            let is_judged = |index: usize, _: &Contender| index == parent || index >= first;
            climb(&mut self.tried, is_judged, self.top, self.context)?;
            child = self.heaviest(first, Contender::full_weight);
            if self.tried[child].full_weight() <= self.best().full_weight() {
                return Ok(false);
            }
        }
        self.best = child;
        Ok(true)
    }

    /// The index of the heaviest from `first` on.
    fn heaviest(&self, first: usize, weight: fn(&Contender) -> f64) -> usize {
        first + argmax(self.tried[first..].iter().map(weight))
    }

    /// The best cycles on the other wandering bases, and held steady on plainer ones. If none was accepted, the one
    /// that came nearest may yet be so there.
    fn try_variants(&mut self, scales: &[Arc<Scale>]) -> Result<()> {
        if self.best == 0 && self.tried.len() > 1 {
            let nearest = self.heaviest(1, Contender::full_weight);
            if self.best().full_weight() - self.tried[nearest].full_weight() < DECISIVE {
                self.best = nearest;
            }
        }
        let own = self.best().structure();
        if own.cycles.is_empty() {
            return Ok(());
        }
        let mut structures = own.wandering_rivals(scales);
        structures.extend([&LEVEL, &LINE, &FAIRLY_SMOOTH].map(|base| own.with_base(base)));
        let variants = started(&structures, None, self.context)?;
        self.tried.extend(variants);
        Ok(())
    }

    /// The best goes on to all the rows whatever the sample says, since it sees detail.
    fn finish(mut self) -> Result<Vec<Candidate>> {
        let best = self.best;
        let leaders = self.leaders_on_the_sample();
        let goes_on = |index: usize, _: &Contender| index == best || leaders.contains(&index);
        climb(&mut self.tried, goes_on, self.top, self.context)?;
        let cyclic = self.tried.into_iter().skip(1);
        Ok(cyclic.filter_map(|contender| contender.on_all).collect())
    }

    /// Of those with all the accepted cycles: the heaviest, and as many close rivals as the top rung affords.
    fn leaders_on_the_sample(&self) -> Vec<usize> {
        let on_sample = |index: usize| &self.tried[index].on_sample;
        let cycles = self.best().structure().cycles.len();
        let has_them_all = |&index: &usize| on_sample(index).structure.cycles.len() >= cycles;
        let mut ranked: Vec<usize> = (0..self.tried.len()).filter(has_them_all).collect();
        ranked.sort_by(|&a, &b| on_sample(b).log_weight.total_cmp(&on_sample(a).log_weight));
        let leader = ranked[0];
        let mut rivals = Rivals::of(on_sample(leader), self.top);
        ranked.retain(|&index| index == leader || rivals.admits(on_sample(index)));
        ranked
    }
}
