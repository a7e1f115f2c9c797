//! Names that a formula learns as parameters, though something else was probably meant.

use super::definition::Formula;
use super::functions::{Form, function};
use super::ready::{BASELINE, ready_formula};
use super::tape::{Source, Step};
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::data::Variable;
use crate::numerics::model::literal::find_input;
use crate::numerics::model::scanner::quote_name;
use crate::text::{Case, printable, split_unit};

/// Functions whose names are also usual for parameters.
const ALSO_PARAMETERS: [&str; 9] = [
    "min", "max", "pmin", "pmax", "minimum", "maximum", "step", "pow", "power",
];
/// Shorter names differ by one letter on purpose, as `t` and `t0` do.
const SHORTEST_MISSPELT: usize = 4;

/// A learned parameter, with what is needed to judge its name.
struct Suspect<'a> {
    name: &'a str,
    index: usize,
    formula: &'a Formula,
    inputs: &'a [Variable],
}

/// What was probably meant, and how to write it.
type Slip = (String, String);

const SLIPS: [fn(&Suspect) -> Option<Slip>; 8] = [
    base_of_logarithms,
    circle_constant,
    function_without_brackets,
    input_in_another_case,
    x_among_several_inputs,
    misspelt_input,
    product_without_sign,
    ready_formula_in_a_sum,
];

impl Formula {
    pub fn suspect_names(&self, inputs: &[Variable]) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (index, param) in self.params.iter().enumerate().filter(|(_, it)| it.learned) {
            let suspect = Suspect {
                name: &param.name,
                index,
                formula: self,
                inputs,
            };
            if let Some((meant, advice)) = SLIPS.iter().find_map(|slip| slip(&suspect)) {
                let message = Message::new(format!(
                    "{} is fitted as a parameter",
                    printable(&param.name)
                ))
                .when(format!("if {meant} is meant"))
                .advice(advice);
                warnings.push(Warning::new(WarningKind::SuspectName, message));
            }
        }
        warnings
    }
}

/// Whether `name` is one slip of the keyboard from `known`.
pub fn is_misspelling(name: &str, known: &str) -> bool {
    let is_long = |word: &str| word.chars().count() >= SHORTEST_MISSPELT;
    is_long(name) && strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) <= 1
}

impl Suspect<'_> {
    fn is_named(&self, input: usize) -> bool {
        self.formula
            .written
            .sources()
            .any(|source| source == Source::Input(input))
    }

    /// Each step that reads it, with the step that uses the value.
    fn uses(&self) -> impl Iterator<Item = (usize, &Step)> {
        let tape = &self.formula.written;
        let readers = tape.steps_reading(Source::Param(self.index));
        readers.filter_map(|reader| Some((reader, &tape.steps()[tape.consumer(reader)?])))
    }

    fn as_input(&self, input: usize) -> Slip {
        let name = quote_name(&self.inputs[input].name);
        ("the input".into(), format!("write {name}"))
    }
}

/// `e^(-k*x)`, but not the `e^2` of an eccentricity.
fn base_of_logarithms(suspect: &Suspect) -> Option<Slip> {
    let steps = suspect.formula.written.steps();
    let is_base = |(reader, step): (usize, &Step)| match step.operands() {
        &[base, exponent] if step.form() == Some(Form::Power) => {
            base == reader && !matches!(steps[exponent], Step::Number(_))
        }
        _ => false,
    };
    let is_e = matches!(suspect.name, "e" | "E" | "ℯ") && suspect.uses().any(is_base);
    (is_e || suspect.name == "eˣ").then(|| ("2.718…".into(), "write exp(…)".into()))
}

fn circle_constant(suspect: &Suspect) -> Option<Slip> {
    let is_pi = matches!(suspect.name, "Pi" | "PI" | "M_PI" | "π" | "𝜋");
    is_pi.then(|| ("3.141…".into(), "write pi".into()))
}

/// `exp^(-x)` or `sqrt*x`.
fn function_without_brackets(suspect: &Suspect) -> Option<Slip> {
    let name = suspect.name;
    let is_usual = ALSO_PARAMETERS.contains(&&*name.to_lowercase());
    function(name).filter(|_| !is_usual)?;
    Some((
        "the function".into(),
        format!("write {}(…)", name.to_lowercase()),
    ))
}

/// `X` or `Time`, but not the period `T` beside the input `t`.
fn input_in_another_case(suspect: &Suspect) -> Option<Slip> {
    if suspect.name == "X" && suspect.inputs.len() == 1 {
        return Some(suspect.as_input(0));
    }
    let input = find_input(suspect.inputs, suspect.name, Case::Insensitive)?;
    let is_letter = suspect.name.chars().count() == 1;
    (!(is_letter && suspect.is_named(input))).then(|| suspect.as_input(input))
}

/// Only a lone input is called `x`.
fn x_among_several_inputs(suspect: &Suspect) -> Option<Slip> {
    let names: Vec<String> = suspect
        .inputs
        .iter()
        .map(|it| quote_name(&it.name))
        .collect();
    (suspect.name == "x").then(|| ("an input".into(), format!("write {}", names.join(" or "))))
}

fn misspelt_input(suspect: &Suspect) -> Option<Slip> {
    let is_near = |&input: &usize| {
        let (name, _) = split_unit(&suspect.inputs[input].name);
        let is_numbered = suspect.name.trim_end_matches(char::is_numeric) == name;
        is_misspelling(suspect.name, name) && !is_numbered
    };
    let input = (0..suspect.inputs.len()).find(is_near)?;
    Some(suspect.as_input(input))
}

/// `bx`, `ωt` or `πx`, but not the width `dx`, nor the `cx` and `sx` that go with one input of several.
fn product_without_sign(suspect: &Suspect) -> Option<Slip> {
    let (factor, rest) = suspect
        .name
        .split_at(suspect.name.chars().next()?.len_utf8());
    let is_input = rest == "x" || find_input(suspect.inputs, rest, Case::Sensitive).is_some();
    let is_symbol = rest.chars().count() == 1 && !matches!(factor, "d" | "Δ" | "δ");
    let is_product = suspect.inputs.len() == 1 && is_input && is_symbol;
    is_product.then(|| ("a product".into(), format!("write {factor}*{rest}")))
}

/// The `gaussian_peak` of `gaussian_peak + b*x`. A constant is often called `baseline`.
fn ready_formula_in_a_sum(suspect: &Suspect) -> Option<Slip> {
    let name = suspect.name;
    ready_formula(name).filter(|_| name != BASELINE)?;
    let is_added = suspect
        .uses()
        .all(|(_, step)| step.form() == Some(Form::Sum));
    is_added.then(|| {
        (
            "the ready formula".into(),
            format!("write {name} + curve(…)"),
        )
    })
}
