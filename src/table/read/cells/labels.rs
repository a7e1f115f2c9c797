//! Which cells of a column of text are missing.

use crate::table::notation::cell;
use crate::table::storage::Strings;

/// North America, Namibia or "not available", by its company.
const NA: &str = "NA";
/// Codes such as `EU` and `APAC` have up to this many capitals.
const LONGEST_CODE: usize = 5;

/// The same cells, but empty where they say "missing"; nothing if none does. `na` are the user's own words for it.
pub fn without_missing(cells: &Strings, na: &[String]) -> Option<Strings> {
    let is_a_code = !na.iter().any(|word| word == NA) && are_codes(cells);
    let is_missing = |text: &str| cell::is_missing_label(text, na) && !(is_a_code && text == NA);
    let blanked = |text| if is_missing(text) { "" } else { text };
    (cells.iter().any(is_missing)).then(|| cells.iter().map(blanked).collect())
}

/// Whether all are short words in capitals, and another one is as short as `NA`.
fn are_codes(cells: &Strings) -> bool {
    let is_code = |text: &str| {
        text.len() <= LONGEST_CODE && text.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let is_like_na = |text: &str| text.len() == NA.len() && text != NA;
    cells.iter().all(is_code) && cells.iter().any(is_like_na)
}
