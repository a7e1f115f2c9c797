//! The modified Bryson–Frazier smoother, which inverts no matrix. It stores one checkpoint for each run of rows, and
//! replays a single run to answer for a point.

use super::filter::{Belief, Update};
use super::system::{Square, State, System, carried, outer, times};
use crate::error::Result;
use crate::numerics::data::Points;
use crate::numerics::math::stats::order;
use crate::numerics::math::{Matrix, column};
use crate::numerics::solver::{LeftOut, Moments, Posterior, Problem};
use rayon::prelude::*;

const RUN: usize = 32;

/// What later rows add: the smoothed mean is m + P·pull, and the covariance P − P·tightening·P.
#[derive(Clone, Copy)]
pub struct Hindsight<const D: usize> {
    pull: State<D>,
    tightening: Square<D>,
}

impl<const D: usize> Hindsight<D> {
    pub fn none() -> Self {
        Self {
            pull: State::zeros(),
            tightening: Square::zeros(),
        }
    }

    pub fn moved_back(&self, transition: &Square<D>) -> Self {
        let back = transition.transpose();
        Self {
            pull: times(&back, &self.pull),
            tightening: carried(&back, &self.tightening),
        }
    }

    /// Takes in one more row, and gives that row's α and C⁻¹ᵢᵢ.
    pub fn include(&mut self, update: &Update<D>) -> (f64, f64) {
        let leaning = times(&self.tightening, &update.gain);
        let alpha = update.error / update.variance - update.gain.dot(&self.pull);
        let precision = update.variance.recip() + update.gain.dot(&leaning);
        let half = outer(
            &(update.reading * (0.5 * precision) - leaning),
            &update.reading,
        );
        self.pull += update.reading * alpha;
        self.tightening += half + half.transpose();
        (alpha, precision)
    }
}

pub struct Smoothed<const D: usize> {
    system: System<D>,
    x: Vec<f64>,
    noise: Vec<f64>,
    targets: Matrix,
    /// For each target and run: the belief after the row before the run, and the hindsight after its last row.
    checkpoints: Vec<Vec<(Belief<D>, Hindsight<D>)>>,
}

impl<const D: usize> Smoothed<D> {
    pub fn new(system: System<D>, problem: &Problem) -> (Self, LeftOut) {
        let (x, noise, n) = (
            column(problem.x, 0).to_vec(),
            problem.noise.to_vec(),
            problem.rows(),
        );
        let mut smoothed = Self {
            system,
            x,
            noise,
            targets: problem.targets.clone(),
            checkpoints: Vec::new(),
        };
        let (mut alpha, mut precision) = (vec![0.0; n], vec![0.0; n]);
        for target in 0..problem.targets.ncols() {
            let (mut belief, mut checkpoints) = (Belief::prior(&smoothed.system), Vec::new());
            for row in 0..n {
                if row % RUN == 0 {
                    checkpoints.push((belief, Hindsight::none()));
                }
                smoothed.advance(&mut belief, target, row);
            }
            let (mut hindsight, mut steps) = (Hindsight::none(), Vec::new());
            for (run, checkpoint) in checkpoints.iter_mut().enumerate().rev() {
                (belief, checkpoint.1) = (checkpoint.0, hindsight);
                steps.extend(
                    (run * RUN..n.min((run + 1) * RUN))
                        .map(|row| (row, smoothed.advance(&mut belief, target, row))),
                );
                for (row, (transition, update)) in steps.drain(..).rev() {
                    let own = hindsight.include(&update);
                    hindsight = hindsight.moved_back(&transition);
                    if target == 0 {
                        (alpha[row], precision[row]) = own;
                    }
                }
            }
            smoothed.checkpoints.push(checkpoints);
        }
        (smoothed, LeftOut::new(&alpha, &precision))
    }

    #[inline(always)]
    fn advance(&self, belief: &mut Belief<D>, target: usize, row: usize) -> (Square<D>, Update<D>) {
        let transition = self
            .system
            .transition(self.x[row] - self.x[row.saturating_sub(1)]);
        *belief = belief.moved(&transition);
        (
            transition,
            belief.observe(
                &self.system,
                self.x[row],
                self.targets[(row, target)],
                self.noise[row],
            ),
        )
    }

    /// The belief at `x` from the rows up to it, and the hindsight from those beyond.
    fn locate(&self, x: f64, target: usize) -> (Belief<D>, Hindsight<D>) {
        let (n, next) = (self.x.len(), self.x.partition_point(|row| *row <= x));
        let run = next.min(n - 1) / RUN;
        let (mut belief, mut hindsight) = self.checkpoints[target][run];
        for row in run * RUN..next {
            self.advance(&mut belief, target, row);
        }
        let here = belief.moved(
            &self
                .system
                .transition((x - self.x[next.saturating_sub(1)]).max(0.0)),
        );
        let steps: Vec<_> = (next..n.min((run + 1) * RUN))
            .map(|row| self.advance(&mut belief, target, row))
            .collect();
        for (k, (transition, update)) in steps.iter().enumerate().rev() {
            hindsight.include(update);
            hindsight = hindsight.moved_back(&if k == 0 {
                self.system.transition(self.x[next] - x)
            } else {
                *transition
            });
        }
        (here, hindsight)
    }

    /// The map that takes the filter's error at `from`, where it believes `belief`, to its error at `to`.
    fn error_map(&self, mut belief: Belief<D>, from: f64, to: f64) -> Square<D> {
        let (mut map, mut place) = (Square::identity(), from);
        for row in
            self.x.partition_point(|row| *row <= from)..self.x.partition_point(|row| *row <= to)
        {
            let transition = self.system.transition(self.x[row] - place);
            belief = belief.moved(&transition);
            let update = belief.observe(&self.system, self.x[row], 0.0, self.noise[row]);
            map = times(&transition, &map);
            map -= outer(&update.gain, &times(&map.transpose(), &update.reading));
            place = self.x[row];
        }
        times(&self.system.transition(to - place), &map)
    }
}

impl<const D: usize> Posterior for Smoothed<D> {
    fn moments(&self, at: &Points, part: Option<usize>) -> Result<Moments> {
        let of_target = |target: usize| -> (Vec<f64>, Vec<f64>) {
            let at_point = |x: &f64| {
                let ((belief, hindsight), reading) =
                    (self.locate(*x, target), self.system.part_reading(*x, part));
                let link = times(&belief.covariance(&self.system), &reading);
                (
                    reading.dot(&belief.mean) + link.dot(&hindsight.pull),
                    link.dot(&(reading - times(&hindsight.tightening, &link))),
                )
            };
            column(at, 0)
                .par_iter()
                .with_min_len(256)
                .map(at_point)
                .unzip()
        };
        let (means, mut variances): (Vec<_>, Vec<_>) =
            (0..self.targets.ncols()).map(of_target).unzip();
        Ok(Moments {
            means: Matrix::from_vec(at.nrows(), means.len(), means.concat()),
            variances: variances.swap_remove(0),
        })
    }

    /// cov(s, t) = hₛᵀPₛΨᵀ(I − NₜPₜ)hₜ for s ≤ t, where Ψ is the error map between them (de Jong and Mackinnon).
    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let (x, mut out) = (column(at, 0), Matrix::zeros(at.nrows(), at.nrows()));
        let (rising, mut links, mut last) = (order(x), Vec::<State<D>>::new(), None);
        for &t in &rising {
            let ((belief, hindsight), reading) = (self.locate(x[t], 0), self.system.reading(x[t]));
            if let Some((earlier, from)) = last.replace((belief, x[t])) {
                let map = self.error_map(earlier, from, x[t]);
                links.iter_mut().for_each(|link| *link = times(&map, link));
            }
            links.push(times(&belief.covariance(&self.system), &reading));
            let corrected = reading - times(&hindsight.tightening, &links[links.len() - 1]);
            for (&s, link) in rising.iter().zip(&links) {
                out[(s, t)] = link.dot(&corrected);
                out[(t, s)] = out[(s, t)];
            }
        }
        Ok(out)
    }
}
