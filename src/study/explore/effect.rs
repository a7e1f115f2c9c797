//! What one of several inputs does to the curve: its partial dependence (Friedman 2001), less the average.
//!
//! e(v) = mean over rows of f(the row with this input at v) − f(the row). That is linear in f, so each draw of the
//! curve gives a draw of e, and the band is of their quantiles.

use crate::error::Result;
use crate::numerics::data::{Data, Extent};
use crate::numerics::fit::Fit;
use crate::numerics::math::random::shuffled;
use crate::numerics::math::stats::{mean, quantile};
use crate::numerics::math::{column, linalg, spaced};

/// A joint draw costs the cube of the rows times the positions.
const ROWS: usize = 12;
const POSITIONS: usize = 21;
const DRAWS: usize = 600;
/// An average is stood for by so many of its members, since each takes a joint draw of its own.
const MOST_MEMBERS: usize = 8;

/// In the columns' own units.
pub struct EffectCurve {
    /// Across the input's range; of a category, its first groups.
    pub xs: Vec<f64>,
    pub means: Vec<f64>,
    /// The band's lower and upper end at each position. Empty if the fit has no band.
    pub bounds: Vec<(f64, f64)>,
}

impl EffectCurve {
    /// With a band that holds `level`.
    pub fn of(fit: &Fit, input: usize, level: f64) -> Result<Self> {
        let data = fit.data();
        let xs = positions(data, input);
        let mut rows = shuffled(data.len(), 0);
        rows.truncate(ROWS);
        let unmoved = data.natural_points(&rows);
        let moved_to = |&x: &f64| {
            let mut moved = unmoved.clone();
            moved.column_mut(input).fill(x);
            moved
        };
        let blocks = Vec::from_iter(xs.iter().map(moved_to).chain([unmoved.clone()]));
        let points = linalg::stacked(&blocks);
        let effect_of = |curve: &[f64]| {
            let mut averages = Vec::from_iter(curve.chunks(rows.len()).map(mean));
            let usual = averages.pop().unwrap_or_default();
            Vec::from_iter(averages.into_iter().map(|average| average - usual))
        };

        let predictor = fit.predictor().heaviest(MOST_MEMBERS)?;
        let means = effect_of(&predictor.means_at(&points)?);
        if !predictor.can_draw() {
            return Ok(Self {
                xs,
                means,
                bounds: Vec::new(),
            });
        }
        let draws = predictor.draws_at(&points, DRAWS, fit.options().seed)?;
        let effects = Vec::from_iter((0..DRAWS).map(|draw| effect_of(column(&draws, draw))));
        let ends = |position: usize| {
            let mut values = Vec::from_iter(effects.iter().map(|effect| effect[position]));
            let lower = quantile(&mut values, 0.5 - 0.5 * level);
            (lower, quantile(&mut values, 0.5 + 0.5 * level))
        };
        let bounds = (0..xs.len()).map(ends).collect();
        Ok(Self { xs, means, bounds })
    }
}

fn positions(data: &Data, input: usize) -> Vec<f64> {
    let variable = &data.inputs[input];
    if let Some(labels) = variable.labels() {
        return (0..labels.len().min(POSITIONS))
            .map(|group| group as f64)
            .collect();
    }
    let Extent { min, max, .. } = data.extents[input];
    spaced(min, max, POSITIONS)
        .into_iter()
        .map(|x| variable.to_natural(x))
        .collect()
}
