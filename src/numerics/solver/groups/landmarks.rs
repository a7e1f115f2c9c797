//! A few rows that cover the inputs evenly: each is the farthest from those before it (Gonzalez 1985).
//!
//! They depend on the rows alone, so that the evidence is smooth in the parameters.

use crate::numerics::math::column;
use crate::numerics::math::stats::{argmax, min_max};
use crate::numerics::solver::problem::Problem;

/// Up to `count` rows, with distances in ranges of the inputs that the kernel reads.
pub fn of(problem: &Problem, count: usize) -> Vec<usize> {
    let in_ranges = |input: usize| -> Vec<f64> {
        let values = column(problem.x, input);
        let (min, max) = min_max(values);
        let range = (max - min).max(f64::MIN_POSITIVE);
        values.iter().map(|value| (value - min) / range).collect()
    };
    let inputs: Vec<Vec<f64>> = problem.kernel.inputs().into_iter().map(in_ranges).collect();
    let mut nearest = vec![f64::INFINITY; problem.rows()];
    let mut landmarks = Vec::new();
    while landmarks.len() < count {
        let farthest = argmax(nearest.iter().copied());
        if nearest[farthest] == 0.0 {
            break;
        }
        for (row, nearest) in nearest.iter_mut().enumerate() {
            let squares = inputs.iter().map(|x| (x[row] - x[farthest]).powi(2));
            *nearest = nearest.min(squares.sum());
        }
        landmarks.push(farthest);
    }
    landmarks
}
