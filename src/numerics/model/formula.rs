//! The user's own mean function: parsed to a list of steps, and differentiated in reverse mode.

use super::rules::{Argument, date, time_unit};
use super::scanner::{Scanner, quote_name};
use crate::error::Result;
use crate::numerics::data::{Points, Variable, find_input};
use crate::numerics::math::Matrix;
use crate::numerics::param::{Param, Prior, Role, Written};
use std::f64::consts::{FRAC_2_SQRT_PI, LN_10, PI};

/// (name, model text) for menus.
pub const READY_FORMULAS: &[(&str, &str)] = &[
    ("exponential decay", "mean(a*exp(-x/tau) + c)"),
    (
        "Gaussian peak",
        "mean(a*exp(-(x - centre)^2/(2*width^2)) + c)",
    ),
    (
        "Lorentzian peak",
        "mean(a/(1 + ((x - centre)/width)^2) + c)",
    ),
    ("logistic", "mean(a/(1 + exp(-(x - centre)/width)) + c)"),
    ("power law", "mean(a*x^b)"),
    ("Michaelis-Menten", "mean(vmax*x/(km + x))"),
    (
        "damped sine",
        "mean(a*exp(-x/tau)*sin(2*pi*x/period + phase) + c)",
    ),
];

const MOST_PARAMS: usize = 256;

/// A name, the function, and its derivative.
type Function = (&'static str, fn(f64) -> f64, fn(f64) -> f64);

const FUNCTIONS: &[Function] = &[
    ("exp", f64::exp, f64::exp),
    ("log", f64::ln, f64::recip),
    ("log10", f64::log10, |x| 1.0 / (x * LN_10)),
    ("sqrt", f64::sqrt, |x| 0.5 / x.sqrt()),
    ("abs", f64::abs, f64::signum),
    ("sin", f64::sin, f64::cos),
    ("cos", f64::cos, |x| -x.sin()),
    ("tan", f64::tan, |x| x.cos().powi(-2)),
    ("atan", f64::atan, |x| 1.0 / (1.0 + x * x)),
    ("tanh", f64::tanh, |x| x.cosh().powi(-2)),
    ("erf", libm::erf, |x| FRAC_2_SQRT_PI * (-x * x).exp()),
];

/// Operands are the places of earlier steps.
#[derive(Clone, Copy, Debug)]
enum Step {
    Number(f64),
    Input(usize),
    Param(usize),
    Negate(usize),
    Add(usize, usize),
    Multiply(usize, usize),
    Divide(usize, usize),
    Power(usize, usize),
    Call(&'static Function, usize),
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub text: String,
    pub params: Vec<Param>,
    steps: Vec<Step>,
}

impl Formula {
    /// Reads `(FORMULA, a~1, b=2)`.
    pub(super) fn parse(scanner: &mut Scanner, inputs: &[Variable]) -> Result<Self> {
        scanner.expect("(")?;
        let start = scanner.place();
        let mut reader = Reader {
            scanner,
            inputs,
            formula: Self {
                text: String::new(),
                params: Vec::new(),
                steps: Vec::new(),
            },
        };
        reader.sum()?;
        let mut formula = reader.formula;
        formula.text = scanner
            .since(start)
            .split(char::is_whitespace)
            .collect::<Vec<_>>()
            .join(" ");
        if formula.params.len() > 1 && !formula.uses_inputs() {
            let names: Vec<String> = inputs.iter().map(|input| quote_name(&input.name)).collect();
            return Err(scanner.error(
                start,
                format!(
                    "this formula names no input; write it in terms of {}",
                    names.join(", ")
                ),
            ));
        }
        while scanner.eat(",") {
            formula.read_argument(scanner, inputs.iter().any(|input| input.is_time()))?;
        }
        if scanner.eat(")") {
            Ok(formula)
        } else {
            Err(scanner.unexpected("an operator, ',' or ')'"))
        }
    }

    fn read_argument(&mut self, scanner: &mut Scanner, dated: bool) -> Result<()> {
        let place = scanner.place();
        let name = scanner
            .word()
            .ok_or_else(|| scanner.unexpected("a parameter's name"))?;
        let Some(index) = self.params.iter().position(|param| param.name == name) else {
            return Err(scanner.error(
                place,
                format!("'{name}' is not a parameter of this formula"),
            ));
        };
        if !scanner.rest().starts_with('~') {
            scanner.expect("=")?;
        }
        let argument = Argument::new(name, place).read(scanner)?;
        if argument.rules.len() > 1 || !self.params[index].written.is_omitted() {
            return Err(scanner.error(place, format!("{name} takes one value, given once")));
        }
        self.params[index] = free_param(name, argument.rules[0]);
        argument.check(scanner, &self.params[index], "mean", dated)
    }

    pub fn uses_inputs(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Input(_)))
    }

    fn run(&self, x: &Points, row: usize, values: &mut Vec<f64>) -> f64 {
        values.clear();
        for step in &self.steps {
            values.push(match *step {
                Step::Number(value) => value,
                Step::Input(input) => x[(row, input)],
                Step::Param(index) => self.params[index].value,
                Step::Negate(a) => -values[a],
                Step::Add(a, b) => values[a] + values[b],
                Step::Multiply(a, b) => values[a] * values[b],
                Step::Divide(a, b) => values[a] / values[b],
                Step::Power(a, b) if values[b] == 2.0 => values[a] * values[a],
                Step::Power(a, b) => values[a].powf(values[b]),
                Step::Call(function, a) => function.1(values[a]),
            });
        }
        values[values.len() - 1]
    }

    pub fn values(&self, x: &Points) -> Vec<f64> {
        let mut scratch = Vec::new();
        (0..x.nrows())
            .map(|row| self.run(x, row, &mut scratch))
            .collect()
    }

    /// The values, and their derivatives with respect to each learned parameter.
    pub fn with_jacobian(&self, x: &Points) -> (Vec<f64>, Matrix) {
        let learned: Vec<usize> = (0..self.params.len())
            .filter(|&index| self.params[index].learned)
            .collect();
        let (mut jacobian, mut values, mut rates) = (
            Matrix::zeros(x.nrows(), learned.len()),
            Vec::new(),
            vec![0.0; self.steps.len()],
        );
        let mut results = Vec::with_capacity(x.nrows());
        for row in 0..x.nrows() {
            results.push(self.run(x, row, &mut values));
            rates.fill(0.0);
            rates[self.steps.len() - 1] = 1.0;
            for (place, step) in self.steps.iter().enumerate().rev() {
                let (rate, value) = (rates[place], values[place]);
                // A factor of exactly 0 wins over an infinite one, as in d/db of (b·x)^½ at x = 0.
                let mut pass = |to: usize, factor: f64| {
                    rates[to] += if rate == 0.0 || factor == 0.0 {
                        0.0
                    } else {
                        rate * factor
                    }
                };
                match *step {
                    Step::Number(_) | Step::Input(_) => {}
                    Step::Param(index) => learned
                        .binary_search(&index)
                        .into_iter()
                        .for_each(|j| jacobian[(row, j)] += rate),
                    Step::Negate(a) => pass(a, -1.0),
                    Step::Add(a, b) => [a, b].into_iter().for_each(|to| pass(to, 1.0)),
                    Step::Multiply(a, b) => [(a, b), (b, a)]
                        .into_iter()
                        .for_each(|(to, other)| pass(to, values[other])),
                    Step::Divide(a, b) => {
                        pass(a, values[b].recip());
                        pass(b, -value / values[b]);
                    }
                    Step::Power(a, b) => {
                        pass(a, values[b] * values[a].powf(values[b] - 1.0));
                        pass(
                            b,
                            if value == 0.0 {
                                0.0
                            } else {
                                value * values[a].ln()
                            },
                        );
                    }
                    Step::Call(function, a) => pass(a, function.2(values[a])),
                }
            }
        }
        (results, jacobian)
    }

    /// Whether the formula is a + Σ bⱼ·(parameter j) in the chosen parameters together.
    pub fn is_linear_in(&self, chosen: &[usize]) -> bool {
        let mut degrees: Vec<u8> = Vec::new();
        for step in &self.steps {
            degrees.push(match *step {
                Step::Number(_) | Step::Input(_) => 0,
                Step::Param(index) => chosen.contains(&index).into(),
                Step::Negate(a) => degrees[a],
                Step::Add(a, b) => degrees[a].max(degrees[b]),
                Step::Multiply(a, b) => (degrees[a] + degrees[b]).min(2),
                Step::Divide(a, b) => (degrees[a] + 2 * degrees[b]).min(2),
                Step::Power(a, b) => 2 * (degrees[a] + degrees[b]).min(1),
                Step::Call(_, a) => 2 * degrees[a].min(1),
            });
        }
        degrees[degrees.len() - 1] < 2
    }
}

/// Its only bounds are those that were written, or that its prior implies.
fn free_param(name: &str, written: Written) -> Param {
    let mut param = Param::new(
        name.to_owned(),
        Role::Free,
        "A parameter of the formula.",
        None,
        written,
    );
    let (low, high) = written.bounds.unwrap_or(param.range);
    let positive = matches!(written.prior, Some(Prior::LogNormal { .. })) && high > 1e-100;
    param.range = (if positive { low.max(1e-100) } else { low }, high);
    param.scale = if param.value.is_normal() {
        0.1 * param.value.abs()
    } else {
        1.0
    };
    param
}

/// Each method reads one level of precedence and returns the place of its result.
struct Reader<'a, 'text> {
    scanner: &'a mut Scanner<'text>,
    inputs: &'a [Variable],
    formula: Formula,
}

impl Reader<'_, '_> {
    fn push(&mut self, step: Step) -> usize {
        self.formula.steps.push(step);
        self.formula.steps.len() - 1
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<usize>) -> Result<usize> {
        self.scanner.enter()?;
        let place = read(self)?;
        self.scanner.leave();
        Ok(place)
    }

    /// A minus is left for the next operand, as its sign.
    fn sum(&mut self) -> Result<usize> {
        let mut left = self.product()?;
        while self.scanner.eat("+") || self.scanner.rest().starts_with('-') {
            let right = self.product()?;
            left = self.push(Step::Add(left, right));
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<usize> {
        let mut left = self.signed()?;
        while self.scanner.rest().starts_with(['*', '/']) {
            let step = if self.scanner.take(1) == "*" {
                Step::Multiply
            } else {
                Step::Divide
            };
            let right = self.signed()?;
            left = self.push(step(left, right));
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<usize> {
        if !self.scanner.eat("+") && self.scanner.eat("-") {
            return self
                .nested(Self::signed)
                .map(|operand| self.push(Step::Negate(operand)));
        }
        let base = self.atom()?;
        if self.scanner.eat("^") || self.scanner.eat("**") {
            return self
                .nested(Self::signed)
                .map(|exponent| self.push(Step::Power(base, exponent)));
        }
        Ok(base)
    }

    fn bracketed(&mut self) -> Result<usize> {
        let inner = self.nested(Self::sum)?;
        self.scanner.expect(")").map(|()| inner)
    }

    fn atom(&mut self) -> Result<usize> {
        let place = self.scanner.place();
        if self.scanner.eat("(") {
            return self.bracketed();
        }
        let dated = self.inputs.iter().any(|input| input.is_time());
        if let Some(seconds) = dated.then(|| date(self.scanner)).flatten() {
            return Ok(self.push(Step::Number(seconds)));
        }
        if let Some(value) = self.scanner.unsigned() {
            let unit = if dated {
                time_unit(self.scanner)?
            } else {
                None
            };
            return Ok(self.push(Step::Number(value * unit.unwrap_or(1.0))));
        }
        let names: Vec<&str> = self
            .inputs
            .iter()
            .map(|input| input.name.as_str())
            .collect();
        let input = |name: &str| find_input(self.inputs, name, |a, b| a == b);
        if let Some(name) = self.scanner.quoted()? {
            let input =
                input(&name).ok_or_else(|| self.scanner.unknown(place, "input", &name, &names))?;
            return Ok(self.push(Step::Input(input)));
        }
        let name = self
            .scanner
            .word()
            .ok_or_else(|| self.scanner.unexpected("a number, a name or '('"))?;
        let step = if self.scanner.eat("(") {
            let known: Vec<&str> = FUNCTIONS.iter().map(|function| function.0).collect();
            let function = FUNCTIONS.iter().find(|function| function.0 == name);
            Step::Call(
                function.ok_or_else(|| self.scanner.unknown(place, "function", name, &known))?,
                self.bracketed()?,
            )
        } else if let Some(input) = input(name).or((name == "x" && names.len() == 1).then_some(0)) {
            Step::Input(input)
        } else if name == "pi" {
            Step::Number(PI)
        } else {
            Step::Param(self.param(name, place)?)
        };
        Ok(self.push(step))
    }

    fn param(&mut self, name: &str, place: usize) -> Result<usize> {
        let params = &mut self.formula.params;
        let index = params
            .iter()
            .position(|param| param.name == name)
            .unwrap_or(params.len());
        if index == MOST_PARAMS {
            return Err(self.scanner.error(
                place,
                format!("the formula is over the limit of {MOST_PARAMS} parameters"),
            ));
        }
        if index == params.len() {
            params.push(free_param(name, Written::default()));
        }
        Ok(index)
    }
}
