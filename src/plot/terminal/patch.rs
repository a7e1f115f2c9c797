//! What the layers put in one terminal cell, and the character and colours that show it.

use super::glyphs::Glyphs;
use super::palette::{Palette, heat_colour, heat_symbol, on_heat};
use super::theme::Theme;
use crate::plot::layer::Ink;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

/// A cell's width in dots.
pub const DOTS_ACROSS: usize = 2;
/// A cell's height in dots.
pub const DOTS_DOWN: usize = 4;
/// Braille's bit for each dot, by row and column.
pub const BITS: [[u8; DOTS_ACROSS]; DOTS_DOWN] =
    [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

const TOP_ROW: u8 = BITS[0][0] | BITS[0][1];
const BOTTOM_ROW: u8 = BITS[3][0] | BITS[3][1];
const TOP_LEFT: u8 = BITS[0][0] | BITS[1][0];
const TOP_RIGHT: u8 = BITS[0][1] | BITS[1][1];
const BOTTOM_LEFT: u8 = BITS[2][0] | BITS[3][0];
const BOTTOM_RIGHT: u8 = BITS[2][1] | BITS[3][1];

const BLANK_BRAILLE: u32 = 0x2800;
/// Indexed by one bit for each quadrant, from the top left in reading order.
const QUADRANTS: [char; 16] = [
    ' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█',
];
/// Indexed by the number of dots.
const DENSITIES: [char; 9] = [' ', '.', '.', ':', ':', 'o', 'o', '%', '#'];
/// Indexed by the height in dots.
const LOWER_BLOCKS: [char; DOTS_DOWN + 1] = [' ', '▂', '▄', '▆', '█'];

/// A kind of thing drawn, from the least prominent to the most. A cell has one colour: that of its highest stroke.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stroke {
    #[default]
    Guide,
    /// The edge of a band, where there is no colour to fill it.
    Edge,
    Bar,
    /// Points so many that a line would be lost among them.
    Crowd,
    Line,
    Point,
    /// Its colour runs unbroken through many points, of which enough lie clear of it.
    Mean,
    /// Points so sparse that each must show.
    Sparse,
    /// A symbol that takes the whole cell.
    Mark,
}

impl Stroke {
    /// Whether its dots give way to a higher stroke, and do not share the cell with it.
    fn gives_way(self) -> bool {
        matches!(self, Self::Guide | Self::Crowd)
    }
}

/// The background of a row of dots.
#[derive(Clone, Copy, PartialEq)]
pub enum Shade {
    Band(Ink),
    Heat(f64),
}

/// The contents of one cell.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    dots: u8,
    /// Those of the highest stroke alone. In colour only they are shown, or a point would pass for a piece of a line.
    own_dots: u8,
    stroke: Stroke,
    ink: Option<Ink>,
    /// Shown in place of the dots.
    symbol: Option<char>,
    /// One for each row of dots, from the top.
    pub shades: [Option<Shade>; DOTS_DOWN],
}

impl Patch {
    pub fn add_dots(&mut self, dots: u8, stroke: Stroke, ink: Ink) {
        if self.stroke == Stroke::Mark {
            return;
        }
        if stroke > self.stroke && self.stroke.gives_way() {
            self.dots = 0;
            self.symbol = None;
        }
        if stroke > self.stroke {
            self.own_dots = 0;
        }
        if stroke >= self.stroke {
            self.stroke = stroke;
            self.ink = Some(ink);
            self.own_dots |= dots;
        }
        if stroke == self.stroke || !stroke.gives_way() {
            self.dots |= dots;
        }
    }

    pub fn add_symbol(&mut self, symbol: char, stroke: Stroke, ink: Ink) {
        if stroke >= self.stroke {
            self.symbol = Some(symbol);
            self.stroke = stroke;
            self.ink = Some(ink);
        }
    }

    /// Shows the patch as `symbol`, in the colour that it has.
    pub fn set_symbol(&mut self, symbol: char) {
        self.symbol = Some(symbol);
    }

    pub fn paint(&self, cell: &mut Cell, theme: Theme) {
        cell.reset();
        let dots = if theme.palette == Palette::Plain {
            self.dots
        } else {
            self.own_dots
        };
        let glyph = Self { dots, ..*self }.glyph(theme.glyphs);
        if theme.palette == Palette::Plain {
            let shading = match self.middle_shade() {
                Some(Shade::Heat(level)) => heat_symbol(level),
                _ => ' ',
            };
            cell.set_char(glyph.unwrap_or(shading));
        } else if let (Some(glyph), Some(ink)) = (glyph, self.ink) {
            cell.set_char(glyph);
            cell.fg = self.foreground(ink, theme.palette);
            cell.bg = background(self.middle_shade(), theme.palette);
        } else {
            self.paint_shades(cell, theme);
        }
    }

    /// A block that is part of a cell high gives a band's edge the resolution of the dots.
    fn paint_shades(&self, cell: &mut Cell, theme: Theme) {
        let colours = self.shades.map(|shade| background(shade, theme.palette));
        let [above, .., below] = colours;
        if above == below || theme.glyphs == Glyphs::Ascii {
            cell.bg = background(self.middle_shade(), theme.palette);
            return;
        }
        let lower_rows = colours.iter().rev().take_while(|colour| **colour == below);
        cell.set_char(LOWER_BLOCKS[lower_rows.count()]);
        if below == Color::Reset {
            // The terminal's own background has no name as a foreground.
            cell.fg = above;
            cell.modifier = Modifier::REVERSED;
        } else {
            cell.fg = below;
            cell.bg = above;
        }
    }

    fn middle_shade(&self) -> Option<Shade> {
        self.shades[1].or(self.shades[2])
    }

    fn foreground(&self, ink: Ink, palette: Palette) -> Color {
        match self.middle_shade() {
            Some(Shade::Heat(level)) => on_heat(level),
            Some(Shade::Band(_)) if ink == Ink::Data => palette.on_band(),
            _ => palette.colour(ink),
        }
    }

    fn glyph(&self, glyphs: Glyphs) -> Option<char> {
        if self.symbol.is_some() || self.dots == 0 {
            return self.symbol;
        }
        match glyphs {
            Glyphs::Braille => char::from_u32(BLANK_BRAILLE + u32::from(self.dots)),
            Glyphs::Block => Some(self.quadrants()),
            Glyphs::Ascii => Some(self.ascii()),
        }
    }

    fn touches(&self, mask: u8) -> bool {
        self.dots & mask != 0
    }

    fn quadrants(&self) -> char {
        let [a, b, c, d] = [TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT]
            .map(|mask| usize::from(self.touches(mask)));
        QUADRANTS[a + 2 * b + 4 * c + 8 * d]
    }

    fn ascii(&self) -> char {
        match self.stroke {
            Stroke::Point | Stroke::Sparse => 'o',
            Stroke::Crowd => DENSITIES[self.dots.count_ones() as usize],
            Stroke::Bar => '|',
            Stroke::Line | Stroke::Mean if self.touches(TOP_ROW) && self.touches(BOTTOM_ROW) => '|',
            Stroke::Line | Stroke::Mean if self.touches(!BOTTOM_ROW) => '-',
            Stroke::Line | Stroke::Mean => '_',
            _ if self.touches(BOTTOM_LEFT | BOTTOM_RIGHT) => '.',
            _ => '\'',
        }
    }
}

fn background(shade: Option<Shade>, palette: Palette) -> Color {
    match shade {
        Some(Shade::Band(ink)) => palette.colour(ink),
        Some(Shade::Heat(level)) => heat_colour(level),
        None => Color::Reset,
    }
}
