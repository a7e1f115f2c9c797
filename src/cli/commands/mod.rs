//! One file for each command.

mod ask;
mod bayes;
mod compare;
mod completions;
mod describe;
mod fit;
mod man;
mod predict;
mod sample;
mod search;
mod simulate;

use super::action::Entry;

/// In the order that the help lists them.
pub const COMMANDS: &[Entry] = &[
    Entry::new::<describe::Describe>("describe"),
    Entry::new::<fit::FitCommand>("fit"),
    Entry::new::<predict::Predict>("predict"),
    Entry::new::<sample::Sample>("sample"),
    Entry::new::<simulate::Simulate>("simulate"),
    Entry::new::<compare::Compare>("compare"),
    Entry::new::<search::Search>("search"),
    Entry::new::<ask::Ask>("ask"),
    Entry::new::<bayes::Bayes>("bayes"),
    Entry::new::<completions::Completions>("completions"),
    Entry::new::<man::Man>("man"),
];
