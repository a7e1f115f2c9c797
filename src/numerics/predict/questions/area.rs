//! ∫ f dx = ∫ f · (dx/du) du by Simpson's rule in u, the input on the model's scale. It is a linear functional.

use super::answer::Answers;
use super::asker::Asker;
use crate::error::{Message, Result, Warning, WarningKind};

/// A panel is two steps of the rule.
const PANELS_PER_DETAIL: f64 = 3.0;
const FEWEST_PANELS: usize = 200;
/// The variance needs the covariance of all the nodes, which grows as the square of this.
const MOST_PANELS: usize = 1500;

pub fn area(asker: &Asker, from: f64, to: f64) -> Result<Answers> {
    // This refuses an end at which the curve has no value.
    asker.means(&[from, to])?;
    let input = asker.input();
    let length = input.to_model(to) - input.to_model(from);
    let details = length.abs() / asker.detail();
    let panels = ((PANELS_PER_DETAIL * details) as usize).clamp(FEWEST_PANELS, MOST_PANELS);
    let steps = 2 * panels;

    let nodes = asker.spaced(from, to, steps + 1);
    let coefficient = |(node, &x): (usize, &f64)| {
        let dx_du = input.transform.inverse_derivative(input.to_model(x));
        simpson_weight(node, steps) * length / steps as f64 * dx_du
    };
    let coefficients = nodes.iter().enumerate().map(coefficient).collect();
    let answer = asker.linear_functional("area", 1, &nodes, coefficients)?;

    let mut answers = Answers::one(answer, asker.extrapolation(&[from, to]));
    if details > panels as f64 {
        let message = Message::new("the curve has more detail than the sum resolves")
            .advice("ask for shorter stretches");
        answers
            .warnings
            .push(Warning::new(WarningKind::Approximate, message));
    }
    Ok(answers)
}

/// (1, 4, 2, 4, …, 2, 4, 1)/3
fn simpson_weight(node: usize, steps: usize) -> f64 {
    if node == 0 || node == steps {
        1.0 / 3.0
    } else if node % 2 == 1 {
        4.0 / 3.0
    } else {
        2.0 / 3.0
    }
}
