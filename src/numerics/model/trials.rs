//! The text of the trials that successes are among.
//!
//! ```text
//! trials = "(" "of" "=" COLUMN ")"
//! ```

use super::draft::split;
use super::scanner::{Scanner, quote_name};
use crate::error::Result;
use crate::numerics::data::Transform;
use crate::numerics::likelihood::{self, Family};

const OF: &str = "of";

/// Such as `binomial(of=total)`.
pub fn of_trials(likelihood: &str, column: &str) -> String {
    format!("{likelihood}({OF}={})", quote_name(column))
}

/// Reads them, if they come next after the name of a family that has trials.
pub fn read_trials(scanner: &mut Scanner, family: &dyn Family) -> Result<Option<String>> {
    let mut ahead = scanner.clone();
    if !has_trials(family) || !ahead.eat("(") || ahead.sees(")") {
        return Ok(None);
    }
    *scanner = ahead;
    if !scanner
        .peek_word()
        .is_some_and(|word| word.eq_ignore_ascii_case(OF))
    {
        return Err(scanner.unexpected("of=COLUMN, the column of trials"));
    }
    scanner.take(OF.len());
    scanner.expect("=")?;
    let column = match scanner.quoted()? {
        Some(name) => name,
        None => scanner
            .expect_word("the name of the column of trials")?
            .to_owned(),
    };
    scanner.expect(")")?;
    Ok(Some(column))
}

fn has_trials(family: &dyn Family) -> bool {
    family
        .counting()
        .is_some_and(|counting| counting.link() == Transform::Logit)
}

/// Whether a model text has a likelihood of successes with no trials named.
pub fn is_of_single_trials(text: &str) -> bool {
    split(text, "+")
        .into_iter()
        .filter_map(likelihood::family)
        .any(has_trials)
}

/// The first column of trials that any model text names. It is needed to choose the rows, before the text can be parsed.
pub fn trials_named_in(text: &str) -> Option<String> {
    let scanner = &mut Scanner::new(text);
    while let Some(next) = scanner.rest().chars().next() {
        if let Some(word) = scanner.word() {
            let named =
                likelihood::family(word).and_then(|family| read_trials(scanner, family).ok()?);
            if named.is_some() {
                return named;
            }
        } else if scanner.quoted().ok()?.is_none() {
            scanner.take(next.len_utf8());
        }
    }
    None
}
