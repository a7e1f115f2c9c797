//! The colours that a terminal can show, as indices among xterm's 256. RGB is garbled under `screen`.

use crate::plot::layer::{GROUP_MARKS, Ink};
use ratatui::style::{Color, Style};

const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);

/// The colours of a series, on a dark background and on a light one.
const SERIES: [(u8, u8); GROUP_MARKS] = [
    (75, 26),
    (176, 127),
    (79, 29),
    (185, 136),
    (210, 161),
    (147, 61),
    (172, 94),
    (112, 64),
];
/// Viridis, as near as the 256 colours come.
const HEAT_COLOURS: [u8; 12] = [53, 54, 60, 61, 31, 30, 36, 35, 71, 113, 149, 226];
/// Backgrounds from a weak correlation to a strong one, on a dark terminal and on a light one.
const POSITIVE: [(u8, u8); 4] = [(17, 195), (24, 153), (32, 117), (39, 75)];
const NEGATIVE: [(u8, u8); 4] = [(52, 230), (94, 223), (166, 216), (208, 209)];
const HEAT_SYMBOLS: [char; 5] = [' ', '░', '▒', '▓', '█'];

/// Colours for a kind of terminal background. Blue against orange survives colour blindness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Palette {
    #[default]
    Dark,
    Light,
    /// No colour: bands get dotted edges.
    Plain,
}

impl Palette {
    /// Follows `NO_COLOR`, `TERM` and `COLORFGBG`.
    pub fn from_environment() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let terminal = variable("TERM");
        let model = terminal.strip_prefix("vt").unwrap_or_default();
        let is_dec_terminal = model.starts_with(|first: char| first.is_ascii_digit());
        if !variable("NO_COLOR").is_empty() || terminal == "dumb" || is_dec_terminal {
            return Self::Plain;
        }
        // The last field is the background, and 7 and 15 are the two whites.
        match variable("COLORFGBG").rsplit(';').next() {
            Some("7" | "15") => Self::Light,
            _ => Self::Dark,
        }
    }

    /// The colour of `ink`.
    pub fn colour(self, ink: Ink) -> Color {
        let (on_dark, on_light) = match ink {
            Ink::Data => return Color::Reset,
            Ink::Mean => (214, 166),
            Ink::InnerBand => (24, 153),
            Ink::OuterBand | Ink::Tint(_) => (236, 254),
            Ink::Series(index) => SERIES[index % SERIES.len()],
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

    /// Text on the colour of a correlation, from −1 to 1. The weakest fifth has none.
    pub fn correlated(self, r: f64) -> Style {
        let ramp = if r < 0.0 { NEGATIVE } else { POSITIVE };
        let step = ((r.abs() * (ramp.len() + 1) as f64) as usize).min(ramp.len());
        let Some((on_dark, on_light)) = step.checked_sub(1).map(|index| ramp[index]) else {
            return self.style(Ink::Faint);
        };
        match self {
            Self::Dark if step == ramp.len() => Style::new().fg(BLACK).bg(Color::Indexed(on_dark)),
            Self::Dark => Style::new().fg(WHITE).bg(Color::Indexed(on_dark)),
            Self::Light => Style::new().fg(BLACK).bg(Color::Indexed(on_light)),
            Self::Plain if step > ramp.len() / 2 => Style::new().bold(),
            Self::Plain => Style::new(),
        }
    }

    /// The colour of the data on a band. The terminal's own may vanish there if its background was misjudged.
    pub(super) fn on_band(self) -> Color {
        if self == Self::Light { BLACK } else { WHITE }
    }
}

/// The colour at `level`, from 0 to 1, of a heat map.
pub fn heat_colour(level: f64) -> Color {
    Color::Indexed(at_level(&HEAT_COLOURS, level))
}

/// The colour that stands out at `level` of a heat map.
pub fn on_heat(level: f64) -> Color {
    if level > 0.5 { BLACK } else { WHITE }
}

/// The shading at `level` of a heat map without colour.
pub fn heat_symbol(level: f64) -> char {
    at_level(&HEAT_SYMBOLS, level)
}

fn at_level<T: Copy>(ramp: &[T], level: f64) -> T {
    let index = (level * ramp.len() as f64) as usize;
    ramp[index.min(ramp.len() - 1)]
}
