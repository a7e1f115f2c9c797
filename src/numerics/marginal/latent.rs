//! p(f* | data): the posterior of the curve at a batch of points, before any noise or transform.

use super::contract::Marginals;
use super::empirical::Empirical;
use super::location_scale::LocationScale;

#[derive(Clone, Debug)]
pub enum Latent {
    Analytic(LocationScale),
    Sampled(Empirical),
}

impl Latent {
    pub fn moments(&self) -> &LocationScale {
        match self {
            Self::Analytic(moments) => moments,
            Self::Sampled(sample) => &sample.moments,
        }
    }

    pub fn into_marginals(self) -> Box<dyn Marginals> {
        match self {
            Self::Analytic(moments) => Box::new(moments),
            Self::Sampled(sample) => Box::new(sample),
        }
    }
}
