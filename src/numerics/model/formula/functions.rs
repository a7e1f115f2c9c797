//! The functions and operators of a formula, each with its derivatives.
//!
//! A new function, of one argument or of two, is one entry in [`FUNCTIONS`].

use std::f64::consts::{FRAC_2_SQRT_PI, LN_10, PI};

/// How an expression depends on a set of parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    Constant,
    /// a + Σ bⱼ θⱼ
    Linear,
    Nonlinear,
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
    pub value: fn(f64) -> f64,
    pub derivative: fn(f64) -> f64,
    /// That of f, from that of a.
    pub dependence: fn(Dependence) -> Dependence,
}

/// f(a, b)
#[derive(Debug)]
pub struct Binary {
    pub value: fn(f64, f64) -> f64,
    /// ∂f/∂a and ∂f/∂b, each given a, b and f.
    pub partials: [fn(f64, f64, f64) -> f64; 2],
    /// That of f, from those of a and b.
    pub dependence: fn(Dependence, Dependence) -> Dependence,
}

/// What a formula can call, by name.
pub static FUNCTIONS: &[(&str, Function)] = &[
    ("exp", unary(f64::exp, f64::exp)),
    ("log", unary(f64::ln, f64::recip)),
    ("log10", unary(f64::log10, |a| 1.0 / (a * LN_10))),
    ("sqrt", unary(f64::sqrt, |a| 0.5 / a.sqrt())),
    ("abs", unary(f64::abs, f64::signum)),
    ("sin", unary(f64::sin, f64::cos)),
    ("cos", unary(f64::cos, |a| -a.sin())),
    ("tan", unary(f64::tan, |a| a.cos().powi(-2))),
    ("atan", unary(f64::atan, |a| 1.0 / (1.0 + a * a))),
    ("tanh", unary(f64::tanh, |a| a.cosh().powi(-2))),
    ("erf", unary(libm::erf, |a| FRAC_2_SQRT_PI * (-a * a).exp())),
];

/// Names that stand for numbers, unless an input has them.
pub const CONSTANTS: &[(&str, f64)] = &[("pi", PI)];

pub static NEGATE: Function = Function::Unary(Unary {
    value: |a| -a,
    derivative: |_| -1.0,
    dependence: |a| a,
});

pub static ADD: Function = Function::Binary(Binary {
    value: |a, b| a + b,
    partials: [|_, _, _| 1.0, |_, _, _| 1.0],
    dependence: Dependence::max,
});

pub static MULTIPLY: Function = Function::Binary(Binary {
    value: |a, b| a * b,
    partials: [|_, b, _| b, |a, _, _| a],
    dependence: |a, b| match (a, b) {
        (Dependence::Constant, other) | (other, Dependence::Constant) => other,
        _ => Dependence::Nonlinear,
    },
});

pub static DIVIDE: Function = Function::Binary(Binary {
    value: |a, b| a / b,
    partials: [|_, b, _| b.recip(), |_, b, quotient| -quotient / b],
    dependence: |a, b| a.max(nonlinear(b)),
});

pub static POWER: Function = Function::Binary(Binary {
    value: |a, b| if b == 2.0 { a * a } else { a.powf(b) },
    partials: [
        |a, b, _| b * a.powf(b - 1.0),
        // aᵇ ln a → 0 as a → 0.
        |a, _, power| if power == 0.0 { 0.0 } else { power * a.ln() },
    ],
    dependence: |a, b| nonlinear(a.max(b)),
});

/// A nonlinear function of one argument.
const fn unary(value: fn(f64) -> f64, derivative: fn(f64) -> f64) -> Function {
    Function::Unary(Unary {
        value,
        derivative,
        dependence: nonlinear,
    })
}

/// The dependence of a nonlinear function of `argument`.
fn nonlinear(argument: Dependence) -> Dependence {
    match argument {
        Dependence::Constant => Dependence::Constant,
        Dependence::Linear | Dependence::Nonlinear => Dependence::Nonlinear,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_derivative(name: &str, stated: f64, function: impl Fn(f64) -> f64, at: f64) {
        let step = 1e-6;
        let difference = (function(at + step) - function(at - step)) / (2.0 * step);
        assert!((stated / difference - 1.0).abs() < 1e-7, "{name} at {at}");
    }

    fn check_unary(name: &str, f: &Unary) {
        for a in [0.3, 1.2] {
            assert_derivative(name, (f.derivative)(a), f.value, a);
        }
    }

    fn check_binary(name: &str, f: &Binary) {
        for (a, b) in [(0.3, 1.7), (1.2, 2.0)] {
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
