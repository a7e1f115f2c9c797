//! A model as least squares uses it: a sum of basis functions whose weights have no prior.

use super::method::Method;
use super::options::Options;
use crate::error::{Error, Message, Result};
use crate::numerics::data::Data;
use crate::numerics::kernel::{Basis, CONSTANT, Kernel, names_with_basis};
use crate::numerics::likelihood::Conditioning;
use crate::numerics::model::{Model, Style, default_term};
use crate::numerics::param::{Role, Written};
use crate::numerics::solver::{WEIGHTS, WeightPrior};
use crate::text::printable;

/// Whether a parameter only sets the prior of the weights, and so means nothing without one.
pub fn belongs_to_weight_prior(role: Role) -> bool {
    matches!(role, Role::Scale | Role::Offset)
}

pub fn without_weight_prior(model: &Model, data: &Data, options: &Options) -> Result<Model> {
    check(model, data, options)?;
    let basis = Basis::of(&model.kernel);
    let mut model = model.clone();
    // The sample mean is itself an estimate: as an intercept, it counts in the errors and the degrees of freedom.
    if model.mean.is_none() && lacks_intercept(&basis) {
        let intercept = Kernel::Term(default_term(CONSTANT, &data.inputs, None)?);
        model.kernel = Kernel::sum(vec![intercept, model.kernel]);
    }
    for term in model.kernel.terms_mut() {
        // With enough rows the curve does not depend on a polynomial's origin and unit, and centred ones keep digits.
        let recentre = term.family.is_affine_invariant() && basis.len() <= data.len();
        for param in &mut term.params {
            if belongs_to_weight_prior(param.role) {
                param.written = Written::default();
                param.learned = false;
                param.value = 1.0;
            } else if recentre && matches!(param.role, Role::GivenPlace(_) | Role::GivenSpan(_)) {
                param.written = Written::default();
            }
        }
    }
    Ok(model)
}

/// True of no basis at all, and of a polynomial with no constant. Bumps alone can stand in for one.
fn lacks_intercept(basis: &Basis) -> bool {
    !basis.has_intercept() && (basis.has_monomials() || basis.len() == 0)
}

fn check(model: &Model, data: &Data, options: &Options) -> Result<()> {
    let refusal = |reason: String| {
        let message = Message::new(format!("least squares {reason}"));
        Err(Error::unsupported(
            message.remedy(Method::Bayes.as_remedy()),
        ))
    };
    let mut addends = model.kernel.addends().iter();
    if let Some(addend) = addends.find(|addend| !Basis::covers(addend)) {
        let name = model.kernel_text(addend, Style::Outline);
        return refusal(format!(
            "fits sums of {} and formulas, not {}",
            names_with_basis(),
            printable(&name)
        ));
    }
    if model.likelihood.conditioning() != Conditioning::Conjugate {
        let name = model.likelihood.name();
        return refusal(format!("assumes Gaussian noise, not {name}"));
    }
    let solver = options.solver;
    if !solver.takes(&model.kernel, &data.x, WeightPrior::Flat) {
        return refusal(format!(
            "runs on the {} solver, not {}",
            WEIGHTS.name, solver.name
        ));
    }
    Ok(())
}
