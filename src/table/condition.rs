//! Conditions on rows, such as `temp > 20 and not (site = "B" or date < 2020-06)`.

use super::number::{self, Mark};
use super::{Column, Kind, Table, parse_time, wording::excerpt};
use crate::{Error, Result};
use std::cmp::Ordering;

const DEEPEST: usize = 64;

/// Whether each row passes: unknown where a cell that the answer depends on is missing.
type Verdicts = Vec<Option<bool>>;
type Test = fn(Ordering) -> bool;

/// Longer spellings come first.
const COMPARISONS: [(&str, Test); 11] = [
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

impl Table {
    /// Whether each row meets the condition. A missing cell meets no comparison, nor its opposite.
    pub(crate) fn matching(&self, condition: &str) -> Result<Vec<bool>> {
        let mut parser = Parser {
            table: self,
            rest: condition,
            depth: 0,
        };
        let verdicts = parser
            .either()
            .and_then(|verdicts| match parser.rest.trim() {
                "" => Ok(verdicts),
                _ => Err(parser.expected("'and' or 'or'")),
            });
        let verdicts = verdicts.map_err(|error| {
            error.within(format_args!("in the condition {}", excerpt(condition)))
        })?;
        Ok(verdicts
            .into_iter()
            .map(|verdict| verdict == Some(true))
            .collect())
    }
}

#[derive(Clone, Copy)]
struct Operand<'a> {
    text: &'a str,
    quote: Option<char>,
}

struct Parser<'a> {
    table: &'a Table,
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn expected(&self, wanted: &str) -> Error {
        let place = if self.rest.trim().is_empty() {
            "the end".into()
        } else {
            excerpt(self.rest)
        };
        Error::usage(format!("expected {wanted} at {place}"))
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        let rest = self.rest.trim_start();
        let found = spellings
            .iter()
            .find(|spelling| starts_with_token(rest, spelling));
        found
            .inspect(|spelling| self.rest = &rest[spelling.len()..])
            .is_some()
    }

    fn either(&mut self) -> Result<Verdicts> {
        let mut verdicts = self.both()?;
        while self.eat(&["or", "||", "|"]) {
            verdicts = combine(verdicts, self.both()?, true);
        }
        Ok(verdicts)
    }

    fn both(&mut self) -> Result<Verdicts> {
        let mut verdicts = self.single()?;
        while self.eat(&["and", "&&", "&"]) {
            verdicts = combine(verdicts, self.single()?, false);
        }
        Ok(verdicts)
    }

    fn single(&mut self) -> Result<Verdicts> {
        self.depth += 1;
        let verdicts = if self.depth > DEEPEST {
            return Err(Error::usage(format!(
                "it is nested deeper than the limit of {DEEPEST}"
            )));
        } else if self.eat(&["not", "!"]) {
            self.single()?
                .into_iter()
                .map(|verdict| verdict.map(|passes| !passes))
                .collect()
        } else if self.eat(&["("]) {
            let inside = self.either()?;
            self.eat(&[")"])
                .then_some(inside)
                .ok_or_else(|| self.expected("')'"))?
        } else {
            self.comparisons()?
        };
        self.depth -= 1;
        Ok(verdicts)
    }

    /// One comparison, or a chain such as `1 < x <= 5`.
    fn comparisons(&mut self) -> Result<Verdicts> {
        let mut left = self.operand()?;
        let mut verdicts = None;
        while let Some(&(_, test)) = COMPARISONS.iter().find(|(sign, _)| self.eat(&[sign])) {
            let right = self.operand()?;
            let link = self.compare(left, test, right)?;
            verdicts = Some(match verdicts {
                Some(earlier) => combine(earlier, link, false),
                None => link,
            });
            left = right;
        }
        verdicts.ok_or_else(|| self.expected("one of < <= = != >= >"))
    }

    /// Quoted text, or everything up to the next sign, so that `T (°C)` and `2020-01-01 12:00` need no quotes.
    fn operand(&mut self) -> Result<Operand<'a>> {
        self.rest = self.rest.trim_start();
        if let Some(quote) = self
            .rest
            .chars()
            .next()
            .filter(|c| matches!(c, '"' | '\'' | '`'))
        {
            let (text, rest) = self.rest[1..]
                .split_once(quote)
                .ok_or_else(|| self.expected("a closing quote for the text"))?;
            self.rest = rest;
            return Ok(Operand {
                text,
                quote: Some(quote),
            });
        }
        let mut open = 0;
        let ends_here = |&(at, c): &(usize, char)| {
            open += i32::from(c == '(') - i32::from(c == ')');
            let joins = c == ' '
                && ["and", "or"]
                    .iter()
                    .any(|word| starts_with_token(&self.rest[at + 1..], word));
            open < 0 || joins || "<>=!≤≥≠&|".contains(c)
        };
        let end = self
            .rest
            .char_indices()
            .find(ends_here)
            .map_or(self.rest.len(), |(at, _)| at);
        if end == 0 {
            return Err(self.expected("a column or a value"));
        }
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest;
        Ok(Operand {
            text: text.trim_end(),
            quote: None,
        })
    }

    fn compare(&self, left: Operand, test: Test, right: Operand) -> Result<Verdicts> {
        let is_value =
            |operand: Operand| operand.quote.is_none() && super::cell::is_value(operand.text);
        let column = |index: usize| &self.table.columns[index];
        let named = |operand: Operand| {
            if is_value(operand) {
                Ok(None)
            } else {
                self.table.named(operand.text)
            }
        };
        let orders = match (named(left)?.map(column), named(right)?.map(column)) {
            (Some(a), Some(b))
                if a.kind() != Kind::Text
                    || b.kind() == Kind::Text && matches!(right.quote, None | Some('`')) =>
            {
                self.between_columns(a, b)?
            }
            (Some(column), _) => self.against_value(column, right)?,
            (None, Some(column)) => self
                .against_value(column, left)?
                .into_iter()
                .map(|order| order.map(Ordering::reverse))
                .collect(),
            (None, None) if is_value(left) && is_value(right) => {
                return Err(Error::usage(
                    "one side of a comparison must name a column; put a name that is a number in quotes",
                ));
            }
            (None, None) => {
                let (name, value) = if is_value(left) {
                    (right, left)
                } else {
                    (left, right)
                };
                self.against_value(column(self.table.find(name.text)?), value)?
            }
        };
        Ok(orders.into_iter().map(|order| order.map(test)).collect())
    }

    fn between_columns(&self, a: &Column, b: &Column) -> Result<Vec<Option<Ordering>>> {
        if a.kind() != b.kind() && a.kind() != Kind::Empty && b.kind() != Kind::Empty
            || (a.kind() == Kind::Text) != (b.kind() == Kind::Text)
        {
            return Err(Error::usage(format!(
                "'{}' and '{}' hold different kinds of values",
                a.name(),
                b.name()
            )));
        }
        let order = |row| match a.kind() {
            Kind::Text => (!a.is_missing(row) && !b.is_missing(row)).then(|| {
                a.strings()
                    .map_or("", |cells| cells.get(row))
                    .cmp(b.strings().map_or("", |cells| cells.get(row)))
            }),
            _ => a.values()[row].partial_cmp(&b.values()[row]),
        };
        Ok((0..self.table.rows()).map(order).collect())
    }

    fn against_value(
        &self,
        column: &Column,
        Operand { text, .. }: Operand,
    ) -> Result<Vec<Option<Ordering>>> {
        let (value, wanted) = match column.kind() {
            Kind::Text => {
                let order = |row| {
                    (!column.is_missing(row) || text.is_empty()).then(|| {
                        column
                            .strings()
                            .map_or("", |cells| cells.get(row))
                            .cmp(text)
                    })
                };
                return Ok((0..self.table.rows()).map(order).collect());
            }
            Kind::Datetime => (
                parse_time(text).or_else(|| parse_time(&format!("{text}-01"))),
                "a date such as 2020-01-31",
            ),
            Kind::Number | Kind::Empty => {
                let clock = || super::time::clock(text).filter(|_| column.unit() == Some("s"));
                (
                    number::plain(text, Mark::Point).or_else(clock),
                    "a number such as 2.5",
                )
            }
        };
        let wrong = || {
            Error::usage(format!(
                "compare '{}' with {wanted} or another column, not {}",
                column.name(),
                excerpt(text)
            ))
        };
        let value = value.ok_or_else(wrong)?;
        Ok(column
            .values()
            .iter()
            .map(|cell| cell.partial_cmp(&value))
            .collect())
    }
}

/// Whether `text` starts with this sign, or with this whole word in any case.
fn starts_with_token(text: &str, token: &str) -> bool {
    text.split_at_checked(token.len())
        .is_some_and(|(start, rest)| {
            let runs_on = token.starts_with(char::is_alphabetic)
                && rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
            start.eq_ignore_ascii_case(token) && !runs_on
        })
}

/// `or` when `decisive` is true and `and` when it is false: one decisive side settles a row even if the other is unknown.
fn combine(left: Verdicts, right: Verdicts, decisive: bool) -> Verdicts {
    let joined = |(a, b): (Option<bool>, Option<bool>)| {
        if a == Some(decisive) || b == Some(decisive) {
            Some(decisive)
        } else {
            a.and(b)
        }
    };
    left.into_iter().zip(right).map(joined).collect()
}
