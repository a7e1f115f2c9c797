//! Monomials, and their expansion in powers of shifted and scaled inputs.

use crate::numerics::kernel::Factor;
use std::cmp::Ordering;

/// The variable u = (x − origin)/unit that stands for one input.
#[derive(Clone, Debug)]
pub struct Frame {
    pub name: String,
    pub origin: f64,
    pub unit: f64,
}

/// Its inputs in rising order, each repeated as often as its power. Monomials sort by degree, then by input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Monomial(Vec<usize>);

impl Ord for Monomial {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0))
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Monomial {
    fn times_power(&self, input: usize, power: i32) -> Self {
        let mut inputs = self.0.clone();
        inputs.extend((0..power).map(|_| input));
        inputs.sort_unstable();
        Self(inputs)
    }

    pub fn at(&self, point: &[f64]) -> f64 {
        self.0.iter().map(|&input| point[input]).product()
    }

    /// Such as `x^2*t`.
    pub fn name(&self, frames: &[Frame]) -> String {
        if self.0.is_empty() {
            return "constant".into();
        }
        let factor = |repeats: &[usize]| {
            let name = &frames[repeats[0]].name;
            match repeats.len() {
                1 => name.clone(),
                power => format!("{name}^{power}"),
            }
        };
        let factors: Vec<String> = self.0.chunk_by(|a, b| a == b).map(factor).collect();
        factors.join("*")
    }
}

/// A product of factors as a sum of monomials in the frames' variables, each with its coefficient.
///
/// Each factor is (a u + b)ᵖ = Σₖ C(p, k) aᵏ bᵖ⁻ᵏ uᵏ.
pub fn expand(factors: &[Factor], frames: &[Frame]) -> Vec<(Monomial, f64)> {
    let mut terms = vec![(Monomial::default(), 1.0)];
    for factor in factors {
        let frame = &frames[factor.input];
        let a = frame.unit / factor.unit;
        let b = (frame.origin - factor.origin) / factor.unit;
        let mut binomial = 1.0;
        let mut expanded = Vec::new();
        for k in 0..=factor.power {
            let share = binomial * a.powi(k) * b.powi(factor.power - k);
            if b != 0.0 || k == factor.power {
                for (monomial, coefficient) in &terms {
                    expanded.push((monomial.times_power(factor.input, k), coefficient * share));
                }
            }
            binomial = binomial * f64::from(factor.power - k) / f64::from(k + 1);
        }
        terms = expanded;
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shifted_square_expands_by_the_binomial_theorem() {
        let square = Factor {
            input: 0,
            power: 2,
            origin: 3.0,
            unit: 2.0,
        };
        let frames = [Frame {
            name: "x".into(),
            origin: 0.0,
            unit: 1.0,
        }];
        let terms = expand(&[square], &frames).into_iter();
        let named: Vec<_> = terms
            .map(|(monomial, value)| (monomial.name(&frames), value))
            .collect();
        let expected = [("constant", 2.25), ("x", -1.5), ("x^2", 0.25)];
        assert_eq!(
            named,
            expected.map(|(name, value)| (name.to_owned(), value))
        );
    }
}
