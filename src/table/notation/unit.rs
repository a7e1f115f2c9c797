//! Telling units from names.

use crate::text::split_unit;

const PREFIXES: [&str; 14] = [
    "", "f", "p", "n", "u", "µ", "μ", "m", "c", "d", "h", "k", "M", "G",
];
/// These take a prefix, and their case matters.
const SYMBOLS: &str = "m s g l L A V W J N K Pa Hz F H T S C M Ω Ohm ohm mol eV bar Wh Ah VA Nm \
    Bq Gy Sv Da B rad Torr cal";
/// These take no prefix, and match in any case.
const WORDS: &str = "% ‰ ° °c °f ℃ å $ € £ ¥ h hr hrs d yr min mins sec secs msec usec second \
    seconds minute minutes hours days years deg degc degf degk degree degrees celsius kelvin volt \
    volts amp amps ampere amperes watt watts ohms meter meters metre metres gram grams newton ppm \
    ppb ppt ppmv psi psu atm mmhg rpm db dbm dbv lux lx ntu cps cpm counts cts au a.u. arb arb. \
    units unitless percent pct rh %rh wt% ft in inch lb lbs lbf oz mph knots kts cfs usd eur gbp \
    px od mau utc";
/// In bytes.
const LONGEST: usize = 24;
/// The [`likeness`] of a unit that often names a column, as `T`, `counts` and `Second` do.
const ALSO_A_NAME: f64 = 0.9;
/// Shorter ones with a capital are symbols, such as `Pa` and `Ohm`.
const SHORTEST_WORD: usize = 4;

/// Whether `text` is made of unit symbols, as `kN`, `g/m^3` and `Deg C` are.
pub fn is_known(text: &str) -> bool {
    let product = text.strip_prefix("1/").unwrap_or(text);
    let mut factors = product.split(['/', '*', '·', ' ']);
    text.len() <= LONGEST && factors.all(|factor| is_symbol(without_power(factor)))
}

fn is_symbol(text: &str) -> bool {
    let mut stems = PREFIXES
        .iter()
        .filter_map(|prefix| text.strip_prefix(prefix));
    stems.any(|stem| SYMBOLS.split(' ').any(|symbol| symbol == stem))
        || WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(text))
}

/// `m` for `m2`, `m^3`, `m-1` and `m⁻¹`.
fn without_power(factor: &str) -> &str {
    let stem = factor.trim_end_matches(['2', '3', '²', '³', '¹', '⁻']);
    let stem = stem.strip_suffix("-1").unwrap_or(stem);
    stem.trim_end_matches(['^', '-'])
}

/// How surely a cell is a unit and not a name, from 0 to 1.
pub fn likeness(cell: &str) -> f64 {
    if bare(cell).len() < cell.len() {
        return 1.0;
    }
    if !is_known(cell) {
        return 0.0;
    }
    let is_one_letter = cell.trim_end_matches(['2', '3']).len() == 1 && cell != "%";
    let is_capitalised_word = cell.len() >= SHORTEST_WORD
        && cell.starts_with(char::is_uppercase)
        && cell.chars().skip(1).all(char::is_lowercase);
    if is_one_letter
        || is_capitalised_word
        || matches!(cell, "counts" | "seconds" | "days" | "volts")
    {
        ALSO_A_NAME
    } else {
        1.0
    }
}

/// A unit without its brackets; empty for the dash that stands for none.
pub fn bare(cell: &str) -> &str {
    let inside = |open, close| cell.strip_prefix(open)?.strip_suffix(close);
    let unit = inside('(', ')').or(inside('[', ']')).unwrap_or(cell).trim();
    if unit.chars().all(|c| matches!(c, '-' | '–' | '—')) {
        ""
    } else {
        unit
    }
}

/// The unit in brackets at the end of a name.
pub fn in_name(name: &str) -> Option<&str> {
    let unit = bare(split_unit(name).1?);
    (!unit.is_empty()).then_some(unit)
}
