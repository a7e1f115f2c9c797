//! Figures, and their rendering to terminal cells, SVG and PNG.
//!
//! A [`Figure`] is plain data: two axes and layers of shapes. It holds no statistics, and nothing about the
//! medium. `terminal` draws one in cells, and `image` lays one out for a file.
//!
//! A *point* is in the units of the data. A *position* is in dots or pixels, from the top left corner.

mod scale;
mod size;

mod projection;
mod ticks;

mod cloud;
mod heat;

mod layer;

mod limits;

mod figure;

mod page;

mod image;
mod terminal;

pub use cloud::Cloud;
pub use figure::{Axis, Figure};
pub use heat::Heat;
pub use image::{check_image_name, multiples_to_image, to_image};
pub use layer::{GROUP_MARKS, Ink, Layer, Mark, Shape};
pub use page::{FigureOptions, Multiples, Page};
pub use projection::Point;
pub use scale::{Range, Scale};
pub use size::Size;
pub use terminal::{Glyphs, Palette, Theme, draw, draw_bare, to_text};
pub use ticks::periods;

#[cfg(test)]
mod tests;
