//! Results as text, CSV, JSON and figures. Both front ends write through here, and nothing here computes a statistic.

mod file;
mod json;
mod layout;

pub mod csv;
mod estimates;
pub mod figure;
pub mod overview;
mod statistics;

pub mod answers;
mod fit_json;
mod fit_text;

pub mod fit;

pub mod batch;
pub mod ranking;

pub use estimates::shown_estimate;
pub use file::write_atomically;
pub use fit::{FitReport, saved_json};
pub use json::json_line;
pub use layout::percent;

// TRANSITIONAL
pub mod describe {
    pub use super::overview::histogram;
    pub fn text(
        table: &std::sync::Arc<crate::Table>,
        y: Option<usize>,
        glyphs: crate::plot::Glyphs,
    ) -> String {
        super::overview::text(&crate::study::Overview::of(table.clone(), y), glyphs)
    }
}
