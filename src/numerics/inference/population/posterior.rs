//! Each group's departure from the population's curve, g(x) = f(x; ψ) − f(x; β), linearised about its mode.
//!
//! Given β, g has the covariance z(x)ᵀ V z(x′) within a group, and none between groups. If β moves by d, the mode moves by
//! −B d, so the curve moves by (J(x; ψ) − z(x)ᵀB) d. A new group has u = 0, V = I and B = 0.

use super::effects::Effects;
use super::mode::Linearised;
use crate::error::Result;
use crate::numerics::data::{Extent, Points, rows_by_group};
use crate::numerics::kernel::Functionals;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::solver::{Moments, Posterior, Projection};
use std::sync::Arc;

/// The level at which a new group's band is exactly Student's.
const USUAL_LEVEL: f64 = 0.95;

/// What the rows say of one group's parameters.
#[derive(Clone, Debug)]
pub struct Individual {
    effects: Arc<Effects>,
    u: Vector,
    /// A root of V.
    root: Matrix,
    /// B, with a column for each learned parameter of the formula.
    taken_up: Matrix,
    /// ψ
    pub values: Vec<f64>,
}

impl Individual {
    fn of(effects: &Arc<Effects>, mode: &Linearised) -> Self {
        Self {
            effects: effects.clone(),
            u: mode.u.clone(),
            root: mode.root.clone(),
            taken_up: mode.taken_up(&effects.by_learned(&mode.jacobian)),
            values: effects.params_at(&mode.u),
        }
    }

    /// A spread that was learned from G groups is itself uncertain. For a normal sample, a new value lies within
    /// t s √(1 + 1/G) of the mean, with G − 1 degrees of freedom in t and in s. The mean's own error gives the 1/G, so V
    /// is raised to make up the rest.
    fn unseen(effects: &Arc<Effects>, groups: usize) -> Self {
        let groups = groups.max(2) as f64;
        let [t, z] = [groups - 1.0, f64::INFINITY].map(|dof| critical_value(USUAL_LEVEL, dof));
        let of_new_value = (t / z).powi(2) * (groups + 1.0) / (groups - 1.0);
        let widened = (of_new_value - groups.recip()).sqrt();
        let sds = effects.varying.iter();
        let sds = sds.map(|effect| {
            if effect.is_spread_learned {
                widened
            } else {
                1.0
            }
        });
        let u = effects.typical();
        let learned = effects.formula.params.iter().filter(|param| param.learned);
        Self {
            effects: effects.clone(),
            root: Matrix::from_diagonal(&Vector::from_iterator(u.len(), sds)),
            taken_up: Matrix::zeros(u.len(), learned.count()),
            values: effects.params_at(&u),
            u,
        }
    }

    /// The variance of a function of ψ that has this row of derivatives. The learned values of β have the covariance SSᵀ,
    /// for S = `mean_root`.
    pub fn variance(&self, by_params: &Matrix, mean_root: &Matrix) -> f64 {
        let by_deviations = self.effects.by_deviations(by_params);
        let through_mean = self.effects.by_learned(by_params) - &by_deviations * &self.taken_up;
        (through_mean * mean_root).norm_squared() + (by_deviations * &self.root).norm_squared()
    }
}

pub struct Departures {
    effects: Arc<Effects>,
    /// One for each label, and then one for a new group.
    individuals: Arc<[Individual]>,
    extents: Vec<Extent>,
}

impl Departures {
    /// `modes` has one for each label, or None where the label has no rows.
    pub fn new(effects: Effects, modes: &[Option<&Linearised>], extents: &[Extent]) -> Self {
        let effects = Arc::new(effects);
        let unseen = Individual::unseen(&effects, modes.iter().flatten().count());
        let individual = |mode: &Option<&Linearised>| match mode {
            Some(mode) => Individual::of(&effects, mode),
            None => unseen.clone(),
        };
        Self {
            individuals: modes.iter().chain([&None]).map(individual).collect(),
            effects,
            extents: extents.to_vec(),
        }
    }

    pub fn individuals(&self) -> Arc<[Individual]> {
        self.individuals.clone()
    }

    /// A row for each point: g, then how much of a change in the mean g takes back, and last z(x)ᵀR.
    fn tabulate(&self, at: &Points) -> Matrix {
        let effects = &self.effects;
        let width = self.targets() + effects.varying.len();
        let mut table = Matrix::zeros(at.nrows(), width);
        for (label, rows) in rows_by_group(at, effects.input) {
            let own = &self.individuals[label.min(effects.groups)];
            let x = at.select_rows(&rows);
            let (typical, typical_jacobian) = effects.with_jacobian(&effects.typical(), &x);
            let (values, jacobian) = effects.with_jacobian(&own.u, &x);
            let by_deviations = effects.by_deviations(&jacobian);
            let departures = Vector::from(values) - Vector::from(typical);
            let taken_back =
                effects.by_learned(&(typical_jacobian - jacobian)) + &by_deviations * &own.taken_up;
            let root = by_deviations * &own.root;
            let entries = [
                departures.as_slice(),
                taken_back.as_slice(),
                root.as_slice(),
            ]
            .concat();
            let block = Matrix::from_vec(rows.len(), width, entries);
            for (&row, entries) in rows.iter().zip(block.row_iter()) {
                table.set_row(row, &entries);
            }
        }
        table
    }

    /// The residual, and the mean's learned parameters.
    fn targets(&self) -> usize {
        1 + self.individuals[0].taken_up.ncols()
    }

    fn means_and_root(&self, table: &Matrix) -> [Matrix; 2] {
        let means = table.columns_range(..self.targets()).into_owned();
        [means, table.columns_range(self.targets()..).into_owned()]
    }
}

impl Posterior for Departures {
    fn moments(&self, at: &Points, _: Option<usize>) -> Result<Moments> {
        let [means, root] = self.means_and_root(&self.tabulate(at));
        Ok(Moments {
            means,
            variances: linalg::row_squares(&root),
        })
    }

    fn covariance(&self, at: &Points) -> Result<Matrix> {
        let [_, root] = self.means_and_root(&self.tabulate(at));
        let labels = at.column(self.effects.input);
        let within_groups = |i, j, entry| if labels[i] == labels[j] { entry } else { 0.0 };
        Ok(linalg::outer(&root, &root).map_with_location(within_groups))
    }

    /// The functionals all read one group's curve.
    fn project(&self, functionals: &dyn Functionals) -> Result<Projection> {
        let table = functionals.of_smooth_functions(&|at| self.tabulate(at), &self.extents);
        let [means, root] = self.means_and_root(&table);
        Ok(Projection {
            means,
            covariance: linalg::outer(&root, &root),
        })
    }
}
