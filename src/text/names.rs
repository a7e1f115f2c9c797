//! Finding the column or input that a user means by a name.

use std::borrow::Cow;
use unicode_normalization::{UnicodeNormalization, is_nfc};

const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('（', '）')];
/// More characters than this in brackets are a remark, and not a unit.
const LONGEST_UNIT: usize = 24;
/// The Jaro–Winkler similarity above which one name may be a misspelling of another.
const MISSPELLING_SIMILARITY: f64 = 0.75;

/// Whether `T` and `t` are different names, as they are in a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Sensitive,
    /// Any case matches, though the exact one is preferred.
    Insensitive,
}

/// The indices of the names that match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NameMatch {
    Unique(usize),
    Ambiguous(Vec<usize>),
    Absent,
}

impl NameMatch {
    pub fn unique(&self) -> Option<usize> {
        match self {
            Self::Unique(index) => Some(*index),
            Self::Ambiguous(_) | Self::Absent => None,
        }
    }
}

/// With each accent joined to its letter (Unicode's form NFC), so that text which looks the same
/// compares equal.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// Finds `wanted` as a whole name, or else as a name without its unit: `time` finds `time (s)`.
pub fn find_name<'a>(
    wanted: &str,
    names: impl IntoIterator<Item = &'a str>,
    case: Case,
) -> NameMatch {
    let wanted = composed(wanted);
    let names: Vec<Cow<str>> = names.into_iter().map(composed).collect();
    let lowercase = wanted.to_lowercase();
    let forms: [fn(&str) -> &str; 3] = [|name| name, without_unit, before_brackets];
    for form in forms {
        let mut found = indices_where(&names, |name| form(name) == wanted);
        if found.is_empty() && case == Case::Insensitive {
            found = indices_where(&names, |name| form(name).to_lowercase() == lowercase);
        }
        match found[..] {
            [] => {}
            [index] => return NameMatch::Unique(index),
            _ => return NameMatch::Ambiguous(found),
        }
    }
    NameMatch::Absent
}

fn indices_where(names: &[Cow<str>], matches: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..names.len())
        .filter(|&index| matches(&names[index]))
        .collect()
}

/// `T (max)` for `T (max) [°C]`.
fn without_unit(name: &str) -> &str {
    split_unit(name).0
}

/// `rate` for `rate (mol/(L s))`.
fn before_brackets(name: &str) -> &str {
    match name.find(BRACKETS.map(|(open, _)| open)) {
        Some(start) if start > 0 => name[..start].trim_end(),
        _ => name,
    }
}

/// Splits `T (°C)` or `T [°C]` into the name proper and what its brackets hold.
pub fn split_unit(name: &str) -> (&str, Option<&str>) {
    for (open, close) in BRACKETS {
        if let Some(unclosed) = name.strip_suffix(close)
            && let Some((stem, unit)) = unclosed.rsplit_once(open)
            && !stem.trim().is_empty()
            && !unit.contains([close, ':'])
            && unit.chars().count() <= LONGEST_UNIT
        {
            return (stem.trim_end(), Some(unit));
        }
    }
    (name, None)
}

/// The candidate that `name` is most likely a misspelling of. Of equals, the first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let mut nearest = None;
    let mut highest = MISSPELLING_SIMILARITY;
    for candidate in candidates {
        let similarity = strsim::jaro_winkler(&name, &candidate.to_lowercase());
        if similarity > highest {
            highest = similarity;
            nearest = Some(candidate);
        }
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 7] = [
        "time (s)",
        "V",
        "v",
        "T (C)",
        "T (F)",
        "rate (mol/(L s))",
        "v [m/s]",
    ];

    #[test]
    fn the_whole_name_wins_over_another_case_and_over_a_stem() {
        let find = |wanted| find_name(wanted, NAMES, Case::Insensitive);
        assert_eq!(find("v"), NameMatch::Unique(2));
        assert_eq!(find("t (c)"), NameMatch::Unique(3));
        assert_eq!(find("TIME"), NameMatch::Unique(0));
        assert_eq!(find("rate"), NameMatch::Unique(5));
        assert_eq!(find("T"), NameMatch::Ambiguous(vec![3, 4]));
        assert_eq!(find("tim"), NameMatch::Absent);
    }

    #[test]
    fn case_can_matter() {
        let find = |wanted| find_name(wanted, NAMES, Case::Sensitive).unique();
        assert_eq!(find("time"), Some(0));
        assert_eq!(find("Time"), None);
    }

    #[test]
    fn a_misspelling_finds_its_name() {
        let kernels = ["matern12", "matern32", "rbf"];
        assert_eq!(nearest("mattern32", kernels), Some("matern32"));
        assert_eq!(nearest("zzz", kernels), None);
    }
}
