//! The syntax of conditions, such as `temp > 20 and not (site = "B" or date < 2020-06)`.
//!
//! ```text
//! any    = all {"or" all}
//! all    = single {"and" single}
//! single = "not" single | "(" any ")" | operand sign operand {sign operand}
//! ```

use crate::error::{Error, Result};
use crate::text::excerpt;
use std::cmp::Ordering;

/// Keeps the parser's recursion well within the stack.
const DEEPEST: usize = 64;

/// Whether an ordering of two sides meets a sign.
pub type Test = fn(Ordering) -> bool;

/// Longer spellings come first.
const SIGNS: [(&str, Test); 11] = [
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<>", Ordering::is_ne),
    ("≤", Ordering::is_le),
    ("≥", Ordering::is_ge),
    ("≠", Ordering::is_ne),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
    ("=", Ordering::is_eq),
];

pub enum Condition<'a> {
    Any(Vec<Self>),
    All(Vec<Self>),
    Not(Box<Self>),
    Comparison {
        left: Operand<'a>,
        test: Test,
        right: Operand<'a>,
    },
}

/// A column's name or a value: only the table can say which.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub text: &'a str,
    pub quote: Option<char>,
}

impl<'a> Condition<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut parser = Parser { rest: text };
        let condition = parser.any(1)?;
        if !parser.rest.trim().is_empty() {
            return Err(parser.expected("'and' or 'or'"));
        }
        Ok(condition)
    }

    /// Each of its comparisons, in order.
    pub fn comparisons(&self) -> Vec<(Operand<'a>, Test, Operand<'a>)> {
        match self {
            Self::Any(parts) | Self::All(parts) => {
                parts.iter().flat_map(Self::comparisons).collect()
            }
            Self::Not(inside) => inside.comparisons(),
            Self::Comparison { left, test, right } => vec![(*left, *test, *right)],
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn any(&mut self, depth: usize) -> Result<Condition<'a>> {
        let mut parts = vec![self.all(depth)?];
        while self.eat(&["or", "||", "|"]) {
            parts.push(self.all(depth)?);
        }
        Ok(Condition::Any(parts))
    }

    fn all(&mut self, depth: usize) -> Result<Condition<'a>> {
        let mut parts = vec![self.single(depth)?];
        while self.eat(&["and", "&&", "&"]) {
            parts.push(self.single(depth)?);
        }
        Ok(Condition::All(parts))
    }

    fn single(&mut self, depth: usize) -> Result<Condition<'a>> {
        if depth > DEEPEST {
            return Err(Error::usage(format!(
                "it is nested deeper than the limit of {DEEPEST}"
            )));
        }
        if self.eat(&["not", "!"]) {
            return Ok(Condition::Not(Box::new(self.single(depth + 1)?)));
        }
        if !self.eat(&["("]) {
            return self.chain();
        }
        let inside = self.any(depth + 1)?;
        if !self.eat(&[")"]) {
            return Err(self.expected("')'"));
        }
        Ok(inside)
    }

    /// One comparison, or several such as `1 < x <= 5`.
    fn chain(&mut self) -> Result<Condition<'a>> {
        let mut links = Vec::new();
        let mut left = self.operand()?;
        while let Some(test) = self.sign() {
            let right = self.operand()?;
            links.push(Condition::Comparison { left, test, right });
            left = right;
        }
        if links.is_empty() {
            return Err(self.expected("one of < <= = != >= >"));
        }
        Ok(Condition::All(links))
    }

    fn sign(&mut self) -> Option<Test> {
        for (sign, test) in SIGNS {
            if self.eat(&[sign]) {
                return Some(test);
            }
        }
        None
    }

    fn operand(&mut self) -> Result<Operand<'a>> {
        self.rest = self.rest.trim_start();
        let quote = self.rest.chars().next().filter(|c| "\"'`".contains(*c));
        if let Some(mark) = quote {
            let Some((text, rest)) = self.rest[1..].split_once(mark) else {
                return Err(self.expected("a closing quote for the text"));
            };
            self.rest = rest;
            return Ok(Operand { text, quote });
        }
        let (text, rest) = self.rest.split_at(bare_length(self.rest));
        if text.is_empty() {
            return Err(self.expected("a column or a value"));
        }
        self.rest = rest;
        let text = text.trim_end();
        Ok(Operand { text, quote })
    }

    /// Reads one of these spellings, if one comes next.
    fn eat(&mut self, spellings: &[&str]) -> bool {
        for spelling in spellings {
            if let Some(rest) = strip_token(self.rest.trim_start(), spelling) {
                self.rest = rest;
                return true;
            }
        }
        false
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = match self.rest.trim() {
            "" => "the end".into(),
            rest => excerpt(rest),
        };
        Error::usage(format!("expected {wanted} at {found}"))
    }
}

/// An operand without quotes runs to the next sign, so `T (°C)` and `2020-01-01 12:00` need none.
fn bare_length(text: &str) -> usize {
    let joins = |rest| {
        strip_token(rest, "and")
            .or(strip_token(rest, "or"))
            .is_some()
    };
    let mut open_brackets = 0;
    for (offset, c) in text.char_indices() {
        match c {
            '(' => open_brackets += 1,
            ')' if open_brackets > 0 => open_brackets -= 1,
            ' ' if joins(&text[offset + 1..]) => return offset,
            ')' | '<' | '>' | '=' | '!' | '≤' | '≥' | '≠' | '&' | '|' => return offset,
            _ => {}
        }
    }
    text.len()
}

/// What follows this sign, or this whole word in any case, if `text` starts with it.
fn strip_token<'a>(text: &'a str, token: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(token.len())?;
    let runs_on = token.starts_with(char::is_alphabetic)
        && rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    (start.eq_ignore_ascii_case(token) && !runs_on).then_some(rest)
}
