//! Dates in their usual spellings.

use super::clock::{self, TimeOfDay};
use super::scanner::Scanner;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Each month's names in English, German, French and Spanish.
const MONTHS: [&str; 12] = [
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// The name of a month or a weekday may be cut to this many letters.
const SHORTEST_NAME: usize = 3;
/// In bytes, from `1/2/03` to a date in words with a time and a zone.
const LENGTHS: RangeInclusive<usize> = 6..=64;

/// How to read `01/02/03`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
    /// Nothing is read as a date or a time.
    #[serde(rename = "none")]
    Off,
}

impl DateOrder {
    /// The orders in which a date can be written.
    pub const WRITTEN: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    pub fn named(name: &str) -> Option<Self> {
        [Self::Dmy, Self::Mdy, Self::Ymd, Self::Off]
            .into_iter()
            .find(|order| order.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Dmy => "dmy",
            Self::Mdy => "mdy",
            Self::Ymd => "ymd",
            Self::Off => "none",
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Dmy => "day first",
            Self::Mdy => "month first",
            Self::Ymd => "year first",
            Self::Off => "as text",
        }
    }
}

/// A date and its time as written, before the order of day and month is settled.
#[derive(Clone, Copy)]
pub struct Stamp {
    date: WrittenDate,
    time: TimeOfDay,
}

#[derive(Clone, Copy)]
struct WrittenDate {
    parts: [u16; 3],
    form: Form,
    is_dotted: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Year, month, day.
    Settled,
    /// Day and month in either order, then a full year.
    YearLast,
    /// Three short numbers.
    Short,
}

impl WrittenDate {
    fn settled(year: u16, month: u16, day: u16) -> Self {
        Self {
            parts: [year, month, day],
            form: Form::Settled,
            is_dotted: false,
        }
    }
}

/// Seconds since 1970 for a date that can be read in only one way.
pub fn parse_time(text: &str) -> Option<f64> {
    let stamp = Stamp::parse(text.trim())?;
    let mut instants = DateOrder::WRITTEN
        .into_iter()
        .filter_map(|order| stamp.plausible_instant(order));
    let first = instants.next()?;
    instants.all(|other| other == first).then_some(first)
}

/// Seconds from 1970 to the start of a day, if there is such a day.
pub fn midnight(year: u16, month: u16, day: u16) -> Option<f64> {
    let year = year.try_into().ok()?;
    let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(date.duration_since(Date::constant(1970, 1, 1)).as_secs() as f64)
}

impl Stamp {
    pub fn parse(cell: &str) -> Option<Self> {
        if !LENGTHS.contains(&cell.len()) {
            return None;
        }
        let mut scanner = Scanner::new(cell);
        let (date, time) = match scanner.attempt(numeric_date) {
            Some(date) => (date, None),
            None => worded_date(&mut scanner)?,
        };
        let time = match time {
            Some(time) => time,
            None if scanner.is_done() => TimeOfDay::default(),
            None => {
                scanner.skip(&[' ', 'T', 't', '_', ',', '-', ':']);
                clock::time_of_day(&mut scanner)?
            }
        };
        scanner.is_done().then_some(Self { date, time })
    }

    pub fn needs_order(&self) -> bool {
        self.date.form != Form::Settled
    }

    pub fn has_zone(&self) -> bool {
        self.time.has_zone
    }

    pub fn has_decimal_minutes(&self) -> bool {
        self.time.has_decimal_minutes
    }

    /// Seconds since 1970, if the date exists in this order.
    pub fn instant(&self, order: DateOrder) -> Option<f64> {
        let [a, b, c] = self.date.parts;
        let day = match (self.date.form, order) {
            (Form::Settled, _) => midnight(a, b, c),
            (Form::YearLast, DateOrder::Dmy) => midnight(c, b, a),
            (Form::YearLast, DateOrder::Mdy) => midnight(c, a, b),
            (Form::Short, DateOrder::Dmy) => midnight(full_year(c), b, a),
            (Form::Short, DateOrder::Mdy) => midnight(full_year(c), a, b),
            (Form::Short, DateOrder::Ymd) => midnight(full_year(a), b, c),
            _ => None,
        };
        Some(day? + self.time.seconds)
    }

    /// Like [`instant`](Self::instant), but takes a date with dots as month first only if it must.
    pub fn plausible_instant(&self, order: DateOrder) -> Option<f64> {
        let could_be_day_first = self.date.parts[1] <= 12;
        if order == DateOrder::Mdy && self.date.is_dotted && could_be_day_first {
            return None;
        }
        self.instant(order)
    }
}

/// As POSIX has it: 69 is 1969 and 68 is 2068.
fn full_year(year: u16) -> u16 {
    year + if year < 69 { 2000 } else { 1900 }
}

fn number(digits: &str) -> Option<u16> {
    digits.parse().ok()
}

/// Reads `2020-01-31`, `31.1.20`, `2020-01`, `2020-Q1`, or `20200131` before a time.
fn numeric_date(scanner: &mut Scanner) -> Option<WrittenDate> {
    let a = scanner.digits();
    if a.len() == 8 && scanner.is_at(&['T', '_', ' ']) {
        let year = number(&a[..4])?;
        return Some(WrittenDate::settled(
            year,
            number(&a[4..6])?,
            number(&a[6..])?,
        ));
    }
    let mark = scanner.eat(&['-', '/', '.', 'Q', 'M', ' '])?;
    if a.len() == 4 && (mark == 'Q' || scanner.eat(&['Q']).is_some()) {
        let quarter = number(scanner.digits()).filter(|quarter| (1..=4).contains(quarter))?;
        return Some(WrittenDate::settled(number(a)?, 3 * quarter - 2, 1));
    }
    let b = scanner.digits();
    if scanner.is_done() {
        return match (a.len(), mark, b.len()) {
            (4, '-' | '/' | 'M', 2) => Some(WrittenDate::settled(number(a)?, number(b)?, 1)),
            (2, '-' | '/', 4) => Some(WrittenDate::settled(number(b)?, number(a)?, 1)),
            _ => None,
        };
    }
    if !matches!(scanner.eat(&[mark])?, '-' | '/' | '.') {
        return None;
    }
    let c = scanner.digits();
    let form = match (a.len(), b.len(), c.len()) {
        (4, 1 | 2, 1 | 2) => Form::Settled,
        (1 | 2, 1 | 2, 4) => Form::YearLast,
        (1 | 2, 1 | 2, 2) => Form::Short,
        _ => return None,
    };
    Some(WrittenDate {
        parts: [number(a)?, number(b)?, number(c)?],
        form,
        is_dotted: mark == '.' && form != Form::Settled,
    })
}

/// Reads a date with a month's name, and its time if that stands before the year, as in C's
/// `ctime`.
fn worded_date(scanner: &mut Scanner) -> Option<(WrittenDate, Option<TimeOfDay>)> {
    let mut months = Vec::new();
    let mut numbers = Vec::new();
    let mut time = None;
    while !scanner.is_done() && (months.is_empty() || numbers.len() < 2) {
        scanner.skip(&[' ', '-', '/', '.', ',']);
        if clock::clock(&mut scanner.clone()).is_some() {
            time = Some(clock::time_of_day(scanner)?);
        } else if scanner.is_at_digit() {
            numbers.push(scanner.digits());
            scanner.attempt(ordinal_ending);
        } else {
            let word = scanner.word().to_lowercase();
            match month_number(&word) {
                Some(month) => months.push(month),
                None if abbreviates(&word, WEEKDAYS) => {}
                None => return None,
            }
        }
    }
    let [month] = months[..] else {
        return None;
    };
    let (year, day) = match numbers[..] {
        [year] if year.len() == 4 => (number(year)?, 1),
        [year, day] if year.len() == 4 => (number(year)?, number(day)?),
        [day, year] if year.len() == 4 => (number(year)?, number(day)?),
        [day, year] if year.len() == 2 => (full_year(number(year)?), number(day)?),
        _ => return None,
    };
    Some((WrittenDate::settled(year, month, day), time))
}

fn ordinal_ending(scanner: &mut Scanner) -> Option<()> {
    matches!(scanner.word(), "st" | "nd" | "rd" | "th").then_some(())
}

fn month_number(word: &str) -> Option<u16> {
    let index = MONTHS.iter().position(|names| abbreviates(word, names))?;
    Some(index as u16 + 1)
}

fn abbreviates(word: &str, names: &str) -> bool {
    word.len() >= SHORTEST_NAME && names.split(' ').any(|name| name.starts_with(word))
}
