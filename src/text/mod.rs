//! Numbers, times, lists and names as people read and write them.

mod names;
mod number;
mod safe;
mod width;

mod list;
mod time;

pub use list::{excerpt, line_list, name_list};
pub use names::{Case, NameMatch, composed, find_name, nearest, split_unit};
pub use number::{
    byte_size, counted, exact, grouped, rounded, to_digits, to_within, whole_percent, with_error,
    written,
};
pub use safe::{csv_quoted, csv_safe, printable, system_reason};
pub use time::{DAY, HOUR, MINUTE, TimeUnit, WEEK, YEAR, duration, iso_time};
pub use width::{shortened, without_middle, wrapped};
