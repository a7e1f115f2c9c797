//! From model text to a [`Model`].

use super::rules::Argument;
use super::scanner::Scanner;
use super::{Formula, Model};
use crate::error::{Error, Result};
use crate::numerics::data::continuous;
use crate::numerics::data::{Variable, find_input};
use crate::numerics::kernel::{self, FAMILIES, Form, Kernel};
use crate::numerics::likelihood::{self, LIKELIHOODS};
use crate::numerics::param::{Arity, Descriptor, Param, Role, Written};
use crate::numerics::term::{Declared, Signature, Term};
use crate::text::{counted, grouped};

const MOST_TERMS: usize = 256;
const MOST_WEIGHTS: usize = 5000;
const HIGHEST_POWER: f64 = 64.0;

struct Parser<'a> {
    scanner: Scanner<'a>,
    inputs: &'a [Variable],
    terms: usize,
}

/// What stands between a term's brackets, apart from a changepoint's two sides.
#[derive(Default)]
struct Arguments {
    values: Vec<Argument>,
    on: Option<Vec<usize>>,
    shared: bool,
}

pub fn model(text: &str, inputs: &[Variable], has_error_bars: bool) -> Result<Model> {
    let mut parser = Parser {
        scanner: Scanner::new(text),
        inputs,
        terms: 0,
    };
    let (mut mean, mut noise, mut addends) = (None, None, Vec::new());
    loop {
        let (place, mut ahead) = (parser.scanner.place(), parser.scanner.clone());
        let word = ahead.word().unwrap_or_default();
        let repeated = if word.eq_ignore_ascii_case("mean") {
            parser.scanner = ahead;
            Some(
                mean.replace(Formula::parse(&mut parser.scanner, inputs)?)
                    .is_some(),
            )
        } else if let Some(family) = likelihood::family(word) {
            parser.scanner = ahead;
            Some(
                noise
                    .replace(parser.term(family, place, false)?.0)
                    .is_some(),
            )
        } else {
            addends.push(parser.product()?);
            None
        };
        if repeated == Some(true) {
            return Err(parser
                .scanner
                .error(place, "a model has at most one mean and one noise term"));
        }
        if repeated.is_some() && parser.scanner.rest().starts_with(['*', '^']) {
            return Err(parser.only_added(place, word));
        }
        if !parser.scanner.eat("+") {
            break;
        }
    }
    if !parser.scanner.rest().is_empty() {
        return Err(parser.scanner.unexpected("'+', '*' or the end"));
    }
    let noise_implied = noise.is_none() && !has_error_bars;
    let implied = if has_error_bars {
        likelihood::ERROR_BARS
    } else {
        likelihood::GAUSSIAN
    };
    let likelihood = match noise {
        Some(noise) => noise,
        None => parser.build(implied, 0, Arguments::default())?,
    };
    let mut kernel = Kernel::sum(addends);
    kernel.settle_scales();
    Ok(Model {
        inputs: inputs.to_vec(),
        mean,
        level: 0.0,
        kernel,
        likelihood,
        noise_implied,
    })
}

impl Parser<'_> {
    fn only_added(&self, place: usize, name: &str) -> Error {
        self.scanner.error(
            place,
            format!("{name} can only be added to the whole model, outside brackets and products"),
        )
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
        let place = self.scanner.place();
        match self.scanner.unsigned() {
            Some(1.0) => Ok(base),
            Some(power) if power.fract() == 0.0 && (2.0..=HIGHEST_POWER).contains(&power) => {
                Ok(Kernel::Power(Box::new(base), power as u32))
            }
            _ => Err(self.scanner.error(
                place,
                format!("a power must be a whole number from 1 to {HIGHEST_POWER}"),
            )),
        }
    }

    fn atom(&mut self) -> Result<Kernel> {
        if self.scanner.eat("(") {
            let inner = self.sum()?;
            return self.scanner.expect(")").map(|()| inner);
        }
        let place = self.scanner.place();
        let name = self
            .scanner
            .word()
            .ok_or_else(|| self.scanner.unexpected("a term such as rbf"))?;
        match kernel::family(name) {
            Some(family) => Ok(
                match self.term(family, place, matches!(family.form, Form::Changepoint))? {
                    (term, Some(sides)) => Kernel::Change(term, Box::new(sides)),
                    (term, None) => Kernel::Term(term),
                },
            ),
            None if name.eq_ignore_ascii_case("auto") => Err(self
                .scanner
                .error(place, "auto chooses the whole model, so it stands alone")),
            None if !name.eq_ignore_ascii_case("mean") && likelihood::family(name).is_none() => {
                let known: Vec<&str> = FAMILIES
                    .iter()
                    .flat_map(|family| family.signature.names)
                    .chain(
                        LIKELIHOODS
                            .iter()
                            .flat_map(|family| family.signature().names),
                    )
                    .copied()
                    .chain(["mean"])
                    .collect();
                Err(self.scanner.unknown(place, "term", name, &known))
            }
            _ => Err(self.only_added(place, name)),
        }
    }

    /// Reads what follows a family's name.
    fn term<F: Declared + ?Sized>(
        &mut self,
        family: &'static F,
        place: usize,
        has_sides: bool,
    ) -> Result<(Term<F>, Option<[Kernel; 2]>)> {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            return Err(self.scanner.error(
                place,
                format!("the model is over the limit of {MOST_TERMS} terms"),
            ));
        }
        let (mut arguments, mut sides) = (Arguments::default(), None);
        let open = self.scanner.eat("(");
        if has_sides {
            if !open {
                return Err(self.scanner.error(
                    place,
                    format!(
                        "changepoint needs two terms, as in {}",
                        family.signature().example
                    ),
                ));
            }
            let before = self.sum()?;
            self.scanner.expect(",")?;
            sides = Some([before, self.sum()?]);
        }
        let mut first = sides.is_none();
        while open && !self.scanner.eat(")") {
            if !first && !self.scanner.eat(",") {
                return Err(self.scanner.unexpected("',' or ')'"));
            }
            self.argument(family.signature(), first, &mut arguments)?;
            first = false;
        }
        Ok((self.build(family, place, arguments)?, sides))
    }

    fn argument(
        &mut self,
        family: &Signature,
        first: bool,
        arguments: &mut Arguments,
    ) -> Result<()> {
        let place = self.scanner.place();
        let name = match self.scanner.word() {
            None if first => family.params[0].name.to_owned(),
            None => return Err(self.scanner.unexpected("a parameter's name")),
            Some(word) => {
                let known: Vec<&str> = family
                    .params
                    .iter()
                    .map(|param| param.name)
                    .chain(["on", "shared"])
                    .collect();
                if !known.contains(&word.to_lowercase().as_str()) {
                    return Err(self.scanner.unknown(
                        place,
                        &format!("{} parameter", family.names[0]),
                        word,
                        &known,
                    ));
                }
                if !self.scanner.rest().starts_with('~') {
                    self.scanner.expect("=")?;
                }
                word.to_lowercase()
            }
        };
        match name.as_str() {
            "on" if arguments.on.is_none() => arguments.on = Some(self.input_list()?),
            "shared" => {
                let answer = self
                    .scanner
                    .word()
                    .and_then(|word| word.to_lowercase().parse().ok());
                arguments.shared = answer
                    .ok_or_else(|| self.scanner.error(place, "shared must be true or false"))?;
            }
            _ if name == "on" || arguments.values.iter().any(|earlier| earlier.name == name) => {
                return Err(self.scanner.error(place, format!("{name} is given twice")));
            }
            _ => arguments
                .values
                .push(Argument::new(&name, place).read(&mut self.scanner)?),
        }
        if self.scanner.rest().starts_with("..") {
            let hint =
                format!("write {name}~LOW..HIGH for bounds; a range of degrees is for compare");
            return Err(self.scanner.error(place, hint));
        }
        Ok(())
    }

    fn input_list(&mut self) -> Result<Vec<usize>> {
        let (bracketed, mut chosen) = (self.scanner.eat("["), Vec::new());
        let names: Vec<&str> = self
            .inputs
            .iter()
            .map(|input| input.name.as_str())
            .collect();
        loop {
            let place = self.scanner.place();
            let name = self
                .scanner
                .quoted()?
                .or_else(|| self.scanner.word().map(String::from));
            let name = name.ok_or_else(|| self.scanner.unexpected("an input's name"))?;
            let input = find_input(self.inputs, &name, |a, b| a == b)
                .or_else(|| {
                    find_input(self.inputs, &name, |a, b| {
                        a.to_lowercase() == b.to_lowercase()
                    })
                })
                .or((name == "x" && names.len() == 1).then_some(0))
                .ok_or_else(|| self.scanner.unknown(place, "input", &name, &names))?;
            if chosen.contains(&input) {
                return Err(self.scanner.error(place, format!("{name} is given twice")));
            }
            chosen.push(input);
            if !bracketed {
                return Ok(chosen);
            }
            if !self.scanner.eat(",") {
                return self.scanner.expect("]").map(|()| chosen);
            }
        }
    }

    fn build<F: Declared + ?Sized>(
        &self,
        family: &'static F,
        place: usize,
        arguments: Arguments,
    ) -> Result<Term<F>> {
        let single = family.is_along_one_input();
        let inputs = arguments.on.unwrap_or_else(|| {
            (0..if single {
                1
            } else {
                continuous(self.inputs).len()
            })
                .collect()
        });
        if single && inputs.len() > 1 {
            return Err(self.scanner.error(
                place,
                format!("{} works along one input", family.signature().names[0]),
            ));
        }
        let mut term = Term {
            family,
            shared: arguments.shared && inputs.len() > 1,
            inputs,
            params: Vec::new(),
        };
        for descriptor in family.signature().params {
            self.add_params(
                &mut term,
                descriptor,
                arguments
                    .values
                    .iter()
                    .find(|given| given.name == descriptor.name),
            )?;
        }
        if weight_count(&term) > MOST_WEIGHTS as f64 {
            let message = format!(
                "{} is over the limit of {} weights",
                term.name(),
                grouped(MOST_WEIGHTS)
            );
            return Err(self.scanner.error(place, message));
        }
        Ok(term)
    }

    fn add_params<F: Declared + ?Sized>(
        &self,
        term: &mut Term<F>,
        descriptor: &Descriptor,
        given: Option<&Argument>,
    ) -> Result<()> {
        let role = descriptor.role;
        let on_axis = role.is_place() || role.is_distance();
        let count = match descriptor.arity {
            Arity::PerInput if !term.shared || role.is_place() || !role.is_learnable() => {
                term.inputs.len()
            }
            Arity::PerKnot => term.params[0].value as usize,
            _ => 1,
        };
        if let Some(given) =
            given.filter(|given| given.rules.len() != 1 && given.rules.len() != count)
        {
            let (want, got) = (counted(count, "value"), given.rules.len());
            return Err(self.scanner.error(
                given.place,
                format!(
                    "{}.{} takes {want} here, not {got}",
                    term.name(),
                    given.name
                ),
            ));
        }
        let dated = on_axis
            && term
                .inputs
                .iter()
                .any(|&input| self.inputs[input].is_time());
        for k in 0..count {
            let written = given.map_or(Written::default(), |given| {
                given.rules[k.min(given.rules.len() - 1)]
            });
            let input = (on_axis || descriptor.arity == Arity::PerInput).then(|| term.inputs[k]);
            let param = Param::new(descriptor.name, role, descriptor.about, input, written);
            if let Some(given) = given {
                given.check(&self.scanner, &param, term.name(), dated)?;
            }
            term.params.push(param);
        }
        Ok(())
    }
}

/// How many basis functions a term's leading count asks for, worked out before any is made.
fn weight_count<F: Declared + ?Sized>(term: &Term<F>) -> f64 {
    let Some(first) = term.params.first() else {
        return 0.0;
    };
    match first {
        degree if degree.name == "degree" => (1..=term.inputs.len())
            .map(|k| 1.0 + degree.value / k as f64)
            .product::<f64>()
            .round(),
        count if matches!(count.role, Role::Count { .. }) => count.value * term.inputs.len() as f64,
        _ => 0.0,
    }
}

/// One text for each whole number of each range such as `poly(0..17)` or `bumps(count=3..9)`.
pub fn expand_ranges(text: &str) -> Result<Vec<String>> {
    const MOST_MODELS: usize = 1000;
    let counts: Vec<(&str, &str)> = (FAMILIES
        .iter()
        .map(|family| family.signature())
        .chain(LIKELIHOODS.iter().map(|family| family.signature()))
        .filter(|family| matches!(family.params[0].role, Role::Count { .. })))
    .map(|family| (family.names[0], family.params[0].name))
    .collect();
    let (mut texts, mut copied) = (vec![String::new()], 0);
    for (dots, _) in text.match_indices("..") {
        let head = text[..dots]
            .trim_end()
            .trim_end_matches(|c: char| c.is_ascii_digit());
        let tail = text[dots + 2..]
            .trim_start()
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let lead: String = head.split_whitespace().collect::<String>().to_lowercase();
        let leads_a_count = counts.iter().any(|(term, name)| {
            lead.ends_with(&format!("{term}(")) || lead.ends_with(&format!("{name}="))
        });
        let whole = |piece: &str| piece.trim().parse::<usize>().ok().filter(|_| leads_a_count);
        let (Some(from), Some(to)) = (
            whole(&text[head.len()..dots]),
            whole(&text[dots + 2..text.len() - tail.len()]),
        ) else {
            continue;
        };
        if from > to || (to - from).saturating_add(1).saturating_mul(texts.len()) > MOST_MODELS {
            let message = format!(
                "a range must rise, and give at most {} models",
                grouped(MOST_MODELS)
            );
            return Err(Scanner::new(text).error(head.len(), message));
        }
        let between = &text[copied..head.len()];
        texts = texts
            .iter()
            .flat_map(|start| (from..=to).map(move |count| format!("{start}{between}{count}")))
            .collect();
        copied = text.len() - tail.len();
    }
    Ok(texts
        .into_iter()
        .map(|start| start + &text[copied..])
        .collect())
}
