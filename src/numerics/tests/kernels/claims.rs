//! One check for each thing that a kernel can claim, each against the covariance alone.

use super::form_claims::{
    has_its_dynamics, has_its_process_noise, has_its_state_space_derivatives,
    has_its_state_space_form,
};
use super::samples::{
    DIFFERENCING, RANGE, ROUNDING, agree, difference, gram, is_near, on_axis, points,
};
use crate::numerics::data::Points;
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::Smoothness;
use crate::numerics::kernel::{Basis, Evaluator, Kernel, Term};
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::param::Role;
use std::f64::consts::PI;

const ROWS: usize = 24;

/// Says whether a claim holds on these points. One that is not made, or that needs one input of several, holds.
type Check = fn(&Kernel, &Points) -> bool;

const CHECKS: &[(&str, Check)] = &[
    ("symmetric", is_symmetric),
    ("positive", is_positive),
    ("diagonal", has_its_diagonal),
    ("derivatives", has_its_derivatives),
    ("jet", has_its_jet),
    ("inputs", reads_only_its_inputs),
    ("stationary", is_stationary),
    ("radial", is_radial),
    ("constant", is_constant),
    ("pinned", is_pinned),
    ("smoothness", has_its_smoothness),
    ("bandwidth", has_its_bandwidth),
    ("reach", has_its_reach),
    ("basis", has_its_basis),
    ("basis size", has_its_basis_size),
    ("basis derivatives", has_its_basis_derivatives),
    ("affine invariant", is_affine_invariant),
    ("state space", has_its_state_space_form),
    ("state-space derivatives", has_its_state_space_derivatives),
    ("process noise", has_its_process_noise),
    ("dynamics", has_its_dynamics),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    CHECKS.iter().map(|(name, _)| *name)
}

/// The names of the claims that fail.
pub fn broken(kernel: &Kernel, inputs: usize) -> Vec<&'static str> {
    let x = points(ROWS, inputs);
    let failing = CHECKS.iter().filter(|(_, holds)| !holds(kernel, &x));
    failing.map(|(name, _)| *name).collect()
}

/// The kernel's term, if it is a lone one that makes this claim.
fn claiming(kernel: &Kernel, claims: fn(&Term) -> bool) -> Option<&Term> {
    match kernel {
        Kernel::Term(term) if claims(term) => Some(term),
        _ => None,
    }
}

fn is_symmetric(kernel: &Kernel, x: &Points) -> bool {
    let k = gram(kernel, x);
    agree(&k, &k.transpose(), ROUNDING)
}

fn is_positive(kernel: &Kernel, x: &Points) -> bool {
    linalg::symmetric_eigen(&gram(kernel, x)).is_ok_and(|eigen| {
        let largest = eigen.values.max();
        largest > 0.0 && eigen.values.min() > -ROUNDING * largest
    })
}

fn has_its_diagonal(kernel: &Kernel, x: &Points) -> bool {
    is_near(
        &kernel.diagonal(x),
        gram(kernel, x).diagonal().as_slice(),
        ROUNDING,
    )
}

fn has_its_derivatives(kernel: &Kernel, x: &Points) -> bool {
    let mut derivatives = vec![Vec::new(); kernel.learned()];
    let mut evaluator = Evaluator::with_derivatives(kernel, x.ncols());
    for j in 0..x.nrows() {
        evaluator.against(x, 0..x.nrows(), x, j, |_, block| {
            for (entries, lane) in derivatives.iter_mut().zip(block.derivatives()) {
                entries.extend_from_slice(lane);
            }
        });
    }
    derivatives.iter().enumerate().all(|(learned, got)| {
        let want = difference(kernel, learned, &|kernel| gram(kernel, x));
        is_near(got, want.as_slice(), DIFFERENCING)
    })
}

/// Against central differences in each end. A point is paired with itself too, unless the curve has no slope.
fn has_its_jet(kernel: &Kernel, x: &Points) -> bool {
    const STEP: f64 = 1e-5;
    let rows: Vec<Vec<f64>> = x
        .row_iter()
        .map(|row| row.iter().copied().collect())
        .collect();
    (0..x.ncols()).all(|input| {
        let has_slope = kernel.term_without_slope(input).is_none();
        let moved = |step: f64| x.map_with_location(|_, j, x| x + step * f64::from(j == input));
        let k = |a: f64, b: f64| kernel.cross(&moved(a * STEP), &moved(b * STEP));
        let by_a = (k(1.0, 0.0) - k(-1.0, 0.0)) / (2.0 * STEP);
        let by_both = (k(1.0, 1.0) - k(1.0, -1.0) - k(-1.0, 1.0) + k(-1.0, -1.0)) / STEP / STEP;
        let by_b = by_a.transpose();
        let value = k(0.0, 0.0);
        let mut got = Vec::new();
        let mut want = Vec::new();
        for (i, left) in rows.iter().enumerate() {
            for (j, right) in rows
                .iter()
                .enumerate()
                .filter(|(j, _)| has_slope || i != *j)
            {
                let Some(jet) = kernel.jet(&Ends { left, right, input }) else {
                    return true;
                };
                got.extend([jet.value, jet.by_a, jet.by_b, 4.0 * jet.by_both]);
                want.extend([&value, &by_a, &by_b, &by_both].map(|entries| entries[(i, j)]));
            }
        }
        is_near(&got, &want, 1e-4)
    })
}

fn reads_only_its_inputs(kernel: &Kernel, x: &Points) -> bool {
    let read = kernel.inputs();
    let blanked =
        x.map_with_location(|_, input, value| if read.contains(&input) { value } else { 0.0 });
    gram(kernel, &blanked) == gram(kernel, x)
}

fn is_stationary(kernel: &Kernel, x: &Points) -> bool {
    let shifted = x.map_with_location(|_, input, value| value + 1.3 * (input + 1) as f64);
    !kernel.is_stationary() || agree(&gram(kernel, &shifted), &gram(kernel, x), ROUNDING)
}

/// Each point's covariance with the origin is that of a point as many lengths away along the first input, whatever
/// that input's length is.
fn is_radial(kernel: &Kernel, x: &Points) -> bool {
    let Some(term) = claiming(kernel, |term| term.family.is_radial()) else {
        return true;
    };
    if !term
        .all("length")
        .iter()
        .any(|length| matches!(length.role, Role::Length))
    {
        return false;
    }
    let mut turned = Points::zeros(x.nrows(), x.ncols());
    for row in 0..x.nrows() {
        let inputs = term.inputs.iter().enumerate();
        let scaled = inputs.map(|(k, &input)| x[(row, input)] / term.value_along("length", k));
        turned[(row, term.inputs[0])] = scaled.fold(0.0, f64::hypot);
    }
    let mut unit = term.clone();
    unit.params[term.index("length", 0)].value = 1.0;
    let origin = Points::zeros(1, x.ncols());
    let want = Kernel::Term(unit).cross(&turned, &origin);
    agree(&kernel.cross(x, &origin), &want, ROUNDING)
}

fn is_constant(kernel: &Kernel, x: &Points) -> bool {
    let k = gram(kernel, x);
    claiming(kernel, |term| term.family.is_constant()).is_none() || k.min() == k.max()
}

fn is_pinned(kernel: &Kernel, x: &Points) -> bool {
    let Some(term) = claiming(kernel, |term| term.family.is_pinned()) else {
        return true;
    };
    term.all("origin").first().is_some_and(|origin| {
        kernel.diagonal(&Points::from_element(1, x.ncols(), origin.value)) == [0.0]
    })
}

/// Beyond the third derivative, rounding hides the differences.
fn has_its_smoothness(kernel: &Kernel, x: &Points) -> bool {
    let Kernel::Term(term) = kernel else {
        return true;
    };
    let claimed = term.family.smoothness();
    let is_right = |order| has_derivative(kernel, order) == (claimed >= Smoothness::Finite(order));
    x.ncols() > 1 || (1..=3).all(is_right)
}

/// A mean-square derivative of order m exists if Var[Δₕᵐ f]/h²ᵐ has a limit. If not, that grows at least as 1/h.
fn has_derivative(kernel: &Kernel, order: u32) -> bool {
    let mut weights = vec![1.0];
    for k in 0..order {
        weights.push(-weights[k as usize] * f64::from(order - k) / f64::from(k + 1));
    }
    let weights = Vector::from_vec(weights);
    let start = 0.71 * RANGE;
    let variance = |h: f64| {
        let x = Points::from_fn(weights.len(), 1, |k, _| {
            start + h * (k as f64 - 0.5 * f64::from(order))
        });
        weights.dot(&(gram(kernel, &x) * &weights))
    };
    let rounding = 1e-13 * kernel.diagonal(&on_axis(&[start]))[0];
    variance(0.02) <= 2.0 * variance(0.08) / 16f64.powi(order as i32) + rounding
}

/// What the solvers rely on: over 2N/bandwidth, a draw is interpolated well from N Chebyshev nodes.
fn has_its_bandwidth(kernel: &Kernel, x: &Points) -> bool {
    const NODES: usize = 32;
    // As a share of the variance. With half its bandwidth, a periodic term leaves 1e-5.
    const ERROR_VARIANCE: f64 = 1e-11;
    if x.ncols() > 1 || kernel.bandwidth().is_infinite() {
        return true;
    }
    let width = (2.0 * NODES as f64 / kernel.bandwidth()).min(RANGE);
    let node = |k: usize| (PI * (k as f64 + 0.5) / NODES as f64).cos();
    [-0.93, -0.4, 0.0, 0.31, 0.77].into_iter().all(|u: f64| {
        // The error is Σ lₖ(u) f(nodeₖ) − f(u), for the Lagrange polynomials l.
        let lagrange = |k: usize| {
            let others = (0..NODES).filter(|&j| j != k);
            others
                .map(|j| (u - node(j)) / (node(k) - node(j)))
                .product()
        };
        let weights = Vector::from_fn(NODES, |k, _| lagrange(k)).push(-1.0);
        let at = Vector::from_fn(NODES, |k, _| node(k)).push(u);
        let k = gram(
            kernel,
            &on_axis(at.map(|u| 0.5 * (RANGE + width * u)).as_slice()),
        );
        weights.dot(&(&k * &weights)) <= ERROR_VARIANCE * k.max()
    })
}

fn has_its_reach(kernel: &Kernel, x: &Points) -> bool {
    let reach = kernel.reach();
    if x.ncols() > 1 || reach.is_infinite() {
        return true;
    }
    let k = gram(
        kernel,
        &on_axis(&[0.0, 1.0, 1.1, 1.7].map(|share| 1.0 + share * reach)),
    );
    (1..k.nrows()).all(|far| k[(0, far)].abs() <= 1e-17 * (k[(0, 0)] * k[(far, far)]).sqrt())
}

fn design(kernel: &Kernel, x: &Points) -> Matrix {
    Basis::of(kernel).design(x, None)
}

fn has_its_basis(kernel: &Kernel, x: &Points) -> bool {
    let design = design(kernel, x);
    !Basis::covers_all(kernel) || agree(&(&design * design.transpose()), &gram(kernel, x), ROUNDING)
}

fn has_its_basis_size(kernel: &Kernel, _: &Points) -> bool {
    Basis::size(kernel) == Basis::of(kernel).len()
}

fn has_its_basis_derivatives(kernel: &Kernel, x: &Points) -> bool {
    (0..kernel.learned()).all(|learned| {
        let want = difference(kernel, learned, &|kernel| design(kernel, x));
        agree(
            &Basis::of(kernel).design_derivative(x, learned),
            &want,
            DIFFERENCING,
        )
    })
}

/// Other values of the given parameters add nothing to the rank of the covariance.
fn is_affine_invariant(kernel: &Kernel, x: &Points) -> bool {
    let Some(term) = claiming(kernel, |term| term.family.is_affine_invariant()) else {
        return true;
    };
    let mut moved = term.clone();
    for param in &mut moved.params {
        if matches!(param.role, Role::GivenPlace(_) | Role::GivenSpan(_)) {
            param.value = 1.1 * param.value + 0.3;
        }
    }
    let x = points(2 * ROWS, x.ncols());
    let rank = |kernel: &Kernel| {
        let values = linalg::symmetric_eigen(&gram(kernel, &x)).unwrap().values;
        values
            .iter()
            .filter(|&&value| value > 1e-11 * values.max())
            .count()
    };
    rank(kernel) == rank(&Kernel::Sum(vec![kernel.clone(), Kernel::Term(moved)]))
}
