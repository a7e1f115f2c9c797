//! Whether a model would say the same of other columns. No remedy may change what a parameter means.

use super::definition::Model;
use super::formula::Units;
use crate::numerics::data::continuous;
use crate::numerics::param::{Param, Role};

impl Model {
    /// Whether it has a formula of the user's, which a search would set aside.
    pub fn has_curve_formula(&self) -> bool {
        self.mean.as_ref().is_some_and(|mean| mean.uses_inputs())
    }

    /// False if something is stated in y's units, and would be taken in those of ln y: a formula on the model's
    /// scale, the coefficients of a basis, or an amplitude or a noise that the text settles.
    pub fn means_the_same_of_log_y(&self) -> bool {
        let follows_scale = self
            .mean
            .as_ref()
            .is_some_and(|mean| mean.units == Units::Model);
        let has_coefficients = self.kernel.terms().iter().any(|term| term.has_basis());
        let is_size = |param: &&Param| matches!(param.role, Role::Scale | Role::Noise);
        !follows_scale && !has_coefficients && !self.params().filter(is_size).any(is_stated)
    }

    /// False if the text speaks of inputs, as a name or a place in a list would then stand for something else.
    pub fn means_the_same_of_fewer_inputs(&self) -> bool {
        let is_along_input = |param: &&Param| param.role.has_input_units();
        let may_become_row_number = continuous(&self.inputs).len() == 1;
        let states_distances = self.params().filter(is_along_input).any(is_stated);
        !(self.has_curve_formula() || (may_become_row_number && states_distances))
    }
}

/// A start states nothing: it is only where the optimiser begins.
fn is_stated(param: &Param) -> bool {
    let written = &param.written;
    (written.value.is_some() && !written.learn)
        || written.bounds.is_some()
        || written.prior.is_some()
}
