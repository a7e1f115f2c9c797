//! Dates and times of day in their usual spellings.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub(super) const DAY: f64 = 86_400.0;

/// Each month's names in English, German, French and Spanish. The first three letters or more will do.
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
/// Hours east of UTC. Abbreviations that several zones share are left out, apart from North America's.
#[rustfmt::skip]
const ZONES: [(&str, i8); 21] = [
    ("Z", 0), ("UTC", 0), ("GMT", 0), ("UT", 0), ("BST", 1), ("CET", 1), ("CEST", 2), ("MEZ", 1), ("MESZ", 2),
    ("EET", 2), ("EEST", 3), ("JST", 9), ("AEST", 10), ("EST", -5), ("EDT", -4), ("CST", -6), ("CDT", -5),
    ("MST", -7), ("MDT", -6), ("PST", -8), ("PDT", -7),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
    /// Nothing is read as a date.
    None,
}

impl DateOrder {
    pub(super) const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .chain([Self::None])
            .find(|order| order.name() == name)
    }

    pub(super) fn name(self) -> &'static str {
        ["dmy", "mdy", "ymd", "none"][self as usize]
    }

    pub(super) fn words(self) -> &'static str {
        ["day first", "month first", "year first", "as text"][self as usize]
    }
}

/// A date as written, before the order of its parts is settled.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    parts: [u16; 3],
    form: Form,
    /// Seconds from midnight UTC on that date.
    seconds: f64,
    pub has_zone: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Year, month, day.
    Settled,
    /// Day and month in either order, then a full year.
    YearLast { dotted: bool },
    /// Three short numbers.
    Short { dotted: bool },
}

/// Seconds since 1970 for a date that can be read in only one way.
pub(crate) fn parse_time(text: &str) -> Option<f64> {
    let stamp = Stamp::parse(text.trim())?;
    let mut readings = DateOrder::ALL
        .into_iter()
        .filter_map(|order| stamp.instant(order));
    let first = readings.next()?;
    readings.all(|other| other == first).then_some(first)
}

impl Stamp {
    pub fn parse(cell: &str) -> Option<Self> {
        if !(6..=64).contains(&cell.len()) {
            return None;
        }
        let mut scanner = Scanner(cell);
        let (parts, form, time) = scanner
            .numeric_date()
            .map(|(parts, form)| (parts, form, None))
            .or_else(|| {
                scanner = Scanner(cell);
                scanner
                    .worded_date()
                    .map(|(parts, time)| (parts, Form::Settled, time))
            })?;
        let (seconds, has_zone) = match time {
            Some(time) => time,
            None if scanner.0.is_empty() => (0.0, false),
            None => {
                scanner.skip(&[' ', 'T', 't', '_', ',', '-', ':']);
                scanner.time_of_day()?
            }
        };
        scanner.0.is_empty().then_some(Self {
            parts,
            form,
            seconds,
            has_zone,
        })
    }

    pub fn needs_order(&self) -> bool {
        self.form != Form::Settled
    }

    /// Seconds since 1970, if the date exists in this order. Nobody writes the month first between dots.
    pub fn instant(&self, order: DateOrder) -> Option<f64> {
        match (self.form, order) {
            (Form::YearLast { dotted: true } | Form::Short { dotted: true }, DateOrder::Mdy)
                if self.parts[1] <= 12 =>
            {
                None
            }
            _ => self.instant_as_told(order),
        }
    }

    pub fn instant_as_told(&self, order: DateOrder) -> Option<f64> {
        let [a, b, c] = self.parts;
        let [year, month, day] = match (self.form, order) {
            (Form::Settled, _) => [a, b, c],
            (Form::YearLast { .. }, DateOrder::Dmy) => [c, b, a],
            (Form::YearLast { .. }, DateOrder::Mdy) => [c, a, b],
            (Form::Short { .. }, DateOrder::Dmy) => [full_year(c), b, a],
            (Form::Short { .. }, DateOrder::Mdy) => [full_year(c), a, b],
            (Form::Short { .. }, DateOrder::Ymd) => [full_year(a), b, c],
            _ => return None,
        };
        Some(midnight(year, month, day)? + self.seconds)
    }
}

pub(super) fn midnight(year: u16, month: u16, day: u16) -> Option<f64> {
    let date = Date::new(
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    )
    .ok()?;
    Some(date.duration_since(Date::constant(1970, 1, 1)).as_secs() as f64)
}

/// As POSIX has it: 69 is 1969 and 68 is 2068.
fn full_year(year: u16) -> u16 {
    year + if year < 69 { 2000 } else { 1900 }
}

/// The seconds in `14:30`, `2:30:05 PM` or `125:00:00.5`. `14:30.5` is minutes and seconds.
pub(super) fn clock(cell: &str) -> Option<f64> {
    let mut scanner = Scanner(cell);
    scanner.clock().filter(|_| scanner.0.is_empty())
}

/// Seconds from midnight UTC, and whether a zone was written.
type TimeOfDay = (f64, bool);

/// The text that is still to be read.
#[derive(Clone)]
struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take(self.0.bytes().take_while(u8::is_ascii_digit).count())
    }

    fn word(&mut self) -> &'a str {
        self.take(
            self.0
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(self.0.len()),
        )
    }

    fn eat(&mut self, marks: &[char]) -> Option<char> {
        let mark = self.0.chars().next().filter(|c| marks.contains(c))?;
        self.take(mark.len_utf8());
        Some(mark)
    }

    fn skip(&mut self, marks: &[char]) {
        self.0 = self.0.trim_start_matches(marks);
    }

    /// Reads on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    fn numeric_date(&mut self) -> Option<([u16; 3], Form)> {
        let number = |digits: &str| digits.parse::<u16>().ok();
        let a = self.digits();
        if a.len() == 8 && self.0.starts_with(['T', '_', ' ']) {
            return Some((
                [number(&a[..4])?, number(&a[4..6])?, number(&a[6..])?],
                Form::Settled,
            ));
        }
        let mark = self.eat(&['-', '/', '.', 'Q', 'M', ' '])?;
        if a.len() == 4 && (mark == 'Q' || self.eat(&['Q']).is_some()) {
            let quarter = number(self.digits()).filter(|quarter| (1..=4).contains(quarter))?;
            return Some(([number(a)?, 3 * quarter - 2, 1], Form::Settled));
        }
        let b = self.digits();
        if self.0.is_empty() {
            return match (a.len(), mark, b.len()) {
                (4, '-' | '/' | 'M', 2) => Some(([number(a)?, number(b)?, 1], Form::Settled)),
                (2, '-' | '/', 4) => Some(([number(b)?, number(a)?, 1], Form::Settled)),
                _ => None,
            };
        }
        self.eat(&[mark]).filter(|mark| "-/.".contains(*mark))?;
        let c = self.digits();
        let form = match (a.len(), b.len(), c.len()) {
            (4, 1 | 2, 1 | 2) => Form::Settled,
            (1 | 2, 1 | 2, 4) => Form::YearLast {
                dotted: mark == '.',
            },
            (1 | 2, 1 | 2, 2) => Form::Short {
                dotted: mark == '.',
            },
            _ => return None,
        };
        Some(([number(a)?, number(b)?, number(c)?], form))
    }

    /// A date with a month's name. The time may stand before the year, as C's `ctime` puts it.
    fn worded_date(&mut self) -> Option<([u16; 3], Option<TimeOfDay>)> {
        let (mut months, mut numbers, mut time) = (Vec::new(), Vec::new(), None);
        while !self.0.is_empty() && (months.is_empty() || numbers.len() < 2) {
            self.skip(&[' ', '-', '/', '.', ',']);
            if self.clone().clock().is_some() {
                time = Some(self.time_of_day()?);
            } else if self.0.starts_with(|c: char| c.is_ascii_digit()) {
                numbers.push(self.digits());
                self.attempt(|ahead| {
                    ["st", "nd", "rd", "th"]
                        .contains(&ahead.word())
                        .then_some(())
                });
            } else {
                let word = Some(self.word())
                    .filter(|word| word.len() >= 3)?
                    .to_lowercase();
                let among = |names: &str| names.split(' ').any(|name| name.starts_with(&word));
                match MONTHS.iter().position(|names| among(names)) {
                    Some(month) => months.push(month as u16 + 1),
                    None if among(WEEKDAYS) => {}
                    None => return None,
                }
            }
        }
        let (year, day) = match numbers[..] {
            [year] if year.len() == 4 => (year, "1"),
            [year, day] if year.len() == 4 => (year, day),
            [day, year] if year.len() == 4 || year.len() == 2 => (year, day),
            _ => return None,
        };
        let year = year.parse().ok().map(|number| {
            if year.len() == 2 {
                full_year(number)
            } else {
                number
            }
        })?;
        let [month] = months[..] else { return None };
        Some(([year, month, day.parse().ok()?], time))
    }

    fn time_of_day(&mut self) -> Option<TimeOfDay> {
        let seconds = self
            .attempt(Self::clock)
            .or_else(|| self.colonless_clock())
            .filter(|&seconds| seconds <= DAY)?;
        let named = self.attempt(|ahead| {
            ahead.skip(&[' ']);
            let name = ahead.word();
            ZONES
                .iter()
                .find(|zone| zone.0.eq_ignore_ascii_case(name))
                .map(|zone| f64::from(zone.1) * 3600.0)
        });
        let offset = self.attempt(Self::offset).or(named);
        Some((seconds - offset.unwrap_or(0.0), offset.is_some()))
    }

    fn offset(&mut self) -> Option<f64> {
        self.skip(&[' ']);
        let sign = if self.eat(&['+', '-', '−'])? == '+' {
            60.0
        } else {
            -60.0
        };
        let digits = self.digits();
        let (hours, minutes) = match digits.len() {
            4 => digits.split_at(2),
            _ => (digits, self.eat(&[':']).map_or("0", |_| self.digits())),
        };
        let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
        (hours <= 14 && minutes < 60).then(|| sign * (f64::from(hours) * 60.0 + f64::from(minutes)))
    }

    fn sixtieths(&mut self) -> Option<f64> {
        Some(self.digits())
            .filter(|digits| digits.len() == 2)?
            .parse::<u8>()
            .ok()
            .filter(|&n| n <= 60)
            .map(f64::from)
    }

    fn fraction(&mut self, marks: &[char]) -> Option<f64> {
        self.attempt(|ahead| {
            let mark = ahead.eat(marks)?;
            let digits = Some(ahead.digits()).filter(|digits| mark != ':' || digits.len() == 3)?;
            Some(digits.parse::<f64>().ok()? / 10f64.powi(digits.len() as i32))
                .filter(|part| part.is_finite())
        })
    }

    fn clock(&mut self) -> Option<f64> {
        let hours = f64::from(self.digits().parse::<u16>().ok()?);
        self.eat(&[':'])?;
        let minutes = self.sixtieths()?;
        if let Some(fraction) = self.fraction(&['.']) {
            return Some(hours * 60.0 + minutes + fraction);
        }
        let seconds = match self.eat(&[':']) {
            Some(_) => self.sixtieths()? + self.fraction(&['.', ',', ':']).unwrap_or(0.0),
            None => 0.0,
        };
        let half_day = self.attempt(|ahead| {
            ahead.skip(&[' ', '\u{a0}', '\u{202f}']);
            let afternoon = ahead.eat(&['a', 'A', 'p', 'P'])?.eq_ignore_ascii_case(&'p');
            ahead.eat(&['.']);
            ahead.eat(&['m', 'M'])?;
            ahead.eat(&['.']);
            (hours <= 12.0).then_some(hours % 12.0 + if afternoon { 12.0 } else { 0.0 })
        });
        Some(half_day.unwrap_or(hours) * 3600.0 + minutes * 60.0 + seconds)
    }

    /// `143005`, `1430`, `14.30.05` or `14-30-05`.
    fn colonless_clock(&mut self) -> Option<f64> {
        let digits = self.digits();
        let parts = match digits.len() {
            6 => [&digits[..2], &digits[2..4], &digits[4..]],
            4 if !self.0.starts_with('.') => [&digits[..2], &digits[2..], "00"],
            2 => {
                let mark = self.eat(&['.', '-'])?;
                [
                    digits,
                    self.digits(),
                    self.eat(&[mark]).map(|_| self.digits())?,
                ]
            }
            _ => return None,
        };
        let [hours, minutes, seconds] = parts.map(|part| Scanner(part).sixtieths());
        Some(hours? * 3600.0 + minutes? * 60.0 + seconds? + self.fraction(&['.']).unwrap_or(0.0))
    }
}
