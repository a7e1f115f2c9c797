//! Guesses that follow from where a parameter stands in its formula, whatever its units.
//!
//! Around each use of a parameter θ lies a largest term of the form c θᵖ. The curve has a visible shape only if that
//! term is comparable with what it meets: the other side of a sum, 1 as the argument of a function, or y as the
//! result. Solving for θ at a random row gives the centre of a peak, its width, or an energy of 10⁻²⁰ J alike.

use super::problem::Problem;
use crate::numerics::data::{Data, Points};
use crate::numerics::math::random::Random;
use crate::numerics::model::{Form, Tape};
use rand::RngExt;

/// "Comparable" is within this factor.
const COMPARABLE: f64 = 5.0;
/// A term that can cancel the other side of its sum at a row is made to, in this share of guesses.
const CANCELLING_SHARE: f64 = 0.85;
/// Otherwise θ is mostly positive, as rates, widths and exponents are.
const NEGATIVE_SHARE: f64 = 0.2;

/// Where a term c θᵖ meets the rest of the formula.
pub struct Junction {
    /// θ
    pub element: usize,
    /// A junction's guess depends on those of a lower order alone.
    pub order: (usize, bool),
    /// The formula has a kink or a jump where the term cancels its partner.
    pub is_break: bool,
    term: Tape,
    partner: Partner,
}

enum Partner {
    /// Another term. The two cancel where the ratio of theirs to this one is `ratio`: −1 in a sum, and 1 in `max`.
    Term {
        tape: Tape,
        ratio: f64,
    },
    /// The term is an argument or an exponent.
    One,
    Reading,
}

/// A row where a feature of the curve may lie, and then a row at its edge.
pub struct Site {
    points: Points,
    reading: f64,
}

impl Site {
    /// The second row is as likely to be near the first as far from it, on a log scale.
    pub fn near(anchor: usize, data: &Data, random: &mut Random) -> Self {
        let rows = data.len();
        let distance = (rows as f64).powf(random.random()) as usize;
        let edge = if random.random_range(0..rows) < anchor {
            anchor.saturating_sub(distance)
        } else {
            (anchor + distance).min(rows - 1)
        };
        Self {
            points: data.x.select_rows(&[anchor, edge]),
            reading: data.y[edge],
        }
    }
}

impl Junction {
    /// Those of one element, less any whose term has a linear parameter to take up its size.
    pub fn all_of(problem: &Problem, element: usize) -> Vec<Self> {
        let tape = problem.tape();
        let mut junctions = Vec::new();
        for reader in tape.steps_reading(problem.source(element)) {
            let top = climb(tape, reader, &FACTORS);
            let term = tape.part(top);
            let is_read = |j: usize| term.sources().any(|source| source == problem.source(j));
            if (0..problem.size()).any(|j| problem.is_linear(j) && is_read(j)) {
                continue;
            }
            let mut push = |partner, order, is_break| {
                junctions.push(Self {
                    element,
                    order,
                    is_break,
                    term: term.clone(),
                    partner,
                });
            };
            if let Some((other, ratio)) = other_side(tape, top) {
                let partner = Partner::Term {
                    tape: tape.part(other),
                    ratio,
                };
                push(partner, (top.max(other), true), is_at_break(tape, top));
            }
            let sum = climb(tape, top, &[Form::Sum, Form::Choice, Form::Negation]);
            match tape.consumer(sum).map(|consumer| &tape.steps()[consumer]) {
                None => push(Partner::Reading, (top, false), false),
                Some(step) => {
                    let is_exponent = step.form() == Some(Form::Power) && step.operands()[1] == sum;
                    if is_exponent || matches!(step.form(), Some(Form::Smooth | Form::Periodic)) {
                        push(Partner::One, (top, false), false);
                    }
                }
            }
        }
        junctions
    }

    /// A value of θ, given the other `values`. It is not finite if there is none.
    pub fn guess(
        &self,
        values: &[f64],
        site: &Site,
        problem: &Problem,
        random: &mut Random,
    ) -> f64 {
        let monomial = self.monomial(values, &site.points, problem);
        let [at_anchor, at_edge] = [0, 1].map(|row| monomial.coefficients[row]);
        let ratio = match &self.partner {
            Partner::Term { tape, ratio } => {
                let partner = tape.values(&problem.all_values(values), &site.points);
                let cancelling = monomial.solve(ratio * partner[0] / at_anchor);
                if cancelling.is_normal() && random.random_bool(CANCELLING_SHARE) {
                    // In K + x, a negative K that cancels a positive x is a pole, and no place.
                    let may_be_pole = site.points.iter().all(|&x| x > 0.0);
                    return if may_be_pole && random.random() {
                        cancelling.abs()
                    } else {
                        cancelling
                    };
                }
                partner[1] / at_edge
            }
            // Where x lies far from zero, it is the change in an argument that shows.
            Partner::One if at_edge != at_anchor && random.random() => {
                (at_edge - at_anchor).recip()
            }
            Partner::One => at_edge.recip(),
            Partner::Reading => site.reading / at_edge,
        };
        let size = monomial.solve(ratio.abs() * COMPARABLE.powf(random.random_range(-1.0..1.0)));
        if random.random_bool(NEGATIVE_SHARE) {
            -size
        } else {
            size
        }
    }

    /// For each of the problem's rows, the θ at which the term cancels its partner there.
    pub fn crossings(&self, values: &[f64], problem: &Problem) -> Vec<f64> {
        let Partner::Term { tape, ratio } = &self.partner else {
            return Vec::new();
        };
        let monomial = self.monomial(values, &problem.data.x, problem);
        let partner = tape.values(&problem.all_values(values), &problem.data.x);
        let pairs = partner.iter().zip(&monomial.coefficients);
        let crossings = pairs.map(|(partner, own)| monomial.solve(ratio * partner / own));
        crossings.filter(|value| value.is_finite()).collect()
    }

    /// From the term's values at θ = 1 and θ = 2.
    fn monomial(&self, values: &[f64], points: &Points, problem: &Problem) -> Monomial {
        let [at_one, at_two] = [1.0, 2.0].map(|value| {
            let mut values = values.to_vec();
            values[self.element] = value;
            self.term.values(&problem.all_values(&values), points)
        });
        let mut powers = at_two
            .iter()
            .zip(&at_one)
            .map(|(two, one)| (two / one).log2());
        Monomial {
            power: powers.find(|power| power.is_finite()).unwrap_or(f64::NAN),
            coefficients: at_one,
        }
    }
}

/// c θᵖ
struct Monomial {
    /// c at each point.
    coefficients: Vec<f64>,
    power: f64,
}

impl Monomial {
    /// The θ with θᵖ = `target`, or NaN.
    fn solve(&self, target: f64) -> f64 {
        target.powf(self.power.recip())
    }
}

/// What keeps a term of the form c θᵖ.
const FACTORS: [Form; 6] = [
    Form::Negation,
    Form::Product,
    Form::Quotient,
    Form::Power,
    Form::Root,
    Form::Fold,
];

/// The last step that is reached from `step` through operations of these forms, but never as an exponent.
fn climb(tape: &Tape, mut step: usize, forms: &[Form]) -> usize {
    while let Some(consumer) = tape.consumer(step) {
        let operation = &tape.steps()[consumer];
        let is_exponent = operation.form() == Some(Form::Power) && operation.operands()[1] == step;
        if is_exponent || !operation.form().is_some_and(|form| forms.contains(&form)) {
            break;
        }
        step = consumer;
    }
    step
}

/// The step that this one is added to or compared with, and the ratio at which they cancel.
fn other_side(tape: &Tape, step: usize) -> Option<(usize, f64)> {
    let operation = &tape.steps()[tape.consumer(step)?];
    let ratio = match operation.form()? {
        Form::Sum => -1.0,
        Form::Choice => 1.0,
        _ => return None,
    };
    let other = operation.operands().iter().find(|&&other| other != step)?;
    Some((*other, ratio))
}

/// Whether the step is the k of `min(x, k)`, `abs(x - k)`, `max(0, b*(x - k))` or `step(x - k)`.
fn is_at_break(tape: &Tape, step: usize) -> bool {
    let form_after = |step: usize| tape.steps()[tape.consumer(step)?].form();
    let sum = tape
        .consumer(step)
        .filter(|_| form_after(step) == Some(Form::Sum));
    let scaled = |sum| climb(tape, sum, &[Form::Negation, Form::Product, Form::Quotient]);
    matches!(
        form_after(sum.map_or(step, scaled)),
        Some(Form::Fold | Form::Choice | Form::Jump)
    )
}
