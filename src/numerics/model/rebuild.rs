//! From an edited tree to the model that its text would parse to, under the parser's limits.

use super::definition::Model;
use super::formula::{Formula, formula_param};
use super::limits::{
    DEEPEST_NESTING, HIGHEST_POWER, MOST_TERMS, nested_too_deep, power_out_of_range, too_many_terms,
};
use super::print::is_bracketed;
use super::terms::{check_rule, objection_to_size, omitted_likelihood, recast_term};
use crate::error::{Error, Result};
use crate::numerics::kernel::{self, Kernel};
use crate::numerics::likelihood;
use crate::numerics::param::Role;
use crate::numerics::term::{Declared, Term};

impl Model {
    /// Keeps the structure and the written rules, and forgets all that the data gave.
    pub(super) fn rebuilt(mut self) -> Result<Self> {
        if let Some(mean) = &mut self.mean {
            rebuild_formula(mean)?;
            mean.mark_times(&self.inputs);
        }
        self.level = 0.0;
        self.kernel = self.rebuilt_kernel(&self.kernel)?;
        self.kernel.settle_scales();
        self.likelihood = self.rebuilt_term(&self.likelihood)?;
        // The language has no text for a model of nothing.
        if self.parts().is_empty() {
            self.set_likelihood(Some(omitted_likelihood(likelihood::GAUSSIAN)));
        }
        self.check_size()?;
        Ok(self)
    }

    /// Nested sums and products are flattened. An empty sum marks a node that was removed, and the nodes above it
    /// close up: a product keeps its other factors, and a switch becomes its other side.
    fn rebuilt_kernel(&self, kernel: &Kernel) -> Result<Kernel> {
        let mut children = Vec::new();
        for child in kernel.children() {
            children.push(self.rebuilt_kernel(child)?);
        }
        children.retain(|child| !child.is_zero());
        match kernel {
            Kernel::Term(term) => Ok(Kernel::Term(self.rebuilt_kernel_term(term, false)?)),
            _ if children.is_empty() => Ok(Kernel::sum(children)),
            Kernel::Sum(_) => Ok(Kernel::sum(children)),
            Kernel::Product(_) => Ok(Kernel::product(children)),
            Kernel::Power(_, exponent) => power(Kernel::sum(children), *exponent),
            Kernel::Change(term, _) => match <[Kernel; 2]>::try_from(children) {
                Ok(sides) => {
                    let term = self.rebuilt_kernel_term(term, true)?;
                    Ok(Kernel::Change(term, Box::new(sides)))
                }
                Err(only_side) => Ok(Kernel::sum(only_side)),
            },
        }
    }

    fn rebuilt_kernel_term(&self, term: &kernel::Term, has_sides: bool) -> Result<kernel::Term> {
        if term.family.switch().is_some() != has_sides {
            let count = if has_sides { "no" } else { "two" };
            let name = term.name();
            return Err(Error::usage(format!("{name} takes {count} terms")));
        }
        let term = self.rebuilt_term(term)?;
        match objection_to_size(&term) {
            Some(objection) => Err(Error::usage(objection)),
            None => Ok(term),
        }
    }

    fn rebuilt_term<F: Declared + ?Sized>(&self, term: &Term<F>) -> Result<Term<F>> {
        if term.inputs.iter().any(|&input| input >= self.inputs.len()) {
            let name = term.name();
            return Err(Error::usage(format!("{name} is on an unknown input")));
        }
        recast_term(term, term.family, term.inputs.clone())
    }

    /// A fitted model's text names its likelihood, so that counts as a term even while it is implied.
    fn check_size(&self) -> Result<()> {
        let terms = self.kernel.terms().len() + usize::from(self.likelihood.adds_scatter());
        if terms > MOST_TERMS {
            return Err(Error::usage(too_many_terms()));
        }
        if nesting(&self.kernel) > DEEPEST_NESTING {
            return Err(Error::usage(nested_too_deep()));
        }
        Ok(())
    }
}

fn rebuild_formula(formula: &mut Formula) -> Result<()> {
    let keyword = formula.units.keyword();
    for param in formula.all_params_mut() {
        let mut rule = param.written;
        if !rule.is_omitted() {
            rule = param.explicit_rule();
        }
        check_rule(keyword, param, rule)?;
        match param.role {
            Role::Free => *param = formula_param(&param.name, rule),
            _ => param.rewrite(rule),
        }
    }
    Ok(())
}

fn power(base: Kernel, exponent: u32) -> Result<Kernel> {
    match exponent {
        1 => Ok(base),
        2..=HIGHEST_POWER => Ok(Kernel::Power(Box::new(base), exponent)),
        _ => Err(Error::usage(power_out_of_range())),
    }
}

/// How deep the brackets around kernels go in its text.
fn nesting(kernel: &Kernel) -> usize {
    let depth = |child| nesting(child) + usize::from(is_bracketed(kernel, child));
    kernel.children().iter().map(depth).max().unwrap_or(0)
}
