//! Making a term of a family: which parameters it has on its inputs, and the rule of each.

use super::limits::MOST_WEIGHTS;
use crate::error::{Error, Result};
use crate::numerics::data::{Variable, categories, continuous};
use crate::numerics::kernel;
use crate::numerics::likelihood::{self, Likelihood};
use crate::numerics::param::{Arity, Descriptor, Param, Written};
use crate::numerics::term::{Declared, Signature, Term};
use crate::text::{grouped, printable};

/// Sets the rules of the parameters that one descriptor stands for.
pub type WriteRules<'a> = dyn FnMut(&Descriptor, &mut [Param]) -> Result<()> + 'a;

/// Every family of the language: the kernels, and then the likelihoods.
pub fn signatures() -> impl Iterator<Item = &'static Signature> {
    let kernels = kernel::all_families().map(|family| family.signature());
    let likelihoods = likelihood::LIKELIHOODS.iter();
    kernels.chain(likelihoods.map(|family| family.signature()))
}

/// The inputs that a term sees unless its text names others.
pub fn default_inputs<F: Declared + ?Sized>(family: &F, inputs: &[Variable]) -> Vec<usize> {
    if family.reads_category() {
        categories(inputs).take(1).collect()
    } else if family.is_along_one_input() {
        vec![0]
    } else {
        continuous(inputs).collect()
    }
}

/// Why a term of this family cannot see the inputs `on`.
pub fn objection_to_inputs<F: Declared + ?Sized>(family: &F, on: &[usize]) -> Option<String> {
    let name = family.signature().names[0];
    if on.is_empty() {
        Some(format!("{name} needs an input"))
    } else if on.len() > 1 && family.is_along_one_input() {
        Some(format!("{name} works along one input"))
    } else {
        None
    }
}

/// Why a term of this family cannot read an input of this kind.
pub fn objection_to_kind<F: Declared + ?Sized>(family: &F, input: &Variable) -> Option<String> {
    let name = family.signature().names[0];
    let column = printable(&input.name);
    match (family.reads_category(), input.kind.is_continuous()) {
        (true, true) => Some(format!(
            "{name} needs a category, and {column} is a quantity"
        )),
        (false, false) => Some(format!(
            "{column} is a category, which only group reads; write group * {name}"
        )),
        _ => None,
    }
}

/// Why a term has too many basis functions, worked out before any is made.
pub fn objection_to_size(term: &kernel::Term) -> Option<String> {
    if term.basis_size()? <= MOST_WEIGHTS as f64 {
        return None;
    }
    let limit = grouped(MOST_WEIGHTS);
    let name = term.name();
    Some(format!("{name} is over the limit of {limit} weights"))
}

/// A term on the inputs `on`, whose rules come from `write`.
pub fn build_term<F: Declared + ?Sized>(
    family: &'static F,
    on: Vec<usize>,
    shared: bool,
    write: &mut WriteRules,
) -> Result<Term<F>> {
    if let Some(objection) = objection_to_inputs(family, &on) {
        return Err(Error::usage(objection));
    }
    let mut term = bare_term(family, on, shared);
    for descriptor in family.signature().params {
        let added = add_params(&mut term, descriptor);
        write(descriptor, added)?;
    }
    Ok(term)
}

/// A likelihood with nothing written.
pub fn omitted_likelihood(family: &'static dyn likelihood::Family) -> Likelihood {
    let mut likelihood = bare_term(family, vec![0], false);
    for descriptor in family.signature().params {
        add_params(&mut likelihood, descriptor);
    }
    likelihood
}

/// A term that has no parameters yet.
fn bare_term<F: Declared + ?Sized>(family: &'static F, on: Vec<usize>, shared: bool) -> Term<F> {
    Term {
        family,
        shared: shared && on.len() > 1,
        inputs: on,
        params: Vec::new(),
    }
}

/// Appends the parameters that one descriptor stands for, with nothing written, and gives them.
fn add_params<'a, F: Declared + ?Sized>(
    term: &'a mut Term<F>,
    descriptor: &Descriptor,
) -> &'a mut [Param] {
    let first = term.params.len();
    let added = omitted_params(descriptor, &term.inputs, term.shared, &term.params);
    term.params.extend(added);
    &mut term.params[first..]
}

/// The parameters that one descriptor stands for in a term that already has `earlier`.
fn omitted_params(
    descriptor: &Descriptor,
    on: &[usize],
    shared: bool,
    earlier: &[Param],
) -> Vec<Param> {
    let role = descriptor.role;
    let param = |input| {
        let omitted = Written::default();
        Param::new(descriptor.name, role, descriptor.about, input, omitted)
    };
    let first_input = on.first().copied();
    let unit_input = first_input.filter(|_| role.has_input_units());
    // Locations, and whatever the data gives, differ from input to input.
    let can_be_shared = role.is_learnable() && !role.is_place();
    match descriptor.arity {
        Arity::One => vec![param(unit_input)],
        Arity::PerInput if shared && can_be_shared => vec![param(first_input)],
        Arity::PerInput => on.iter().map(|&input| param(Some(input))).collect(),
        Arity::PerKnot => {
            let knots = earlier.first().map_or(1, |count| count.value as usize);
            vec![param(unit_input); knots]
        }
    }
}

/// A term with nothing written, on the inputs `on` or else on its default ones.
pub fn default_term<F: Declared + ?Sized>(
    family: &'static F,
    inputs: &[Variable],
    on: Option<Vec<usize>>,
) -> Result<Term<F>> {
    let on = on.unwrap_or_else(|| default_inputs(family, inputs));
    build_term(family, on, false, &mut |_, _| Ok(()))
}

/// A term of `family` on the inputs `on`, with the rules of `term` for each parameter that both have.
pub fn recast_term<F: Declared + ?Sized>(
    term: &Term<F>,
    family: &'static F,
    on: Vec<usize>,
) -> Result<Term<F>> {
    let owner = family.signature().names[0];
    build_term(family, on, term.shared, &mut |descriptor, group| {
        let has_name = |param: &&Param| param.name == descriptor.name;
        let sources: Vec<&Param> = term.params.iter().filter(has_name).collect();
        // The text has one argument for them all, so it omits all or none.
        if sources.iter().all(|source| source.written.is_omitted()) {
            return Ok(());
        }
        for (index, param) in group.iter_mut().enumerate() {
            let source = match descriptor.arity {
                Arity::PerInput => sources.iter().find(|source| source.input == param.input),
                Arity::One | Arity::PerKnot => sources.get(index).or(sources.last()),
            };
            let rule = source.map_or(Written::LEARNED, |source| source.explicit_rule());
            check_rule(owner, param, rule)?;
            param.rewrite(rule);
        }
        Ok(())
    })
}

/// Refuses a rule that this parameter of `owner` cannot have.
pub fn check_rule(owner: &str, param: &Param, rule: Written) -> Result<()> {
    match rule.objection(param.role) {
        Some(why) => Err(Error::usage(format!("{owner}.{} {why}", param.name))),
        None => Ok(()),
    }
}
