//! From model text to a [`Model`], by recursive descent.
//!
//! ```text
//! model   = piece {"+" piece}
//! piece   = logs | ("mean" | "curve") "(" formula ")" | LIKELIHOOD ["(" arguments ")"] | product
//! sum     = product {"+" product}
//! product = power {"*" power}
//! power   = atom ["^" NUMBER]
//! atom    = "(" sum ")" | KERNEL ["(" arguments ")"] | SWITCH "(" sum "," sum ["," arguments] ")"
//! ```
//!
//! Beside those for parameters, the arguments are `on=INPUTS` and `shared=BOOLEAN`. The first may omit its name. A
//! likelihood of successes takes `of=COLUMN` alone.

use super::argument::{Argument, expect_assignment};
use super::definition::{Model, Piece};
use super::draft::{as_call, split};
use super::formula::needs_groups;
use super::formula::{Units, read_formula};
use super::limits::{HIGHEST_POWER, MOST_TERMS, power_out_of_range, too_many_terms};
use super::literal::{find_input_or_x, unknown_input};
use super::logs::{LOGS, read_logs};
use super::scanner::Scanner;
use super::terms::{
    build_term, default_inputs, objection_to_inputs, objection_to_kind, objection_to_size,
    signatures,
};
use super::trials::read_trials;
use crate::error::{Error, Result};
use crate::numerics::data::Trials;
use crate::numerics::data::categories;
use crate::numerics::data::{Data, Variable};
use crate::numerics::kernel::{self, Kernel};
use crate::numerics::likelihood;
use crate::numerics::param::Param;
use crate::numerics::term::{Declared, Signature, Term};
use crate::text::{Case, counted};

/// The model text that asks for a model to be chosen.
pub const AUTO_MODEL: &str = "auto";
/// The word that begins an average of models.
pub const AVERAGE: &str = "average";

const ON: &str = "on";
const SHARED: &str = "shared";
const AFTER_A_TERM: &str = "'+', '*' or the end";

pub fn is_auto(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case(AUTO_MODEL) || counts_for_auto(text).is_some()
}

/// The likelihood in a text that leaves the curve of counts to be chosen: `poisson`, or `auto + poisson`.
pub fn counts_for_auto(text: &str) -> Option<&str> {
    let likelihood = match split(text, "+")[..] {
        [only] => only,
        [first, second] if first.eq_ignore_ascii_case(AUTO_MODEL) => second,
        _ => return None,
    };
    let name = as_call(likelihood).map_or(likelihood, |(name, _)| name);
    likelihood::family(name)?.counting().map(|_| likelihood)
}

impl Model {
    /// Reads text that is a sum of terms.
    pub(super) fn parse_terms(text: &str, data: &Data) -> Result<Self> {
        let mut model = Self::empty(data);
        Parser::new(text, &data.inputs).model(&mut model, data)?;
        Ok(model)
    }
}

impl Piece {
    /// Reads a mean, a likelihood, or a kernel of any number of terms.
    pub fn parse(text: &str, data: &Data) -> Result<Self> {
        let mut parser = Parser::new(text, &data.inputs);
        let Some(piece) = parser.mean_or_likelihood(data)? else {
            return parse_kernel(text, &data.inputs).map(Piece::Kernel);
        };
        parser.scanner.expect_end("the end")?;
        Ok(piece)
    }
}

/// Reads text that has covariance terms alone.
pub fn parse_kernel(text: &str, inputs: &[Variable]) -> Result<Kernel> {
    let mut parser = Parser::new(text, inputs);
    let mut kernel = parser.sum()?;
    parser.scanner.expect_end(AFTER_A_TERM)?;
    kernel.settle_scales();
    Ok(kernel)
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    inputs: &'a [Variable],
    term_count: usize,
    /// The column that `of` named.
    trials: Option<String>,
}

/// What stands between a term's brackets, apart from the two sides of a switch.
#[derive(Default)]
struct Arguments {
    params: Vec<Argument>,
    on: Option<Vec<usize>>,
    shared: bool,
}

impl Arguments {
    fn named(&self, name: &str) -> Option<&Argument> {
        self.params.iter().find(|argument| argument.name == name)
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, inputs: &'a [Variable]) -> Self {
        Self {
            scanner: Scanner::new(text),
            inputs,
            term_count: 0,
            trials: None,
        }
    }

    /// Fills an empty model.
    fn model(&mut self, model: &mut Model, data: &Data) -> Result<()> {
        let mut addends = Vec::new();
        let mut logs = None;
        loop {
            let offset = self.scanner.offset();
            let name = self.scanner.peek_word().unwrap_or_default();
            match read_logs(&mut self.scanner, data)? {
                Some(_) if logs.is_some() => return Err(self.given_twice(offset, LOGS)),
                Some(read) => logs = Some(read),
                None => addends.extend(self.piece(model, data)?),
            }
            if is_only_added(name) && self.scanner.rest().starts_with(['*', '^']) {
                return Err(self.only_added(offset, name));
            }
            if !self.scanner.eat("+") {
                break;
            }
        }
        self.scanner.expect_end(AFTER_A_TERM)?;
        model.kernel = Kernel::sum(addends);
        model.kernel.settle_scales();
        if let Some(logs) = logs {
            model.take_logs(logs, data);
        } else if model.likelihood.link().is_some() {
            model.rescale_mean();
        }
        if let Some(column) = self.trials.take()
            && model
                .trials
                .as_ref()
                .is_none_or(|trials| !trials.column.eq_ignore_ascii_case(&column))
        {
            model.trials = Some(Trials { column, usual: 1.0 });
        }
        Ok(())
    }

    /// Gives an addend of the kernel, or else sets the model's mean or its likelihood.
    fn piece(&mut self, model: &mut Model, data: &Data) -> Result<Option<Kernel>> {
        let offset = self.scanner.offset();
        match self.mean_or_likelihood(data)? {
            None => return self.product().map(Some),
            Some(Piece::Mean(mean)) if model.mean.is_none() => model.mean = Some(mean),
            Some(Piece::Likelihood(likelihood)) if model.is_likelihood_implied => {
                model.set_likelihood(Some(likelihood));
            }
            Some(_) => {
                let message = "a model has at most one mean and one noise term";
                return Err(self.scanner.error(offset, message));
            }
        }
        Ok(None)
    }

    /// Reads a mean or a likelihood, if one comes next.
    fn mean_or_likelihood(&mut self, data: &Data) -> Result<Option<Piece>> {
        let offset = self.scanner.offset();
        let name = self.scanner.peek_word().unwrap_or_default();
        if let Some(units) = Units::of_keyword(name) {
            self.scanner.take(name.len());
            return Ok(Some(Piece::Mean(read_formula(
                &mut self.scanner,
                units,
                data,
            )?)));
        }
        let Some(family) = likelihood::family(name) else {
            return Ok(None);
        };
        self.scanner.take(name.len());
        self.trials = read_trials(&mut self.scanner, family)?;
        Ok(Some(Piece::Likelihood(self.term(family, offset)?)))
    }

    fn only_added(&self, offset: usize, name: &str) -> Error {
        let message =
            format!("{name} can only be added to the whole model, outside brackets and products");
        self.scanner.error(offset, message)
    }

    fn sum(&mut self) -> Result<Kernel> {
        self.scanner.enter()?;
        let mut addends = vec![self.product()?];
        while self.scanner.eat("+") {
            addends.push(self.product()?);
        }
        self.scanner.leave();
        Ok(Kernel::sum(addends))
    }

    fn product(&mut self) -> Result<Kernel> {
        let mut factors = vec![self.power()?];
        while self.scanner.eat("*") {
            factors.push(self.power()?);
        }
        Ok(Kernel::product(factors))
    }

    fn power(&mut self) -> Result<Kernel> {
        let base = self.atom()?;
        if !self.scanner.eat("^") {
            return Ok(base);
        }
        let offset = self.scanner.offset();
        let written = self.scanner.unsigned();
        match (1..=HIGHEST_POWER).find(|&exponent| Some(f64::from(exponent)) == written) {
            Some(1) => Ok(base),
            Some(exponent) => Ok(Kernel::Power(Box::new(base), exponent)),
            None => Err(self.scanner.error(offset, power_out_of_range())),
        }
    }

    fn atom(&mut self) -> Result<Kernel> {
        if self.scanner.eat("(") {
            let inner = self.sum()?;
            self.scanner.expect(")")?;
            return Ok(inner);
        }
        let offset = self.scanner.offset();
        let name = self.scanner.expect_word("a term such as rbf")?;
        let Some(family) = kernel::family(name) else {
            return Err(self.not_a_kernel(offset, name));
        };
        if family.switch().is_some() {
            return self.switch(family, offset);
        }
        let term = self.term(family, offset)?;
        match objection_to_size(&term) {
            Some(objection) => Err(self.scanner.error(offset, objection)),
            None => Ok(Kernel::Term(term)),
        }
    }

    fn not_a_kernel(&self, offset: usize, name: &str) -> Error {
        if name.eq_ignore_ascii_case(AUTO_MODEL) {
            let message = format!("{AUTO_MODEL} chooses the whole model, so it stands alone");
            return self.scanner.error(offset, message);
        }
        if name.eq_ignore_ascii_case(AVERAGE) {
            let message =
                format!("{AVERAGE}(A; B) stands for several models, and one is needed here");
            return self.scanner.error(offset, message);
        }
        if is_only_added(name) {
            return self.only_added(offset, name);
        }
        let names = signatures().flat_map(|signature| signature.names);
        let known: Vec<&str> = names
            .copied()
            .chain(Units::ALL.map(Units::keyword))
            .chain([LOGS])
            .collect();
        self.scanner.unknown(offset, "term", name, &known)
    }

    fn count_term(&mut self, offset: usize) -> Result<()> {
        self.term_count += 1;
        if self.term_count > MOST_TERMS {
            return Err(self.scanner.error(offset, too_many_terms()));
        }
        Ok(())
    }

    /// Reads what follows the name, at `offset`, of a family.
    fn term<F: Declared + ?Sized>(&mut self, family: &'static F, offset: usize) -> Result<Term<F>> {
        self.count_term(offset)?;
        let mut arguments = Arguments::default();
        if self.scanner.eat("(") && !self.scanner.eat(")") {
            self.first_argument(family.signature(), &mut arguments)?;
            self.further_arguments(family.signature(), &mut arguments)?;
        }
        self.build(family, offset, &arguments)
    }

    /// Reads what follows the name of a family that switches from one kernel to another.
    fn switch(&mut self, family: &'static dyn kernel::Family, offset: usize) -> Result<Kernel> {
        self.count_term(offset)?;
        let signature = family.signature();
        if !self.scanner.eat("(") {
            let name = signature.names[0];
            let message = format!("{name} needs two terms, as in {}", signature.example);
            return Err(self.scanner.error(offset, message));
        }
        let before = self.sum()?;
        self.scanner.expect(",")?;
        let after = self.sum()?;
        let mut arguments = Arguments::default();
        self.further_arguments(signature, &mut arguments)?;
        let term = self.build(family, offset, &arguments)?;
        Ok(Kernel::Change(term, Box::new([before, after])))
    }

    /// With no name, it is for the family's first parameter.
    fn first_argument(&mut self, signature: &Signature, arguments: &mut Arguments) -> Result<()> {
        match signature.params.first() {
            Some(first) if self.scanner.peek_word().is_none() => {
                self.argument_value(first.name, self.scanner.offset(), arguments)
            }
            _ => self.named_argument(signature, arguments),
        }
    }

    /// Reads up to and including the closing bracket.
    fn further_arguments(
        &mut self,
        signature: &Signature,
        arguments: &mut Arguments,
    ) -> Result<()> {
        while !self.scanner.eat(")") {
            if !self.scanner.eat(",") {
                return Err(self.scanner.unexpected("',' or ')'"));
            }
            self.named_argument(signature, arguments)?;
        }
        Ok(())
    }

    fn named_argument(&mut self, signature: &Signature, arguments: &mut Arguments) -> Result<()> {
        let offset = self.scanner.offset();
        let word = self.scanner.expect_word("a parameter's name")?;
        let name = word.to_lowercase();
        let params = signature.params.iter().map(|param| param.name);
        let known: Vec<&str> = params.chain([ON, SHARED]).collect();
        if !known.contains(&name.as_str()) {
            let kind = format!("{} parameter", signature.names[0]);
            return Err(self.scanner.unknown(offset, &kind, word, &known));
        }
        expect_assignment(&mut self.scanner)?;
        self.argument_value(&name, offset, arguments)
    }

    /// Reads the value of the argument that starts at `offset`.
    fn argument_value(
        &mut self,
        name: &str,
        offset: usize,
        arguments: &mut Arguments,
    ) -> Result<()> {
        if arguments.named(name).is_some() || (name == ON && arguments.on.is_some()) {
            return Err(self.given_twice(offset, name));
        }
        match name {
            ON => arguments.on = Some(self.input_list()?),
            SHARED => arguments.shared = self.boolean(name, offset)?,
            _ => {
                let argument = Argument::read(&mut self.scanner, name, offset)?;
                arguments.params.push(argument);
            }
        }
        if self.scanner.sees("..") {
            let hint =
                format!("write {name}~LOW..HIGH for bounds; a range of degrees is for compare");
            return Err(self.scanner.error(offset, hint));
        }
        Ok(())
    }

    fn given_twice(&self, offset: usize, name: &str) -> Error {
        self.scanner.error(offset, format!("{name} is given twice"))
    }

    fn boolean(&mut self, name: &str, offset: usize) -> Result<bool> {
        let word = self.scanner.word().unwrap_or_default().to_lowercase();
        word.parse().map_err(|_| {
            let message = format!("{name} must be true or false");
            self.scanner.error(offset, message)
        })
    }

    /// One input, or several in square brackets.
    fn input_list(&mut self) -> Result<Vec<usize>> {
        if !self.scanner.eat("[") {
            return Ok(vec![self.input(&[])?]);
        }
        let mut chosen = vec![self.input(&[])?];
        while self.scanner.eat(",") {
            chosen.push(self.input(&chosen)?);
        }
        self.scanner.expect("]")?;
        Ok(chosen)
    }

    /// An input that is not yet among `chosen`.
    fn input(&mut self, chosen: &[usize]) -> Result<usize> {
        let offset = self.scanner.offset();
        let name = match self.scanner.quoted()? {
            Some(name) => name,
            None => self.scanner.expect_word("an input's name")?.to_owned(),
        };
        match find_input_or_x(self.inputs, &name, Case::Insensitive) {
            Some(input) if chosen.contains(&input) => Err(self.given_twice(offset, &name)),
            Some(input) => Ok(input),
            None => Err(unknown_input(&self.scanner, offset, &name, self.inputs)),
        }
    }

    fn build<F: Declared + ?Sized>(
        &self,
        family: &'static F,
        offset: usize,
        arguments: &Arguments,
    ) -> Result<Term<F>> {
        let on = match &arguments.on {
            Some(on) => on.clone(),
            None => default_inputs(family, self.inputs),
        };
        let owner = family.signature().names[0];
        if family.reads_category() && categories(self.inputs).is_empty() {
            return Err(needs_groups(owner));
        }
        let of_kind = |&input: &usize| objection_to_kind(family, &self.inputs[input]);
        let objection = objection_to_inputs(family, &on).or_else(|| on.iter().find_map(of_kind));
        if let Some(objection) = objection {
            return Err(self.scanner.error(offset, objection));
        }
        let is_on_time = on.iter().any(|&input| self.inputs[input].is_time());
        build_term(family, on, arguments.shared, &mut |descriptor, group| {
            let Some(argument) = arguments.named(descriptor.name) else {
                return Ok(());
            };
            self.assign(argument, owner, group)?;
            let is_time = is_on_time && descriptor.role.has_input_units();
            argument.check(&self.scanner, owner, descriptor.role, is_time)
        })
    }

    /// Gives each parameter of one name its own rule, or all of them the only one.
    fn assign(&self, argument: &Argument, owner: &str, group: &mut [Param]) -> Result<()> {
        let given = argument.rules.len();
        if given != 1 && given != group.len() {
            let wanted = counted(group.len(), "value");
            let message = format!("{owner}.{} takes {wanted} here, not {given}", argument.name);
            return Err(self.scanner.error(argument.offset, message));
        }
        for (param, rule) in group.iter_mut().zip(argument.rules.iter().cycle()) {
            param.rewrite(*rule);
        }
        Ok(())
    }
}

fn is_only_added(name: &str) -> bool {
    name.eq_ignore_ascii_case(LOGS)
        || Units::of_keyword(name).is_some()
        || likelihood::family(name).is_some()
}
