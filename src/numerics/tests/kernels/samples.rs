//! Kernels with arbitrary values, which owe nothing to the heuristics for starts, and points to try them on.

use crate::numerics::data::{Extent, Points, Variable};
use crate::numerics::kernel::{Family, Kernel};
use crate::numerics::math::Matrix;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::model::{default_term, parse_kernel};
use crate::numerics::param::Role;

/// All points lie between 0 and this.
pub const RANGE: f64 = 10.0;
pub const ROUNDING: f64 = 1e-12;
/// The step of central differences, and the error that they are allowed.
pub const STEP: f64 = 1e-5;
pub const DIFFERENCING: f64 = 1e-6;

pub fn variables(count: usize) -> Vec<Variable> {
    let names = ["x", "b", "c"].into_iter().take(count);
    names.map(Variable::named).collect()
}

/// Uneven, and in no order.
pub fn points(rows: usize, inputs: usize) -> Points {
    Points::from_fn(rows, inputs, |row, input| {
        RANGE * low_discrepancy(row + 1, input)
    })
}

pub fn on_axis(x: &[f64]) -> Points {
    Points::from_column_slice(x.len(), 1, x)
}

/// A lone term of the family, which need not be in the table.
pub fn lone(family: &'static dyn Family, inputs: usize) -> Kernel {
    let term = default_term(family, &variables(inputs), None).unwrap();
    with_values(Kernel::Term(term))
}

pub fn parsed(text: &str, inputs: usize) -> Kernel {
    with_values(parse_kernel(text, &variables(inputs)).unwrap())
}

/// Learns every open parameter that can be learned, each from a value of its own.
fn with_values(mut kernel: Kernel) -> Kernel {
    let extent = Extent::of(&[0.0, RANGE]);
    let params = kernel
        .terms_mut()
        .into_iter()
        .flat_map(|term| &mut term.params);
    for (index, param) in params.enumerate() {
        if param.written.value.is_some() {
            continue;
        }
        let spread = 1.0 + low_discrepancy(index + 1, 3);
        param.learned = param.role.is_learnable();
        param.scale = 1.7;
        param.value = match param.role {
            Role::Count { default, .. } => default as f64,
            Role::GivenPlace(given) | Role::GivenSpan(given) => given(&extent),
            Role::Period | Role::Place | Role::Origin => 3.0 * spread,
            _ => spread,
        };
    }
    kernel
}

/// With the unconstrained value of one learned parameter moved by `step`.
pub fn nudged(kernel: &Kernel, learned: usize, step: f64) -> Kernel {
    let mut kernel = kernel.clone();
    let params = kernel
        .terms_mut()
        .into_iter()
        .flat_map(|term| &mut term.params);
    let param = params.filter(|param| param.learned).nth(learned).unwrap();
    param.value = param.to_constrained(param.to_unconstrained(param.value) + step);
    kernel
}

/// Whether the two differ by at most `tolerance` times the largest entry of `want`. NaN is near to nothing.
pub fn is_near(got: &[f64], want: &[f64], tolerance: f64) -> bool {
    let size = want.iter().fold(0.0, |size, entry| entry.abs().max(size));
    let mut pairs = got.iter().zip(want);
    got.len() == want.len() && pairs.all(|(got, want)| (got - want).abs() <= tolerance * size)
}

pub fn gram(kernel: &Kernel, x: &Points) -> Matrix {
    kernel.cross(x, x)
}

pub fn agree(got: &Matrix, want: &Matrix, tolerance: f64) -> bool {
    is_near(got.as_slice(), want.as_slice(), tolerance)
}

/// The central difference of `quantity` by one learned parameter.
pub fn difference(kernel: &Kernel, learned: usize, quantity: &dyn Fn(&Kernel) -> Matrix) -> Matrix {
    let up = quantity(&nudged(kernel, learned, STEP));
    let down = quantity(&nudged(kernel, learned, -STEP));
    (up - down) / (2.0 * STEP)
}
