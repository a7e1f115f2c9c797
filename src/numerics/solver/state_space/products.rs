//! Products with the derivatives of a kernel's matrix K in time linear in the rows.
//!
//! With uⱼ = Π(xⱼ) hⱼ, Kᵢⱼ = hᵢ·(Aᵢ ⋯ Aⱼ₊₁ uⱼ) for i ≥ j. So one sweep in each direction gives K v:
//!
//! ```text
//! fᵢ = Aᵢ fᵢ₋₁ + uᵢ vᵢ,   bᵢ₋₁ = Aᵢᵀ (bᵢ + hᵢ vᵢ),   (K v)ᵢ = hᵢ·fᵢ + uᵢ·bᵢ
//! ```
//!
//! On dual numbers the same sweeps give (∂K/∂θ) v.

use super::block_diagonal::BlockDiagonal;
use super::choice::with_layout;
use super::filter::batches;
use super::layout::Layout;
use super::places::Places;
use super::storage::Vector;
use super::system::{Discretised, System};
use crate::error::Result;
use crate::numerics::kernel::Kernel;
use crate::numerics::kernel::sde::{Dual, LANES, Real, dot};
use crate::numerics::math::Matrix;
use crate::numerics::math::vector::vectorised;
use crate::numerics::solver::problem::Problem;
use crate::parallel;
use std::ops::Range;

/// This many columns share the cost of discretising the system.
const COLUMNS_PER_TASK: usize = 16;

/// The system on one batch of rows.
struct Sweep<'a, L: Layout> {
    system: &'a System<L, Dual>,
    places: Places<'a>,
    model: Discretised<Dual>,
    covariances: Vec<Dual>,
    /// u for each row.
    loadings: Vec<Vector<L, Dual>>,
}

impl<'a, L: Layout> Sweep<'a, L> {
    fn new(system: &'a System<L, Dual>, places: Places<'a>) -> Self {
        Self {
            system,
            places,
            model: Discretised::new(),
            covariances: Vec::new(),
            loadings: Vec::new(),
        }
    }

    fn load(&mut self, rows: Range<usize>) {
        let layout = &self.system.layout;
        let from = self.places.before(rows.start);
        self.loadings.resize(rows.len(), layout.zero_vector());
        self.system
            .discretise(from, self.places.rows(rows), &mut self.model);
        self.system.covariances(&self.model, &mut self.covariances);
        vectorised! {
            for (k, u) in self.loadings.iter_mut().enumerate() {
                let covariance = BlockDiagonal::new(layout, &self.covariances, k);
                covariance.times(self.model.observation(layout, k), u);
            }
        }
    }

    /// Carries f over the batch, and writes each hᵢ·fᵢ.
    fn forward(&self, f: &mut Vector<L, Dual>, v: &[f64], out: &mut [Dual]) {
        let layout = &self.system.layout;
        vectorised! {
            let mut current = f.clone();
            let mut moved = layout.zero_vector();
            for (k, u) in self.loadings.iter().enumerate() {
                self.model.transition(layout, k).times(&current, &mut moved);
                for ((f, &moved), &u) in current.iter_mut().zip(&*moved).zip(u.iter()) {
                    *f = moved + u * v[k];
                }
                out[k] = dot(self.model.observation(layout, k), &current);
            }
            *f = current;
        }
    }

    /// Carries b back over the batch, and adds each uᵢ·bᵢ.
    fn backward(&self, b: &mut Vector<L, Dual>, v: &[f64], out: &mut [Dual]) {
        let layout = &self.system.layout;
        let mut included = layout.zero_vector();
        vectorised! {
            for (k, u) in self.loadings.iter().enumerate().rev() {
                out[k] += dot(u, b);
                let h = self.model.observation(layout, k);
                for ((sum, &b), &h) in included.iter_mut().zip(b.iter()).zip(h) {
                    *sum = b + h * v[k];
                }
                self.model.transition(layout, k).transpose_times(&included, b);
            }
        }
    }

    /// K v
    fn product(mut self, v: &[f64]) -> Vec<Dual> {
        let mut out = vec![Dual::ZERO; v.len()];
        let mut f = self.system.layout.zero_vector();
        for rows in batches(0..v.len()) {
            self.load(rows.clone());
            self.forward(&mut f, &v[rows.clone()], &mut out[rows]);
        }
        let mut b = self.system.layout.zero_vector();
        for rows in batches(0..v.len()).rev() {
            self.load(rows.clone());
            self.backward(&mut b, &v[rows.clone()], &mut out[rows]);
        }
        out
    }

    /// Σ vᵀK v over some columns. By symmetry it needs one sweep: vᵀK v = Σᵢ vᵢ (2 hᵢ·fᵢ − Kᵢᵢ vᵢ).
    fn quadratic_forms(mut self, columns: &[f64]) -> Dual {
        let layout = &self.system.layout;
        let n = self.places.len();
        let mut carried = vec![layout.zero_vector(); columns.len() / n];
        let mut sum = Dual::ZERO;
        for rows in batches(0..n) {
            self.load(rows.clone());
            let mut lower = vec![Dual::ZERO; rows.len()];
            let mut squares = vec![0.0; rows.len()];
            for (f, column) in carried.iter_mut().zip(columns.chunks(n)) {
                let v = &column[rows.clone()];
                self.forward(f, v, &mut lower);
                for ((&lower, square), v) in lower.iter().zip(&mut squares).zip(v) {
                    sum += lower * (2.0 * v);
                    *square += v * v;
                }
            }
            for (k, u) in self.loadings.iter().enumerate() {
                sum -= dot(self.model.observation(layout, k), u) * squares[k];
            }
        }
        sum
    }
}

/// (∂K/∂θ) v as a column, for each learned parameter θ.
pub fn derivative_products(problem: &Problem, v: &[f64]) -> Result<Matrix> {
    let places = Places::of(problem.kernel, problem.x);
    let mut products = Vec::new();
    for (addend, params) in lane_groups(problem.kernel) {
        problem.control.check()?;
        let product = with_layout!(addend, product(addend, params.start, places, v))?;
        for lane in 0..params.len() {
            products.extend(product.iter().map(|entry| entry.derivatives()[lane]));
        }
    }
    let params = problem.kernel.learned();
    Ok(Matrix::from_vec(v.len(), params, products))
}

/// tr(Vᵀ (∂K/∂θ) V) for each learned parameter θ.
pub fn derivative_forms(problem: &Problem, v: &Matrix) -> Result<Vec<f64>> {
    let places = Places::of(problem.kernel, problem.x);
    let mut forms = Vec::new();
    for (addend, params) in lane_groups(problem.kernel) {
        let form = with_layout!(addend, form(addend, params.start, places, v))?;
        forms.extend(&form.derivatives()[..params.len()]);
    }
    Ok(forms)
}

/// Each addend with the numbers of its own learned parameters, as many at a time as a dual number has lanes.
fn lane_groups(kernel: &Kernel) -> impl Iterator<Item = (&Kernel, Range<usize>)> {
    kernel.addends().iter().flat_map(|addend| {
        let learned = addend.learned();
        let firsts = (0..learned).step_by(LANES);
        firsts.map(move |first| (addend, first..learned.min(first + LANES)))
    })
}

/// K v for one addend, with derivatives by its parameters from number `first_param` on.
fn product<L: Layout>(
    addend: &Kernel,
    first_param: usize,
    places: Places,
    v: &[f64],
) -> Result<Vec<Dual>> {
    let system = System::<L, Dual>::new(addend, first_param, places)?;
    Ok(Sweep::new(&system, places).product(v))
}

/// tr(VᵀK V), likewise.
fn form<L: Layout>(
    addend: &Kernel,
    first_param: usize,
    places: Places,
    v: &Matrix,
) -> Result<Dual> {
    let system = System::<L, Dual>::new(addend, first_param, places)?;
    let tasks = v.as_slice().chunks(COLUMNS_PER_TASK * places.len());
    let forms = parallel::map_items(tasks, |columns| {
        Sweep::new(&system, places).quadratic_forms(columns)
    });
    Ok(forms.into_iter().fold(Dual::ZERO, |sum, form| sum + form))
}
