//! The changes of a formula's values that leave its curve as it is: signs, turns of a phase, and the labels of like
//! terms. The posterior has a copy of each mode for each of them, and only one copy should be sampled.
//!
//! The formula is not analysed. Each change is tried, and is a symmetry if the curve and the prior stay the same.

use crate::numerics::data::{Data, Points};
use crate::numerics::inference::prior::log_prior;
use crate::numerics::math::random::low_discrepancy;
use crate::numerics::math::stats::rms_about;
use crate::numerics::math::{Vector, column};
use crate::numerics::model::{Formula, Model};
use std::f64::consts::{PI, TAU};

/// Values that differ by less than this share of their size are the same.
const TOLERANCE: f64 = 1e-9;
/// Most changes are ruled out on this many rows.
const FIRST_ROWS: usize = 16;
/// Signs that change together are sought among values that are written within this many of each other.
const FLIP_REACH: usize = 6;
/// Every learned value is set to this, to see which of them play like parts. It is no special point of any function.
const COMMON_VALUE: f64 = 0.83;

/// One value after a change: sign × the value at `source`, plus `shift`, in the formula's own units.
#[derive(Clone, Copy)]
struct Assignment {
    target: usize,
    source: usize,
    sign: f64,
    shift: f64,
}

impl Assignment {
    fn copy(target: usize, source: usize) -> Self {
        Self {
            target,
            source,
            sign: 1.0,
            shift: 0.0,
        }
    }

    fn flip(target: usize) -> Self {
        Self {
            sign: -1.0,
            ..Self::copy(target, target)
        }
    }

    fn shift(target: usize, shift: f64) -> Self {
        Self {
            shift,
            ..Self::copy(target, target)
        }
    }
}

type Change = Vec<Assignment>;

pub struct Symmetries {
    changes: Vec<Change>,
    /// Of each learned value: its unit on the unconstrained scale, and its bounds there.
    scales: Vec<f64>,
    bounds: Vec<(f64, f64)>,
}

impl Symmetries {
    /// Of a model at an optimum.
    pub fn of(model: &Model, data: &Data) -> Self {
        let mut symmetries = Self {
            changes: Vec::new(),
            scales: model.learned().map(|param| param.scale).collect(),
            bounds: model.unconstrained_bounds(),
        };
        let Some(formula) = &model.mean else {
            return symmetries;
        };
        let mut candidates = flips_and_turns(model.learned_in_mean());
        candidates.extend(exchanges(formula, data.inputs.len()));
        let point = model.unconstrained();
        for x in [&data.thinned(FIRST_ROWS).x, &data.x] {
            let curve = model.mean_at(x);
            candidates.retain(|change| {
                let image = symmetries.image(change, &point);
                let mut changed = model.clone();
                for (param, &coordinate) in changed.learned_mut().zip(&image) {
                    param.value = param.to_constrained(coordinate);
                }
                agree(&changed.mean_at(x), &curve)
                    && (log_prior(&changed) - log_prior(model)).abs() < TOLERANCE
            });
        }
        symmetries.changes = candidates;
        symmetries
    }

    fn image(&self, change: &Change, point: &Vector) -> Vector {
        let mut image = point.clone();
        for assignment in change {
            let value = point[assignment.source] * self.scales[assignment.source];
            let changed = assignment.sign * value + assignment.shift;
            image[assignment.target] = changed / self.scales[assignment.target];
        }
        image
    }

    /// A copy of the point, one change away and within the bounds, that has a higher score.
    pub fn better_copy(&self, point: &Vector, score: &dyn Fn(&Vector) -> f64) -> Option<Vector> {
        if self.changes.is_empty() {
            return None;
        }
        let own = score(point);
        let mut images = self.changes.iter().map(|change| self.image(change, point));
        images.find(|image| is_within(image, &self.bounds) && score(image) > own + TOLERANCE)
    }
}

pub fn is_within(point: &Vector, bounds: &[(f64, f64)]) -> bool {
    let mut bounded = point.iter().zip(bounds);
    bounded.all(|(value, (low, high))| (low..=high).contains(&value))
}

fn agree(values: &[f64], reference: &[f64]) -> bool {
    let tolerance = TOLERANCE * rms_about(reference, 0.0);
    let mut pairs = values.iter().zip(reference);
    pairs.all(|(value, reference)| (value - reference).abs() <= tolerance)
}

/// The signs of up to three values, whole turns of one, and half turns of one with the sign of another:
/// a sin(ωx + φ) = −a sin(−ωx − φ) = −a sin(ωx + φ ± π).
fn flips_and_turns(count: usize) -> Vec<Change> {
    let flip = Assignment::flip;
    let mut changes = Vec::new();
    for i in 0..count {
        changes.push(vec![flip(i)]);
        changes.extend([TAU, -TAU].map(|turn| vec![Assignment::shift(i, turn)]));
        let reach = count.min(i + FLIP_REACH);
        for j in i + 1..reach {
            changes.push(vec![flip(i), flip(j)]);
            changes.extend((j + 1..reach).map(|k| vec![flip(i), flip(j), flip(k)]));
            for turn in [PI, -PI] {
                changes.push(vec![flip(i), Assignment::shift(j, turn)]);
                changes.push(vec![flip(j), Assignment::shift(i, turn)]);
            }
        }
    }
    changes
}

/// Exchanges of two like terms. The kth amplitude, the kth centre and so on belong to the kth term.
fn exchanges(formula: &Formula, inputs: usize) -> Vec<Change> {
    let parts = like_parts(formula, inputs);
    let mut changes = Vec::new();
    for (first, leader) in parts.iter().enumerate() {
        // A term's values are written together, so its parts follow one another, apart from any that terms share.
        let matching = parts[first..].iter();
        let matching: Vec<&Vec<usize>> = matching.filter(|it| it.len() == leader.len()).collect();
        for taken in 1..=matching.len() {
            for b in 0..leader.len() {
                changes.extend((0..b).map(|a| exchange(&matching[..taken], a, b)));
            }
        }
    }
    changes
}

fn exchange(parts: &[&Vec<usize>], a: usize, b: usize) -> Change {
    let pairs = parts.iter().flat_map(|it| [(it[a], it[b]), (it[b], it[a])]);
    pairs.map(|(to, from)| Assignment::copy(to, from)).collect()
}

/// The learned values, grouped by the part that they play. Where all are equal, an exchange leaves the values as they
/// are, so those that it exchanges have the same derivative.
fn like_parts(formula: &Formula, inputs: usize) -> Vec<Vec<usize>> {
    let mut formula = formula.clone();
    for param in formula.params.iter_mut().filter(|param| param.learned) {
        param.value = COMMON_VALUE;
    }
    let x = Points::from_fn(FIRST_ROWS, inputs, |row, input| {
        0.5 + low_discrepancy(row, input)
    });
    let (_, jacobian) = formula.with_jacobian(&x);
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for value in 0..jacobian.ncols() {
        let own = column(&jacobian, value);
        let is_like = |part: &&mut Vec<usize>| agree(own, column(&jacobian, part[0]));
        match parts.iter_mut().find(is_like) {
            Some(part) => part.push(value),
            None => parts.push(vec![value]),
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numerics::data::Variable;
    use crate::numerics::inference::starts::prepared;
    use crate::numerics::math::spaced;

    /// Whether one of the formula's symmetries takes its starts to these values.
    fn reaches(formula: &str, values: &[f64]) -> bool {
        let x = Points::from_vec(50, 1, spaced(0.0, 10.0, 50));
        let data = Data::placeholder(vec![Variable::named("x")], x).unwrap();
        let text = format!("mean({formula}) + noise(1)");
        let model = prepared(&Model::parse(&text, &data).unwrap(), &data);
        let is_wanted = |point: &Vector| {
            let found = model.with_unconstrained(point);
            let found: Vec<f64> = found.learned().map(|param| param.value).collect();
            f64::from(agree(&found, values))
        };
        let symmetries = Symmetries::of(&model, &data);
        (symmetries.better_copy(&model.unconstrained(), &is_wanted)).is_some()
    }

    #[test]
    fn signs_turns_and_labels_are_found() {
        let peaks = "a*exp(-((x-c)/w)^2) + b*exp(-((x-d)/w)^2), a~1, c~3, w~0.5, b~2, d~7";
        assert!(reaches(peaks, &[1.0, 3.0, -0.5, 2.0, 7.0]));
        assert!(reaches(peaks, &[2.0, 7.0, 0.5, 1.0, 3.0]));
        assert!(!reaches(peaks, &[2.0, 3.0, 0.5, 1.0, 7.0]));
        let wave = "a*sin(w*x + p), a~2, w~3, p~1";
        assert!(reaches(wave, &[-2.0, -3.0, -1.0]));
        assert!(reaches(wave, &[-2.0, 3.0, 1.0 - PI]));
        assert!(reaches(wave, &[2.0, 3.0, 1.0 + TAU]));
        assert!(!reaches(wave, &[-2.0, 3.0, 1.0]));
    }
}
