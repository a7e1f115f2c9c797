//! Terms that are finite sums of basis functions with independent standard normal weights.

use super::term::Term;
use super::tree::Kernel;
use crate::numerics::data::Points;
use crate::numerics::math::{Matrix, column};
use rayon::prelude::*;

/// ((x − origin)/unit)^power along one input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factor {
    pub input: usize,
    pub power: i32,
    pub origin: f64,
    pub unit: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Monomial(Vec<Factor>),
    Bump {
        input: usize,
        centre: f64,
        width: f64,
    },
}

/// One basis function: `scale` times `shape`.
#[derive(Clone, Debug)]
pub struct Feature {
    pub shape: Shape,
    pub scale: f64,
    /// The parameters whose product is `scale`. A family gives places in its term; a [`Basis`] keeps the learned ones,
    /// as places among the kernel's learned parameters.
    pub scaled_by: Vec<usize>,
    /// Likewise the parameter that is a line's origin or a bump's width.
    pub moved_by: Option<usize>,
}

impl Feature {
    pub fn monomial(term: &Term, scaled_by: Vec<usize>, factors: Vec<Factor>) -> Self {
        let scale = scaled_by
            .iter()
            .map(|&place| term.params[place].value)
            .product();
        Self {
            shape: Shape::Monomial(factors),
            scale,
            scaled_by,
            moved_by: None,
        }
    }

    /// Its value at the point whose coordinates `x` gives.
    pub fn at(&self, x: impl Fn(usize) -> f64) -> f64 {
        self.scale
            * match &self.shape {
                Shape::Monomial(factors) => factors
                    .iter()
                    .map(|f| ((x(f.input) - f.origin) / f.unit).powi(f.power))
                    .product(),
                Shape::Bump {
                    input,
                    centre,
                    width,
                } => (-0.5 * ((x(*input) - centre) / width).powi(2)).exp(),
            }
    }
}

/// The basis functions of those addends of a kernel that have them.
#[derive(Clone, Debug, Default)]
pub struct Basis {
    pub features: Vec<Feature>,
    /// The addend that each belongs to.
    pub parts: Vec<usize>,
    /// The stride of each of the kernel's learned parameters.
    strides: Vec<f64>,
}

impl Basis {
    /// Whether this addend is a sum of basis functions.
    pub fn covers(addend: &Kernel) -> bool {
        matches!(addend, Kernel::Term(term) if term.covariance().is_some_and(|family| family.features.is_some()))
    }

    /// Whether every addend is.
    pub fn covers_all(kernel: &Kernel) -> bool {
        kernel.addends().iter().all(Self::covers)
    }

    pub fn of(kernel: &Kernel) -> Self {
        let mut basis = Self::default();
        for (part, addend) in kernel.addends().iter().enumerate() {
            let before = basis.strides.len();
            basis.strides.extend(
                addend
                    .params()
                    .filter(|param| param.learned)
                    .map(|param| param.scale),
            );
            let Kernel::Term(term) = addend else { continue };
            let Some(features) = term.covariance().and_then(|family| family.features) else {
                continue;
            };
            let slot = |place: usize| {
                term.params[place].learned.then(|| {
                    before
                        + term.params[..place]
                            .iter()
                            .filter(|param| param.learned)
                            .count()
                })
            };
            for feature in features(term) {
                let scaled_by = feature.scaled_by.iter().copied().filter_map(slot).collect();
                basis.features.push(Feature {
                    scaled_by,
                    moved_by: feature.moved_by.and_then(slot),
                    ..feature
                });
                basis.parts.push(part);
            }
        }
        basis
    }

    pub fn len(&self) -> usize {
        self.features.len()
    }

    /// Φ, with the columns of other addends zeroed if `part` names one.
    pub fn design(&self, x: &Points, part: Option<usize>) -> Matrix {
        self.tabulate(x, |j, point| {
            if part.is_none_or(|part| self.parts[j] == part) {
                self.features[j].at(point)
            } else {
                0.0
            }
        })
    }

    /// dΦ with respect to one learned parameter.
    pub fn design_slope(&self, x: &Points, slot: usize) -> Matrix {
        self.tabulate(x, |j, point| self.slope(j, slot, point))
    }

    pub fn slope(&self, j: usize, slot: usize, x: impl Fn(usize) -> f64) -> f64 {
        let feature = &self.features[j];
        match feature.shape {
            _ if feature.scaled_by.contains(&slot) => feature.at(x),
            _ if feature.moved_by != Some(slot) => 0.0,
            Shape::Bump {
                input,
                centre,
                width,
            } => ((x(input) - centre) / width).powi(2) * feature.at(x),
            Shape::Monomial(_) => -feature.scale * self.strides[slot],
        }
    }

    fn tabulate(
        &self,
        x: &Points,
        entry: impl Fn(usize, &dyn Fn(usize) -> f64) -> f64 + Sync,
    ) -> Matrix {
        let (n, mut out) = (x.nrows().max(1), Matrix::zeros(x.nrows(), self.len()));
        let inputs: Vec<&[f64]> = (0..x.ncols()).map(|input| column(x, input)).collect();
        out.as_mut_slice()
            .par_chunks_mut(n)
            .with_min_len(20_000 / n + 1)
            .enumerate()
            .for_each(|(j, values)| {
                values
                    .iter_mut()
                    .enumerate()
                    .for_each(|(i, value)| *value = entry(j, &|input| inputs[input][i]));
            });
        out
    }
}
