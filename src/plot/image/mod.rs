//! A figure as an image file.
//!
//! `layout` turns the figure into a drawing: a tree of lines, polygons, markers and text. Each format only
//! translates that drawing, so all of them show the same picture.

mod colour;

mod drawing;

mod canvas;
mod font;
mod group_marks;

mod layers;

mod axes;
mod legend;
mod painter;

mod layout;
mod multiples;
mod png;
mod svg;

mod format;

pub use format::{check_image_name, multiples_to_image, to_image};
