//! The two ways in which arithmetic fails.

use crate::error::{Cause, Error, Message, Result};
use crate::numerics::math::matrix::Matrix;

pub fn not_positive_definite() -> Error {
    let message = Message::new("the covariance is too close to singular")
        .advice("allow more noise, or a shorter length");
    Error::new(Cause::NotPositiveDefinite, message)
}

pub fn overflow() -> Error {
    let message = Message::new("the model's values overflow on this data")
        .advice("rescale the columns or the values that were written");
    Error::new(Cause::NotFinite, message)
}

pub fn require_finite(matrix: &Matrix) -> Result<()> {
    if matrix.as_slice().iter().all(|value| value.is_finite()) {
        Ok(())
    } else {
        Err(overflow())
    }
}
