//! Years, and dates that are written in several columns.

use super::profile::Profile;
use super::words;

/// Whole numbers in this range, in order, in a column with no name, are years.
const RECORDED_YEARS: [f64; 2] = [1600.0, 2200.0];

/// The parts after the year: each one's names, least value and greatest.
const PARTS: [(&str, f64, f64); 5] = [
    (words::MONTH, 1.0, 12.0),
    (words::DAY, 1.0, 31.0),
    (words::HOUR, 0.0, 23.0),
    (words::MINUTE, 0.0, 59.0),
    (words::SECOND, 0.0, 59.0),
];

pub fn is_year(profile: &Profile) -> bool {
    let [first, last] = RECORDED_YEARS;
    let is_sorted = profile.values.is_sorted() || profile.is_in_order();
    let is_named = profile.name.has(words::YEAR) || profile.name.is_made_up() && is_sorted;
    is_named && profile.is_whole_within(first, last)
}

/// The columns of the year, the month, and as many of the day, hour, minute and second as follow on.
/// Parts with no names must stand side by side. Empty if there is no such date, or it never changes.
pub fn date_parts(profiles: &[Profile]) -> Vec<usize> {
    let Some(year) = profiles.iter().find(|profile| is_year(profile)) else {
        return Vec::new();
    };
    let mut parts = vec![year.index];
    let mut changes = year.distinct > 1;
    for (names, least, greatest) in PARTS {
        let is_part = |profile: &&Profile| {
            let is_next = profile.index == parts[parts.len() - 1] + 1;
            (profile.name.is(names) || profile.name.is_made_up() && is_next && cycles(profile))
                && !parts.contains(&profile.index)
                && profile.is_whole_within(least, greatest)
        };
        let Some(part) = profiles.iter().find(is_part) else {
            break;
        };
        parts.push(part.index);
        changes |= part.distinct > 1;
    }
    if parts.len() < 2 || !changes {
        parts.clear();
    }
    parts
}

/// Small counts are in range for a day or an hour too, but do not go round.
fn cycles(profile: &Profile) -> bool {
    profile.is_in_runs() || profile.values.is_sorted()
}
