//! How a formula's parameters differ from group to group.

use crate::numerics::param::{Param, Role, Written};
use std::ops::Range;
use std::sync::Arc;

/// What follows a parameter's name to name its sd among the groups.
pub const SPREAD_SUFFIX: &str = ".spread";

/// Which rows one value of a parameter serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// All of them.
    Shared,
    /// One group's. Each group has a value of its own.
    Each,
    /// One group's. The values are drawn from a normal population, and are integrated out.
    Vary,
}

impl Scope {
    pub const ALL: [Self; 3] = [Self::Shared, Self::Each, Self::Vary];

    /// The word before the list of the parameters that have it.
    pub fn keyword(self) -> Option<&'static str> {
        match self {
            Self::Shared => None,
            Self::Each => Some("each"),
            Self::Vary => Some("vary"),
        }
    }
}

/// A parameter as the expression names it.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub scope: Scope,
    /// Its place among the formula's parameters: one for each group under [`Scope::Each`], and otherwise one.
    pub params: Range<usize>,
}

impl Symbol {
    /// The parameter that serves this group. Under [`Scope::Vary`], that is the population's mean.
    pub fn param_of(&self, group: usize) -> usize {
        match self.scope {
            Scope::Each => self.params.start + group,
            Scope::Shared | Scope::Vary => self.params.start,
        }
    }
}

/// Of a formula with at least one parameter that is not shared.
#[derive(Clone, Debug)]
pub struct Grouping {
    /// The category.
    pub input: usize,
    pub labels: Arc<[String]>,
    pub symbols: Vec<Symbol>,
    /// One for each symbol that varies, in order.
    pub spreads: Vec<Param>,
}

impl Grouping {
    pub fn with_scope(&self, scope: Scope) -> impl Iterator<Item = &Symbol> {
        (self.symbols.iter()).filter(move |symbol| symbol.scope == scope)
    }
}

/// Such as `vmax[treated]`.
pub fn subscripted(name: &str, label: &str) -> String {
    format!("{name}[{label}]")
}

pub fn spread_param(symbol: &str, written: Written) -> Param {
    let about = "The sd of this parameter from group to group.";
    let name = format!("{symbol}{SPREAD_SUFFIX}");
    Param::new(name, Role::Spread, about, None, written)
}
