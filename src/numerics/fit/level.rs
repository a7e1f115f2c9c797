//! The learned level.
//!
//! A model with no written mean is centred on the average of y, as if that were known. Most terms can move the curve
//! from there, so their bands allow for its error. Where none can, the level has to be a parameter.

use crate::numerics::data::Data;
use crate::numerics::inference::Method;
use crate::numerics::kernel::{Feature, Kernel, Shape, Term};
use crate::numerics::model::{Formula, Model};
use crate::numerics::param::Role;

/// The fewest that a fit of two values takes.
const FEWEST_ROWS: usize = 3;

/// Least squares adds an intercept of its own, and under a hard limit nothing can be learned.
pub fn needs_level(model: &Model, data: &Data, method: Method) -> bool {
    model.mean.is_none()
        && model.learned().next().is_some()
        && !moves_level(&model.kernel)
        && method.has_weight_prior()
        && model.likelihood.hard_limit().is_none()
        && data.len() >= FEWEST_ROWS
        && data.y_sd > 0.0
}

/// With a constant mean to be learned, which is the average of y until then.
pub fn with_level(model: &Model, data: &Data) -> Model {
    let mut level = Formula::constant(&data.inputs);
    level.params[0].value = data.y_mean;
    Model {
        mean: Some(level),
        ..model.clone()
    }
}

/// False if there is a place, such as a line's origin, at which the kernel has no variance.
fn moves_level(kernel: &Kernel) -> bool {
    let mut children = kernel.children().iter();
    match kernel {
        Kernel::Term(term) => term_moves_level(term),
        Kernel::Sum(_) => children.any(moves_level),
        Kernel::Product(_) | Kernel::Power(..) | Kernel::Change(..) => children.all(moves_level),
    }
}

fn term_moves_level(term: &Term) -> bool {
    let mut scales = term
        .params
        .iter()
        .filter(|param| matches!(param.role, Role::Scale));
    match term.family.basis() {
        Some(basis) => basis.features(term).iter().any(is_never_zero),
        // The groups' offsets are about a common level, which is not theirs to move.
        None if term.family.reads_category() => false,
        None => !term.family.is_pinned() && scales.all(|scale| scale.value > 0.0),
    }
}

fn is_never_zero(feature: &Feature) -> bool {
    let has_root = matches!(&feature.shape, Shape::Monomial(factors) if !factors.is_empty());
    feature.scale > 0.0 && !has_root
}
