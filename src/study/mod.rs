//! The one way in to the numerics, for the command line, the TUI and the library.
//!
//! A [`Study`] is a table and the user's [`Settings`]. It gives rows, fits and rankings. Each workflow on top of that
//! has a file: following a growing file, batches, comparison, reopening, and what is asked of a fit.

mod config_file;
mod files;
mod labels;

mod formulas;
mod values;

mod ahead;
mod forecast;
mod grid;
mod question;
mod settings;

mod builder;
mod categories;

mod outputs;

mod counts;
mod roles;
mod selection;

mod computed;
mod suggestion;

mod points;
mod points_file;
mod rows;

mod clusters;

mod fitting;
mod own_rows;
mod sheet;

mod simulation;
mod source;

mod batch;
mod comparison;
mod follow;
mod overview;
mod remedy;
mod reopen;
mod tabulation;
mod unknowns;

pub mod explore;

#[cfg(test)]
mod tests;

pub use crate::numerics::bayes_rule::screening;
pub use crate::numerics::predict::{Extreme, Goal, Question};
pub use crate::saved::Opened;
pub use ahead::{parse_probability, parse_reach};
pub use batch::{Batch, Job, Label, Opener, Outcome};
pub use builder::Study;
pub use comparison::{Comparison, Entry, Kept, check_models};
pub use computed::ColumnDefinition;
pub use config_file::{config_file, statements};
pub use files::{data_files, matching_files};
pub use fitting::{Tested, completed_model};
pub use follow::{Arrival, Feed, Follow, Update, WarmStarts, surprising_rows};
pub use forecast::{Forecast, TrackRecord};
pub use formulas::OwnFormulas;
pub use grid::LOG_GRID;
pub use outputs::{COLUMN_CATEGORY, READINGS};
pub use overview::{MOST_PAIRED, Overview};
pub use points::{Asked, PointSource};
pub use points_file::{open_points, open_unknowns};
pub use question::{answer, difference, slice_named, value};
pub use reopen::{Loaded, is_saved_fit, open_fit};
pub use roles::Roles;
pub use settings::Settings;
pub use sheet::Sheet;
pub use simulation::{Simulation, known_function};
pub use tabulation::{Tabulated, Tabulation};
pub use unknowns::Unknowns;
pub use values::{
    Cell, line_ranges, parse_count, parse_end, parse_lines, parse_row, parse_share, parse_value,
};
