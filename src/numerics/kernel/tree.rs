//! Sums, products, powers and changepoints of terms.

use super::block::{BLOCK, Derivatives, Evaluator, Pairs};
use super::changepoint;
use super::term::Term;
use crate::numerics::data::Points;
use crate::numerics::math::Matrix;
use crate::numerics::math::vector::{add_scaled, multiply};
use crate::numerics::param::{Param, Role};
use rayon::prelude::*;

#[derive(Clone, Debug)]
pub enum Kernel {
    Term(Term),
    /// With no addends, the zero covariance.
    Sum(Vec<Kernel>),
    Product(Vec<Kernel>),
    Power(Box<Kernel>, u32),
    Change(Term, Box<[Kernel; 2]>),
}

impl Kernel {
    /// The sum, with nested sums flattened and a lone addend unwrapped.
    pub fn sum(addends: Vec<Kernel>) -> Self {
        let flat = addends.into_iter().flat_map(|k| {
            if let Kernel::Sum(inner) = k {
                inner
            } else {
                vec![k]
            }
        });
        <[Kernel; 1]>::try_from(flat.collect::<Vec<_>>()).map_or_else(Kernel::Sum, |[only]| only)
    }

    pub fn product(factors: Vec<Kernel>) -> Self {
        let flat = factors.into_iter().flat_map(|k| {
            if let Kernel::Product(inner) = k {
                inner
            } else {
                vec![k]
            }
        });
        <[Kernel; 1]>::try_from(flat.collect::<Vec<_>>())
            .map_or_else(Kernel::Product, |[only]| only)
    }

    /// The additive components.
    pub fn addends(&self) -> &[Kernel] {
        if let Kernel::Sum(addends) = self {
            addends
        } else {
            std::slice::from_ref(self)
        }
    }

    pub fn factors(&self) -> &[Kernel] {
        if let Kernel::Product(factors) = self {
            factors
        } else {
            std::slice::from_ref(self)
        }
    }

    /// One additive component, or the whole.
    pub fn part(&self, part: Option<usize>) -> &Kernel {
        part.map_or(self, |part| &self.addends()[part])
    }

    pub fn is_zero(&self) -> bool {
        self.addends().is_empty()
    }

    pub fn children(&self) -> &[Kernel] {
        match self {
            Kernel::Term(_) => &[],
            Kernel::Sum(children) | Kernel::Product(children) => children,
            Kernel::Power(base, _) => std::slice::from_ref(base),
            Kernel::Change(_, sides) => &sides[..],
        }
    }

    /// The node's own term, if it has one, and its children.
    pub fn split_mut(&mut self) -> (Option<&mut Term>, &mut [Kernel]) {
        match self {
            Kernel::Term(term) => (Some(term), &mut []),
            Kernel::Sum(children) | Kernel::Product(children) => (None, children),
            Kernel::Power(base, _) => (None, std::slice::from_mut(base)),
            Kernel::Change(term, sides) => (Some(term), &mut sides[..]),
        }
    }

    /// Every term, in the order of the text.
    pub fn terms(&self) -> Vec<&Term> {
        let own = if let Kernel::Term(term) | Kernel::Change(term, _) = self {
            Some(term)
        } else {
            None
        };
        own.into_iter()
            .chain(self.children().iter().flat_map(Kernel::terms))
            .collect()
    }

    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        let (own, children) = self.split_mut();
        own.into_iter()
            .chain(children.iter_mut().flat_map(Kernel::terms_mut))
            .collect()
    }

    pub fn params(&self) -> impl Iterator<Item = &Param> {
        self.terms().into_iter().flat_map(|term| &term.params)
    }

    /// How many parameters are learned.
    pub fn learned(&self) -> usize {
        self.params().filter(|param| param.learned).count()
    }

    /// Gives each product one scale: the first omitted sd is learned, unless another factor carries a scale.
    pub fn settle_scales(&mut self) {
        self.split_mut()
            .1
            .iter_mut()
            .for_each(Kernel::settle_scales);
        let Kernel::Product(factors) = self else {
            return;
        };
        let is_scale = |param: &&mut Param| matches!(param.role, Role::Scale);
        let mut carried = factors.iter_mut().any(|factor| match factor.lone_term() {
            Some(term) => term
                .params
                .iter_mut()
                .filter(is_scale)
                .any(|sd| sd.written.learn),
            None => true,
        });
        for term in factors.iter_mut().filter_map(Kernel::lone_term) {
            let learns = !carried;
            for sd in term
                .params
                .iter_mut()
                .filter(is_scale)
                .filter(|sd| sd.written.is_omitted())
            {
                (sd.learned, sd.value, carried) = (learns, 1.0, true);
            }
        }
    }

    fn lone_term(&mut self) -> Option<&mut Term> {
        match self {
            Kernel::Term(term) => Some(term),
            Kernel::Power(base, _) => base.lone_term(),
            _ => None,
        }
    }

    /// See [`super::term::Covariance::bandwidth`].
    pub fn bandwidth(&self) -> f64 {
        let children = self.children().iter().map(Kernel::bandwidth);
        match self {
            Kernel::Term(term) => term
                .covariance()
                .map_or(0.0, |covariance| (covariance.bandwidth)(term)),
            Kernel::Sum(_) => children.fold(0.0, f64::max),
            Kernel::Product(_) => children.sum(),
            Kernel::Power(_, power) => children.sum::<f64>() * f64::from(*power),
            Kernel::Change(term, _) => children.fold(0.0, f64::max) + changepoint::bandwidth(term),
        }
    }

    /// See [`super::term::Covariance::reach`].
    pub fn reach(&self) -> f64 {
        let children = self.children().iter().map(Kernel::reach);
        match self {
            Kernel::Term(term) => term
                .covariance()
                .map_or(0.0, |covariance| (covariance.reach)(term)),
            Kernel::Product(_) => children.fold(f64::INFINITY, f64::min),
            _ => children.fold(0.0, f64::max),
        }
    }

    pub(super) fn fill(&self, pairs: &Pairs, out: &mut [f64], slopes: &mut Derivatives) {
        let first = slopes.used();
        match self {
            Kernel::Term(term) => term
                .covariance()
                .into_iter()
                .for_each(|family| (family.fill)(term, pairs, out, slopes)),
            Kernel::Sum(addends) => {
                let scratch = &mut [0.0; BLOCK][..out.len()];
                out.fill(0.0);
                for addend in addends {
                    addend.fill(pairs, scratch, slopes);
                    add_scaled(out, 1.0, scratch);
                }
            }
            Kernel::Product(factors) => {
                let scratch = &mut [0.0; BLOCK][..out.len()];
                out.fill(1.0);
                for factor in factors {
                    let own = slopes.used();
                    factor.fill(pairs, scratch, slopes);
                    slopes
                        .lanes(own..slopes.used())
                        .for_each(|slope| multiply(slope, out));
                    slopes
                        .lanes(first..own)
                        .for_each(|slope| multiply(slope, scratch));
                    multiply(out, scratch);
                }
            }
            Kernel::Power(base, power) => {
                base.fill(pairs, out, slopes);
                let rates = &mut [0.0; BLOCK][..out.len()];
                for (value, rate) in out.iter_mut().zip(rates.iter_mut()) {
                    let lower = value.powi(*power as i32 - 1);
                    (*value, *rate) = (*value * lower, f64::from(*power) * lower);
                }
                slopes
                    .lanes(first..slopes.used())
                    .for_each(|slope| multiply(slope, rates));
            }
            Kernel::Change(term, sides) => changepoint::fill(term, sides, pairs, out, slopes),
        }
    }

    /// k(aᵢ, bⱼ)
    pub fn cross(&self, a: &Points, b: &Points) -> Matrix {
        let mut out = Matrix::zeros(a.nrows(), b.nrows());
        self.fill_columns(a, b, &mut out, |_| 0);
        out
    }

    /// Writes k(xᵢ, xⱼ) into the lower triangle of `out`.
    pub fn fill_lower(&self, x: &Points, out: &mut Matrix) {
        self.fill_columns(x, x, out, |j| j);
    }

    fn fill_columns(
        &self,
        a: &Points,
        b: &Points,
        out: &mut Matrix,
        first_row: impl Fn(usize) -> usize + Sync,
    ) {
        let n = a.nrows().max(1);
        let width = 40_000usize.div_ceil(n);
        out.as_mut_slice()
            .par_chunks_mut(width * n)
            .enumerate()
            .for_each(|(chunk, columns)| {
                let mut evaluator = Evaluator::new(self, a.ncols());
                for (j, column) in (chunk * width..).zip(columns.chunks_mut(n)) {
                    evaluator.against(a, first_row(j)..n, b, j, |rows, block| {
                        column[rows].copy_from_slice(block.values())
                    });
                }
            });
    }

    /// k(xᵢ, xᵢ)
    pub fn diagonal(&self, x: &Points) -> Vec<f64> {
        let mut evaluator = Evaluator::new(self, x.ncols());
        let mut out = Vec::with_capacity(x.nrows());
        for start in (0..x.nrows()).step_by(BLOCK) {
            evaluator.between(
                x,
                &(start..x.nrows().min(start + BLOCK))
                    .map(|i| (i, i))
                    .collect::<Vec<_>>(),
            );
            out.extend_from_slice(evaluator.values());
        }
        out
    }
}
