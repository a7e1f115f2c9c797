//! A function of a model's parameters, such as `ln(2)/k`, in the grammar of a formula.

use super::definition::Model;
use super::formula::{
    Names, Source, Step, Tape, constant, plain_word, read_expression, subscripted,
};
use super::ids::{NamedParam, ParamId};
use super::limits::MOST_EXPRESSION_STEPS;
use super::literal::find_input_or_x;
use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::numerics::data::{Points, Variable};
use crate::numerics::math::{Matrix, Vector};
use crate::numerics::param::Role;
use crate::text::Case;

/// Of the parameters that an ambiguous name may stand for.
const MOST_LISTED: usize = 6;

/// It can be evaluated on any model of the structure that it was read against.
#[derive(Clone, Debug)]
pub struct Expression {
    /// It numbers the parameters as [`Model::params`] does.
    tape: Tape,
    reads: Vec<ParamId>,
}

impl Expression {
    /// A name is a parameter's full one, such as `rbf.length`, or its short one where that is unambiguous.
    ///
    /// It may also name the `earlier` expressions, which hide any parameter of the same short name.
    /// A name that has a value for each group stands for that of the group with this label, if one is given.
    pub fn parse(
        text: &str,
        model: &Model,
        earlier: &[(&str, &Self)],
        label: Option<&str>,
    ) -> Result<Self> {
        let mut scanner = Scanner::of("formula", text);
        let mut names = ModelNames {
            inputs: &model.inputs,
            params: model.named_params(),
            earlier,
            label,
        };
        let tape = read_expression(&mut scanner, &mut names)?;
        scanner.expect_end("an operator or the end")?;
        let is_read = |index: usize| tape.sources().any(|source| source == Source::Param(index));
        let read = (0..names.params.len()).filter(|&index| is_read(index));
        let reads = read.map(|index| names.params[index].id).collect();
        Ok(Self { tape, reads })
    }

    /// The parameters that it depends on, fixed ones too, in the model's order.
    pub fn reads(&self) -> &[ParamId] {
        &self.reads
    }

    /// It is not finite where the expression has no value.
    pub fn value(&self, model: &Model) -> f64 {
        self.tape.values(&values_of(model), &Points::zeros(1, 0))[0]
    }

    /// Its derivative by each learned value, in their order and in their own units.
    pub fn gradient(&self, model: &Model) -> Vector {
        let learned = model
            .params()
            .enumerate()
            .filter(|(_, param)| param.learned);
        let row = self.derivatives(model, learned.map(|(index, _)| index).collect());
        Vector::from_column_slice(row.as_slice())
    }

    /// As a row, its derivative by each of the formula's parameters, whether or not that is learned.
    pub fn gradient_in_formula(&self, model: &Model) -> Matrix {
        let count = model.mean.as_ref().map_or(0, |mean| mean.params.len());
        self.derivatives(model, (0..count).collect())
    }

    fn derivatives(&self, model: &Model, params: Vec<usize>) -> Matrix {
        let chosen: Vec<Source> = params.into_iter().map(Source::Param).collect();
        let nowhere = Points::zeros(1, 0);
        let (_, row) = (self.tape).with_jacobian(&values_of(model), &nowhere, &chosen);
        row
    }
}

fn values_of(model: &Model) -> Vec<f64> {
    model.params().map(|param| param.value).collect()
}

struct ModelNames<'a> {
    inputs: &'a [Variable],
    params: Vec<NamedParam<'a>>,
    earlier: &'a [(&'a str, &'a Expression)],
    label: Option<&'a str>,
}

impl Names for ModelNames<'_> {
    fn has_times(&self) -> bool {
        self.inputs.iter().any(Variable::is_time)
    }

    fn read(&mut self, scanner: &mut Scanner, tape: &mut Tape) -> Result<usize> {
        let offset = scanner.offset();
        let name = match scanner.quoted()? {
            Some(name) => name,
            None => self.take_name(scanner).to_owned(),
        };
        let name = self.in_group(name);
        if let Some((_, expression)) = self.earlier.iter().rfind(|(known, _)| *known == name) {
            if tape.steps().len() + expression.tape.steps().len() > MOST_EXPRESSION_STEPS {
                return Err(scanner.error(offset, "the formula is too long"));
            }
            return Ok(tape.append(&expression.tape));
        }
        let step = match (&self.matching(&name)[..], constant(&name)) {
            (&[index], _) => Step::Read(Source::Param(index)),
            ([], Some(value)) => Step::Number(value),
            ([], None) => return Err(self.unknown(&name, scanner, offset)),
            (several, _) => {
                let listed = several.iter().take(MOST_LISTED);
                let names: Vec<&str> = listed.map(|&i| &*self.params[i].name).collect();
                let message = format!("'{name}' is ambiguous; write {}", names.join(" or "));
                return Err(scanner.error(offset, message));
            }
        };
        Ok(tape.push(step))
    }
}

impl ModelNames<'_> {
    /// The name with the group's label, if that names something.
    fn in_group(&self, name: String) -> String {
        let own = self.label.map(|label| subscripted(&name, label));
        let is_known = |own: &String| {
            self.earlier.iter().any(|(known, _)| known == own) || !self.matching(own).is_empty()
        };
        own.filter(is_known).unwrap_or(name)
    }

    /// Consumes `length`, `rbf.length`, `curve.a.spread` or `rbf.length[temp]`.
    fn take_name<'text>(&self, scanner: &mut Scanner<'text>) -> &'text str {
        let start = scanner.offset();
        scanner.take(plain_word(scanner).map_or(0, str::len));
        let mut ahead = scanner.clone();
        while ahead.eat(".")
            && let Some(member) = plain_word(&ahead)
        {
            ahead.take(member.len());
            *scanner = ahead.clone();
        }
        // An input's name may have brackets of its own, so the known subscripts are tried first.
        let known = self.params.iter().map(|named| subscript(&named.name));
        let known = known
            .filter(|known| scanner.sees(known))
            .map(str::len)
            .max();
        let any = scanner.rest().find(']').filter(|_| scanner.sees("["));
        if let Some(length) = known
            .filter(|&length| length > 0)
            .or(any.map(|end| end + 1))
        {
            scanner.take(length);
        }
        scanner.since(start)
    }

    /// The indices of the parameters that `name` may stand for. A formula's own hides the others.
    fn matching(&self, name: &str) -> Vec<usize> {
        let is_match = |&index: &usize| {
            let full = &*self.params[index].name;
            let stem = &full[..full.len() - subscript(full).len()];
            [full, stem, short(full), short(stem)].contains(&name)
        };
        let found: Vec<usize> = (0..self.params.len()).filter(is_match).collect();
        let is_formulas = |&&index: &&usize| matches!(self.params[index].param.role, Role::Free);
        let own: Vec<usize> = found.iter().filter(is_formulas).copied().collect();
        if own.is_empty() { found } else { own }
    }

    fn unknown(&self, name: &str, scanner: &Scanner, offset: usize) -> Error {
        let usual = |named: &'_ NamedParam| match named.param.role {
            Role::Free if !name.contains('.') => short(&named.name).to_owned(),
            _ => named.name.clone(),
        };
        let of_model: Vec<String> = self.params.iter().map(usual).collect();
        let mut known: Vec<&str> = of_model.iter().map(String::as_str).collect();
        known.extend(self.earlier.iter().map(|(name, _)| *name));
        if find_input_or_x(self.inputs, name, Case::Sensitive).is_some() {
            let known = known.join(", ");
            let message = format!("'{name}' is an input, and not a parameter; choose from {known}");
            return scanner.error(offset, message);
        }
        match known.iter().find(|known| short(known) == short(name)) {
            Some(of_another_term) => {
                scanner.unknown_like(offset, "parameter", name, of_another_term)
            }
            None => scanner.unknown(offset, "parameter", name, &known),
        }
    }
}

/// `length[temp]` for `rbf.length[temp]`.
fn short(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, short)| short)
}

/// `[temp]` for `rbf.length[temp]`.
fn subscript(name: &str) -> &str {
    &name[name.find('[').unwrap_or(name.len())..]
}
