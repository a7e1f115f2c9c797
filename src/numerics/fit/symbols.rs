//! What a derived value may name, with the normal approximation to their joint distribution.

use super::coefficients::Coefficients;
use super::interval::{Interval, Landscape, Profiler, Walk};
use crate::error::Result;
use crate::numerics::math::optimise::QuadraticModel;
use crate::numerics::math::{Matrix, Vector, linalg};
use crate::numerics::model::{Expression, Formula, Model};
use crate::numerics::param::{Param, Role, Written};

/// Evaluations of a quadratic cost nothing.
const MOST_EVALUATIONS: usize = 3000;

pub struct Symbols {
    /// For its names and values alone. Any coefficients follow the formula's parameters, as though they were some.
    pub model: Model,
    pub has_coefficients: bool,
    /// A root of the covariance of its learned values, on the optimiser's scale.
    root: Matrix,
}

impl Symbols {
    pub fn of_parameters(profiler: &Profiler) -> Self {
        Self {
            model: profiler.model.clone(),
            has_coefficients: false,
            root: root_of(&profiler.landscape.covariance),
        }
    }

    pub fn with_coefficients(profiler: &Profiler, coefficients: &Coefficients) -> Self {
        let mut model = profiler.model.clone();
        let in_mean = model.learned_in_mean();
        let covariance = &profiler.landscape.covariance;
        let others = root_of(&covariance.view_range(in_mean.., in_mean..).into_owned());
        let joint = &coefficients.joint_root;
        let mut root = Matrix::zeros(
            joint.nrows() + others.nrows(),
            joint.ncols() + others.ncols(),
        );
        root.view_mut((0, 0), joint.shape()).copy_from(joint);
        root.view_mut(joint.shape(), others.shape())
            .copy_from(&others);

        let mut mean = model.mean.take().unwrap_or_else(|| {
            let mut empty = Formula::constant(&model.inputs);
            empty.params.clear();
            empty
        });
        for (symbol, coefficient) in coefficients.symbols().zip(&coefficients.plain) {
            let mut param = Param::new(symbol, Role::Free, "", None, Written::default());
            param.value = coefficient.value;
            mean.params.push(param);
        }
        model.mean = Some(mean);
        Self {
            model,
            has_coefficients: true,
            root,
        }
    }

    /// Where the learned values that it reads stand among all learned ones.
    pub fn learned_in(&self, expression: &Expression) -> Vec<usize> {
        let read = expression.reads().iter();
        read.filter_map(|&id| self.model.learned_index(id))
            .collect()
    }

    /// None if one of the values that it reads has no error.
    pub fn sd(&self, expression: &Expression, read: &[usize]) -> Option<f64> {
        let root = self.root.select_rows(read);
        let has_errors = root.row_iter().all(|row| row.norm().is_normal());
        let sd = root.tr_mul(&gradient(expression, &self.model, read)).norm();
        (has_errors && sd.is_finite()).then_some(sd)
    }

    /// The profile of ℓ = −|z|²/2, where the values that are read are their estimates plus root·z.
    pub fn normal_interval(
        &self,
        expression: &Expression,
        read: &[usize],
        profiler: &Profiler,
    ) -> Result<Interval> {
        let size = read.len();
        let wide = self.root.select_rows(read).transpose();
        let root = linalg::qr_triangle(&wide, &Matrix::zeros(wide.nrows(), 0)).transpose();
        let centre = self.model.unconstrained();
        let quantity = |z: &Vector| {
            let mut theta = centre.clone();
            for (&index, change) in read.iter().zip(&(&root * z)) {
                theta[index] += change;
            }
            let model = self.model.with_unconstrained(&theta);
            let gradient = root.tr_mul(&gradient(expression, &model, read));
            (expression.value(&model), gradient)
        };
        let critical_value = profiler.landscape.critical_value;
        let landscape = Landscape {
            peak: Vector::zeros(size),
            bounds: vec![(f64::NEG_INFINITY, f64::INFINITY); size],
            covariance: Matrix::identity(size, size),
            units: Vector::repeat(size, critical_value.max(1.0)),
            critical_value,
            threshold: critical_value,
            most_evaluations: MOST_EVALUATIONS,
        };
        let walk = Walk {
            landscape: &landscape,
            quantity: &quantity,
            limits: (f64::NEG_INFINITY, f64::INFINITY),
            witnesses: &[],
        };
        let mut height = |z: &Vector| {
            Ok(QuadraticModel {
                value: -0.5 * z.norm_squared(),
                gradient: -z,
                curvature: Matrix::identity(size, size),
            })
        };
        Ok(walk.both_ways(&mut height)?.interval)
    }
}

/// In the values that are read, on the optimiser's scale.
fn gradient(expression: &Expression, model: &Model, read: &[usize]) -> Vector {
    let rates = Vector::from_vec(model.learned().map(Param::rate).collect());
    (expression.gradient(model).component_mul(&rates)).select_rows(read)
}

/// It keeps a row of zeros for each value that has no error.
fn root_of(covariance: &Matrix) -> Matrix {
    let sds = covariance.map_diagonal(f64::sqrt);
    let correlations = super::parameters::correlations(covariance);
    let root = linalg::covariance_root(&correlations).unwrap_or(correlations);
    root.map_with_location(|row, _, entry| entry * sds[row])
}
