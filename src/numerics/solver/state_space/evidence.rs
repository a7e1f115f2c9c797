//! The evidence and its derivatives, from the filter's innovations: log p(y) = −½ Σ (log 2πS + v²/S).

use super::filter::{BATCH, FilterState, Pass, Readings, batches};
use super::layout::Layout;
use super::places::Places;
use super::system::System;
use crate::error::Result;
use crate::numerics::kernel::sde::{LANES, Markov, Real, StateSpace};
use crate::numerics::math::column;
use crate::numerics::math::vector::vectorised;
use crate::numerics::solver::innovations::Innovations;
use crate::numerics::solver::problem::Problem;
use std::ops::Range;

/// One filter, with the derivatives by the parameters from number `first_param` on.
struct Filter<L: Layout, T: Real> {
    first_param: usize,
    system: System<L, T>,
    state: FilterState<L, T>,
    pass: Pass<L, T>,
    noise: Vec<T>,
}

impl<L: Layout, T: Real> Filter<L, T> {
    fn new(problem: &Problem, places: Places, first_param: usize) -> Result<Self>
    where
        dyn StateSpace: Markov<T>,
    {
        let system = System::new(problem.kernel, first_param, places)?;
        Ok(Self {
            first_param,
            state: FilterState::prior(&system, problem.x[0]),
            system,
            pass: Pass::new(),
            noise: Vec::new(),
        })
    }

    /// The parameters of the noise are numbered from `first_of_noise`.
    #[inline(always)]
    fn run(
        &mut self,
        problem: &Problem,
        places: Places,
        rows: Range<usize>,
        first_of_noise: usize,
    ) {
        let noise = &problem.noise[rows.clone()];
        self.noise.clear();
        self.noise
            .extend(noise.iter().map(|&variance| T::from(variance)));
        for (param, derivatives) in (first_of_noise..).zip(problem.noise_derivatives) {
            let lane = param.checked_sub(self.first_param);
            let seed = lane.map_or(T::ZERO, T::seed);
            if seed.is_zero() {
                continue;
            }
            for (variance, &derivative) in self.noise.iter_mut().zip(&derivatives[rows.clone()]) {
                *variance += seed.chain(0.0, derivative);
            }
        }
        let readings = Readings {
            places: places.rows(rows.clone()),
            y: &column(problem.targets, 0)[rows],
            noise: &self.noise,
        };
        self.pass.run(&self.system, &mut self.state, readings);
    }
}

/// With derivatives by `params` parameters, which must be none unless T is dual.
pub fn innovations<L: Layout, T: Real>(problem: &Problem, params: usize) -> Result<Innovations>
where
    dyn StateSpace: Markov<T>,
{
    let places = Places::of(problem.kernel, problem.x);
    let mut filters = Vec::new();
    for first_param in (0..params.max(1)).step_by(LANES) {
        filters.push(Filter::<L, T>::new(problem, places, first_param)?);
    }
    let first_of_noise = problem.kernel.learned();
    let targets = problem.targets.ncols();
    let mut other_means = vec![filters[0].system.layout.zero_vector(); targets - 1];
    let mut other_innovations = vec![[0.0; BATCH]; targets - 1];
    let mut sums = Innovations::new(targets, params);
    for rows in batches(0..problem.rows()) {
        problem.control.check()?;
        vectorised! {
            for filter in &mut filters {
                filter.run(problem, places, rows.clone(), first_of_noise);
            }
        }
        let Filter { system, pass, .. } = &filters[0];
        for (other, mean) in other_means.iter_mut().enumerate() {
            let values = &mut other_innovations[other][..rows.len()];
            values.copy_from_slice(&column(problem.targets, 1 + other)[rows.clone()]);
            pass.follow(&system.layout, mean, values);
        }
        vectorised!(add_batch(&mut sums, &filters, &other_innovations));
    }
    Ok(sums)
}

/// Gathers each row's innovations from all the targets, and its derivatives from all the filters.
#[inline(always)]
fn add_batch<L: Layout, T: Real>(
    sums: &mut Innovations,
    filters: &[Filter<L, T>],
    other_innovations: &[[f64; BATCH]],
) {
    let mut innovations = vec![0.0; 1 + other_innovations.len()];
    let mut derivatives = vec![[(0.0, 0.0); LANES]; filters.len()];
    for (k, update) in filters[0].pass.updates().iter().enumerate() {
        innovations[0] = update.innovation.value();
        for (innovation, of_target) in innovations[1..].iter_mut().zip(other_innovations) {
            *innovation = of_target[k];
        }
        for (lanes, filter) in derivatives.iter_mut().zip(filters) {
            let update = &filter.pass.updates()[k];
            let dv = update.innovation.derivatives();
            let ds = update.variance.derivatives();
            for (lane, (&dv, &ds)) in lanes.iter_mut().zip(dv.iter().zip(ds)) {
                *lane = (dv, ds);
            }
        }
        sums.push(
            update.variance.value(),
            &innovations,
            derivatives.as_flattened(),
        );
    }
}
