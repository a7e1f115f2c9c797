//! The models that say whether groups differ, and in what.

use super::definition::Model;
use super::formula::{Scope, needs_groups};
use super::parse::parse_kernel;
use super::scanner::quote_name;
use crate::error::Result;
use crate::numerics::data::categories;
use crate::numerics::kernel::{self, Kernel};

impl Model {
    /// From one curve for all the groups of the first category to a curve for each. A formula has each of its
    /// parameters freed alone, then all but each, and then all.
    pub fn ways_to_differ(&self) -> Result<Vec<Self>> {
        let category = categories(&self.inputs)
            .next()
            .ok_or_else(|| needs_groups("this"))?;
        let Some(formula) = self.mean.as_ref().filter(|mean| mean.uses_inputs()) else {
            let shared = self
                .kernel
                .addends()
                .iter()
                .filter(|it| !it.separates(category));
            let shared = self.with_kernel(Kernel::sum(shared.cloned().collect()))?;
            let [offsets, curves] = shared.departures(category)?;
            let shifted = shared.with_addend(offsets)?;
            let apart = shifted.with_addend(curves)?;
            return Ok(vec![shared, shifted, apart]);
        };
        let count = formula.symbols().len();
        let choose = |is_own: &dyn Fn(usize) -> bool| -> Vec<Scope> {
            (0..count)
                .map(|it| {
                    if is_own(it) {
                        Scope::Each
                    } else {
                        Scope::Shared
                    }
                })
                .collect()
        };
        let mut ways = vec![choose(&|_| false)];
        ways.extend((0..count).map(|only| choose(&|symbol| symbol == only)));
        ways.extend((0..count).map(|except| choose(&|symbol| symbol != except)));
        ways.push(choose(&|_| true));

        let mut models = Vec::new();
        for (index, scopes) in ways.iter().enumerate() {
            if !ways[..index].contains(scopes) {
                let formula = formula.with_scopes(scopes, category, &self.inputs[category])?;
                models.push(self.with_mean(Some(formula))?);
            }
        }
        Ok(models)
    }

    /// An offset for each group, and a curve of its own: of the kernel's first radial kind, or else a line.
    pub fn departures(&self, category: usize) -> Result<[Kernel; 2]> {
        let terms = self.kernel.terms();
        let radial = terms.iter().find(|term| term.family.is_radial());
        let shape = radial
            .map_or(kernel::LINE, |term| term.family)
            .signature()
            .names[0];
        let name = kernel::GROUP.signature().names[0];
        let group = format!("{name}(on={})", quote_name(&self.inputs[category].name));
        Ok([
            parse_kernel(&group, &self.inputs)?,
            parse_kernel(&format!("{group} * {shape}"), &self.inputs)?,
        ])
    }
}
