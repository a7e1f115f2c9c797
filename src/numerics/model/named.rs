//! Model text that calls formulas by name, such as `hill` or `gaussian_peak(centre~420) + baseline + student`.

use super::draft::{Draft, as_call, split};
use super::formula::{READY_FORMULAS, Units, is_misspelling, ready_formula};
use super::logs::LOGS;
use super::parse::{AUTO_MODEL, AVERAGE};
use super::scanner::Scanner;
use super::terms::signatures;
use crate::error::Error;
use crate::numerics::data::Variable;

/// Whether the model language has a meaning of its own for this name.
pub fn is_reserved(name: &str) -> bool {
    is_keyword(name) || ready_formula(name).is_some()
}

fn is_keyword(word: &str) -> bool {
    let terms = signatures().flat_map(|signature| signature.names).copied();
    let mut words = terms.chain([LOGS, AUTO_MODEL, AVERAGE]);
    words.any(|known| known.eq_ignore_ascii_case(word)) || Units::of_keyword(word).is_some()
}

/// A name, and the rules in any brackets after it.
fn as_name(part: &str) -> (&str, Vec<&str>) {
    as_call(part).unwrap_or((part, Vec::new()))
}

/// Whether it starts as a term or a product of terms does.
fn is_term(part: &str) -> bool {
    let start = Scanner::new(part.trim_start_matches('('));
    start.peek_word().is_some_and(is_keyword)
}

/// The names in a sum of names and terms that the language does not know. Any other text has none.
pub fn unknown_names(text: &str) -> Vec<&str> {
    let parts = split(text, "+").into_iter().filter(|part| !is_term(part));
    let names: Vec<&str> = parts.map(|part| as_name(part).0).collect();
    let is_name = |name: &&str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || " -_".contains(c))
    };
    if !names.iter().all(is_name) {
        return Vec::new();
    }
    names
        .into_iter()
        .filter(|name| !is_reserved(name))
        .collect()
}

/// The text with its named formulas, and any that it writes out, as one formula. `own` knows more names.
///
/// None unless it is a sum of terms and of at least one named formula.
pub fn spelt_out(
    text: &str,
    own: &dyn Fn(&str) -> Option<Draft>,
    inputs: &[Variable],
) -> Option<String> {
    let mut written = None;
    let mut named = Vec::new();
    let mut terms = Vec::new();
    for part in split(text, "+") {
        let (name, rules) = as_name(part);
        if let Some(draft) = ready_formula(name)
            .and_then(Draft::parse)
            .or_else(|| own(name))
        {
            let rules = rules.into_iter().filter(|rule| !rule.is_empty());
            named.push(rules.fold(draft, Draft::with_rule).along(0, inputs));
        } else if written.is_none() && Draft::parse(part).is_some() {
            written = Draft::parse(part);
        } else if is_term(part) {
            terms.push(part);
        } else {
            return None;
        }
    }
    named.first()?;
    // One that is written out comes first, and so keeps its names.
    let formulas = written.into_iter().chain(named);
    let sum = formulas.reduce(|sum, next| sum.plus(next, inputs))?.text();
    terms.insert(0, &sum);
    Some(terms.join(" + "))
}

/// An error if the text nearly names a ready formula.
pub(super) fn misspelt_formula(text: &str) -> Option<Error> {
    let known = READY_FORMULAS
        .iter()
        .map(|(name, _)| name.to_lowercase().replace([' ', '-'], "_"));
    let names = unknown_names(text);
    for known in known {
        if let Some(name) = names.iter().find(|name| is_misspelling(name, &known)) {
            let offset = text.find(name)?;
            return Some(Scanner::new(text).unknown_like(offset, "formula", name, &known));
        }
    }
    None
}
