//! How unlike two readings are, by the distance between their sites (Matheron 1963; Cressie 1993, section 2.4).
//!
//! With r = y − m(x), the empirical semivariance of the pairs at about one distance is the mean of ½ (rᵢ − rⱼ)².
//! The model expects that to be the mean of ½ (Cᵢᵢ + Cⱼⱼ) − Cᵢⱼ, where C is the kernel plus the noise. Taking both over
//! the same pairs keeps them comparable when the kernel has a length for each input, or reads other inputs too.

use super::inputs::are_coordinates;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::numerics::kernel::Kernel;

/// These make half a million pairs.
const MOST_ROWS: usize = 1000;
const BINS: usize = 15;
/// Pairs further apart than this share of the diagonal are few, and all from the corners.
const CUTOFF: f64 = 0.5;
const FEWEST_PAIRS: usize = 5;

/// On the model's scale.
pub struct Variogram {
    pub bins: Vec<Bin>,
    /// How many rows it is of.
    pub rows: usize,
    /// Distances are in the inputs' own unit, and not in shares of their ranges.
    pub is_in_units: bool,
}

/// Means over some pairs of rows.
#[derive(Clone, Copy, Default)]
pub struct Bin {
    pub distance: f64,
    pub empirical: f64,
    pub fitted: f64,
    pairs: usize,
}

impl Variogram {
    /// By the distance over two inputs.
    pub fn of(fit: &Fit, pair: [usize; 2]) -> Self {
        let mut model = fit.leading_model().clone();
        let mut data = Data::clone(fit.data());
        let diagnostics = fit.diagnostics();
        let quantile_residuals = diagnostics.quantile_residuals.as_ref();
        if quantile_residuals.is_some() || !fit.options().method.has_weight_prior() {
            // The whole curve of least squares is a trend, about which it expects noise alone. Counts and limits have
            // only their quantile residuals, which should be noise of variance 1.
            data.y = quantile_residuals
                .unwrap_or(&diagnostics.residuals)
                .to_vec();
            model.mean = None;
            model.level = 0.0;
            model.kernel = Kernel::sum(Vec::new());
        }
        let data = data.thinned(MOST_ROWS);
        let is_in_units = are_coordinates(&data, pair);
        let ranges = pair.map(|input| data.extents[input].range());
        let units = if is_in_units { [1.0; 2] } else { ranges };
        let width = CUTOFF * (ranges[0] / units[0]).hypot(ranges[1] / units[1]) / BINS as f64;

        let means = model.mean_at(&data.x);
        let residual = |row: usize| data.y[row] - means[row];
        let kernel = model.kernel.cross(&data.x, &data.x);
        let noise = quantile_residuals.map_or_else(
            || model.likelihood.row_variances(&data),
            |_| vec![1.0; data.len()],
        );
        let variance = |row: usize| kernel[(row, row)] + noise[row];
        let mut sums = [Bin::default(); BINS];
        for i in 0..data.len() {
            for j in 0..i {
                let apart =
                    |side: usize| (data.x[(i, pair[side])] - data.x[(j, pair[side])]) / units[side];
                let distance = apart(0).hypot(apart(1));
                if let Some(sum) = sums.get_mut((distance / width) as usize) {
                    sum.distance += distance;
                    sum.empirical += 0.5 * (residual(i) - residual(j)).powi(2);
                    sum.fitted += variance(i).midpoint(variance(j)) - kernel[(j, i)];
                    sum.pairs += 1;
                }
            }
        }
        let filled = sums.into_iter().filter(|sum| sum.pairs >= FEWEST_PAIRS);
        Self {
            bins: filled.map(Bin::averaged).collect(),
            rows: data.len(),
            is_in_units,
        }
    }
}

impl Bin {
    fn averaged(self) -> Self {
        let pairs = self.pairs as f64;
        Self {
            distance: self.distance / pairs,
            empirical: self.empirical / pairs,
            fitted: self.fitted / pairs,
            ..self
        }
    }
}
