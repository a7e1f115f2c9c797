//! Tests of the built program. One binary, so that it links once.

mod harness;

mod architecture;
mod averaging;
mod commands;
mod computed;
mod counts;
mod derived;
mod describe;
mod docs;
mod figures;
mod forecast;
mod formulas;
mod fuzz;
mod groups;
mod inputs;
mod limits;
mod many_fits;
mod matrix;
mod nist;
mod points;
mod reference;
mod replay;
mod saved;
mod stress;
mod terminal;
mod writing;
