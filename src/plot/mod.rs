//! Figures, and their rendering to terminal cells, SVG and PNG.

mod cells;
mod cloud;
mod figure;
mod image;
mod raster;
mod scale;
mod svg;
mod theme;
mod ticks;

pub use cells::{draw, to_text};
pub use cloud::Cloud;
pub use figure::{Axis, Figure, Heat, Ink, Mark, Point, Shape};
pub use image::to_image;
pub use scale::{Range, Scale};
pub use theme::{Glyphs, Palette, Theme};

#[cfg(test)]
mod tests;
