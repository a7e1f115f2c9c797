//! The characters that a terminal can show.

use super::palette::Palette;
use crate::plot::layer::{GROUP_MARKS, Ink, Mark};
use ratatui::buffer::Buffer;

/// Characters, and the ASCII that stands in for them.
const LIKENESSES: [(&str, char); 21] = [
    ("─━–−╌", '-'),
    ("│┃┊", '|'),
    ("┤├┬┴┼└┘┌┐╭╮╰╯╋±✓", '+'),
    ("●○°∘", 'o'),
    ("◆•", '*'),
    ("×χ", 'x'),
    ("·…░▁▂", '.'),
    ("▒▃▄", ':'),
    ("▓▅▆▫", '='),
    ("▇█■▪", '#'),
    ("▸→›≥", '>'),
    ("←‹≤", '<'),
    ("↑▴", '^'),
    ("↓▾", 'v'),
    ("²", '2'),
    ("≈", '~'),
    ("µμ", 'u'),
    ("σ", 's'),
    ("ε", 'e'),
    ("‘’", '\''),
    ("“”", '"'),
];

/// Each has its own likeness in ASCII.
const GROUP_SYMBOLS: [char; GROUP_MARKS] = ['∘', '▴', '▪', '+', '▾', '*', '▫', '≈'];

/// The characters that plots are drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Glyphs {
    /// Eight dots to a character
    #[default]
    Braille,
    /// Four blocks to a character, for fonts without braille
    Block,
    /// Nothing but ASCII
    Ascii,
}

impl Glyphs {
    /// Braille, unless the locale is set and is not UTF-8.
    pub fn from_locale() -> Self {
        let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        match ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set) {
            Some(locale) if !locale.to_lowercase().replace('-', "").contains("utf8") => Self::Ascii,
            _ => Self::Braille,
        }
    }

    /// A character for each height. The tallest stops short of the row above, so that the two do not fuse.
    pub(crate) fn sparkline(self, heights: &[f64]) -> String {
        let levels = match self {
            Self::Ascii => [' ', '.', ':', '-', '=', '*', '#'],
            _ => [' ', '▁', '▂', '▃', '▄', '▅', '▆'],
        };
        let tallest = heights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let top = (levels.len() - 1) as f64;
        let level = |height: &f64| levels[(height / tallest * top).ceil() as usize];
        heights.iter().map(level).collect()
    }

    /// Replaces whatever in `buffer` is beyond these glyphs.
    pub fn restrict(self, buffer: &mut Buffer) {
        if self != Self::Ascii {
            return;
        }
        for cell in &mut buffer.content {
            if !cell.symbol().is_ascii() {
                let first = cell.symbol().chars().next();
                cell.set_char(first.map_or(' ', nearest_ascii));
            }
        }
    }
}

fn nearest_ascii(symbol: char) -> char {
    let likeness = LIKENESSES
        .iter()
        .find(|(symbols, _)| symbols.contains(symbol));
    likeness.map_or('?', |(_, ascii)| *ascii)
}

/// A faint line is dotted, which tells it from a cursor without colour.
pub fn upright_symbol(ink: Ink) -> char {
    if ink == Ink::Faint { '┊' } else { '│' }
}

pub fn mark_symbol(mark: Mark) -> char {
    match mark {
        Mark::Dot => '●',
        Mark::Ring => '○',
        Mark::Cross => '×',
        Mark::Diamond => '◆',
        Mark::Cursor => '╋',
        Mark::Group(index) => GROUP_SYMBOLS.get(index).copied().unwrap_or('·'),
        Mark::Speck => '·',
        Mark::Solid => '■',
        Mark::Dash => '─',
        Mark::Tick => '┃',
        Mark::Down => '↓',
        Mark::Up => '↑',
    }
}

/// Where a colour tells the group, a strip is solid, and so is not taken for a row of points.
pub fn strip_symbol(mark: Mark, palette: Palette) -> char {
    match mark {
        Mark::Group(_) if palette != Palette::Plain => mark_symbol(Mark::Solid),
        _ => mark_symbol(mark),
    }
}
