//! A figure as it goes to a file, and what its user chooses about that.

use super::figure::Figure;
use super::size::Size;
use serde::{Deserialize, Serialize};

/// All that one image shows.
#[derive(Clone, Debug, Default)]
pub struct Page {
    pub figure: Figure,
    /// A low plot beneath the figure, drawn on the figure's x axis whatever its own.
    pub panel: Option<Figure>,
    /// None is the width of a page's text, and the height that suits it.
    pub size: Option<Size>,
}

impl From<Figure> for Page {
    fn from(figure: Figure) -> Self {
        Self {
            figure,
            ..Self::default()
        }
    }
}

/// Figures that are seen side by side, row by row.
#[derive(Clone, Debug)]
pub struct Multiples {
    pub figures: Vec<Figure>,
    /// At least one.
    pub columns: usize,
}

/// How the figure of a fit is written. Empty text leaves what the figure has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FigureOptions {
    pub title: String,
    pub x_label: String,
    /// Among several inputs, the one whose slice `x_label` is for. None is the figure that the commands draw.
    pub x_input: Option<String>,
    pub y_label: String,
    pub size: Option<Size>,
    /// Whether the residuals are drawn beneath it.
    pub residuals: bool,
}

impl FigureOptions {
    pub fn are_default(&self) -> bool {
        *self == Self::default()
    }

    /// The label of x in the slice along this one of several inputs, or else in the figure that the commands draw.
    pub fn x_label_for(&self, input: Option<&str>) -> &str {
        if self.x_input.as_deref() == input {
            &self.x_label
        } else {
            ""
        }
    }

    /// `input` is as for [`Self::x_label_for`]. `residuals` is asked only if they are wanted.
    pub fn page(
        &self,
        mut figure: Figure,
        input: Option<&str>,
        residuals: impl FnOnce() -> Option<Figure>,
    ) -> Page {
        let texts = [
            (&mut figure.title, self.title.as_str()),
            (&mut figure.x.label, self.x_label_for(input)),
            (&mut figure.y.label, self.y_label.as_str()),
        ];
        for (text, chosen) in texts {
            if !chosen.is_empty() {
                *text = chosen.into();
            }
        }
        Page {
            figure,
            panel: self.residuals.then(residuals).flatten(),
            size: self.size,
        }
    }
}
