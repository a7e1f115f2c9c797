//! From a formula's text to its tape, by recursive descent.
//!
//! ```text
//! formula = "(" sum {"," argument} ")"
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/") signed}
//! signed  = "-" signed | ["+"] atom [("^" | "**") signed]
//! atom    = "(" sum ")" | DATE | NUMBER [UNIT] | QUOTED | FUNCTION "(" sum ["," sum] ")" | NAME
//! ```

use super::definition::{Formula, formula_param};
use super::functions::{ADD, CONSTANTS, DIVIDE, FUNCTIONS, MULTIPLY, NEGATE, POWER};
use super::tape::{Step, Tape};
use crate::error::Result;
use crate::numerics::data::Variable;
use crate::numerics::model::argument::{Argument, expect_assignment};
use crate::numerics::model::limits::MOST_FORMULA_PARAMS;
use crate::numerics::model::literal::{
    date, find_input, find_input_or_x, time_unit, unknown_input,
};
use crate::numerics::model::scanner::{Scanner, quote_name};
use crate::numerics::param::{Param, Role, Written};
use crate::text::Case;
use std::sync::Arc;

/// Reads `(a*x^b, b~2)`.
pub fn read_formula(scanner: &mut Scanner, inputs: &[Variable]) -> Result<Formula> {
    let parser = Parser {
        scanner,
        inputs,
        has_time_input: inputs.iter().any(Variable::is_time),
        tape: Tape::default(),
        params: Vec::new(),
    };
    parser.formula()
}

/// The method for each level of precedence gives the index of its result on the tape.
struct Parser<'a, 'text> {
    scanner: &'a mut Scanner<'text>,
    inputs: &'a [Variable],
    /// Only then is `2020-01-31` a date, and not a subtraction.
    has_time_input: bool,
    tape: Tape,
    params: Vec<Param>,
}

impl Parser<'_, '_> {
    fn formula(mut self) -> Result<Formula> {
        self.scanner.expect("(")?;
        let start = self.scanner.offset();
        self.sum()?;
        let text = self.scanner.since(start).replace(char::is_whitespace, " ");
        self.check_names_an_input(start)?;
        while self.scanner.eat(",") {
            self.argument()?;
        }
        if !self.scanner.eat(")") {
            return Err(self.scanner.unexpected("an operator, ',' or ')'"));
        }
        Ok(Formula {
            text,
            params: self.params,
            tape: Arc::new(self.tape),
        })
    }

    /// A constant needs one parameter at most, so in one with more a name was meant for an input.
    fn check_names_an_input(&self, start: usize) -> Result<()> {
        if self.params.len() <= 1 || self.tape.inputs_needed() > 0 {
            return Ok(());
        }
        let quoted = self.inputs.iter().map(|input| quote_name(&input.name));
        let names = quoted.collect::<Vec<_>>().join(", ");
        let message = format!("this formula names no input; write it in terms of {names}");
        Err(self.scanner.error(start, message))
    }

    /// The rule for one parameter, such as `b~2`.
    fn argument(&mut self) -> Result<()> {
        let offset = self.scanner.offset();
        let name = self.scanner.expect_word("a parameter's name")?;
        let Some(param) = self.params.iter_mut().find(|param| param.name == name) else {
            let message = format!("'{name}' is not a parameter of this formula");
            return Err(self.scanner.error(offset, message));
        };
        expect_assignment(self.scanner)?;
        let argument = Argument::read(self.scanner, name, offset)?;
        if argument.rules.len() > 1 || !param.written.is_omitted() {
            let message = format!("{name} takes one value, given once");
            return Err(self.scanner.error(offset, message));
        }
        *param = formula_param(name, argument.rules[0]);
        let owner = Formula::KEYWORD;
        argument.check(self.scanner, owner, Role::Free, self.has_time_input)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<usize>) -> Result<usize> {
        self.scanner.enter()?;
        let result = read(self)?;
        self.scanner.leave();
        Ok(result)
    }

    /// A minus is left for the next operand, as its sign.
    fn sum(&mut self) -> Result<usize> {
        let mut left = self.product()?;
        while self.scanner.eat("+") || self.scanner.sees("-") {
            let right = self.product()?;
            left = self.tape.call(&ADD, &[left, right]);
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<usize> {
        let mut left = self.signed()?;
        loop {
            let operator = if self.scanner.eat("*") {
                &MULTIPLY
            } else if self.scanner.eat("/") {
                &DIVIDE
            } else {
                return Ok(left);
            };
            let right = self.signed()?;
            left = self.tape.call(operator, &[left, right]);
        }
    }

    fn signed(&mut self) -> Result<usize> {
        if !self.scanner.eat("+") && self.scanner.eat("-") {
            let operand = self.nested(Self::signed)?;
            return Ok(self.tape.call(&NEGATE, &[operand]));
        }
        let base = self.atom()?;
        if self.scanner.eat("^") || self.scanner.eat("**") {
            let exponent = self.nested(Self::signed)?;
            return Ok(self.tape.call(&POWER, &[base, exponent]));
        }
        Ok(base)
    }

    fn atom(&mut self) -> Result<usize> {
        if self.scanner.eat("(") {
            return self.sum_before(")");
        }
        let offset = self.scanner.offset();
        let step = if let Some(value) = self.number()? {
            Step::Number(value)
        } else if let Some(name) = self.scanner.quoted()? {
            self.quoted_input(&name, offset)?
        } else {
            let name = self.scanner.expect_word("a number, a name or '('")?;
            if self.scanner.eat("(") {
                return self.call(name, offset);
            }
            self.variable(name, offset)?
        };
        Ok(self.tape.push(step))
    }

    fn sum_before(&mut self, closing: &str) -> Result<usize> {
        let inner = self.nested(Self::sum)?;
        self.scanner.expect(closing)?;
        Ok(inner)
    }

    /// A number or, beside a time input, a date or a duration in seconds.
    fn number(&mut self) -> Result<Option<f64>> {
        if !self.has_time_input {
            return Ok(self.scanner.unsigned());
        }
        if let Some(seconds) = date(self.scanner) {
            return Ok(Some(seconds));
        }
        let Some(value) = self.scanner.unsigned() else {
            return Ok(None);
        };
        let unit = time_unit(self.scanner)?.unwrap_or(1.0);
        Ok(Some(value * unit))
    }

    fn quoted_input(&self, name: &str, offset: usize) -> Result<Step> {
        match find_input(self.inputs, name, Case::Sensitive) {
            Some(input) => Ok(Step::Input(input)),
            None => Err(unknown_input(self.scanner, offset, name, self.inputs)),
        }
    }

    /// Reads what follows a function's name and opening bracket.
    fn call(&mut self, name: &str, offset: usize) -> Result<usize> {
        let Some((_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name) else {
            let known: Vec<&str> = FUNCTIONS.iter().map(|(known, _)| *known).collect();
            return Err(self.scanner.unknown(offset, "function", name, &known));
        };
        let mut operands = Vec::new();
        for _ in 1..function.arity() {
            operands.push(self.sum_before(",")?);
        }
        operands.push(self.sum_before(")")?);
        Ok(self.tape.call(function, &operands))
    }

    /// A name is an input, or else a constant, or else a parameter.
    fn variable(&mut self, name: &str, offset: usize) -> Result<Step> {
        if let Some(input) = find_input_or_x(self.inputs, name, Case::Sensitive) {
            return Ok(Step::Input(input));
        }
        if let Some((_, value)) = CONSTANTS.iter().find(|(known, _)| *known == name) {
            return Ok(Step::Number(*value));
        }
        if let Some(index) = self.params.iter().position(|param| param.name == name) {
            return Ok(Step::Param(index));
        }
        if self.params.len() == MOST_FORMULA_PARAMS {
            let message =
                format!("the formula is over the limit of {MOST_FORMULA_PARAMS} parameters");
            return Err(self.scanner.error(offset, message));
        }
        self.params.push(formula_param(name, Written::default()));
        Ok(Step::Param(self.params.len() - 1))
    }
}
