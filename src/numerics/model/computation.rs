//! A function of a table's columns, such as `1/(T + 273.15)`: the grammar of a formula, and the calendar's functions.

use super::calendar::{CalendarFunction, calendar_function};
use super::formula::{
    Form, Names, Source, Step, Tape, constant, function, plain_word, read_expression,
};
use super::scanner::{Scanner, quote_name};
use crate::error::{Error, Result};
use crate::numerics::data::{InputKind, Points, Variable};
use crate::text::{Case, NameMatch, find_name};

/// The weights of a mean of dates add up to 1 within their rounding.
const BALANCE_TOLERANCE: f64 = 1e-12;

#[derive(Debug)]
pub struct Computation {
    /// Its inputs are the operands.
    tape: Tape,
    operands: Vec<Operand>,
    /// Whether a duration such as `36h` is written in it. Known only of a whole formula.
    has_duration: bool,
}

#[derive(Debug)]
enum Operand {
    Column {
        index: usize,
        is_time: bool,
    },
    /// A date that is written out.
    Instant(f64),
    Call(&'static CalendarFunction, Vec<Computation>),
}

impl Operand {
    fn is_time(&self) -> bool {
        match self {
            Self::Column { is_time, .. } => *is_time,
            Self::Instant(_) => true,
            Self::Call(function, _) => function.joins,
        }
    }
}

impl Computation {
    /// A column of text is a category, which a formula cannot read.
    pub fn parse(text: &str, columns: &[Variable]) -> Result<Self> {
        let parse = |has_times| {
            let mut scanner = Scanner::of("formula", text);
            let computation = Self::read(&mut scanner, columns, has_times)?;
            scanner.expect_end("an operator or the end")?;
            Ok::<_, Error>(computation)
        };
        // Only beside a date is `2y` two years. Elsewhere it is a product that lacks its sign.
        let with_times = parse(true)?;
        let is_dated =
            |operand: &Operand| operand.is_time() || matches!(operand, Operand::Call(..));
        if with_times.operands.iter().any(is_dated) {
            return Ok(Self {
                has_duration: parse(false).is_err(),
                ..with_times
            });
        }
        parse(false)
    }

    fn read(scanner: &mut Scanner, columns: &[Variable], has_times: bool) -> Result<Self> {
        let mut names = ColumnNames {
            columns,
            has_times,
            operands: Vec::new(),
        };
        let tape = read_expression(scanner, &mut names)?;
        let operands = names.operands;
        Ok(Self {
            tape,
            operands,
            has_duration: false,
        })
    }

    /// The indices of the columns that it reads, with repeats.
    pub fn reads(&self) -> Vec<usize> {
        let of_operand = |operand: &Operand| match operand {
            Operand::Column { index, .. } => vec![*index],
            Operand::Instant(_) => Vec::new(),
            Operand::Call(_, arguments) => arguments.iter().flat_map(Self::reads).collect(),
        };
        self.operands.iter().flat_map(of_operand).collect()
    }

    /// Whether it gives dates: a date plus a duration is one, as is the mean of two, and their difference is not.
    pub fn is_time(&self) -> bool {
        let balance = self.balances()[self.tape.last()];
        balance.is_some_and(|balance| (balance - 1.0).abs() < BALANCE_TOLERANCE)
    }

    /// Whether it moves a date by a number that has no unit, and so counts seconds.
    pub fn shifts_by_bare_number(&self) -> bool {
        let balances = self.balances();
        let is_shift = |step: &Step| {
            let has = |balance| step.operands().iter().any(|&at| balances[at] == balance);
            step.form() == Some(Form::Sum) && has(Some(1.0)) && has(None)
        };
        self.is_time() && !self.has_duration && self.tape.steps().iter().any(is_shift)
    }

    /// For each step, the dates that it adds less those that it subtracts. None if it reads no date.
    fn balances(&self) -> Vec<Option<f64>> {
        let steps = self.tape.steps();
        let number = |index: usize| match steps[index] {
            Step::Number(value) => value,
            _ => f64::NAN,
        };
        let mut balances: Vec<Option<f64>> = Vec::new();
        for step in steps {
            if let Step::Read(Source::Input(input)) = step {
                balances.push(self.operands[*input].is_time().then_some(1.0));
                continue;
            }
            let of = |index: usize| balances[index].unwrap_or(0.0);
            let balance = match (step.form(), step.operands()) {
                (Some(Form::Sum), &[a, b]) => of(a) + of(b),
                (Some(Form::Negation), &[a]) => -of(a),
                (Some(Form::Choice), &[a, b]) => of(a).min(of(b)),
                (Some(Form::Quotient), &[a, b]) if number(b).is_normal() => of(a) / number(b),
                (Some(Form::Product), &[a, b]) if number(b).is_normal() => of(a) * number(b),
                (Some(Form::Product), &[a, b]) if number(a).is_normal() => number(a) * of(b),
                _ => 0.0,
            };
            let reads_date = step.operands().iter().any(|&at| balances[at].is_some());
            balances.push(reads_date.then_some(balance));
        }
        balances
    }

    /// Its value on each of `rows` rows, given the value of a `cell(column, row)`. It is not finite where it has none.
    pub fn values(&self, rows: usize, cell: &dyn Fn(usize, usize) -> f64) -> Vec<f64> {
        let mut inputs = Vec::with_capacity(rows * self.operands.len());
        for operand in &self.operands {
            match operand {
                Operand::Column { index, .. } => {
                    inputs.extend((0..rows).map(|row| cell(*index, row)));
                }
                Operand::Instant(seconds) => inputs.extend(std::iter::repeat_n(*seconds, rows)),
                Operand::Call(function, arguments) => {
                    let values = |argument: &Self| argument.values(rows, cell);
                    let arguments: Vec<Vec<f64>> = arguments.iter().map(values).collect();
                    inputs.extend((0..rows).map(|row| call_at(function, &arguments, row)));
                }
            }
        }
        let inputs = Points::from_vec(rows, self.operands.len(), inputs);
        self.tape.values(&[], &inputs)
    }
}

fn call_at(function: &CalendarFunction, arguments: &[Vec<f64>], row: usize) -> f64 {
    let at_row: Vec<f64> = arguments.iter().map(|values| values[row]).collect();
    (function.value)(&at_row).unwrap_or(f64::NAN)
}

/// A name is a column as it is spelt, or else a constant, or else a column in another case.
struct ColumnNames<'a> {
    columns: &'a [Variable],
    has_times: bool,
    operands: Vec<Operand>,
}

impl Names for ColumnNames<'_> {
    fn has_times(&self) -> bool {
        self.has_times
    }

    fn read(&mut self, scanner: &mut Scanner, tape: &mut Tape) -> Result<usize> {
        let offset = scanner.offset();
        let name = match scanner.quoted()? {
            Some(name) => name,
            None => self.take_name(scanner).to_owned(),
        };
        let found = match (self.find(&name, Case::Sensitive), constant(&name)) {
            (NameMatch::Absent, Some(value)) => return Ok(tape.push(Step::Number(value))),
            (NameMatch::Absent, None) => self.find(&name, Case::Insensitive),
            (found, _) => found,
        };
        let index = match found {
            NameMatch::Unique(index) => index,
            NameMatch::Absent => return Err(self.unknown(&name, scanner, offset)),
            NameMatch::Ambiguous(several) => {
                let names: Vec<String> = several.iter().map(|&index| self.quoted(index)).collect();
                let message = format!("'{name}' is ambiguous; write {}", names.join(" or "));
                return Err(scanner.error(offset, message));
            }
        };
        let is_time = match self.columns[index].kind {
            InputKind::Real => false,
            InputKind::Time => true,
            InputKind::Category(_) => {
                let message = format!("'{name}' holds text, and a formula needs numbers or dates");
                return Err(scanner.error(offset, message));
            }
        };
        Ok(self.push(Operand::Column { index, is_time }, tape))
    }

    fn instant(&mut self, seconds: f64, tape: &mut Tape) -> usize {
        self.push(Operand::Instant(seconds), tape)
    }

    fn own_call(&mut self, scanner: &mut Scanner, tape: &mut Tape) -> Result<Option<usize>> {
        let offset = scanner.offset();
        let mut ahead = scanner.clone();
        let Some(name) = ahead.word().filter(|_| ahead.eat("(")) else {
            return Ok(None);
        };
        let Some(called) = calendar_function(name) else {
            return match self.find(name, Case::Sensitive).unique() {
                Some(index) if function(name).is_none() => {
                    let quoted = self.quoted(index);
                    let message = format!("write the column as {quoted}, and a product with its *");
                    Err(scanner.error(offset, message))
                }
                _ => Ok(None),
            };
        };
        *scanner = ahead;
        let arguments = self.read_arguments(scanner)?;
        let suits = |argument: &Computation| argument.is_time() != called.joins;
        if !called.arity.contains(&arguments.len()) || !arguments.iter().all(suits) {
            let wanted = if called.joins { "numbers" } else { "a date" };
            let message = format!("{name} takes {wanted}, as in {}", called.usage);
            return Err(scanner.error(offset, message));
        }
        Ok(Some(self.push(Operand::Call(called, arguments), tape)))
    }
}

impl ColumnNames<'_> {
    fn push(&mut self, operand: Operand, tape: &mut Tape) -> usize {
        self.operands.push(operand);
        tape.push(Step::Read(Source::Input(self.operands.len() - 1)))
    }

    fn find(&self, name: &str, case: Case) -> NameMatch {
        let names = self.columns.iter().map(|column| column.name.as_str());
        find_name(name, names, case)
    }

    fn quoted(&self, index: usize) -> String {
        quote_name(&self.columns[index].name)
    }

    /// Consumes `T` or `Sepal.Length`. Raised digits are a power, unless a column is named with them.
    fn take_name<'text>(&self, scanner: &mut Scanner<'text>) -> &'text str {
        let rest = scanner.rest();
        let ends_name = |c: char| !c.is_alphanumeric() && !"_.".contains(c);
        let longest = rest[..rest.find(ends_name).unwrap_or(rest.len())].trim_end_matches('.');
        if self.find(longest, Case::Insensitive) != NameMatch::Absent {
            return scanner.take(longest.len());
        }
        scanner.take(plain_word(scanner).map_or(0, str::len))
    }

    /// Reads up to and with the closing bracket.
    fn read_arguments(&self, scanner: &mut Scanner) -> Result<Vec<Computation>> {
        scanner.enter()?;
        let mut arguments = vec![Computation::read(scanner, self.columns, self.has_times)?];
        while scanner.eat(",") {
            arguments.push(Computation::read(scanner, self.columns, self.has_times)?);
        }
        scanner.expect(")")?;
        scanner.leave();
        Ok(arguments)
    }

    fn unknown(&self, name: &str, scanner: &Scanner, offset: usize) -> Error {
        let is_begun = |column: &Variable| {
            column.name.starts_with(name) && scanner.is_written_at(offset, &column.name)
        };
        if let Some(index) = self.columns.iter().position(is_begun) {
            let message = format!("write this name in quotes: {}", self.quoted(index));
            return scanner.error(offset, message);
        }
        let known: Vec<String> = (0..self.columns.len())
            .map(|index| self.quoted(index))
            .collect();
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        scanner.unknown(offset, "column", name, &known)
    }
}
