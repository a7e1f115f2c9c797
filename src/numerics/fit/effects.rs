//! How much each input matters, and each pair together, with the data's own rows as the sample.
//!
//! Write fᵢ for the curve at a row whose input i is taken from another row, and fᵢⱼ if input j is too. Sobol's total
//! effect of an input is Tᵢ = ½ E(fᵢ − f)² (Jansen 1999). The total interaction of a pair is
//! Tᵢⱼ = ¼ E(fᵢⱼ − fᵢ − fⱼ + f)² (Liu and Owen 2006), which is zero where the two add. Both are given as shares of Σ Tᵢ.

use super::whole::Fit;
use crate::error::Result;
use crate::numerics::data::{Data, Points};
use crate::numerics::math::random::shuffled;
use crate::numerics::math::stats::argsort;
use crate::numerics::predict::Predictor;
use crate::numerics::thresholds::ROWS_FOR_EFFECTS;
use crate::numerics::thresholds::{FEWEST_ROWS_FOR_EFFECTS, MOVES_FOR_EFFECTS};
use crate::text::printable;

/// Tᵢⱼ is at most the lesser of Tᵢ and Tⱼ, so pairs are sought only among so many leading inputs.
const MOST_PAIRED_INPUTS: usize = 6;
/// An average is stood for by so many of its members.
const MOST_MEMBERS: usize = 8;
/// A lesser share would be printed as 0%.
const LEAST_NOTABLE_SHARE: f64 = 0.005;

#[derive(Clone, Debug)]
pub struct Effects {
    /// One for each input. They add up to 1.
    pub shares: Vec<f64>,
    /// The largest first.
    pub interactions: Vec<Interaction>,
}

#[derive(Clone, Copy, Debug)]
pub struct Interaction {
    /// The lower index first.
    pub inputs: [usize; 2],
    pub share: f64,
}

impl Effects {
    /// The indices of the inputs, from the largest effect down.
    pub fn ranked_inputs(&self) -> Vec<usize> {
        argsort(&self.shares).into_iter().rev().collect()
    }

    pub fn notable_interactions(&self) -> impl Iterator<Item = &Interaction> {
        self.interactions
            .iter()
            .filter(|pair| pair.share >= LEAST_NOTABLE_SHARE)
    }
}

impl Interaction {
    /// Such as `speed × feed`.
    pub fn name(&self, data: &Data) -> String {
        self.inputs
            .map(|input| printable(&data.inputs[input].name))
            .join(" × ")
    }
}

impl Fit {
    pub(crate) fn effects(&self) -> Result<Effects> {
        let sample = Sample::of(self)?;
        let unmoved = sample.curve_moving(&[])?;
        let inputs = 0..self.data().inputs.len();
        let moved = inputs.map(|input| sample.curve_moving(&[input]));
        let moved: Vec<Vec<f64>> = moved.collect::<Result<_>>()?;
        let total_effect =
            |own: &Vec<f64>| mean_square(unmoved.len(), |row| own[row] - unmoved[row]) / 2.0;
        let totals = Vec::from_iter(moved.iter().map(total_effect));
        let sum = totals.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let mut effects = Effects {
            shares: totals.iter().map(|total| total / sum).collect(),
            interactions: Vec::new(),
        };

        let mut leaders = effects.ranked_inputs();
        leaders.truncate(MOST_PAIRED_INPUTS);
        leaders.sort_unstable();
        for (place, &i) in leaders.iter().enumerate() {
            for &j in &leaders[place + 1..] {
                let both = sample.curve_moving(&[i, j])?;
                let total = mean_square(unmoved.len(), |row| {
                    both[row] - moved[i][row] - moved[j][row] + unmoved[row]
                }) / 4.0;
                effects.interactions.push(Interaction {
                    inputs: [i, j],
                    share: total / sum,
                });
            }
        }
        effects
            .interactions
            .sort_by(|a, b| b.share.total_cmp(&a.share));
        Ok(effects)
    }
}

/// Pairs of rows, in the columns' own units. Where the rows are few, each is in several pairs.
struct Sample {
    predictor: Predictor,
    rows: Points,
    other_rows: Points,
}

impl Sample {
    fn of(fit: &Fit) -> Result<Self> {
        let data = fit.data();
        let order = shuffled(data.len(), 0);
        let count = (MOVES_FOR_EFFECTS / data.inputs.len())
            .clamp(FEWEST_ROWS_FOR_EFFECTS, ROWS_FOR_EFFECTS);
        let drawn = Vec::from_iter(order.into_iter().cycle().take(count));
        let rows = data.natural_points(&drawn);
        Ok(Self {
            predictor: fit.predictor().heaviest(MOST_MEMBERS)?,
            other_rows: rows.select_rows(&shuffled(count, 1)),
            rows,
        })
    }

    /// At each row, with these inputs taken from its other row.
    fn curve_moving(&self, inputs: &[usize]) -> Result<Vec<f64>> {
        let mut points = self.rows.clone();
        for &input in inputs {
            points.set_column(input, &self.other_rows.column(input));
        }
        self.predictor.centres_at(&points)
    }
}

/// Over the sample. A formula may have no value at a mixture of two rows, which then counts for nothing.
fn mean_square(rows: usize, change: impl Fn(usize) -> f64) -> f64 {
    let squares = (0..rows).map(|row| change(row).powi(2));
    squares.filter(|square| square.is_finite()).sum::<f64>() / rows as f64
}
