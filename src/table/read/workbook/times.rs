//! Whether a column of a sheet holds dates or lengths of time.
//!
//! Excel stores both as days since its epoch, and a format such as `h:mm` may stand over either. So 25 hours is also
//! 1 a.m. on 1 January 1900, and only the rest of the column tells which is meant.

use calamine::{Data, ExcelDateTime, ExcelDateTimeType, Range};

/// A column that passes ten years holds dates.
const LONGEST_DURATION_DAYS: f64 = 3653.0;
/// Times of day that all lie in the epoch's first year were typed or added up without a date.
const FIRST_YEAR_DAYS: f64 = 366.0;

/// Marks every time as a duration in each column that holds durations.
pub fn settle(cells: &mut Range<Data>) {
    for column in 0..cells.width() {
        let times = cells.rows().filter_map(|row| days(&row[column]));
        if !are_durations(&Vec::from_iter(times)) {
            continue;
        }
        for row in 0..cells.height() {
            if let Some(days) = days(&cells[(row, column)]) {
                let duration = ExcelDateTime::new(days, ExcelDateTimeType::TimeDelta, false);
                cells[(row, column)] = Data::DateTime(duration);
            }
        }
    }
}

fn days(data: &Data) -> Option<f64> {
    match data {
        Data::DateTime(time) => Some(time.as_f64()),
        _ => None,
    }
}

fn are_durations(days: &[f64]) -> bool {
    let all_below = |limit: f64| days.iter().all(|&days| days < limit);
    let precedes_first_date = days.iter().any(|&days| days < 1.0);
    let has_times_of_day = days.iter().any(|days| days.fract() != 0.0);
    precedes_first_date && all_below(LONGEST_DURATION_DAYS)
        || has_times_of_day && all_below(FIRST_YEAR_DAYS)
}
