//! The part of an argument after its name: `=2`, `~2`, `~1..5`, `~lognormal(2, 0.5)`, and lists of these.

use super::scanner::Scanner;
use crate::error::Result;
use crate::numerics::param::{Param, Prior, Role, Written};
use crate::text::{TIME_UNITS, exact};
use jiff::{Timestamp, civil::Date, civil::DateTime, tz::TimeZone};

/// One argument of a term, as written.
pub struct Argument {
    pub name: String,
    pub place: usize,
    /// One rule, or one for each input.
    pub rules: Vec<Written>,
    /// It holds a date or a duration.
    pub timed: bool,
}

impl Argument {
    pub fn new(name: &str, place: usize) -> Self {
        Self {
            name: name.into(),
            place,
            rules: Vec::new(),
            timed: false,
        }
    }

    /// Reads what follows `=`, or starts at `~`, or stands bare.
    pub fn read(mut self, scanner: &mut Scanner) -> Result<Self> {
        let mut ahead = scanner.clone();
        let learn_all = ahead.eat("~");
        if !ahead.eat("[") {
            let rule = self.rule(scanner, false)?;
            self.rules.push(rule);
            return Ok(self);
        }
        *scanner = ahead;
        loop {
            let rule = self.rule(scanner, learn_all)?;
            self.rules.push(rule);
            if !scanner.eat(",") {
                return scanner.expect("]").map(|()| self);
            }
        }
    }

    /// A start, bounds and a prior may follow one another, each after its own `~`.
    fn rule(&mut self, scanner: &mut Scanner, learn: bool) -> Result<Written> {
        if !scanner.eat("~") && !learn {
            return self.quantity(scanner).map(Written::fixed);
        }
        let mut written = Written {
            learn: true,
            ..Written::default()
        };
        while !scanner.rest().starts_with([',', ')', ']']) {
            let place = scanner.place();
            if let Some(name) = scanner.word() {
                written.prior = Some(self.prior(scanner, name, place)?);
            } else {
                let value = self.quantity(scanner)?;
                if scanner.eat("..") {
                    written.bounds = Some((value, self.quantity(scanner)?));
                } else {
                    written.value = Some(value);
                }
            }
            if !scanner.eat("~") {
                break;
            }
        }
        Ok(written)
    }

    fn prior(&mut self, scanner: &mut Scanner, name: &str, place: usize) -> Result<Prior> {
        let logarithmic = name.eq_ignore_ascii_case("lognormal");
        if !logarithmic && !name.eq_ignore_ascii_case("normal") {
            return Err(scanner.unknown(place, "prior", name, &["lognormal", "normal"]));
        }
        scanner.expect("(")?;
        let centre = self.quantity(scanner)?;
        scanner.expect(",")?;
        let sd = self.quantity(scanner)?;
        scanner.expect(")")?;
        if sd <= 0.0 || (logarithmic && centre <= 0.0) {
            return Err(scanner.error(
                place,
                "a prior's sd, and a lognormal's median, must be greater than 0",
            ));
        }
        Ok(if logarithmic {
            Prior::LogNormal { median: centre, sd }
        } else {
            Prior::Normal { mean: centre, sd }
        })
    }

    /// A number, a duration or an ISO date.
    fn quantity(&mut self, scanner: &mut Scanner) -> Result<f64> {
        let place = scanner.place();
        if let Some(seconds) = date(scanner) {
            self.timed = true;
            return Ok(seconds);
        }
        let sign = if !scanner.eat("+") && scanner.eat("-") {
            -1.0
        } else {
            1.0
        };
        let mut value = sign
            * scanner
                .unsigned()
                .ok_or_else(|| scanner.unexpected(&format!("a number for {}", self.name)))?;
        if let Some(seconds) = time_unit(scanner)? {
            value *= seconds;
            self.timed = true;
        }
        if value.is_finite() {
            Ok(value)
        } else {
            Err(scanner.error(place, format!("{} is too large", self.name)))
        }
    }

    /// Refuses what makes no sense for this parameter. `dated` says whether it can be a time.
    pub fn check(&self, scanner: &Scanner, param: &Param, owner: &str, dated: bool) -> Result<()> {
        let (written, role) = (param.written, param.role);
        let refuse =
            |why: String| Err(scanner.error(self.place, format!("{owner}.{} {why}", param.name)));
        if self.timed && !dated {
            return refuse(
                "takes a plain number: dates and durations are for places and distances on a date input".into(),
            );
        }
        if written.learn && !role.is_learnable() {
            let hint = if matches!(role, Role::Count { .. }) {
                ", or compare a range such as poly(0..8)"
            } else {
                ""
            };
            return refuse(format!("cannot be learned; fix it with ={hint}"));
        }
        let (low, high) = written.bounds.unzip();
        // A lower bound may sit on the floor; the search then stays just above it.
        let low_inside = low.filter(|low| Some(*low) != role.floor());
        for value in [written.value, low_inside, high].into_iter().flatten() {
            if let Some(need) = role.objection(value, written.learn) {
                return refuse(format!("must be {need}, not {}", exact(value)));
            }
        }
        match (written.bounds, written.value) {
            (Some((low, high)), _) if low >= high => {
                refuse("needs its lower bound first, below the upper one".into())
            }
            (Some((low, high)), Some(start)) if start < low || start > high => {
                refuse("starts outside its bounds".into())
            }
            _ => Ok(()),
        }
    }
}

/// An ISO date or time, as seconds since 1970. With no offset it is in UTC, as in a file.
pub fn date(scanner: &mut Scanner) -> Option<f64> {
    let rest = scanner.rest().split("..").next().filter(|rest| {
        rest.get(..10)
            .is_some_and(|day| day.as_bytes()[4] == b'-' && day.parse::<Date>().is_ok())
    })?;
    // A sign after a bare date is arithmetic; after a time it starts an offset.
    let in_time = |c: char| c.is_ascii_digit() || "T:.Z+-".contains(c);
    let length = 10
        + if rest[10..].starts_with('T') {
            rest[10..].find(|c| !in_time(c)).unwrap_or(rest.len() - 10)
        } else {
            0
        };
    let text = rest[..length].trim_end_matches(['+', '-']);
    let instant = text
        .parse::<Timestamp>()
        .or_else(|_| {
            text.parse::<DateTime>()
                .and_then(|civil| TimeZone::UTC.to_timestamp(civil))
        })
        .ok()?;
    scanner.take(text.len());
    Some(instant.as_microsecond() as f64 / 1e6)
}

/// The seconds in the unit that touches the last number, if one does.
pub fn time_unit(scanner: &mut Scanner) -> Result<Option<f64>> {
    let place = scanner.place();
    let Some(suffix) = scanner.suffix() else {
        return Ok(None);
    };
    let unit = TIME_UNITS
        .iter()
        .find(|unit| unit.0 == suffix)
        .map(|unit| Some(unit.2));
    unit.ok_or_else(|| {
        scanner.error(
            place,
            format!("unknown unit '{suffix}'; use ms s min h d w y"),
        )
    })
}
