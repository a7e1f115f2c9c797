//! How things look on this terminal.

use super::glyphs::Glyphs;
use super::palette::Palette;

/// The characters and colours that a terminal can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Theme {
    pub glyphs: Glyphs,
    pub palette: Palette,
}
