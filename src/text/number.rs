//! Numbers, counts and sizes, with the digits that matter.

use bytesize::ByteSize;

/// Rounded numbers from 10⁻⁴ up to 10⁷ are written without an exponent.
const PLAIN_EXPONENTS: std::ops::Range<i32> = -4..7;
/// The digits of a value whose uncertainty is zero or unknown.
const DEFAULT_DIGITS: usize = 6;

/// The shortest text that reads back as exactly `value`.
pub fn exact(value: f64) -> String {
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// `value` to `digits` significant digits, without trailing zeros. Whole digits are never rounded
/// away below 10⁷.
pub fn rounded(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        // Adding zero turns −0 into 0.
        return format!("{}", value + 0.0);
    }
    let scientific = format!("{value:.*e}", digits.saturating_sub(1));
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let digits = digits as i32;
    if PLAIN_EXPONENTS.contains(&exponent) || (0..digits).contains(&exponent) {
        let decimals = (digits - 1 - exponent).max(0) as usize;
        without_trailing_zeros(&format!("{value:.decimals$}")).to_owned()
    } else {
        format!("{}e{exponent}", without_trailing_zeros(mantissa))
    }
}

fn without_trailing_zeros(number: &str) -> &str {
    if number.contains('.') {
        number.trim_end_matches('0').trim_end_matches('.')
    } else {
        number
    }
}

/// `value` as a person would write it: in full if it has few digits but for the noise of binary arithmetic, and
/// otherwise rounded. Its whole part, and three decimals, always stay.
pub fn written(value: f64) -> String {
    const MOST_TYPED_DIGITS: usize = 12;
    const NOISELESS_DIGITS: usize = 15;
    const LEAST_DECIMALS: usize = 3;
    let to = |digits: usize| format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let whole_digits = (value.abs().log10() + 1.0) as usize;
    if whole_digits > MOST_TYPED_DIGITS {
        exact(value)
    } else if to(MOST_TYPED_DIGITS) == to(NOISELESS_DIGITS) {
        exact(to(MOST_TYPED_DIGITS))
    } else {
        exact(to(DEFAULT_DIGITS.max(whole_digits + LEAST_DECIMALS)))
    }
}

/// The number that [`rounded`] shows.
pub fn to_digits(value: f64, digits: usize) -> f64 {
    rounded(value, digits).parse().unwrap_or(value)
}

/// `value ± sd`, with the value given as far as the sd's second digit.
pub fn with_error(value: f64, sd: f64) -> String {
    format!("{} ± {}", to_within(value, sd), padded(sd, 2))
}

/// `value` with just the digits that an uncertainty of `sd` supports.
pub fn to_within(value: f64, sd: f64) -> String {
    let supported = value.abs().log10().floor() - sd.log10().floor() + 2.0;
    let digits = if supported.is_finite() {
        supported.clamp(2.0, 12.0) as usize
    } else {
        return rounded(value, DEFAULT_DIGITS);
    };
    padded(value, digits)
}

/// As [`rounded`], but a zero among the significant digits is written too.
fn padded(value: f64, digits: usize) -> String {
    let text = rounded(value, digits);
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let significant = mantissa
        .trim_start_matches(['-', '0', '.'])
        .replace('.', "");
    let missing = digits.saturating_sub(significant.len());
    if missing == 0 || value == 0.0 || !value.is_finite() {
        return text;
    }
    let point = if mantissa.contains('.') { "" } else { "." };
    format!("{mantissa}{point}{}{exponent}", "0".repeat(missing))
}

/// A whole number with thousands marks.
pub fn grouped(count: usize) -> String {
    if count < 1000 {
        return count.to_string();
    }
    format!("{},{:03}", grouped(count / 1000), count % 1000)
}

/// `1 row`, `2,000 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

/// A share in whole percent. It is rounded neither to none nor to all.
pub fn whole_percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 => ">99%".into(),
        whole => format!("{whole}%"),
    }
}

/// A size in binary units: `1.5 MiB`, `2 GiB`.
pub fn byte_size(bytes: f64) -> String {
    ByteSize::b(bytes as u64).to_string().replace(".0 ", " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_loses_its_noise_and_keeps_what_was_typed() {
        assert_eq!(written(34.523_399_999_999_995), "34.5234");
        assert_eq!(written(2_459_000.123_45), "2459000.12345");
        assert_eq!(written(1.0 / 3.0), "0.333333");
        assert_eq!(written(1e7 / 3.0), "3333333.333");
        assert_eq!(written(1_234_567_890_123_456.0), "1234567890123456");
        assert_eq!(written(0.0), "0");
    }

    #[test]
    fn numbers_keep_the_digits_that_matter() {
        assert_eq!(rounded(1234.567, 3), "1235");
        assert_eq!(rounded(0.099996, 3), "0.1");
        assert_eq!(rounded(-1.5e-9, 3), "-1.5e-9");
        assert_eq!(rounded(-0.0, 3), "0");
        assert_eq!(with_error(400.548, 4.399), "400.5 ± 4.4");
        assert_eq!(exact(1e-9), "1e-9");
    }

    #[test]
    fn counts_and_sizes_are_easy_to_read() {
        assert_eq!(counted(1_234_067, "row"), "1,234,067 rows");
        assert_eq!(
            [0.001, 0.5, 0.999].map(whole_percent),
            ["<1%", "50%", ">99%"]
        );
        assert_eq!(byte_size(1.5 * 1024.0 * 1024.0), "1.5 MiB");
        assert_eq!(byte_size(100.0 * 1024.0), "100 KiB");
    }
}
