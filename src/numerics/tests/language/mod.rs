//! The model language: its text, its formulas, and edits of its tree.

mod curves;
mod edits;
mod expressions;
mod formulas;
mod kinks;
mod logs;
mod parsing;
mod round_trips;
mod typed;

use super::{data_of, model, scattered, wave};
use crate::numerics::data::{Data, InputKind, Points, Variable};
use crate::numerics::model::{Model, Style};
use crate::numerics::param::Written;
use std::sync::Arc;

/// Against the inputs `x` and `b`.
fn parsed(text: &str) -> Model {
    Model::parse(text, &wave(9, 2)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// One input, the time `t`.
fn dated() -> Data {
    let time = Variable {
        kind: InputKind::Time,
        ..Variable::named("t")
    };
    Data::placeholder(vec![time], scattered(5, 1)).unwrap()
}

fn with_error_bars() -> Arc<Data> {
    let y = vec![1.0, 3.0, 2.0, 5.0];
    data_of(scattered(4, 2), y, Some(vec![0.5; 4]))
}

fn learned_names(model: &Model) -> Vec<String> {
    let mut named = model.named_params();
    named.retain(|named| named.param.learned);
    named.into_iter().map(|named| named.name).collect()
}

/// `~value`
fn start(value: f64) -> Written {
    Written {
        value: Some(value),
        ..Written::LEARNED
    }
}
