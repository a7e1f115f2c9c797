//! Numbers as people and instruments write them. A cell is a number as a whole or not at all.

use super::unit;
use serde::{Deserialize, Serialize};

/// Integers of this many digits, and the powers of ten up to it, are exact in an `f64`.
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; EXACT_DIGITS + 1] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];
// In bytes. Longer cells are prose, and not worth a closer look.
const LONGEST_PLAIN: usize = 48;
const LONGEST_QUANTITY: usize = 60;
const LONGEST_DECORATED: usize = 80;
const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

/// The decimal mark. The other one may separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "point" | "dot" | "." => Some(Self::Point),
            "comma" | "," => Some(Self::Comma),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    pub fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }
}

/// The finite number with a decimal point that `bytes` starts with, and its length.
#[inline]
pub fn leading(bytes: &[u8]) -> Option<(f64, usize)> {
    short_decimal(bytes).or_else(|| {
        let (value, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
        value.is_finite().then_some((value, length))
    })
}

/// The fast path of Clinger (1990): when the digits m and the power 10ᵈ are both exact, the one
/// division m / 10ᵈ rounds correctly.
#[inline]
fn short_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    // Signs come in no order that a processor could predict, so they take no branch.
    let sign_length = usize::from(*bytes.first()? == b'-');
    let mut mantissa = 0;
    let whole_digits = append_digits(bytes, sign_length, &mut mantissa);
    let mut length = sign_length + whole_digits;
    let mut decimals = 0;
    if bytes.get(length) == Some(&b'.') {
        decimals = append_digits(bytes, length + 1, &mut mantissa);
        length += 1 + decimals;
    }
    let has_exponent = matches!(bytes.get(length), Some(b'e' | b'E'));
    if has_exponent || !(1..=EXACT_DIGITS).contains(&(whole_digits + decimals)) {
        return None;
    }
    let magnitude = mantissa as f64 / POWERS_OF_TEN[decimals];
    let sign_bit = (sign_length as u64) << 63;
    Some((f64::from_bits(magnitude.to_bits() | sign_bit), length))
}

/// Appends the digits at `start` to `mantissa`, and returns how many there were.
#[inline]
fn append_digits(bytes: &[u8], start: usize, mantissa: &mut i64) -> usize {
    let mut end = start;
    while let Some(digit @ 0..=9) = bytes.get(end).map(|byte| byte.wrapping_sub(b'0')) {
        *mantissa = mantissa.wrapping_mul(10).wrapping_add(digit.into());
        end += 1;
    }
    end - start
}

/// A number as programs write it: a sign, digits, a decimal mark and an exponent.
#[inline]
pub fn plain(cell: &str, mark: Mark) -> Option<f64> {
    match mark {
        Mark::Point => whole(cell.as_bytes()),
        Mark::Comma => plain_with_comma(cell),
    }
}

#[inline]
fn whole(bytes: &[u8]) -> Option<f64> {
    let (value, length) = leading(bytes)?;
    (length == bytes.len()).then_some(value)
}

fn plain_with_comma(cell: &str) -> Option<f64> {
    if cell.ends_with(',') {
        return None;
    }
    let mut buffer = [0; LONGEST_PLAIN];
    let with_point = buffer.get_mut(..cell.len())?;
    for (to, from) in with_point.iter_mut().zip(cell.bytes()) {
        *to = match from {
            b',' => b'.',
            b'.' => return None,
            other => other,
        };
    }
    whole(with_point)
}

/// A number in any notation: with thousands marks, Fortran's exponents, typographic signs or an
/// accountant's minus.
pub fn parse(cell: &str, mark: Mark) -> Option<f64> {
    plain(cell, mark).or_else(|| decorated(cell, mark))
}

/// [`parse`] with a decimal point, or else with a decimal comma.
pub fn parse_with_either_mark(cell: &str) -> Option<f64> {
    parse(cell, Mark::Point).or_else(|| parse(cell, Mark::Comma))
}

fn decorated(cell: &str, mark: Mark) -> Option<f64> {
    let is_foreign = |byte: u8| match byte {
        b'e' | b'E' | b'd' | b'D' | b'x' => false,
        b':' | b'/' => true,
        _ => byte.is_ascii_alphabetic(),
    };
    if cell.len() > LONGEST_DECORATED || cell.bytes().any(is_foreign) {
        return None;
    }
    let ascii: String = cell.trim_matches('\'').chars().map(to_ascii).collect();
    let (sign, unsigned) = split_sign(&ascii);
    let (mantissa, exponent) = split_exponent(unsigned.trim(), mark)?;
    let (integer, fraction) = mantissa.split_once(mark.symbol()).unwrap_or((mantissa, ""));
    let has_digits = !integer.is_empty() || !fraction.is_empty();
    if !has_digits || !all_digits(fraction) || mantissa.ends_with(',') {
        return None;
    }
    let integer = ungrouped(integer, mark)?;
    let magnitude = whole(format!("{integer}.{fraction}e{exponent}").as_bytes())?;
    Some(sign * magnitude)
}

fn to_ascii(c: char) -> char {
    /// From a full-width form down to its ASCII character.
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    match c {
        '\u{2212}' | '\u{2010}'..='\u{2013}' => '-',
        '\u{a0}' | '\u{2009}' | '\u{202f}' => ' ',
        '\u{2019}' => '\'',
        '×' => 'x',
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - FULL_WIDTH_OFFSET) as u8),
        c => c,
    }
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `-2`, `(2)` and `2-` are all negative.
fn split_sign(number: &str) -> (f64, &str) {
    let negated = number
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .or(number.strip_prefix('-'))
        .or(number.strip_suffix('-'));
    match negated {
        Some(unsigned) => (-1.0, unsigned),
        None => (1.0, number.strip_prefix('+').unwrap_or(number)),
    }
}

fn split_exponent(number: &str, mark: Mark) -> Option<(&str, i32)> {
    if let Some((mantissa, power)) = number.split_once('x') {
        let exponent = power.trim_start().strip_prefix("10^")?;
        return Some((mantissa.trim_end(), exponent.parse().ok()?));
    }
    let Some(end) = number.find(['e', 'E', 'd', 'D', '+', '-']) else {
        return Some((number, 0));
    };
    let (mantissa, rest) = number.split_at(end);
    let point = mantissa.find(mark.symbol());
    let exponent = match rest.as_bytes()[0] {
        b'e' | b'E' => &rest[1..],
        // 3D2 is more likely a label than 300.
        b'd' | b'D' if point.is_some() || rest[1..].starts_with(['+', '-']) => &rest[1..],
        // Fortran drops the letter to make room for a third digit.
        b'+' | b'-' if matches!(point, Some(0 | 1)) && rest.len() == 4 => rest,
        _ => return None,
    };
    Some((mantissa, exponent.parse().ok()?))
}

/// The digits of an integer whose thousands marks, if any, are where they belong.
fn ungrouped(integer: &str, mark: Mark) -> Option<String> {
    let Some(separator) = integer.chars().find(|c| !c.is_ascii_digit()) else {
        return Some(integer.into());
    };
    let groups: Vec<&str> = integer.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else {
        return None;
    };
    let in_thousands = middle.iter().all(|group| group.len() == 3);
    let in_lakhs = separator == ',' && middle.iter().all(|group| group.len() == 2);
    let is_proper = [mark.other().symbol(), ' ', '\''].contains(&separator)
        && groups.iter().all(|group| all_digits(group))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (in_thousands || in_lakhs);
    is_proper.then(|| groups.concat())
}

/// A cell such as `12.5 mm`, `7%` or `$3`.
#[derive(Clone, Copy)]
pub struct Quantity<'a> {
    /// What may be a number.
    pub number: &'a str,
    pub unit: &'a str,
}

impl<'a> Quantity<'a> {
    pub fn split(cell: &'a str) -> Option<Self> {
        if let Some(number) = cell.strip_prefix(CURRENCIES) {
            return Some(Self {
                number: number.trim_start(),
                unit: &cell[..cell.len() - number.len()],
            });
        }
        let starts_number = cell.starts_with(|c: char| c.is_ascii_digit() || "+-−.,".contains(c));
        if !starts_number || cell.len() > LONGEST_QUANTITY {
            return None;
        }
        let (number, unit) = cell.split_at(end_of_number(cell)?);
        unit::is_known(unit).then(|| Self {
            number: number.trim_end(),
            unit,
        })
    }
}

/// The offset of the first character that cannot be a part of a number.
fn end_of_number(cell: &str) -> Option<usize> {
    let is_exponent =
        |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
    for (offset, c) in cell.char_indices() {
        match to_ascii(c) {
            '0'..='9' | '.' | ',' | '+' | '-' | ' ' | '\'' => {}
            _ if matches!(c, 'e' | 'E') && is_exponent(&cell[offset + 1..]) => {}
            _ => return Some(offset),
        }
    }
    None
}
