//! The size of a figure on paper.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt;

/// In millimetres. A shorter side has no room for axes, and a longer one makes a PNG of over 100 MB in memory.
const SHORTEST_SIDE: f64 = 30.0;
const LONGEST_SIDE: f64 = 500.0;

/// A width and a height, in millimetres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Size([f64; 2]);

impl Size {
    /// Reads `85x60`, with or without `mm`.
    pub fn parse(text: &str) -> Result<Self> {
        let side = |text: &str| text.trim().trim_end_matches("mm").trim_end().parse().ok();
        let sides: Option<Vec<f64>> = text.split(['x', 'X', '×']).map(side).collect();
        let is_allowed = |side: f64| (SHORTEST_SIDE..=LONGEST_SIDE).contains(&side);
        match sides.as_deref() {
            Some(&[width, height]) if is_allowed(width) && is_allowed(height) => {
                Ok(Self([width, height]))
            }
            _ => Err(Error::usage(format!(
                "a size is WIDTHxHEIGHT in millimetres, such as 85x60, each from {SHORTEST_SIDE} to {LONGEST_SIDE}"
            ))),
        }
    }

    /// The same, but no text is no size.
    pub fn parse_optional(text: &str) -> Result<Option<Self>> {
        (!text.is_empty()).then(|| Self::parse(text)).transpose()
    }

    pub(super) fn millimetres(self) -> [f64; 2] {
        self.0
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [width, height] = self.0;
        write!(formatter, "{width}x{height}")
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}

impl TryFrom<String> for Size {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text)
    }
}
