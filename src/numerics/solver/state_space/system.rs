//! A kernel as a linear system: f(x) = h(x)·z(x), where the state z is a Markov process.
//!
//! A Matérn term of order q holds its value and q − 1 derivatives, scaled so that z′ = rate·F z + noise with F fixed.
//! Its sd then enters h alone, and its length the transition alone. A basis function holds one constant weight.

use crate::numerics::kernel::{Basis, Kernel, Term};
use crate::numerics::math::vector::exp;
use nalgebra::{Matrix3, SMatrix, SVector};

pub type Square<const D: usize> = SMatrix<f64, D, D>;
pub type State<const D: usize> = SVector<f64, D>;

pub fn markov(addend: &Kernel) -> Option<(&Term, usize)> {
    let Kernel::Term(term) = addend else {
        return None;
    };
    Some((term, term.covariance()?.markov_order?))
}

/// √(2ν)/length, for ν = order − ½.
pub fn decay_rate(term: &Term, order: usize) -> f64 {
    ((2 * order - 1) as f64).sqrt() / term.value("length")
}

/// None if the kernel has no finite state.
pub fn state_size(kernel: &Kernel) -> Option<usize> {
    let order = |addend| {
        markov(addend)
            .map(|(_, order)| order)
            .or(Basis::covers(addend).then_some(0))
    };
    Some(kernel.addends().iter().map(order).sum::<Option<usize>>()? + Basis::of(kernel).len())
}

/// The companion matrix of (s + 1)^order.
fn drift(order: usize) -> Matrix3<f64> {
    match order {
        1 => Matrix3::new(-1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0),
        2 => Matrix3::new(0.0, 1.0, 0.0, -1.0, -2.0, 0.0, 0.0, 0.0, 0.0),
        _ => Matrix3::new(0.0, 1.0, 0.0, 0.0, 0.0, 1.0, -1.0, -3.0, -3.0),
    }
}

fn stationary(order: usize) -> Matrix3<f64> {
    const THIRD: f64 = 1.0 / 3.0;
    if order < 3 {
        Matrix3::identity()
    } else {
        Matrix3::new(1.0, 0.0, -THIRD, 0.0, THIRD, 0.0, -THIRD, 0.0, 1.0)
    }
}

struct Chain<const D: usize> {
    part: usize,
    offset: usize,
    sd: f64,
    rate: f64,
    /// I, N and N²/2 for the nilpotent N = F + I, so that exp(τF) = e^−τ (I + τN + τ²N²/2).
    series: [Square<D>; 3],
}

/// How the system depends on one learned parameter.
pub enum Influence<const D: usize> {
    /// dA = step·G·A
    Transition(Square<D>),
    /// dh, the same for all rows.
    Reading(State<D>),
    /// dh, from the basis functions.
    Basis,
}

pub struct System<const D: usize> {
    chains: Vec<Chain<D>>,
    basis: Basis,
    /// The identity on the weights, which come first in the state, and zero elsewhere.
    pub constant: Square<D>,
    /// The prior covariance of the chains.
    pub stationary: Square<D>,
    pub influences: Vec<Influence<D>>,
    chain_reading: State<D>,
}

impl<const D: usize> System<D> {
    pub fn new(kernel: &Kernel) -> Self {
        let basis = Basis::of(kernel);
        let constant = Square::from_fn(|i, j| if i == j && i < basis.len() { 1.0 } else { 0.0 });
        let (mut offset, zero) = (basis.len(), Square::zeros());
        let mut system = Self {
            chains: Vec::new(),
            basis,
            constant,
            stationary: zero,
            influences: Vec::new(),
            chain_reading: State::zeros(),
        };
        for (part, addend) in kernel.addends().iter().enumerate() {
            let Some((term, order)) = markov(addend) else {
                system
                    .influences
                    .extend((0..addend.learned()).map(|_| Influence::Basis));
                continue;
            };
            let own = offset..offset + order;
            let embed = |block: Matrix3<f64>| {
                Square::from_fn(|i, j| {
                    if own.contains(&i) && own.contains(&j) {
                        block[(i - offset, j - offset)]
                    } else {
                        0.0
                    }
                })
            };
            let (sd, rate) = (term.value("sd"), decay_rate(term, order));
            let (identity, nilpotent) = (Matrix3::identity(), drift(order) + Matrix3::identity());
            system.chains.push(Chain {
                part,
                offset,
                sd,
                rate,
                series: [identity, nilpotent, nilpotent * nilpotent * 0.5].map(embed),
            });
            system.stationary += embed(stationary(order));
            system.chain_reading[offset] = sd;
            let reading = State::from_fn(|i, _| if i == offset { sd } else { 0.0 });
            let influences = [
                Influence::Transition(embed(drift(order) * -rate)),
                Influence::Reading(reading),
            ];
            system.influences.extend(
                influences
                    .into_iter()
                    .zip(&term.params)
                    .filter(|(_, param)| param.learned)
                    .map(|pair| pair.0),
            );
            offset += order;
        }
        system
    }

    #[inline(always)]
    pub fn transition(&self, step: f64) -> Square<D> {
        let mut transition = self.constant;
        for chain in &self.chains {
            let tau = (chain.rate * step).min(1e3);
            transition +=
                (chain.series[0] + (chain.series[1] + chain.series[2] * tau) * tau) * exp(-tau);
        }
        transition
    }

    #[inline(always)]
    pub fn reading(&self, x: f64) -> State<D> {
        let mut reading = self.chain_reading;
        reading
            .iter_mut()
            .zip(&self.basis.features)
            .for_each(|(entry, feature)| *entry = feature.at(|_| x));
        reading
    }

    /// h for one addend alone.
    pub fn part_reading(&self, x: f64, part: Option<usize>) -> State<D> {
        let Some(part) = part else {
            return self.reading(x);
        };
        let mut reading = State::zeros();
        (0..self.basis.len())
            .filter(|&j| self.basis.parts[j] == part)
            .for_each(|j| reading[j] = self.basis.features[j].at(|_| x));
        self.chains
            .iter()
            .filter(|chain| chain.part == part)
            .for_each(|chain| reading[chain.offset] = chain.sd);
        reading
    }

    pub fn basis_slope(&self, x: f64, slot: usize) -> State<D> {
        State::from_fn(|j, _| {
            if j < self.basis.len() {
                self.basis.slope(j, slot, |_| x)
            } else {
                0.0
            }
        })
    }
}

/// AB by plain loops, which unroll at these sizes where nalgebra's general product does not.
#[inline(always)]
pub fn times<const R: usize, const K: usize, const C: usize>(
    a: &SMatrix<f64, R, K>,
    b: &SMatrix<f64, K, C>,
) -> SMatrix<f64, R, C> {
    // Adding to −0 changes nothing, so the compiler drops that step.
    let mut out = [[-0.0; R]; C];
    for (out, weights) in out.iter_mut().zip(&b.data.0) {
        for (column, weight) in a.data.0.iter().zip(weights) {
            out.iter_mut()
                .zip(column)
                .for_each(|(out, value)| *out += value * weight);
        }
    }
    out.into()
}

/// target += factor × source
#[inline(always)]
pub fn add_multiple<const R: usize, const C: usize>(
    target: &mut SMatrix<f64, R, C>,
    source: &SMatrix<f64, R, C>,
    factor: f64,
) {
    for (target, source) in target
        .data
        .0
        .as_flattened_mut()
        .iter_mut()
        .zip(source.data.0.as_flattened())
    {
        *target += factor * source;
    }
}

/// A·S·Aᵀ
#[inline(always)]
pub fn carried<const D: usize>(a: &Square<D>, s: &Square<D>) -> Square<D> {
    times(&times(a, s), &a.transpose())
}

/// u·vᵀ
#[inline(always)]
pub fn outer<const D: usize>(u: &State<D>, v: &State<D>) -> Square<D> {
    times(u, &v.transpose())
}
