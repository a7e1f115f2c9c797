//! From a formula's text to its tape and its parameters.
//!
//! ```text
//! formula = [left] sum {"," argument}
//! left    = [OUTPUT | NAME "(" INPUT {"," INPUT} ")"] ("=" | "~")
//! ```

use super::arguments::read_arguments;
use super::definition::{Formula, Units, formula_param};
use super::functions::{constant, function};
use super::grammar::{Names, plain_word, read_expression};
use super::tape::{Source, Step, Tape};
use crate::error::Result;
use crate::numerics::data::{Data, Variable, continuous};
use crate::numerics::model::limits::MOST_FORMULA_PARAMS;
use crate::numerics::model::literal::{find_input, find_input_or_x, unknown_input};
use crate::numerics::model::scanner::{Scanner, quote_name};
use crate::numerics::param::{Param, Written};
use crate::text::{Case, find_name};
use std::sync::Arc;

/// Reads `(a*x^b, b~2)`.
pub fn read_formula(scanner: &mut Scanner, units: Units, data: &Data) -> Result<Formula> {
    scanner.expect("(")?;
    let formula = read_unbracketed(scanner, units, data)?;
    if !scanner.eat(")") {
        return Err(scanner.unexpected("an operator, ',' or ')'"));
    }
    Ok(formula)
}

/// Reads `a*x^b, b~2` or `y = a*x^b, b~2`.
pub fn read_unbracketed(scanner: &mut Scanner, units: Units, data: &Data) -> Result<Formula> {
    let relation = read_left_side(scanner, data)?;
    let mut names = FormulaNames {
        inputs: &data.inputs,
        ruled: ruled_names(scanner.rest()),
        params: Vec::new(),
    };
    let start = scanner.offset();
    let tape = Arc::new(read_expression(scanner, &mut names)?);
    let text = scanner.since(start).replace(char::is_whitespace, " ");
    // A constant needs one parameter at most, so in one with more a name was meant for an input.
    if names.params.len() > 1 && tape.inputs_needed() == 0 {
        return Err(scanner.error(start, names_no_input(&data.inputs)));
    }
    if relation == Some("~") && names.params.is_empty() {
        let message =
            "this formula has no parameters; write them out, as in a + b*x, or use the term linear";
        return Err(scanner.error(start, message));
    }
    let shared = Formula {
        text,
        units,
        params: names.params,
        grouping: None,
        written: tape.clone(),
        tape,
    };
    let mut formula = read_arguments(scanner, &shared, &data.inputs)?;
    formula.mark_times(&data.inputs);
    Ok(formula.on_scale_of(&data.inputs, data.output.transform))
}

/// Reads any `y =`, `f(x) =`, R's `y ~` or a spreadsheet's `=`, and gives its sign.
pub fn read_left_side(scanner: &mut Scanner, data: &Data) -> Result<Option<&'static str>> {
    let offset = scanner.offset();
    let mut ahead = scanner.clone();
    let name = ahead.name();
    let mut arguments = Vec::new();
    if name.is_some() && ahead.eat("(") {
        arguments.extend(ahead.name());
        while ahead.eat(",") {
            arguments.extend(ahead.name());
        }
        if !ahead.eat(")") {
            return Ok(None);
        }
    }
    let Some(relation) = ["=", "~"].into_iter().find(|sign| ahead.eat(sign)) else {
        return Ok(None);
    };
    let is_input = |name: &String| find_input_or_x(&data.inputs, name, Case::Sensitive).is_some();
    let is_y = match name.as_deref() {
        None => true,
        Some(name) if arguments.is_empty() => is_output(name, data),
        Some(name) => function(name).is_none() && arguments.iter().all(is_input),
    };
    if !is_y {
        let output = quote_name(&data.output.name);
        let message =
            format!("the left side must be the y column alone, as in {output} {relation} …");
        return Err(scanner.error(offset, message));
    }
    *scanner = ahead;
    Ok(Some(relation))
}

/// The y column is also called `y`, unless an input is.
fn is_output(name: &str, data: &Data) -> bool {
    let is_named = find_name(name, [&*data.output.name], Case::Insensitive)
        .unique()
        .is_some();
    is_named
        || name.eq_ignore_ascii_case("y")
            && find_input(&data.inputs, name, Case::Sensitive).is_none()
}

pub fn names_no_input(inputs: &[Variable]) -> String {
    let inputs = &inputs[continuous(inputs)];
    let quoted: Vec<String> = inputs.iter().map(|input| quote_name(&input.name)).collect();
    let names = quoted.join(", ");
    format!("this formula names no input; write it in terms of {names}")
}

/// The names that stand between a comma and a rule, as `b` does in `a*x^b, b~2`.
fn ruled_names(text: &str) -> Vec<&str> {
    let arguments = text.split(',').skip(1);
    let rules = arguments.filter_map(|argument| argument.split_once(['=', '~']));
    rules.map(|(name, _)| name.trim()).collect()
}

/// A name is an input, or else a constant, or else a parameter.
struct FormulaNames<'a> {
    inputs: &'a [Variable],
    /// These are parameters however they are spelt, even `π` or `r²`.
    ruled: Vec<&'a str>,
    params: Vec<Param>,
}

impl Names for FormulaNames<'_> {
    fn has_times(&self) -> bool {
        self.inputs.iter().any(Variable::is_time)
    }

    fn read(&mut self, scanner: &mut Scanner, tape: &mut Tape) -> Result<usize> {
        let offset = scanner.offset();
        if let Some(name) = scanner.quoted()? {
            let input = find_input(self.inputs, &name, Case::Sensitive);
            let input = input.ok_or_else(|| unknown_input(scanner, offset, &name, self.inputs))?;
            return Ok(tape.push(self.reading(input, scanner, offset)?));
        }
        let name = self.word(scanner);
        refuse_dotted(scanner, name, offset)?;
        let step = if let Some(input) = find_input_or_x(self.inputs, name, Case::Sensitive) {
            self.reading(input, scanner, offset)?
        } else if let Some(value) = constant(name).filter(|_| !self.ruled.contains(&name)) {
            Step::Number(value)
        } else {
            Step::Read(Source::Param(self.param(name, scanner, offset)?))
        };
        Ok(tape.push(step))
    }
}

impl FormulaNames<'_> {
    fn reading(&self, input: usize, scanner: &Scanner, offset: usize) -> Result<Step> {
        if self.inputs[input].kind.is_continuous() {
            return Ok(Step::Read(Source::Input(input)));
        }
        let name = quote_name(&self.inputs[input].name);
        let message = format!(
            "{name} holds labels, not numbers; for a value in each group, list a parameter in each=[…]"
        );
        Err(scanner.error(offset, message))
    }

    /// Raised digits are a power, unless the word is known with them.
    fn word<'text>(&self, scanner: &mut Scanner<'text>) -> &'text str {
        let is_known = |word: &&str| {
            self.ruled.contains(word) || find_input(self.inputs, word, Case::Sensitive).is_some()
        };
        let word = scanner.peek_word().filter(is_known).or(plain_word(scanner));
        scanner.take(word.map_or(0, str::len))
    }

    /// The index of the parameter with this name, which is added if it is new.
    fn param(&mut self, name: &str, scanner: &Scanner, offset: usize) -> Result<usize> {
        if let Some(index) = self.params.iter().position(|param| param.name == name) {
            return Ok(index);
        }
        if self.params.len() == MOST_FORMULA_PARAMS {
            let message =
                format!("the formula is over the limit of {MOST_FORMULA_PARAMS} parameters");
            return Err(scanner.error(offset, message));
        }
        self.params.push(formula_param(name, Written::default()));
        Ok(self.params.len() - 1)
    }
}

/// Explains a dot after the name at `offset`, as in `np.exp` or `flow.rate`.
fn refuse_dotted(scanner: &Scanner, name: &str, offset: usize) -> Result<()> {
    let mut ahead = scanner.clone();
    let is_dotted = ahead.touches() && ahead.eat(".");
    let Some(member) = ahead.suffix().filter(|_| is_dotted) else {
        return Ok(());
    };
    let message = if function(member).is_some() || constant(&member.to_lowercase()).is_some() {
        format!(
            "leave out '{name}.', and write {} alone",
            member.to_lowercase()
        )
    } else {
        format!("a name has no '.'; if {name}.{member} is an input, put it in quotes")
    };
    Err(scanner.error(offset, message))
}
