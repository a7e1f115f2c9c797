//! The checks of a state-space form, against the covariance alone.

use super::samples::{DIFFERENCING, ROUNDING, STEP, agree, difference, gram, on_axis};
use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use crate::numerics::kernel::sde::Support;
use crate::numerics::kernel::sde::{Block, Dual, Dynamics, LANES, Quantity, Real, Step, Table};
use crate::numerics::math::Matrix;
use crate::numerics::thresholds::OMITTED_VARIANCE;

/// A block of a form on rising points. Each matrix is taken from dual numbers by `part`.
struct Chain {
    dynamics: Dynamics,
    /// The first is a step of no length.
    transitions: Vec<Matrix>,
    process_noises: Vec<Matrix>,
    covariances: Vec<Matrix>,
    observations: Vec<Matrix>,
}

impl Chain {
    fn new(block: &dyn Block<Dual>, x: &[f64], part: &dyn Fn(Dual) -> f64) -> Self {
        let step = |k: usize| Step {
            from: x[k.saturating_sub(1)],
            to: x[k],
            // To a group term, each distinct x is a label.
            group: x.partition_point(|&other| other < x[k]),
        };
        let steps: Vec<Step> = (0..x.len()).map(step).collect();
        let identity = Matrix::identity(block.copies(), block.copies());
        let tabulate = |quantity: Quantity| {
            let (rows, size) = block.dimensions(quantity);
            let mut entries = vec![Dual::ZERO; steps.len() * rows * size];
            let table = Table {
                entries: &mut entries,
                step_stride: rows * size,
                row_stride: size,
            };
            block.tabulate(quantity, &steps, table);
            let matrix = |entries: &[Dual]| {
                let tabulated = Matrix::from_fn(rows, size, |i, j| part(entries[i * size + j]));
                match quantity {
                    Quantity::Observation => tabulated,
                    _ => tabulated.kronecker(&identity),
                }
            };
            entries.chunks(rows * size).map(matrix).collect()
        };
        Self {
            dynamics: block.dynamics(),
            transitions: tabulate(Quantity::Transition),
            process_noises: tabulate(Quantity::ProcessNoise),
            covariances: tabulate(Quantity::Covariance),
            observations: tabulate(Quantity::Observation),
        }
    }

    /// kᵢⱼ = hᵢᵀ Aᵢ ⋯ Aⱼ₊₁ Πⱼ hⱼ for i ≥ j
    fn add_gram(&self, k: &mut Matrix) {
        for j in 0..k.ncols() {
            let mut carried = &self.covariances[j] * self.observations[j].transpose();
            k[(j, j)] += (&self.observations[j] * &carried)[0];
            for i in j + 1..k.nrows() {
                carried = &self.transitions[i] * carried;
                k[(i, j)] += (&self.observations[i] * &carried)[0];
                k[(j, i)] = k[(i, j)];
            }
        }
    }
}

/// With a repeat, and on both sides of any origin.
const RISING: [f64; 8] = [0.3, 1.1, 1.1, 2.9, 4.0, 6.4, 6.5, 9.7];

/// None if the kernel has no form on these inputs.
fn chains(
    kernel: &Kernel,
    x: &Points,
    first_param: usize,
    part: &dyn Fn(Dual) -> f64,
) -> Option<Vec<Chain>> {
    if x.ncols() > 1 {
        return None;
    }
    let support = Support {
        anchor: RISING[3],
        groups: RISING.len(),
    };
    let forms = kernel.forms::<Dual>(first_param, support)?;
    let blocks = forms.iter().flat_map(|form| &form.blocks);
    Some(
        blocks
            .map(|block| Chain::new(&**block, &RISING, part))
            .collect(),
    )
}

fn gram_of_chains(chains: &[Chain]) -> Matrix {
    let mut k = Matrix::zeros(RISING.len(), RISING.len());
    for chain in chains {
        chain.add_gram(&mut k);
    }
    k
}

pub fn has_its_state_space_form(kernel: &Kernel, x: &Points) -> bool {
    let Some(chains) = chains(kernel, x, 0, &Dual::value) else {
        return x.ncols() > 1 || kernel.state_size().is_none();
    };
    let size: usize = chains
        .iter()
        .map(|chain| chain.transitions[0].nrows())
        .sum();
    let want = gram(kernel, &on_axis(&RISING));
    let tolerance = ROUNDING + OMITTED_VARIANCE;
    let shape = kernel.state_shape(RISING.len());
    shape.is_some_and(|shape| shape.size == size)
        && agree(&gram_of_chains(&chains), &want, tolerance)
}

/// Moving every matrix of the form along its derivative changes the covariance as moving the parameter does.
pub fn has_its_state_space_derivatives(kernel: &Kernel, x: &Points) -> bool {
    (0..kernel.learned()).all(|learned| {
        let lane = learned % LANES;
        let moved = |step: f64| {
            let part = |entry: Dual| entry.value() + step * entry.derivatives()[lane];
            Some(gram_of_chains(&chains(kernel, x, learned - lane, &part)?))
        };
        let (Some(up), Some(down)) = (moved(STEP), moved(-STEP)) else {
            return true;
        };
        let want = difference(kernel, learned, &|kernel| gram(kernel, &on_axis(&RISING)));
        agree(&((up - down) / (2.0 * STEP)), &want, DIFFERENCING)
    })
}

/// Π(to) = A Π(from) Aᵀ + Q, in value and, to first order, along the sum of the derivatives of each group.
pub fn has_its_process_noise(kernel: &Kernel, x: &Points) -> bool {
    let moved = |entry: Dual| entry.value() + 1e-7 * entry.derivatives().iter().sum::<f64>();
    let groups = (0..kernel.learned().max(1)).step_by(LANES);
    let mut chains = groups
        .flat_map(|first| chains(kernel, x, first, &moved))
        .flatten();
    chains.all(|chain| {
        (0..RISING.len()).all(|k| {
            let a = &chain.transitions[k];
            let carried = a * &chain.covariances[k.saturating_sub(1)] * a.transpose();
            agree(
                &(carried + &chain.process_noises[k]),
                &chain.covariances[k],
                1e-10,
            )
        })
    })
}

/// A stationary Π changes neither along x nor with the parameters.
pub fn has_its_dynamics(kernel: &Kernel, x: &Points) -> bool {
    let moved = |entry: Dual| entry.value() + entry.derivatives().iter().sum::<f64>();
    let moved_chains = chains(kernel, x, 0, &moved).unwrap_or_default();
    let chains = chains(kernel, x, 0, &Dual::value).unwrap_or_default();
    chains.iter().zip(&moved_chains).all(|(chain, moved)| {
        let mut covariances = chain.covariances.iter().chain(&moved.covariances);
        let is_stationary = covariances.all(|at| *at == chain.covariances[0]);
        let is_still = chain.transitions.iter().all(|a| a.is_identity(0.0));
        match chain.dynamics {
            Dynamics::Constant => is_stationary && is_still,
            Dynamics::Stationary => is_stationary,
            Dynamics::Nonstationary => true,
        }
    })
}
