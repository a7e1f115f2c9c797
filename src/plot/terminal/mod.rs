//! A figure in terminal cells.

mod palette;

mod glyphs;

mod theme;

mod patch;
mod tally;

mod raster;

mod legend;
mod legible;
mod y_axis;

mod frame;

pub use frame::{draw, draw_bare, to_text};
pub use glyphs::Glyphs;
pub use palette::Palette;
pub use theme::Theme;
