//! How the figure of a fit is written.

use crate::error::Result;
use crate::plot::{FigureOptions, Size};
use clap::Args;

/// A flag's size, of which an empty one is none.
#[derive(Clone, Copy)]
struct GivenSize(Option<Size>);

#[derive(Args)]
#[command(next_help_heading = "Figure (drawn by --plot, and kept by --save)")]
pub struct FigureFlags {
    /// The figure's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The label of the x axis [default: the column's name]
    #[arg(long, alias = "xlabel", value_name = "TEXT")]
    x_label: Option<String>,
    /// The label of the y axis [default: the column's name]
    #[arg(long, alias = "ylabel", value_name = "TEXT")]
    y_label: Option<String>,
    /// Its width and height in millimetres, such as 85x60
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<GivenSize>,
    /// Draw the residuals in a panel beneath it
    #[arg(long)]
    residuals: bool,
    /// Leave out the panel that a saved fit asks for
    #[arg(long, conflicts_with = "residuals")]
    no_residuals: bool,
}

impl FigureFlags {
    /// `kept` gives whatever the flags leave unsaid.
    pub fn applied(&self, kept: &FigureOptions) -> FigureOptions {
        let text = |given: &Option<String>, kept: &str| given.as_deref().unwrap_or(kept).into();
        FigureOptions {
            title: text(&self.title, &kept.title),
            x_label: text(&self.x_label, &kept.x_label),
            x_input: kept.x_input.clone().filter(|_| self.x_label.is_none()),
            y_label: text(&self.y_label, &kept.y_label),
            size: self.size.map_or(kept.size, |given| given.0),
            residuals: self.residuals || (kept.residuals && !self.no_residuals),
        }
    }
}

fn parse_size(text: &str) -> Result<GivenSize> {
    Size::parse_optional(text).map(GivenSize)
}
