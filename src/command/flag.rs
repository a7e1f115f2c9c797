//! The flag of each setting.

use crate::error::Setting;

/// As it is typed, such as `--date-order` or `-x`.
pub fn flag(setting: Setting) -> &'static str {
    match setting {
        Setting::Delimiter => "--delimiter",
        Setting::Decimal => "--decimal",
        Setting::Header => "--header",
        Setting::Units => "--units",
        Setting::Skip => "--skip",
        Setting::Footer => "--footer",
        Setting::Comment => "--comment",
        Setting::Missing => "--na",
        Setting::DateOrder => "--date-order",
        Setting::Encoding => "--encoding",
        Setting::Sheet => "--sheet",
        Setting::Block => "--block",
        Setting::Transpose => "--transpose",
        Setting::MemoryLimit => "--max-memory",
        Setting::Computed => "--let",
        Setting::Inputs => "-x",
        Setting::Output => "-y",
        Setting::ErrorBars => "--yerr",
        Setting::XErrorBars => "--xerr",
        Setting::Group => "--group",
        Setting::Split => "--by",
        Setting::LogX => "--log-x",
        Setting::LogY => "--log-y",
        Setting::Filter => "--where",
        Setting::Exclusions => "--exclude",
        Setting::Model => "-m",
        Setting::Method => "--method",
        Setting::Solver => "--solver",
        Setting::Integration => "--integrate",
        Setting::PlugIn => "--plug-in",
        Setting::Samples => "--samples",
        Setting::Budget => "--budget",
        Setting::Holdout => "--holdout",
        Setting::Slice => "--along",
        Setting::Points => "--grid",
        Setting::Saving => "--save",
        Setting::Overwriting => "--force",
    }
}

/// The flag without its dashes.
pub fn long_name(setting: Setting) -> &'static str {
    flag(setting).trim_start_matches('-')
}
