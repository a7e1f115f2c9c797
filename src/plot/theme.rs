//! The characters and colours that a terminal can show.

use super::Ink;
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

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
        if self == Self::Ascii {
            for cell in buffer
                .content
                .iter_mut()
                .filter(|cell| !cell.symbol().is_ascii())
            {
                cell.set_char(cell.symbol().chars().next().map_or(' ', nearest_ascii));
            }
        }
    }
}

fn nearest_ascii(symbol: char) -> char {
    const LIKENESSES: [(&str, char); 20] = [
        ("─━–−╌", '-'),
        ("│┃┊", '|'),
        ("┤├┬┴┼└┘┌┐╭╮╰╯╋±", '+'),
        ("●○°", 'o'),
        ("◆•", '*'),
        ("×χ", 'x'),
        ("·…░▁▂", '.'),
        ("▒▃▄", ':'),
        ("▓▅▆", '='),
        ("▇█■", '#'),
        ("▸→›≥", '>'),
        ("←‹≤", '<'),
        ("↑", '^'),
        ("↓", 'v'),
        ("²", '2'),
        ("≈", '~'),
        ("µμ", 'u'),
        ("σ", 's'),
        ("‘’", '\''),
        ("“”", '"'),
    ];
    LIKENESSES
        .iter()
        .find(|(symbols, _)| symbols.contains(symbol))
        .map_or('?', |(_, ascii)| *ascii)
}

/// Indexed colours for a kind of terminal background. Blue against orange survives colour blindness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Palette {
    #[default]
    Dark,
    Light,
    /// No colour: bands get dotted edges.
    Plain,
}

/// Viridis, as near as the 256 colours come.
const RAMP: [u8; 12] = [53, 54, 60, 61, 31, 30, 36, 35, 71, 113, 149, 226];

impl Palette {
    /// Follows `NO_COLOR`, `TERM` and `COLORFGBG`.
    pub fn from_environment() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        if !variable("NO_COLOR").is_empty()
            || variable("TERM") == "dumb"
            || variable("TERM").starts_with("vt")
        {
            Self::Plain
        } else if matches!(variable("COLORFGBG").rsplit(';').next(), Some("7" | "15")) {
            Self::Light
        } else {
            Self::Dark
        }
    }

    /// The colour of `ink`.
    pub fn colour(self, ink: Ink) -> Color {
        let (on_dark, on_light) = match ink {
            Ink::Data => return Color::Reset,
            Ink::Mean => (214, 166),
            Ink::InnerBand => (24, 153),
            Ink::OuterBand => (236, 254),
            Ink::Series(index) => [
                (75, 26),
                (176, 127),
                (79, 29),
                (185, 136),
                (210, 161),
                (147, 61),
            ][index % 6],
            Ink::Accent => (45, 25),
            Ink::Alert => (205, 161),
            Ink::Faint => (245, 243),
        };
        match self {
            Self::Dark => Color::Indexed(on_dark),
            Self::Light => Color::Indexed(on_light),
            Self::Plain => Color::Reset,
        }
    }

    /// Text in `ink`.
    pub fn style(self, ink: Ink) -> Style {
        Style::new().fg(self.colour(ink))
    }

    /// The colour of the data on a band. The terminal's own may vanish there if its background was misjudged.
    pub(super) fn on_band(self) -> Color {
        Color::Indexed(if self == Self::Light { 16 } else { 231 })
    }
}

/// The colour at `level`, from 0 to 1, of a heat map.
pub(super) fn heat_colour(level: f64) -> Color {
    Color::Indexed(*on_ramp(&RAMP, level))
}

/// The colour that stands out at `level` of a heat map.
pub(super) fn on_heat(level: f64) -> Color {
    Color::Indexed(if level > 0.5 { 16 } else { 231 })
}

/// The shading at `level` of a heat map without colour.
pub(super) fn heat_symbol(level: f64) -> char {
    *on_ramp(&[' ', '░', '▒', '▓', '█'], level)
}

fn on_ramp<T>(ramp: &[T], level: f64) -> &T {
    &ramp[((level * ramp.len() as f64) as usize).min(ramp.len() - 1)]
}

/// How things look on this terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Theme {
    pub glyphs: Glyphs,
    pub palette: Palette,
}
