//! What a fit is seen against: earlier fits that were pinned, and the truth.

use crate::command::shell_word;
use crate::numerics::data::Data;
use crate::numerics::fit::Fit;
use crate::plot::Point;
use std::sync::Arc;

/// A fit that stays on the plots while others are made.
#[derive(Clone)]
pub struct Pin {
    /// No two that are in sight together have the same.
    pub number: usize,
    pub fit: Arc<Fit>,
}

/// Data that were made up here.
pub struct Simulated {
    /// They are read as a pipe's would be.
    pub csv: Arc<Vec<u8>>,
    pub recipe: Recipe,
    pub curve: Vec<Point>,
}

/// The arguments of `krige simulate`.
#[derive(Clone)]
pub struct Recipe {
    pub model: String,
    pub grid: String,
    pub x: String,
    pub y: String,
    pub seed: u64,
}

impl Recipe {
    pub fn command(&self) -> String {
        let values = [
            ("--model", &self.model),
            ("--grid", &self.grid),
            ("-x", &self.x),
            ("-y", &self.y),
        ];
        let flags = values.map(|(flag, value)| format!("{flag}={}", shell_word(value)));
        format!("krige simulate {} --seed {}", flags.join(" "), self.seed)
    }
}

#[derive(Clone, Default)]
pub struct References {
    pub pins: Vec<Pin>,
    /// A formula of the inputs.
    pub known_function: Option<String>,
    /// All of them, since undo may lead back to any.
    pub simulations: Vec<Arc<Simulated>>,
}

impl References {
    /// For when the inputs or y have changed. A pin stays if only their logarithms did.
    pub fn keep_curves_of(&mut self, data: Option<&Data>) {
        let columns = |data: &Data| {
            let variables = data.inputs.iter().chain([&data.output]);
            Vec::from_iter(variables.map(|variable| (variable.name.clone(), variable.kind.clone())))
        };
        self.pins
            .retain(|pin| data.map(columns) == Some(columns(pin.fit.given_rows())));
        self.known_function = None;
    }
}
