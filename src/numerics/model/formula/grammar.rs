//! From an expression's text to its tape, by recursive descent. The caller says what its names stand for.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/") signed}
//! signed  = "-" signed | ["+"] atom [SUPERSCRIPT | "^" signed]
//! atom    = "(" sum ")" | "|" sum "|" | "√" atom | DATE | NUMBER [UNIT] | FUNCTION "(" sum ["," sum] ")" | NAME
//! ```
//!
//! Each operator and bracket may be spelt as in print or in other languages. A product always needs its sign, since
//! `1/2x` has two readings.

use super::functions::{
    ABSOLUTE, ADD, DIVIDE, FUNCTIONS, MULTIPLY, NEGATE, POWER, SQUARE_ROOT, constant, function,
};
use super::tape::{Step, Tape};
use crate::error::{Error, Result};
use crate::numerics::model::literal::{date, time_unit};
use crate::numerics::model::scanner::{MINUS, Scanner};
use crate::text::{counted, nearest};

const TIMES: &[&str] = &["*", "·", "×", "⋅", "∙", "∗", ".*"];
const OVER: &[&str] = &["/", "÷", "∕", "./"];
const RAISED: &[&str] = &["^", "**", ".^"];
const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// Shorter names are too like every function's to be misspellings of one.
const SHORTEST_MISSPELT_FUNCTION: usize = 3;

/// What the names in an expression stand for.
pub trait Names {
    /// Whether there is a time input. Only then is `2020-01-31` a date, and not a subtraction.
    fn has_times(&self) -> bool;

    /// Reads the name that comes next, which may be quoted, and gives the index of its value on the tape.
    fn read(&mut self, scanner: &mut Scanner, tape: &mut Tape) -> Result<usize>;

    /// Puts a date that is written out on the tape, and gives its index.
    fn instant(&mut self, seconds: f64, tape: &mut Tape) -> usize {
        tape.push(Step::Number(seconds))
    }

    /// Reads a call of a function that only these names know, if one comes next, and gives the index of its value.
    fn own_call(&mut self, _: &mut Scanner, _: &mut Tape) -> Result<Option<usize>> {
        Ok(None)
    }
}

/// Reads as far as the text is an expression.
pub fn read_expression(scanner: &mut Scanner, names: &mut dyn Names) -> Result<Tape> {
    let mut parser = Parser {
        scanner,
        names,
        tape: Tape::default(),
    };
    parser.sum()?;
    Ok(parser.tape)
}

/// The word that comes next, up to any raised digit: the `x` of `x²`.
pub fn plain_word<'a>(scanner: &Scanner<'a>) -> Option<&'a str> {
    let stem = scanner.peek_word()?.split(SUPERSCRIPT_DIGITS).next();
    stem.filter(|stem| !stem.is_empty())
}

/// The method for each level of precedence gives the index of its result on the tape.
struct Parser<'a, 'text> {
    scanner: &'a mut Scanner<'text>,
    names: &'a mut dyn Names,
    tape: Tape,
}

impl Parser<'_, '_> {
    fn nested(&mut self, read: fn(&mut Self) -> Result<usize>) -> Result<usize> {
        self.scanner.enter()?;
        let result = read(self)?;
        self.scanner.leave();
        Ok(result)
    }

    /// A minus is left for the next operand, as its sign.
    fn sum(&mut self) -> Result<usize> {
        let mut left = self.product()?;
        while self.scanner.eat("+") || self.scanner.clone().eat_any(MINUS) {
            let right = self.product()?;
            left = self.tape.call(&ADD, &[left, right]);
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<usize> {
        let mut start = self.scanner.offset();
        let mut left = self.signed()?;
        loop {
            let operator = if self.scanner.eat_any(TIMES) {
                &MULTIPLY
            } else if self.scanner.eat_any(OVER) {
                &DIVIDE
            } else {
                return self.slip_after(start).map_or(Ok(left), Err);
            };
            start = self.scanner.offset();
            let right = self.signed()?;
            left = self.tape.call(operator, &[left, right]);
        }
    }

    /// What was probably meant, if the factor that began at `start` is followed by something that cannot be.
    fn slip_after(&self, start: usize) -> Option<Error> {
        let factor = self.scanner.since(start);
        let next = self.scanner.rest().chars().next()?;
        let message = match (plain_word(self.scanner), next) {
            (Some(word), _) if function(factor).is_some() => {
                format!("a function needs brackets, as in {factor}({word})")
            }
            (Some(word), _) => format!("a product needs its *, as in {factor}*{word}"),
            (None, '(' | '[' | '{' | '√') => {
                format!("a product needs its *, as in {factor}*{next}…")
            }
            (None, '<' | '>' | '≤' | '≥') => {
                "a formula has no comparisons; step(x - 3) is 1 where x is 3 or more, and 0 below"
                    .into()
            }
            _ => return None,
        };
        Some(self.scanner.error(self.scanner.offset(), message))
    }

    fn signed(&mut self) -> Result<usize> {
        if !self.scanner.eat("+") && self.scanner.eat_any(MINUS) {
            let operand = self.nested(Self::signed)?;
            return Ok(self.tape.call(&NEGATE, &[operand]));
        }
        let start = self.scanner.offset();
        let base = self.atom()?;
        let name = self.scanner.since(start);
        let exponent = if let Some(value) = superscript(self.scanner) {
            self.tape.push(Step::Number(value))
        } else if self.scanner.eat_any(RAISED) {
            self.nested(Self::signed)?
        } else {
            return Ok(base);
        };
        if function(name).is_some() && self.scanner.sees("(") {
            let message = format!("a function's power follows its brackets, as in {name}(x)^2");
            return Err(self.scanner.error(start, message));
        }
        Ok(self.tape.call(&POWER, &[base, exponent]))
    }

    fn atom(&mut self) -> Result<usize> {
        if let Some(closing) = opening_bracket(self.scanner) {
            return self.sum_before(closing);
        }
        if self.scanner.eat("|") {
            let inner = self.sum_before("|")?;
            return Ok(self.tape.call(&ABSOLUTE, &[inner]));
        }
        if self.scanner.eat("√") {
            let inner = self.nested(Self::atom)?;
            return Ok(self.tape.call(&SQUARE_ROOT, &[inner]));
        }
        if self.names.has_times()
            && let Some(seconds) = date(self.scanner)
        {
            return Ok(self.names.instant(seconds, &mut self.tape));
        }
        if let Some(value) = self.number()? {
            return Ok(self.tape.push(Step::Number(value)));
        }
        if let Some(call) = self.names.own_call(self.scanner, &mut self.tape)? {
            return Ok(call);
        }
        match plain_word(self.scanner) {
            Some(word) => self.call_or_name(word),
            None if self.scanner.rest().starts_with(['"', '\'']) => {
                self.names.read(self.scanner, &mut self.tape)
            }
            None => Err(self.scanner.unexpected("a number, a name or '('")),
        }
    }

    fn sum_before(&mut self, closing: &str) -> Result<usize> {
        let inner = self.nested(Self::sum)?;
        self.scanner.expect(closing)?;
        Ok(inner)
    }

    /// A number or, beside a time input, a duration in seconds.
    fn number(&mut self) -> Result<Option<f64>> {
        if !self.names.has_times() {
            return Ok(self.scanner.unsigned());
        }
        let Some(value) = self.scanner.unsigned() else {
            return Ok(None);
        };
        if plain_word(self.scanner).is_none() {
            return Ok(Some(value));
        }
        let unit = time_unit(self.scanner)?.unwrap_or(1.0);
        Ok(Some(value * unit))
    }

    /// A word is a function only before a bracket.
    fn call_or_name(&mut self, word: &str) -> Result<usize> {
        let offset = self.scanner.offset();
        let mut ahead = self.scanner.clone();
        ahead.take(word.len());
        // A spreadsheet's PI().
        if let Some(value) = constant(&word.to_lowercase())
            && ahead.eat("()")
        {
            *self.scanner = ahead;
            return Ok(self.tape.push(Step::Number(value)));
        }
        match opening_bracket(&mut ahead) {
            Some(closing) if closing == ")" || function(word).is_some() => {
                *self.scanner = ahead;
                self.call(word, offset, closing)
            }
            _ => self.names.read(self.scanner, &mut self.tape),
        }
    }

    /// Reads what follows a function's name and opening bracket.
    fn call(&mut self, name: &str, offset: usize, closing: &str) -> Result<usize> {
        let Some(function) = function(name) else {
            return Err(self.scanner.error(offset, unknown_function(name)));
        };
        if name != "log" && name.eq_ignore_ascii_case("log") {
            let message = format!("{name} is to base 10 in some programs; write ln or log10");
            return Err(self.scanner.error(offset, message));
        }
        let mut operands = vec![self.nested(Self::sum)?];
        while operands.len() < function.arity() && self.scanner.eat(",") {
            operands.push(self.nested(Self::sum)?);
        }
        if operands.len() < function.arity() || self.scanner.sees(",") {
            let wanted = counted(function.arity(), "argument");
            let message = format!("{name} takes {wanted} before its '{closing}'");
            return Err(self.scanner.error(self.scanner.offset(), message));
        }
        self.scanner.expect(closing)?;
        Ok(self.tape.call(function, &operands))
    }
}

/// Consumes an opening bracket, and gives the one that closes it.
fn opening_bracket(scanner: &mut Scanner) -> Option<&'static str> {
    let (_, closing) = BRACKETS.iter().find(|(opening, _)| scanner.eat(opening))?;
    Some(closing)
}

/// A raised whole number, such as `²` or `⁻¹`.
fn superscript(scanner: &mut Scanner) -> Option<f64> {
    let mut ahead = scanner.clone();
    let sign = if ahead.eat("⁻") { -1.0 } else { 1.0 };
    let rest = ahead.rest();
    let raised = ahead.take(rest.len() - rest.trim_start_matches(SUPERSCRIPT_DIGITS).len());
    let digit = |c: char| SUPERSCRIPT_DIGITS.iter().position(|&digit| digit == c);
    let digits = raised.chars().filter_map(digit).map(|digit| digit as f64);
    let value = digits.reduce(|value, digit| 10.0 * value + digit)?;
    *scanner = ahead;
    Some(sign * value)
}

fn unknown_function(name: &str) -> String {
    let known: Vec<&str> = FUNCTIONS.iter().map(|(known, _)| *known).collect();
    let product = format!("a product needs its *, as in {name}*(…)");
    if name.chars().count() < SHORTEST_MISSPELT_FUNCTION {
        return format!("unknown function '{name}'; {product}");
    }
    match nearest(name, known.iter().copied()) {
        Some(near) => format!("unknown function '{name}'; did you mean {near}? If not, {product}"),
        None => format!(
            "unknown function '{name}'; {product}, and the functions are {}",
            known.join(", ")
        ),
    }
}
