//! The weight-space view of a kernel: K = ΦΦᵀ for the design matrix Φ (Rasmussen and Williams, section 2.1).

use super::feature::{Effect, Feature, Shape};
use super::tree::Kernel;
use crate::numerics::data::Points;
use crate::numerics::math::{Matrix, column};
use crate::parallel;

/// Fewer entries of Φ than this are not worth a task of their own.
const ENTRIES_PER_TASK: usize = 20_000;

/// The basis functions of those addends of a kernel that have them.
#[derive(Clone, Debug, Default)]
pub struct Basis {
    pub features: Vec<Feature>,
    /// The addend that each belongs to.
    pub parts: Vec<usize>,
    /// Where each of the kernel's learned parameters is.
    learned: Vec<Owner>,
}

#[derive(Clone, Copy, Debug)]
struct Owner {
    part: usize,
    /// An index into that addend's parameters.
    param: usize,
}

impl Basis {
    /// Whether this addend is a sum of basis functions.
    pub fn covers(addend: &Kernel) -> bool {
        matches!(addend, Kernel::Term(term) if term.has_basis())
    }

    /// Whether every addend is.
    pub fn covers_all(kernel: &Kernel) -> bool {
        kernel.addends().iter().all(Self::covers)
    }

    /// The length of [`Basis::of`] this kernel, without making it.
    pub fn size(kernel: &Kernel) -> usize {
        let sizes = kernel.addends().iter().filter_map(|addend| match addend {
            Kernel::Term(term) => term.basis_size(),
            _ => None,
        });
        sizes.sum::<f64>() as usize
    }

    pub fn of(kernel: &Kernel) -> Self {
        let mut basis = Self::default();
        for (part, addend) in kernel.addends().iter().enumerate() {
            for (index, param) in addend.params().enumerate() {
                if param.learned {
                    basis.learned.push(Owner { part, param: index });
                }
            }
            if let Kernel::Term(term) = addend
                && let Some(finite) = term.family.basis()
            {
                basis.features.extend(finite.features(term));
                basis.parts.resize(basis.features.len(), part);
            }
        }
        basis
    }

    pub fn len(&self) -> usize {
        self.features.len()
    }

    pub fn has_intercept(&self) -> bool {
        self.shapes().any(|shape| *shape == Shape::CONSTANT)
    }

    pub fn has_monomials(&self) -> bool {
        self.shapes()
            .any(|shape| matches!(shape, Shape::Monomial(_)))
    }

    /// Φ, with the columns of other addends zeroed if `part` names one.
    pub fn design(&self, x: &Points, part: Option<usize>) -> Matrix {
        let inputs = columns(x);
        self.tabulate(x.nrows(), |j, values| {
            if part.is_some_and(|part| self.parts[j] != part) {
                return;
            }
            for (row, value) in values.iter_mut().enumerate() {
                *value = self.features[j].at(|input| inputs[input][row]);
            }
        })
    }

    /// ∂Φ/∂θ for one of the kernel's learned parameters.
    pub fn design_derivative(&self, x: &Points, learned: usize) -> Matrix {
        let inputs = columns(x);
        self.tabulate(x.nrows(), |j, derivatives| {
            let Some(effect) = self.effect(j, learned) else {
                return;
            };
            let feature = &self.features[j];
            for (row, derivative) in derivatives.iter_mut().enumerate() {
                let point = |input: usize| inputs[input][row];
                *derivative = feature.derivative(effect, feature.at(point), point);
            }
        })
    }

    /// What a learned parameter is to basis function `j`, if anything.
    fn effect(&self, j: usize, learned: usize) -> Option<Effect> {
        let owner = self.learned[learned];
        if owner.part != self.parts[j] {
            return None;
        }
        let mut dependences = self.features[j].dependences.iter();
        let dependence = dependences.find(|dependence| dependence.param == owner.param)?;
        Some(dependence.effect)
    }

    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.features.iter().map(|feature| &feature.shape)
    }

    /// A matrix with a column for each basis function, which `fill` is given zeroed.
    fn tabulate(&self, rows: usize, fill: impl Fn(usize, &mut [f64]) + Sync) -> Matrix {
        let mut out = Matrix::zeros(rows, self.len());
        let rows = rows.max(1);
        let width = ENTRIES_PER_TASK.div_ceil(rows);
        let tasks = out.as_mut_slice().chunks_mut(width * rows);
        parallel::for_each(tasks.enumerate(), |(task, columns)| {
            for (j, values) in (task * width..).zip(columns.chunks_mut(rows)) {
                fill(j, values);
            }
        });
        out
    }
}

fn columns(x: &Points) -> Vec<&[f64]> {
    (0..x.ncols()).map(|input| column(x, input)).collect()
}
