//! What conditioning gives.

use crate::error::Warning;
use crate::numerics::inference::population::Individual;
use crate::numerics::inference::posterior::CurvePosterior;
use crate::numerics::solver::{LeftOut, Weights};
use std::sync::Arc;

pub struct ConditionedModel {
    pub curve: CurvePosterior,
    pub evidence: Evidence,
    /// y less the curve at each row, on the model's scale.
    pub residuals: Vec<f64>,
    /// Each reading as the others predict it, unless some row cannot be predicted so.
    pub left_out: Option<LeftOut>,
    /// n − tr(H), for the hat matrix H: the rows, less the values that the curve in effect took from them.
    pub residual_dof: f64,
    /// The weights of the kernel's basis functions, where it has some.
    pub weights: Option<Weights>,
    /// How many of those were optimised, having no prior.
    pub optimised_weights: usize,
    /// For each learned parameter of the mean, whether the data leaves it open.
    pub undetermined: Vec<bool>,
    /// Of a population: one for each label, and then one for a new group.
    pub individuals: Arc<[Individual]>,
    pub warnings: Vec<Warning>,
}

pub struct Evidence {
    /// In the units of y's own column.
    pub log_value: f64,
    /// The name of what computed it.
    pub solver: &'static str,
    pub exact: bool,
}
