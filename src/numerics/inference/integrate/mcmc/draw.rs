//! A point at which the density was evaluated.

use crate::numerics::math::Vector;

#[derive(Clone)]
pub struct Draw {
    pub point: Vector,
    pub log_density: f64,
}
