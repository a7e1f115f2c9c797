//! Colours for paper.

use crate::plot::layer::{GROUP_MARKS, Ink};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

const SERIES: [u32; GROUP_MARKS] = [
    0x0072b2, 0xcc79a7, 0x009e73, 0xe69f00, 0x56b4e9, 0x7f3c8d, 0x8c510a, 0x9aa81c,
];
/// Viridis at five evenly spaced levels.
const VIRIDIS: [u32; 5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725];

impl Colour {
    pub const PAPER: Self = Self::from_hex(0xffffff);
    pub const TEXT: Self = Self::from_hex(0x000000);

    const fn from_hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue])
    }

    /// Mostly Okabe and Ito's colours, which stay apart under colour blindness.
    pub fn of(ink: Ink) -> Self {
        Self::from_hex(match ink {
            Ink::Data => 0x1a1a1a,
            Ink::Mean => 0xd55e00,
            Ink::InnerBand => 0x9cc7e8,
            Ink::OuterBand => 0xe1ecf5,
            Ink::Series(index) => SERIES[index % SERIES.len()],
            Ink::Tint(index) => return Self::of(Ink::Series(index)).paled(),
            Ink::Accent => 0x0072b2,
            Ink::Alert => 0xc2185b,
            Ink::Faint => 0x8c8c8c,
        })
    }

    /// Three parts of paper to one of this.
    fn paled(self) -> Self {
        Self(self.0.map(|channel| u8::MAX - (u8::MAX - channel) / 4))
    }

    /// The colour at `level`, from 0 to 1, of a heat map.
    pub fn heat(level: f64) -> Self {
        let gaps = VIRIDIS.len() - 1;
        let index = level * gaps as f64;
        let stop = (index as usize).min(gaps - 1);
        let Self(from) = Self::from_hex(VIRIDIS[stop]);
        let Self(to) = Self::from_hex(VIRIDIS[stop + 1]);
        Self(std::array::from_fn(|channel| {
            let start = f64::from(from[channel]);
            let change = f64::from(to[channel]) - start;
            (start + change * (index - stop as f64)) as u8
        }))
    }
}
