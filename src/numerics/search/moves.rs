//! The neighbours of a model in the space of structures.
//!
//! With S a part of the kernel, B a base kernel that a family offers, and C a constant, the moves are those of
//! Duvenaud et al. (2013),
//!
//! ```text
//! S → S + B      S → S × B      B → B′
//! ```
//!
//! those of Lloyd et al. (2014), where CP passes from one kernel to another,
//!
//! ```text
//! S → CP(S, S)   S → CP(S, C)   S → CP(C, S)   S + S′ → S   S × S′ → S
//! ```
//!
//! and a few more that simplify: CP(S, S′) → S, a term on fewer inputs, and a term split into one for each input.
//! With G the kernel of a category's groups, there are also S → S + G, S → G × S and S → S + G × S.
//! A neighbour keeps its parent's values as starts, and leaves its new ones open.

use crate::error::Result;
use crate::numerics::data::Data;
use crate::numerics::data::categories;
use crate::numerics::kernel::{self, FAMILIES, Family, Kernel, Offered, Term, Use};
use crate::numerics::model::{Model, Path, default_term, parse_kernel, recast_term};
use crate::numerics::param::{Role, Written};

/// A sum or a product stops growing at these sizes, beyond which nobody could read the model.
const MOST_ADDENDS: usize = 8;
const MOST_FACTORS: usize = 4;

/// `parent` has its learned values written as starts. Of neighbours with one structure, the first is preferred.
pub fn neighbours(parent: &Model, data: &Data) -> Result<Vec<Model>> {
    // Only the constant that the search starts from has a mean, and any kernel takes its place.
    let mut parent = parent.clone();
    parent.mean = None;
    let mut moves = Moves {
        parent: &parent,
        data,
        neighbours: Vec::new(),
    };
    for (index, addend) in parent.kernel.addends().iter().enumerate() {
        let path = Path::addend(index);
        moves.remove_addend(&path);
        moves.remove_factors(&path, addend);
        moves.remove_switch(&path, addend);
        moves.exchange_terms(&path, addend);
        moves.simplify_radial(&path, addend)?;
        moves.add_factors(&path, addend)?;
        moves.add_switches(&path, addend)?;
        moves.add_departures(&path, addend)?;
    }
    moves.add_offsets()?;
    moves.add_addends()?;
    moves.switch_whole()?;
    Ok(moves.neighbours)
}

/// The neighbours that lack one of its addends.
pub fn reductions(parent: &Model, data: &Data) -> Vec<Model> {
    let mut moves = Moves {
        parent,
        data,
        neighbours: Vec::new(),
    };
    for index in 0..parent.kernel.addends().len() {
        moves.remove_addend(&Path::addend(index));
    }
    moves.neighbours
}

struct Moves<'a> {
    parent: &'a Model,
    data: &'a Data,
    neighbours: Vec<Model>,
}

impl Moves<'_> {
    /// An edit that leaves no valid model is no move.
    fn offer(&mut self, edited: Result<Model>) {
        self.neighbours.extend(edited.ok());
    }

    fn replace(&mut self, path: &Path, replacement: Kernel) {
        self.offer(self.parent.with_replacement(path, replacement));
    }

    /// S + S′ → S
    fn remove_addend(&mut self, path: &Path) {
        if self.parent.parts().len() > 1 {
            self.offer(self.parent.without(path));
        }
    }

    /// S × S′ → S
    fn remove_factors(&mut self, path: &Path, addend: &Kernel) {
        let Kernel::Product(factors) = addend else {
            return;
        };
        for index in 0..factors.len() {
            let mut others = factors.clone();
            others.remove(index);
            let mut rest = Kernel::product(others);
            // The product's scale may have gone with the factor.
            reopen_scales(&mut rest);
            self.replace(path, rest);
        }
    }

    /// CP(S, S′) → S, or S′
    fn remove_switch(&mut self, path: &Path, addend: &Kernel) {
        if let Kernel::Change(_, sides) = addend {
            for side in sides.iter() {
                self.replace(path, side.clone());
            }
        }
    }

    /// B → B′, for each term at or below `node`.
    fn exchange_terms(&mut self, path: &Path, node: &Kernel) {
        if let Kernel::Term(term) = node {
            for variant in variants(term) {
                self.replace(path, Kernel::Term(variant));
            }
        }
        for (index, child) in node.children().iter().enumerate() {
            self.exchange_terms(&path.child(index), child);
        }
    }

    /// A lone radial term on several inputs becomes a sum with a term for each; on one input, a line.
    fn simplify_radial(&mut self, path: &Path, addend: &Kernel) -> Result<()> {
        let Some(term) = as_radial(addend) else {
            return Ok(());
        };
        let mut addends = Vec::new();
        if term.inputs.len() == 1 {
            addends.push(Kernel::Term(self.term(kernel::LINE)?));
        } else {
            for &input in &term.inputs {
                addends.push(Kernel::Term(self.term_on(term.family, input)?));
            }
        }
        self.replace(path, Kernel::sum(addends));
        Ok(())
    }

    /// S → S × B
    fn add_factors(&mut self, path: &Path, addend: &Kernel) -> Result<()> {
        if addend.factors().len() >= MOST_FACTORS {
            return Ok(());
        }
        for Offered { family, .. } in self.offers(Use::Factor) {
            for input in self.data.continuous() {
                // Two radial factors on one input make much the same kernel as one.
                if family.is_radial() && has_radial_factor(addend, input) {
                    continue;
                }
                let mut factor = self.term_on(family, input)?;
                family.prepare_factor(&mut factor, &self.data.extents);
                self.offer(self.parent.with_factor(path, Kernel::Term(factor)));
            }
        }
        Ok(())
    }

    /// S → CP(S, S), CP(S, C) or CP(C, S)
    fn add_switches(&mut self, path: &Path, addend: &Kernel) -> Result<()> {
        let constant = &Kernel::Term(self.term(kernel::CONSTANT)?);
        for switch in self.switches_for(addend)? {
            for sides in [[addend, addend], [addend, constant], [constant, addend]] {
                self.replace(path, switched(&switch, sides));
            }
        }
        Ok(())
    }

    /// S → S + B
    fn add_addends(&mut self) -> Result<()> {
        if self.parent.kernel.addends().len() >= MOST_ADDENDS {
            return Ok(());
        }
        for offered in self.offers(Use::Addend) {
            if offered.unique && self.has_lone_term(offered.family) {
                continue;
            }
            for addend in self.kernels_of(&offered)? {
                self.offer(self.parent.with_addend(addend));
            }
        }
        Ok(())
    }

    /// S → S + G × S, and S → G × S
    fn add_departures(&mut self, path: &Path, addend: &Kernel) -> Result<()> {
        let is_full = self.parent.kernel.addends().len() >= MOST_ADDENDS
            || addend.factors().len() >= MOST_FACTORS;
        let is_level = addend.inputs().is_empty();
        if is_full || is_level {
            return Ok(());
        }
        for category in categories(&self.data.inputs) {
            if addend.separates(category) {
                continue;
            }
            let group = Kernel::Term(self.term_on(kernel::GROUP, category)?);
            let mut departure = Kernel::product(vec![group, addend.clone()]);
            reopen_scales(&mut departure);
            self.offer(self.parent.with_addend(departure.clone()));
            self.replace(path, departure);
        }
        Ok(())
    }

    /// S → S + G
    fn add_offsets(&mut self) -> Result<()> {
        let addends = self.parent.kernel.addends();
        for category in categories(&self.data.inputs) {
            let is_offset = |addend: &Kernel| addend.inputs() == [category];
            if addends.len() < MOST_ADDENDS && !addends.iter().any(is_offset) {
                let offsets = Kernel::Term(self.term_on(kernel::GROUP, category)?);
                self.offer(self.parent.with_addend(offsets));
            }
        }
        Ok(())
    }

    /// S → CP(S, S), for the whole sum.
    fn switch_whole(&mut self) -> Result<()> {
        let whole = &self.parent.kernel;
        if whole.addends().len() > 1 {
            for switch in self.switches_for(whole)? {
                self.offer(self.parent.with_kernel(switched(&switch, [whole, whole])));
            }
        }
        Ok(())
    }

    fn offers(&self, usage: Use) -> Vec<Offered> {
        kernel::offers(usage, self.data.axis().is_some())
    }

    fn kernels_of(&self, offered: &Offered) -> Result<Vec<Kernel>> {
        if !offered.per_input {
            return Ok(vec![parse_kernel(offered.text, &self.data.inputs)?]);
        }
        let on = |input| self.term_on(offered.family, input).map(Kernel::Term);
        self.data.continuous().map(on).collect()
    }

    /// A term of each family that switches. A switch needs an axis, and holds no other.
    fn switches_for(&self, sides: &Kernel) -> Result<Vec<Term>> {
        if self.data.axis().is_none() || sides.has_switch() {
            return Ok(Vec::new());
        }
        let families = FAMILIES.iter().filter(|family| family.switch().is_some());
        families.map(|&family| self.term(family)).collect()
    }

    fn has_lone_term(&self, family: &'static dyn Family) -> bool {
        let mut addends = self.parent.kernel.addends().iter();
        addends.any(|addend| matches!(addend, Kernel::Term(term) if term.is(family)))
    }

    fn term(&self, family: &'static dyn Family) -> Result<Term> {
        default_term(family, &self.data.inputs, None)
    }

    fn term_on(&self, family: &'static dyn Family, input: usize) -> Result<Term> {
        default_term(family, &self.data.inputs, Some(vec![input]))
    }
}

/// The term in each other radial family, as a constant, and with each of its inputs dropped, as far as these apply.
fn variants(term: &Term) -> Vec<Term> {
    let mut families = Vec::new();
    if term.family.is_radial() {
        let radial = FAMILIES.iter().filter(|family| family.is_radial());
        families.extend(radial.copied().filter(|&family| !term.is(family)));
        if term.inputs.len() == 1 {
            families.push(kernel::CONSTANT);
        }
    }
    let mut variants = Vec::new();
    for family in families {
        variants.extend(recast_term(term, family, term.inputs.clone()).ok());
    }
    if term.inputs.len() > 1 {
        for index in 0..term.inputs.len() {
            let mut fewer = term.inputs.clone();
            fewer.remove(index);
            variants.extend(recast_term(term, term.family, fewer).ok());
        }
    }
    variants
}

fn as_radial(kernel: &Kernel) -> Option<&Term> {
    match kernel {
        Kernel::Term(term) if term.family.is_radial() => Some(term),
        _ => None,
    }
}

fn has_radial_factor(addend: &Kernel, input: usize) -> bool {
    let mut radial = addend.factors().iter().filter_map(as_radial);
    radial.any(|term| term.inputs.contains(&input))
}

fn reopen_scales(kernel: &mut Kernel) {
    for term in kernel.terms_mut() {
        for param in &mut term.params {
            if matches!(param.role, Role::Scale) {
                param.rewrite(Written::default());
            }
        }
    }
}

fn switched(switch: &Term, sides: [&Kernel; 2]) -> Kernel {
    Kernel::Change(switch.clone(), Box::new(sides.map(Kernel::clone)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::data::{Points, Variable};
    use crate::numerics::model::Style;

    /// Each input spans 0 to 4.
    fn neighbours_of(text: &str, inputs: &[&str]) -> Vec<String> {
        let x = Points::from_fn(5, inputs.len(), |row, _| row as f64);
        let inputs = inputs.iter().map(|name| Variable::named(name)).collect();
        let data = Data::placeholder(inputs, x).unwrap();
        let found = neighbours(&Model::parse(text, &data).unwrap(), &data).unwrap();
        found
            .iter()
            .map(|model| model.text(Style::Written))
            .collect()
    }

    fn assert_among(found: &[String], wanted: &[&str]) {
        for text in wanted {
            assert!(
                found.iter().any(|found| found == text),
                "{text}: {found:#?}"
            );
        }
    }

    #[test]
    fn a_neighbour_keeps_its_parents_starts() {
        let found = neighbours_of("rbf(~2, sd~3)", &["x"]);
        let wanted = [
            "noise",
            "rq(length~2, sd~3)",
            "const(sd~3)",
            "linear",
            "rbf(length~2, sd~3) * linear(sd=0.25, origin~)",
            "changepoint(const, rbf(length~2, sd~3))",
            "rbf(length~2, sd~3) + periodic * rbf",
        ];
        assert_among(&found, &wanted);
        assert!(!found.iter().any(|text| text.contains("sd~3) * matern32")));
    }

    #[test]
    fn a_dropped_factor_reopens_the_scale_and_a_line_is_added_once() {
        let found = neighbours_of("periodic(~2, sd=1) * rbf(sd~3) + linear", &["x"]);
        assert_among(&found, &["periodic(period~2) + linear", "rbf + linear"]);
        assert!(!found.iter().any(|text| text.ends_with("linear + linear")));
    }

    #[test]
    fn on_several_inputs_a_term_sheds_one_or_splits_and_nothing_switches() {
        let found = neighbours_of("rbf(~[2, 3])", &["a", "b"]);
        let wanted = [
            "rbf(length~3, on=b)",
            "rbf(on=a) + rbf(on=b)",
            "rbf(length~[2, 3]) + periodic(on=b)",
        ];
        assert_among(&found, &wanted);
        assert!(!found.iter().any(|text| text.contains("changepoint")));
    }
}
