//! Figures that several screens draw. Their numbers come from `study::explore`, through the memo.

mod covariance;
mod density;
mod multiples;
mod notice;
pub mod referring;

mod rows;

mod curve;

pub use covariance::covariance_figure;
pub use curve::{
    DRAW_GRID, GRID, Lines, Request, add_draws, drawing, fit_figure, fit_to_draw, say_held,
    shows_all_groups,
};
pub use density::density_map;
pub use multiples::{capacity, columns_for, draw_multiples, span_text};
pub use notice::{complain, notice, ready, show};
pub use rows::{some_rows, with_rows};
