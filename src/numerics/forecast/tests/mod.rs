mod backtesting;
mod stepping;

use crate::numerics::data::{Data, InputKind, Observations, Points, Variable};
use std::sync::Arc;

fn series(xs: &[f64], ys: Vec<f64>, kind: InputKind) -> Arc<Data> {
    let input = Variable {
        kind,
        ..Variable::named("x")
    };
    let x = Points::from_column_slice(xs.len(), 1, xs);
    let readings = Observations::readings(ys, None);
    let rows = (0..xs.len() as u32).collect();
    Arc::new(Data::new(vec![input], Variable::named("y"), x, readings, rows).unwrap())
}
