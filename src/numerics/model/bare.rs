//! Model text that is a formula alone, such as `a*exp(-k*x)` or `y = a + b*x`. It is read as a `curve`.

use super::definition::{Model, Piece};
use super::formula::{
    Units, function, is_misspelling, names_no_input, plain_word, read_left_side, read_unbracketed,
};
use super::literal::find_input_or_x;
use super::logs::{LOGS, read_logs};
use super::named::{misspelt_formula, spelt_out};
use super::scanner::Scanner;
use super::terms::signatures;
use crate::error::{Error, Result};
use crate::numerics::data::Data;
use crate::text::{Case, nearest};

impl Model {
    /// Reads the model language against the data's columns.
    pub fn parse(text: &str, data: &Data) -> Result<Self> {
        // The name of a ready formula is a parameter wherever it can be one.
        Self::parse_written_out(text, data).or_else(|error| {
            match spelt_out(text, &|_| None, &data.inputs) {
                Some(text) => Self::parse_terms(&text, data),
                None => Err(misspelt_formula(text).unwrap_or(error)),
            }
        })
    }

    fn parse_written_out(text: &str, data: &Data) -> Result<Self> {
        let as_terms = Self::parse_terms(text, data);
        if as_terms.is_ok() {
            return as_terms;
        }
        let mut scanner = Scanner::new(text);
        let has_left_side = read_left_side(&mut scanner, data).map(|relation| relation.is_some());
        let addends = addends(scanner, data);
        let has_formula = addends.iter().any(Addend::is_formula);
        // Such as `a*t + b`, where no input is called t.
        let is_arithmetic =
            text.contains(['*', '/']) && !addends.iter().any(|addend| addend.is_like_term);
        let term = addends.iter().find_map(|addend| addend.term);
        match (has_left_side, term) {
            (Err(_), Some(_)) if !has_formula => as_terms,
            (Err(error), _) => Err(error),
            (Ok(_), Some(term)) if has_formula => Err(beside_a_term(text, term, &addends)),
            (Ok(true), Some(term)) => Err(after_a_left_side(text, term)),
            (Ok(has_left_side), None) if has_left_side || has_formula || is_arithmetic => {
                refuse_misspelt_term(text, &addends)?;
                Self::of_formula(text, has_left_side, data)
            }
            (Ok(_), _) => as_terms,
        }
    }

    fn of_formula(text: &str, may_be_constant: bool, data: &Data) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let formula = read_unbracketed(&mut scanner, Units::Columns, data)?;
        scanner.expect_end("an operator, ',' or the end")?;
        if !formula.uses_inputs() && !may_be_constant {
            return Err(scanner.error(0, names_no_input(&data.inputs)));
        }
        Self::empty(data).with_mean(Some(formula))
    }
}

/// A word, and its offset.
type Word<'a> = (usize, &'a str);

/// What stands between two `+` that are outside all brackets.
#[derive(Default)]
struct Addend<'a> {
    text: &'a str,
    offset: usize,
    /// The first of its words that names a term.
    term: Option<Word<'a>>,
    /// It has a word that is like the name of a term.
    is_like_term: bool,
    /// It names an input or calls a function, outside the brackets of any term.
    has_marks_of_formula: bool,
    /// It could be added to a model as it is.
    is_piece: bool,
}

impl Addend<'_> {
    fn is_formula(&self) -> bool {
        self.has_marks_of_formula && !self.is_piece
    }
}

/// Splits text that need not be well formed.
fn addends<'a>(mut scanner: Scanner<'a>, data: &Data) -> Vec<Addend<'a>> {
    let mut addends = Vec::new();
    while !scanner.rest().is_empty() {
        let mut addend = read_addend(&mut scanner, data);
        addend.is_piece = Piece::parse(addend.text, data).is_ok()
            || matches!(read_logs(&mut Scanner::new(addend.text), data), Ok(Some(_)));
        addends.push(addend);
        scanner.eat("+");
    }
    addends
}

fn read_addend<'a>(scanner: &mut Scanner<'a>, data: &Data) -> Addend<'a> {
    let is_input = |name: &str| find_input_or_x(&data.inputs, name, Case::Sensitive).is_some();
    let mut addend = Addend {
        offset: scanner.offset(),
        ..Addend::default()
    };
    let mut depth = 0_usize;
    // The depth outside the brackets whose contents are a term's arguments, while within them.
    let mut outside_term = None;
    while let Some(next) = scanner
        .rest()
        .chars()
        .next()
        .filter(|&c| c != '+' || depth > 0)
    {
        let offset = scanner.offset();
        let is_free = outside_term.is_none_or(|outside| depth <= outside);
        if let Some(word) = plain_word(scanner) {
            scanner.take(word.len());
            let is_call = scanner.sees("(");
            if !is_free {
                continue;
            }
            let is_term = is_term(word, is_call) && (is_call || !is_input(word));
            addend.term = addend.term.or(is_term.then_some((offset, word)));
            addend.has_marks_of_formula |= if is_call {
                function(word).is_some()
            } else {
                is_input(word)
            };
            addend.is_like_term |= nearest(word, term_names()).is_some() && word.len() > 2;
            let has_arguments = is_term || nearest_term(word).is_some() || scanner.sees("(on=");
            outside_term = (is_call && has_arguments).then_some(depth);
        } else if let Ok(Some(name)) = scanner.quoted() {
            addend.has_marks_of_formula |= is_free && is_input(&name);
        } else if scanner.unsigned().is_none() {
            scanner.take(scanner.rest().chars().next().map_or(0, char::len_utf8));
            depth += usize::from("([{".contains(next));
            depth = depth.saturating_sub(usize::from(")]}".contains(next)));
            outside_term = outside_term.filter(|&outside| depth > outside);
        }
    }
    addend.text = scanner.since(addend.offset);
    addend
}

fn term_names() -> impl Iterator<Item = &'static str> {
    signatures().flat_map(|signature| signature.names).copied()
}

/// With no bracket after it, `mean` is a parameter.
fn is_term(word: &str, is_call: bool) -> bool {
    term_names().any(|name| name.eq_ignore_ascii_case(word))
        || is_call && (Units::of_keyword(word).is_some() || word.eq_ignore_ascii_case(LOGS))
}

/// The term that `word` is probably a slip for.
fn nearest_term(word: &str) -> Option<&'static str> {
    let mut names = term_names().chain(Units::ALL.map(Units::keyword));
    names.find(|name| {
        let lacks_number = name.trim_end_matches(char::is_numeric) == word;
        !name.eq_ignore_ascii_case(word) && (lacks_number || is_misspelling(word, name))
    })
}

/// In `a*x + rbff`, the last word would otherwise be a parameter.
fn refuse_misspelt_term(text: &str, addends: &[Addend]) -> Result<()> {
    for addend in addends.iter().filter(|addend| !addend.is_formula()) {
        let word = addend.text.split('(').next().unwrap_or_default();
        if let Some(near) = nearest_term(word) {
            let message = format!(
                "unknown term '{word}'; did you mean {near}? If it is a parameter, write {}",
                as_curve(text)
            );
            return Err(Scanner::new(text).error(addend.offset, message));
        }
    }
    Ok(())
}

fn beside_a_term(text: &str, (offset, term): Word, addends: &[Addend]) -> Error {
    let texts = |is_piece: bool| {
        let chosen = addends.iter().filter(|addend| addend.is_piece == is_piece);
        chosen.map(|addend| addend.text).collect::<Vec<_>>()
    };
    let formula = as_curve(&texts(false).join(" + "));
    let model = [vec![&*formula], texts(true)].concat().join(" + ");
    let message = format!("{term} is a term, so the formula needs its own brackets; write {model}");
    Scanner::new(text).error(offset, message)
}

fn after_a_left_side(text: &str, (offset, term): Word) -> Error {
    let message = format!("{term} is a term, and only a formula has a left side; leave that out");
    Scanner::new(text).error(offset, message)
}

fn as_curve(formula: &str) -> String {
    format!("{}({})", Units::Columns.keyword(), formula.trim())
}
