//! The functions and operators of a formula, each with its derivatives.
//!
//! A new function, of one argument or of two, is one entry in [`FUNCTIONS`].

use crate::numerics::math::distribution::logistic;
use crate::numerics::math::voigt::{voigt, voigt_slopes};
use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10, PI};

/// How an expression depends on a set of parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    Constant,
    /// a + Σ bⱼ θⱼ
    Linear,
    Nonlinear,
}

/// What a function does to its arguments, as far as the analysis of a formula needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Negation,
    Sum,
    Product,
    Quotient,
    Power,
    /// The square root.
    Root,
    /// The absolute value, which has a kink at zero.
    Fold,
    /// One of its two arguments, with a kink where they are equal.
    Choice,
    /// It jumps at zero, and is level elsewhere.
    Jump,
    /// It repeats when its argument grows by 2π.
    Periodic,
    /// Any other. Its shape shows where its argument is of the order of 1.
    Smooth,
}

#[derive(Debug)]
pub enum Function {
    Unary(Unary),
    Binary(Binary),
}

impl Function {
    pub fn arity(&self) -> usize {
        match self {
            Self::Unary(_) => 1,
            Self::Binary(_) => 2,
        }
    }
}

/// f(a)
#[derive(Debug)]
pub struct Unary {
    pub form: Form,
    pub value: fn(f64) -> f64,
    pub derivative: fn(f64) -> f64,
    /// That of f, from that of a.
    pub dependence: fn(Dependence) -> Dependence,
}

/// f(a, b)
#[derive(Debug)]
pub struct Binary {
    pub form: Form,
    pub value: fn(f64, f64) -> f64,
    /// ∂f/∂a and ∂f/∂b, each given a, b and f.
    pub partials: [fn(f64, f64, f64) -> f64; 2],
    /// That of f, from those of a and b.
    pub dependence: fn(Dependence, Dependence) -> Dependence,
}

/// What a formula can call, by name.
pub static FUNCTIONS: &[(&str, Function)] = &[
    ("exp", unary(f64::exp, f64::exp)),
    ("ln", LOGARITHM),
    ("log", LOGARITHM),
    ("log2", unary(f64::log2, |a| 1.0 / (a * LN_2))),
    ("log10", unary(f64::log10, |a| 1.0 / (a * LN_10))),
    ("sqrt", SQUARE_ROOT),
    ("pow", POWER),
    ("abs", ABSOLUTE),
    (
        "min",
        choice(
            least,
            [|a, b, _| f64::from(a <= b), |a, b, _| f64::from(a > b)],
        ),
    ),
    (
        "max",
        choice(
            greatest,
            [|a, b, _| f64::from(a >= b), |a, b, _| f64::from(a < b)],
        ),
    ),
    ("step", of_form(Form::Jump, heaviside, |_| 0.0)),
    ("sin", of_form(Form::Periodic, f64::sin, f64::cos)),
    ("cos", of_form(Form::Periodic, f64::cos, |a| -a.sin())),
    (
        "tan",
        of_form(Form::Periodic, f64::tan, |a| a.cos().powi(-2)),
    ),
    ("asin", unary(f64::asin, |a| (1.0 - a * a).sqrt().recip())),
    ("acos", unary(f64::acos, |a| -(1.0 - a * a).sqrt().recip())),
    ("atan", unary(f64::atan, |a| 1.0 / (1.0 + a * a))),
    ("sinh", unary(f64::sinh, f64::cosh)),
    ("cosh", unary(f64::cosh, f64::sinh)),
    ("tanh", unary(f64::tanh, |a| a.cosh().powi(-2))),
    ("erf", unary(libm::erf, |a| FRAC_2_SQRT_PI * (-a * a).exp())),
    (
        "erfc",
        unary(libm::erfc, |a| -FRAC_2_SQRT_PI * (-a * a).exp()),
    ),
    ("voigt", VOIGT),
];

/// What NumPy, R and spreadsheets call some of them.
const SYNONYMS: &[(&str, &str)] = &[
    ("arcsin", "asin"),
    ("arccos", "acos"),
    ("arctan", "atan"),
    ("power", "pow"),
    ("minimum", "min"),
    ("maximum", "max"),
    ("pmin", "min"),
    ("pmax", "max"),
];

/// The function with this name or synonym, in any case.
pub fn function(name: &str) -> Option<&'static Function> {
    let is_name = |known: &str| known.eq_ignore_ascii_case(name);
    let synonym = SYNONYMS.iter().find(|(synonym, _)| is_name(synonym));
    let is_meant =
        |known: &str| is_name(known) || synonym.is_some_and(|(_, usual)| *usual == known);
    let (_, function) = FUNCTIONS.iter().find(|(known, _)| is_meant(known))?;
    Some(function)
}

/// The number that a name stands for, unless an input has that name.
pub fn constant(name: &str) -> Option<f64> {
    matches!(name, "pi" | "π").then_some(PI)
}

pub const LOGARITHM: Function = unary(f64::ln, f64::recip);
/// An input in its own units, from its logarithm.
pub const ANTILOGARITHM: Function = unary(antilogarithm, f64::exp);
/// A chance that has rounded to 0 or to 1 keeps finite log odds.
pub const LOGIT: Function = unary(
    |p| (short_of_certain(p) / (1.0 - short_of_certain(p))).ln(),
    |p| (short_of_certain(p) * (1.0 - short_of_certain(p))).recip(),
);
pub const LOGISTIC: Function = unary(logistic, |z| logistic(z) * logistic(-z));
pub const SQUARE_ROOT: Function = of_form(Form::Root, f64::sqrt, |a| 0.5 / a.sqrt());
pub const ABSOLUTE: Function = of_form(Form::Fold, f64::abs, f64::signum);

pub const NEGATE: Function = Function::Unary(Unary {
    form: Form::Negation,
    value: |a| -a,
    derivative: |_| -1.0,
    dependence: |a| a,
});

pub const ADD: Function = Function::Binary(Binary {
    form: Form::Sum,
    value: |a, b| a + b,
    partials: [|_, _, _| 1.0, |_, _, _| 1.0],
    dependence: Dependence::max,
});

pub const MULTIPLY: Function = Function::Binary(Binary {
    form: Form::Product,
    value: |a, b| a * b,
    partials: [|_, b, _| b, |a, _, _| a],
    dependence: |a, b| match (a, b) {
        (Dependence::Constant, other) | (other, Dependence::Constant) => other,
        _ => Dependence::Nonlinear,
    },
});

pub const DIVIDE: Function = Function::Binary(Binary {
    form: Form::Quotient,
    value: |a, b| a / b,
    partials: [|_, b, _| b.recip(), |_, b, quotient| -quotient / b],
    dependence: |a, b| a.max(nonlinear(b)),
});

pub const POWER: Function = Function::Binary(Binary {
    form: Form::Power,
    value: |a, b| if b == 2.0 { a * a } else { a.powf(b) },
    partials: [
        |a, b, _| b * if b == 2.0 { a } else { a.powf(b - 1.0) },
        // aᵇ ln a → 0 as a → 0.
        |a, _, power| if power == 0.0 { 0.0 } else { power * a.ln() },
    ],
    dependence: |a, b| nonlinear(a.max(b)),
});

const VOIGT: Function = Function::Binary(Binary {
    form: Form::Smooth,
    value: voigt,
    partials: [
        |u, r, _| voigt_slopes(u, r)[0],
        |u, r, _| voigt_slopes(u, r)[1],
    ],
    dependence: |a, b| nonlinear(a.max(b)),
});

/// A smooth function of one argument.
const fn unary(value: fn(f64) -> f64, derivative: fn(f64) -> f64) -> Function {
    of_form(Form::Smooth, value, derivative)
}

/// A nonlinear function of one argument.
const fn of_form(form: Form, value: fn(f64) -> f64, derivative: fn(f64) -> f64) -> Function {
    Function::Unary(Unary {
        form,
        value,
        derivative,
        dependence: nonlinear,
    })
}

/// A function that gives one of its two arguments.
const fn choice(value: fn(f64, f64) -> f64, partials: [fn(f64, f64, f64) -> f64; 2]) -> Function {
    Function::Binary(Binary {
        form: Form::Choice,
        value,
        partials,
        dependence: |a, b| nonlinear(a.max(b)),
    })
}

/// Unlike `f64::min`, it has no value if either argument has none.
fn least(a: f64, b: f64) -> f64 {
    if a <= b || a.is_nan() { a } else { b }
}

fn greatest(a: f64, b: f64) -> f64 {
    -least(-a, -b)
}

/// eᶻ, or the short decimal number whose logarithm is z, if there is one.
///
/// exp(ln 5) is just below 5, which would put a row at 5 on the wrong side of `step(x - 5)`.
pub fn antilogarithm(z: f64) -> f64 {
    const DIGITS: i32 = 12;
    let value = z.exp();
    let decimals = DIGITS.saturating_sub((z / LN_10).ceil() as i32);
    let shift = 10f64.powi(decimals.saturating_abs());
    let short = if decimals < 0 {
        (value / shift).round() * shift
    } else {
        (value * shift).round() / shift
    };
    if short.ln() == z { short } else { value }
}

/// 0 below zero, and 1 from zero on.
fn heaviside(a: f64) -> f64 {
    if a.is_nan() { a } else { f64::from(a >= 0.0) }
}

/// The dependence of a nonlinear function of `argument`.
fn nonlinear(argument: Dependence) -> Dependence {
    match argument {
        Dependence::Constant => Dependence::Constant,
        Dependence::Linear | Dependence::Nonlinear => Dependence::Nonlinear,
    }
}

fn short_of_certain(chance: f64) -> f64 {
    const RAREST: f64 = 1e-100;
    if (0.0..=1.0).contains(&chance) {
        chance.clamp(RAREST, 1.0 - f64::EPSILON)
    } else {
        chance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_derivative(name: &str, stated: f64, function: impl Fn(f64) -> f64, at: f64) {
        let step = 1e-6;
        let difference = (function(at + step) - function(at - step)) / (2.0 * step);
        assert!((stated - difference).abs() < 1e-7, "{name} at {at}");
    }

    fn check_unary(name: &str, f: &Unary) {
        for a in [0.3, 0.8] {
            assert_derivative(name, (f.derivative)(a), f.value, a);
        }
    }

    fn check_binary(name: &str, f: &Binary) {
        for (a, b) in [(0.3, 1.7), (2.5, 2.0)] {
            let [along_a, along_b] = f.partials.map(|partial| partial(a, b, (f.value)(a, b)));
            assert_derivative(name, along_a, |a| (f.value)(a, b), a);
            assert_derivative(name, along_b, |b| (f.value)(a, b), b);
        }
    }

    #[test]
    fn every_derivative_matches_a_central_difference() {
        let operators = [
            ("-", &NEGATE),
            ("+", &ADD),
            ("*", &MULTIPLY),
            ("/", &DIVIDE),
            ("^", &POWER),
        ];
        let named = FUNCTIONS.iter().map(|(name, function)| (*name, function));
        for (name, function) in named.chain(operators) {
            match function {
                Function::Unary(f) => check_unary(name, f),
                Function::Binary(f) => check_binary(name, f),
            }
        }
    }

    #[test]
    fn every_function_is_documented() {
        let docs = include_str!("../../../../docs/model-language.md");
        let words: Vec<&str> = docs.split([' ', '`', '\n']).collect();
        for (name, _) in FUNCTIONS {
            assert!(words.contains(name), "{name}");
        }
    }
}
