//! Numbers, times and names as people read them.

use jiff::{Timestamp, tz::TimeZone};
use std::borrow::Cow;

/// Duration suffixes with their lengths in seconds, shortest first.
pub const TIME_UNITS: [(&str, &str, f64); 7] = [
    ("ms", "milliseconds", 1e-3),
    ("s", "seconds", 1.0),
    ("min", "minutes", 60.0),
    ("h", "hours", 3600.0),
    ("d", "days", 86_400.0),
    ("w", "weeks", 604_800.0),
    ("y", "years", 31_557_600.0),
];

/// Replaces what could steer a terminal or reorder a line: control and bidirectional characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.chars().any(steers) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        c if steers(c) => '?',
        c => c,
    };
    Cow::Owned(text.chars().map(shown).collect())
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::jaro_winkler(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(likeness, _)| *likeness > 0.75)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, candidate)| candidate)
}

/// The shortest text that reads back as exactly `value`.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// `value` to `digits` significant digits, without trailing zeros. Whole digits are never rounded away below 10⁷.
pub fn rounded(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return format!("{}", value + 0.0);
    }
    let trimmed = |text: &str| -> String {
        if text.contains('.') {
            text.trim_end_matches('0').trim_end_matches('.')
        } else {
            text
        }
        .to_owned()
    };
    let scientific = format!("{value:.*e}", digits.saturating_sub(1));
    let (mantissa, power) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let power: i32 = power.parse().unwrap_or(0);
    if (-4..7.max(digits as i32)).contains(&power) {
        trimmed(&format!(
            "{value:.*}",
            (digits as i32 - 1 - power).max(0) as usize
        ))
    } else {
        format!("{}e{power}", trimmed(mantissa))
    }
}

/// The number that [`rounded`] shows.
pub fn to_digits(value: f64, digits: usize) -> f64 {
    rounded(value, digits).parse().unwrap_or(value)
}

/// `value ± sd`, with the value given as far as the sd's second digit.
pub fn with_error(value: f64, sd: f64) -> String {
    format!("{} ± {}", to_within(value, sd), rounded(sd, 2))
}

/// `value` with just the digits that an uncertainty of `sd` supports.
pub fn to_within(value: f64, sd: f64) -> String {
    let supported = value.abs().log10().floor() - sd.log10().floor() + 2.0;
    rounded(
        value,
        if supported.is_finite() {
            supported.clamp(2.0, 12.0) as usize
        } else {
            6
        },
    )
}

/// Seconds since 1970 as ISO 8601 in UTC; midnight is the date alone.
pub fn iso_time(seconds: f64) -> String {
    let instant = Timestamp::from_microsecond((seconds * 1e6).round() as i64)
        .ok()
        .filter(|_| seconds.is_finite());
    match instant.map(|instant| instant.to_zoned_datetime(TimeZone::UTC).datetime()) {
        Some(civil) if civil.time() == jiff::civil::Time::midnight() => civil.date().to_string(),
        Some(civil) => civil.to_string(),
        None => exact(seconds),
    }
}

/// A length of time in the unit that suits it: (count, suffix, plural name).
pub fn in_time_unit(seconds: f64) -> (f64, &'static str, &'static str) {
    let suits = |unit: &&(&str, &str, f64)| unit.0 != "w" && seconds.abs() >= 0.95 * unit.2;
    let (suffix, name, length) = *TIME_UNITS.iter().rfind(suits).unwrap_or(&TIME_UNITS[0]);
    (seconds / length, suffix, name)
}

/// A length of time as the model language writes it, such as `1.5h`.
pub fn duration(seconds: f64, digits: usize) -> String {
    let (count, suffix, _) = in_time_unit(seconds);
    format!("{}{suffix}", rounded(count, digits))
}

/// A whole number with thousands marks.
pub fn grouped(count: usize) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// `1 row`, `2,000 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// A size in bytes, in binary units.
pub fn byte_size(bytes: f64) -> String {
    let step = (bytes.max(1.0).log2() / 10.0).floor().min(4.0);
    let unit = ["B", "KiB", "MiB", "GiB", "TiB"][step as usize];
    format!("{} {unit}", rounded(bytes / 1024f64.powf(step), 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        assert_eq!(rounded(1234.567, 3), "1235");
        assert_eq!(rounded(0.099996, 3), "0.1");
        assert_eq!(rounded(-1.5e-9, 3), "-1.5e-9");
        assert_eq!(rounded(-0.0, 3), "0");
        assert_eq!(with_error(400.548, 4.399), "400.5 ± 4.4");
        assert_eq!(exact(1e-9), "1e-9");
        assert_eq!(counted(1_234_567, "row"), "1,234,567 rows");
        assert_eq!(byte_size(1.5 * 1024.0 * 1024.0), "1.5 MiB");
    }

    #[test]
    fn times_read_as_dates_and_durations() {
        assert_eq!(iso_time(86_400.0), "1970-01-02");
        assert_eq!(iso_time(1_700_000_000.5), "2023-11-14T22:13:20.5");
        assert_eq!(duration(31_557_600.0, 3), "1y");
        assert_eq!(duration(5400.0, 3), "1.5h");
    }

    #[test]
    fn text_cannot_steer_the_terminal() {
        assert_eq!(printable("a\u{1b}[31m\tb\u{202e}"), "a?[31m b?");
        assert_eq!(
            nearest("mattern32", ["matern12", "matern32", "rbf"]),
            Some("matern32")
        );
        assert_eq!(nearest("zzz", ["rbf"]), None);
    }
}
