//! The characters that a terminal can show.

use crate::plot::layer::{GROUP_MARKS, Ink, Mark};
use ratatui::buffer::Buffer;

/// Characters, and the ASCII that stands in for them.
const LIKENESSES: [(&str, char); 20] = [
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
        Mark::Solid => '■',
        Mark::Dash => '─',
        Mark::Tick => '┃',
    }
}
