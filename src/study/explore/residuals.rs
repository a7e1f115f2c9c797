//! Plots of the standardised leave-one-out residuals, zᵢ = (yᵢ − μ₋ᵢ) / σ₋ᵢ.
//!
//! Under the model each is a standard normal. Rasmussen and Williams (2006), section 5.4.2.

use crate::error::{Cause, Error, Result};
use crate::numerics::fit::Fit;
use crate::numerics::math::distribution::normal_quantile;
use crate::numerics::math::stats::{argsort, autocorrelation, sort};

const MOST_LAGS: usize = 20;
/// An autocorrelation is estimated only at lags up to a third of the rows.
const ROWS_PER_LAG: usize = 3;

pub struct Residuals {
    /// For each row of the data.
    pub z: Vec<f64>,
    /// Indices into `z`.
    pub outliers: Vec<usize>,
}

impl Residuals {
    /// 95% of standard normal values lie within this of zero.
    pub const USUAL: f64 = 1.96;

    pub fn of(fit: &Fit) -> Result<Self> {
        let Some(z) = fit.diagnostics().standardised_residuals() else {
            let message = "No row of this fit can be predicted from the others, \
                           so there are no residuals to test.";
            return Err(Error::new(Cause::NoResult, message));
        };
        let outliers = fit.diagnostics().outliers();
        Ok(Self { z, outliers })
    }

    /// The normal Q-Q plot of these rows: the i-th smallest of n, from 0, against Φ⁻¹((i + ½) / n).
    pub fn quantiles(&self, rows: &[usize]) -> Vec<[f64; 2]> {
        let mut sorted = Vec::from_iter(rows.iter().map(|row| self.z[*row]));
        sort(&mut sorted);
        let count = sorted.len() as f64;
        let point = |(rank, z): (usize, &f64)| [normal_quantile((rank as f64 + 0.5) / count), *z];
        sorted.iter().enumerate().map(point).collect()
    }

    /// At lags from 1, with the rows in the order of one input.
    pub fn autocorrelations(&self, fit: &Fit, along: usize) -> Vec<f64> {
        let order = argsort(fit.data().x.column(along).as_slice());
        let series = Vec::from_iter(order.into_iter().map(|row| self.z[row]));
        let count = series.len();
        let lags = (count / ROWS_PER_LAG).clamp(1, MOST_LAGS);
        let at = |lag| autocorrelation(&series, lag);
        (1..=lags.min(count.saturating_sub(1))).map(at).collect()
    }

    /// 95% of the autocorrelations of white noise lie within this of zero: 1.96 / √n.
    pub fn usual_autocorrelation(&self) -> f64 {
        Self::USUAL / (self.z.len() as f64).sqrt()
    }
}
