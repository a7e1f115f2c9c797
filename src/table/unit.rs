//! Telling units from names.

const PREFIXES: [&str; 14] = [
    "", "f", "p", "n", "u", "µ", "μ", "m", "c", "d", "h", "k", "M", "G",
];
const SYMBOLS: &str = "m s g l L A V W J N K Pa Hz F H T S C M Ω Ohm ohm mol eV bar Wh Ah VA Nm Bq Gy Sv Da B rad Torr cal";
/// Matched in any case.
const WORDS: &str = "% ‰ ° °c °f ℃ å $ € £ ¥ h hr hrs d yr min mins sec secs msec usec second seconds minute minutes hours \
    days years deg degc degf degk degree degrees celsius kelvin volt volts amp amps ampere amperes watt watts ohms \
    meter meters metre metres gram grams newton ppm ppb ppt ppmv psi psu atm mmhg rpm db dbm dbv lux lx ntu cps cpm \
    counts cts au a.u. arb arb. units unitless percent pct rh %rh wt% ft in inch lb lbs lbf oz mph knots kts cfs \
    usd eur gbp px od mau utc";

/// Whether `text` is made of unit symbols, as `kN`, `g/m^3` and `Deg C` are.
pub(super) fn is_known(text: &str) -> bool {
    let is_symbol = |part: &str| {
        let mut stems = PREFIXES
            .iter()
            .filter_map(|prefix| part.strip_prefix(prefix));
        stems.any(|stem| SYMBOLS.split(' ').any(|symbol| symbol == stem))
            || WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(part))
    };
    let without_power = |part: &'_ str| -> usize {
        let stem = part.trim_end_matches(['2', '3', '²', '³', '¹', '⁻']);
        stem.strip_suffix("-1")
            .unwrap_or(stem)
            .trim_end_matches(['^', '-'])
            .len()
    };
    let mut parts = text
        .strip_prefix("1/")
        .unwrap_or(text)
        .split(['/', '*', '·', ' ']);
    text.len() <= 24 && parts.all(|part| is_symbol(&part[..without_power(part)]))
}

/// How surely a cell is a unit and not a name, from 0 to 1.
pub(super) fn likeness(cell: &str) -> f64 {
    match cell {
        _ if bare(cell).len() < cell.len() => 1.0,
        "counts" | "seconds" | "days" | "volts" => 0.9,
        // T, V and m2 name columns as well.
        _ if is_known(cell) && cell.trim_end_matches(['2', '3']).len() == 1 && cell != "%" => 0.9,
        _ if is_known(cell) => 1.0,
        _ => 0.0,
    }
}

/// A unit without its brackets; empty for the dash that stands for none.
pub(super) fn bare(cell: &str) -> &str {
    let inside = |open, close| cell.strip_prefix(open)?.strip_suffix(close);
    let unit = inside('(', ')').or(inside('[', ']')).unwrap_or(cell).trim();
    if unit.chars().all(|c| matches!(c, '-' | '–' | '—')) {
        ""
    } else {
        unit
    }
}

/// The unit in brackets at the end of a name.
pub(super) fn in_name(name: &str) -> Option<&str> {
    let unit = bare(crate::text::split_unit(name).1?);
    (!unit.is_empty()).then_some(unit)
}
