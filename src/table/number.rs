//! Numbers as people and instruments write them. A cell is a number as a whole or not at all.

use super::unit;
use serde::{Deserialize, Serialize};

/// The decimal mark. The other one may separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "point" | "dot" | "." => Some(Self::Point),
            "comma" | "," => Some(Self::Comma),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        if self == Self::Point {
            "point"
        } else {
            "comma"
        }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Point {
            Self::Comma
        } else {
            Self::Point
        }
    }

    fn symbol(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

/// The finite number with a decimal point that `bytes` starts with, and its length.
#[inline]
pub(super) fn leading(bytes: &[u8]) -> Option<(f64, usize)> {
    let general = || {
        fast_float2::parse_partial::<f64, _>(bytes)
            .ok()
            .filter(|(value, _)| value.is_finite())
    };
    short_decimal(bytes).or_else(general)
}

/// Up to 15 digits are exact in an `f64`, as is the power of ten, so one division rounds correctly.
#[inline]
fn short_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    const POWERS: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];
    // Signs come in no order that a processor could predict, so they take no branch.
    let sign_length = usize::from(*bytes.first()? == b'-');
    let (mut at, mut mantissa) = (sign_length, 0_i64);
    let mut read_digits = |at: &mut usize| {
        let start = *at;
        while let Some(digit @ 0..=9) = bytes.get(*at).map(|byte| byte.wrapping_sub(b'0')) {
            mantissa = mantissa.wrapping_mul(10).wrapping_add(digit.into());
            *at += 1;
        }
        *at - start
    };
    let (whole, mut decimals) = (read_digits(&mut at), 0);
    if bytes.get(at) == Some(&b'.') {
        at += 1;
        decimals = read_digits(&mut at);
    }
    let is_short =
        (1..=15).contains(&(whole + decimals)) && !matches!(bytes.get(at), Some(b'e' | b'E'));
    is_short.then(|| {
        (
            f64::from_bits(
                (mantissa as f64 / POWERS[decimals]).to_bits() | (sign_length as u64) << 63,
            ),
            at,
        )
    })
}

/// A number as programs write it: a sign, digits, a decimal mark and an exponent.
#[inline]
pub(super) fn plain(cell: &str, mark: Mark) -> Option<f64> {
    let whole = |bytes: &[u8]| {
        leading(bytes)
            .filter(|&(_, length)| length == bytes.len())
            .map(|(value, _)| value)
    };
    if mark == Mark::Point {
        return whole(cell.as_bytes());
    }
    let mut buffer = [0; 48];
    let swapped = buffer.get_mut(..cell.len())?;
    for (to, from) in swapped.iter_mut().zip(cell.bytes()) {
        *to = match from {
            b',' => b'.',
            b'.' => return None,
            other => other,
        };
    }
    whole(swapped).filter(|_| !cell.ends_with(','))
}

/// A number in any notation: thousands marks, Fortran's exponents, typographic signs, an accountant's minus.
pub(super) fn parse(cell: &str, mark: Mark) -> Option<f64> {
    plain(cell, mark).or_else(|| {
        let foreign = |byte: u8| {
            byte.is_ascii_alphabetic() && !b"eEdDx".contains(&byte) || b":/".contains(&byte)
        };
        if cell.len() > 80 || cell.bytes().any(foreign) {
            None
        } else {
            decorated(cell, mark)
        }
    })
}

fn decorated(cell: &str, mark: Mark) -> Option<f64> {
    let ascii: String = cell.trim_matches('\'').chars().map(to_ascii).collect();
    let bracketed = ascii
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let (sign, unsigned) = match bracketed
        .or(ascii.strip_prefix('-'))
        .or(ascii.strip_suffix('-'))
    {
        Some(rest) => (-1.0, rest),
        None => (1.0, ascii.strip_prefix('+').unwrap_or(&ascii)),
    };
    let (mantissa, exponent) = split_exponent(unsigned.trim(), mark)?;
    let (whole, fraction) = mantissa.split_once(mark.symbol()).unwrap_or((mantissa, ""));
    if !all_digits(fraction) || whole.is_empty() && fraction.is_empty() || mantissa.ends_with(',') {
        return None;
    }
    plain(
        &format!("{}.{fraction}e{exponent}", ungrouped(whole, mark)?),
        Mark::Point,
    )
    .map(|value| sign * value)
}

fn to_ascii(c: char) -> char {
    match c {
        '\u{2212}' | '\u{2010}'..='\u{2013}' => '-',
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        '\u{2019}' => '\'',
        '×' => 'x',
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        c => c,
    }
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn split_exponent(number: &str, mark: Mark) -> Option<(&str, i32)> {
    if let Some((mantissa, power)) = number.split_once('x') {
        return Some((
            mantissa.trim_end(),
            power.trim_start().strip_prefix("10^")?.parse().ok()?,
        ));
    }
    let Some(at) = number.find(['e', 'E', 'd', 'D', '+', '-']) else {
        return Some((number, 0));
    };
    let (mantissa, rest) = number.split_at(at);
    let has_fraction = mantissa.contains(mark.symbol());
    let exponent = match rest.as_bytes()[0] {
        b'e' | b'E' => &rest[1..],
        // 3D2 is more likely a label than 300.
        b'd' | b'D' if has_fraction || rest[1..].starts_with(['+', '-']) => &rest[1..],
        // Fortran drops the letter to make room for a third digit.
        b'+' | b'-'
            if has_fraction && rest.len() == 4 && mantissa.find(mark.symbol()) <= Some(1) =>
        {
            rest
        }
        _ => return None,
    };
    Some((mantissa, exponent.parse().ok()?))
}

/// The digits of a whole number whose thousands marks, if any, are in their proper places.
fn ungrouped(whole: &str, mark: Mark) -> Option<String> {
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return Some(whole.into());
    };
    let groups: Vec<_> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else {
        return None;
    };
    let all_of = |length| middle.iter().all(|group| group.len() == length);
    let proper = [mark.other().symbol(), ' ', '\''].contains(&separator)
        && groups.iter().all(|group| all_digits(group))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (all_of(3) || separator == ',' && all_of(2));
    proper.then(|| groups.concat())
}

/// Splits `12.5 mm`, `7%` or `$3` into what may be a number, and its unit.
pub(super) fn split_unit(cell: &str) -> Option<(&str, &str)> {
    if let Some(number) = cell.strip_prefix(['$', '€', '£', '¥']) {
        return Some((number.trim_start(), &cell[..cell.len() - number.len()]));
    }
    if !cell.starts_with(|c: char| c.is_ascii_digit() || "+-−.,".contains(c)) || cell.len() > 60 {
        return None;
    }
    let is_exponent =
        |at: usize| cell[at + 1..].starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
    let in_number = |at: usize, c: char| match to_ascii(c) {
        '0'..='9' | '.' | ',' | '+' | '-' | ' ' | '\'' => true,
        _ => matches!(c, 'e' | 'E') && is_exponent(at),
    };
    let (number, unit) = cell.split_at(cell.char_indices().find(|&(at, c)| !in_number(at, c))?.0);
    unit::is_known(unit).then(|| (number.trim_end(), unit))
}

/// What a set of cells says about their decimal mark.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    point: usize,
    comma: usize,
    /// A cell such as `1,234`, which is a different number under each mark.
    pub ambiguous: Option<&'a str>,
}

impl<'a> Evidence<'a> {
    pub fn of(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut evidence = Self::default();
        for cell in cells.filter(|cell| cell.contains(['.', ','])) {
            match (parse(cell, Mark::Point), parse(cell, Mark::Comma)) {
                (Some(_), None) => evidence.point += 1,
                (None, Some(_)) => evidence.comma += 1,
                (Some(_), Some(_)) => evidence.ambiguous = evidence.ambiguous.or(Some(cell)),
                (None, None) => {}
            }
        }
        evidence
    }

    pub fn mark(&self) -> Option<Mark> {
        (self.point + self.comma > 0).then_some(if self.comma > self.point {
            Mark::Comma
        } else {
            Mark::Point
        })
    }
}
