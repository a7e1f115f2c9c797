//! From a formula whose parameters are all shared to one with groups, and back.

use super::definition::Formula;
use super::grouping::{Grouping, Scope, Symbol, spread_param, subscripted};
use super::tape::{OfGroup, Source, Step};
use crate::error::{Error, Message, Result};
use crate::numerics::data::Variable;
use crate::numerics::param::{Param, Written};
use crate::numerics::thresholds::MOST_LEARNED;
use crate::text::{counted, printable};
use std::sync::Arc;

impl Formula {
    /// In the order in which the expression first names them.
    pub fn symbols(&self) -> Vec<Symbol> {
        let shared = |(index, param): (usize, &Param)| Symbol {
            name: param.name.to_string(),
            scope: Scope::Shared,
            params: index..index + 1,
        };
        match &self.grouping {
            Some(grouping) => grouping.symbols.clone(),
            None => self.params.iter().enumerate().map(shared).collect(),
        }
    }

    /// None unless some parameter has this scope, which is not [`Scope::Shared`].
    pub fn grouping_with(&self, scope: Scope) -> Option<&Grouping> {
        let grouping = self.grouping.as_ref()?;
        grouping.with_scope(scope).next().map(|_| grouping)
    }

    /// The formula of one group's rows alone, with that group's values and rules.
    pub fn of_group(&self, group: usize) -> Self {
        let symbols = self.symbols();
        let own = |symbol: &Symbol| Param {
            name: symbol.name.clone().into(),
            ..self.params[symbol.param_of(group)].clone()
        };
        let reading = |param: usize| {
            let symbol = symbols.partition_point(|symbol| symbol.params.end <= param);
            Step::Read(Source::Param(symbol))
        };
        self.reading(symbols.iter().map(own).collect(), None, &reading)
    }

    /// With every parameter shared. One whose groups have different rules is learned, with none.
    pub fn pooled(&self) -> Self {
        let mut pooled = self.of_group(0);
        for (param, symbol) in pooled.params.iter_mut().zip(self.symbols()) {
            let mut of_groups = self.params[symbol.params].iter();
            if of_groups.any(|other| other.written != param.written) {
                param.rewrite(Written::default());
            }
        }
        pooled
    }

    /// With these scopes, one for each symbol, over the groups of a category. What has the same name keeps its rule.
    pub fn with_scopes(&self, scopes: &[Scope], input: usize, category: &Variable) -> Result<Self> {
        let mut formula = self.pooled();
        if scopes.iter().any(|&scope| scope != Scope::Shared) {
            formula = formula.grouped(scopes, input, category)?;
        }
        for param in formula.all_params_mut() {
            if let Some(earlier) = self.all_params().find(|it| it.name == param.name) {
                param.clone_from(earlier);
            }
        }
        Ok(formula)
    }

    /// Of a formula whose parameters are all shared.
    fn grouped(&self, scopes: &[Scope], input: usize, category: &Variable) -> Result<Self> {
        let labels = category.labels().cloned().unwrap_or_default();
        check_groups(scopes, labels.len(), category)?;
        let mut params = Vec::new();
        let mut symbols = Vec::new();
        let mut spreads = Vec::new();
        for (param, &scope) in self.params.iter().zip(scopes) {
            let first = params.len();
            match scope {
                Scope::Each => params.extend(labels.iter().map(|label| Param {
                    name: subscripted(&param.name, label).into(),
                    ..param.clone()
                })),
                Scope::Shared | Scope::Vary => params.push(param.clone()),
            }
            if scope == Scope::Vary {
                spreads.push(spread_param(&param.name, Written::default()));
            }
            symbols.push(Symbol {
                name: param.name.to_string(),
                scope,
                params: first..params.len(),
            });
        }
        let reading = |symbol: usize| {
            let first = symbols[symbol].params.start;
            match symbols[symbol].scope {
                Scope::Each => Step::OfGroup(OfGroup {
                    input,
                    first,
                    groups: labels.len(),
                }),
                Scope::Shared | Scope::Vary => Step::Read(Source::Param(first)),
            }
        };
        let grouping = Grouping {
            input,
            labels: labels.clone(),
            symbols: symbols.clone(),
            spreads,
        };
        Ok(self.reading(params, Some(grouping), &reading))
    }

    /// The same expression of other parameters. `reading` gives the step that replaces each read of one of its own.
    fn reading(
        &self,
        params: Vec<Param>,
        grouping: Option<Grouping>,
        reading: &dyn Fn(usize) -> Step,
    ) -> Self {
        Self {
            text: self.text.clone(),
            units: self.units,
            params,
            grouping,
            written: Arc::new(self.written.with_params_read_by(reading)),
            tape: Arc::new(self.tape.with_params_read_by(reading)),
        }
    }
}

fn check_groups(scopes: &[Scope], groups: usize, category: &Variable) -> Result<()> {
    let name = printable(&category.name);
    if scopes.contains(&Scope::Vary) && groups < 2 {
        let groups = counted(groups, "group");
        let statement = format!("'{name}' has {groups}, and a population needs 2 or more");
        return Err(Error::data(statement));
    }
    let values = groups * scopes.iter().filter(|&&scope| scope == Scope::Each).count();
    if values > MOST_LEARNED {
        let values = counted(values, "value");
        let message = Message::new(format!(
            "the groups of '{name}' would have {values} of their own, over the limit of {MOST_LEARNED}"
        ));
        return Err(Error::usage(
            (message.advice("write vary for each")).advice("fit each group by itself"),
        ));
    }
    Ok(())
}
