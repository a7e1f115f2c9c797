//! A matrix as a list of its columns.

use crate::error::{Error, Result};
use crate::numerics::math::{Matrix, column};

pub type Columns = Vec<Vec<f64>>;

pub fn to_columns(matrix: &Matrix) -> Columns {
    (0..matrix.ncols())
        .map(|index| column(matrix, index).to_vec())
        .collect()
}

pub fn from_columns(columns: &Columns) -> Result<Matrix> {
    let rows = columns.first().map_or(0, Vec::len);
    if columns.iter().any(|column| column.len() != rows) {
        return Err(uneven_columns());
    }
    Ok(Matrix::from_vec(rows, columns.len(), columns.concat()))
}

pub fn uneven_columns() -> Error {
    Error::data("its columns differ in length")
}
