//! A fitted kernel in words, after Lloyd et al. (2014): one factor of a product is its noun, and the others qualify it.

use super::family::Term;
use super::tree::Kernel;
use super::words::Words;
use crate::numerics::data::Data;
use crate::numerics::param::Role;
use std::cmp::Reverse;

/// How strong a factor's claim is to be the noun of its product, weakest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Groups,
    Plain,
    Variation,
    Compound,
    Cycle,
}

impl Kernel {
    /// A noun phrase, such as "a yearly cycle whose amplitude grows with date".
    pub fn describe(&self, data: &Data) -> String {
        noun(self, &Words::new(data))
    }

    /// The factor that makes the whole of it repeat, if it has one.
    pub fn cycle(&self) -> Option<&Term> {
        self.factors().iter().find_map(|factor| match factor {
            Kernel::Term(term) if precedence(factor) == Precedence::Cycle => Some(term),
            _ => None,
        })
    }
}

fn noun(kernel: &Kernel, words: &Words) -> String {
    match kernel {
        Kernel::Term(term) => term.family.describe(term, words),
        Kernel::Sum(addends) => {
            let nouns: Vec<String> = addends.iter().map(|addend| noun(addend, words)).collect();
            nouns.join(" plus ")
        }
        Kernel::Product(factors) => product(factors, words),
        Kernel::Power(base, power) => format!("{}, to the power {power}", noun(base, words)),
        Kernel::Change(term, sides) => change(term, sides, words),
    }
}

fn change(term: &Term, [before, after]: &[Kernel; 2], words: &Words) -> String {
    let change = term.family.describe(term, words);
    let before = noun(before, words);
    let after = noun(after, words);
    let after = if after == before { "another" } else { &after };
    format!("{change}, from {before} to {after}")
}

fn product(factors: &[Kernel], words: &Words) -> String {
    let strongest = (0..factors.len()).min_by_key(|&index| Reverse(precedence(&factors[index])));
    let Some(head) = strongest else {
        return String::new();
    };
    let others = factors[..head].iter().chain(&factors[head + 1..]);
    let mut clauses: Vec<String> = others.map(|factor| clause(factor, words)).collect();
    clauses.dedup();
    format!("{} {}", noun(&factors[head], words), clauses.join(" and "))
}

fn precedence(factor: &Kernel) -> Precedence {
    let Kernel::Term(term) = factor else {
        return Precedence::Compound;
    };
    if term.family.reads_category() {
        Precedence::Groups
    } else if term.has_role(|role| matches!(role, Role::Period)) {
        Precedence::Cycle
    } else if term.has_role(|role| matches!(role, Role::Length)) {
        Precedence::Variation
    } else {
        Precedence::Plain
    }
}

fn clause(factor: &Kernel, words: &Words) -> String {
    if let Kernel::Term(term) = factor
        && let Some(clause) = term.family.describe_as_factor(term, words)
    {
        return clause;
    }
    format!("scaled by {}", noun(factor, words))
}
