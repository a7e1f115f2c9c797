//! Reading a column as whichever kind of value accounts for most of its cells, or else as text.

use super::clocks::as_clocks;
use super::dates::as_dates;
use super::interpretation::{Context, Interpretation, Meaning};
use super::numbers::as_numbers;
use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::table::notation::cell;
use crate::table::read::rows::Cells;
use crate::table::storage::Strays;
use crate::text::{counted, excerpt};

type Interpreter = fn(&Cells, Context) -> Option<Interpretation>;

/// In the order in which they are tried.
const INTERPRETERS: [Interpreter; 3] = [as_dates, as_clocks, as_numbers];
/// Beside this many values, one word over and over is an instrument's way to say "no reading".
const FEWEST_VALUES_BESIDE_A_WORD: usize = 3;
/// A column of text gets a warning if at least one in this many of its cells is a value.
const CELLS_PER_VALUE: usize = 4;

pub fn infer(cells: &Cells, context: Context) -> Interpretation {
    let shown = cells.shown();
    let is_missing = |cell| cell::is_missing(cell, &context.options.na);
    let missing: Vec<bool> = shown.iter().map(is_missing).collect();
    let present = missing.iter().filter(|&&missing| !missing).count();
    let mut best = best_interpretation(cells, present, context);
    let values = best.count();
    if values == 0 && present == 0 {
        return Interpretation::new(Meaning::Nothing, vec![f64::NAN; cells.len()]);
    }
    if values == 0 {
        return best;
    }
    let mut strays = Vec::new();
    for (row, value) in best.values.iter_mut().enumerate() {
        if missing[row] {
            *value = f64::NAN;
        } else if value.is_nan() && !best.censored.contains_key(&row) {
            strays.push(row);
        }
    }
    if let Some(&first) = best.censored.keys().next() {
        let rows = Vec::from_iter(best.censored.keys().copied());
        best.warnings
            .push(limit_cells(&rows, shown.get(first), context));
    }
    let mut words: Vec<&str> = strays.iter().map(|&row| shown.get(row)).collect();
    words.retain(|word| !cell::is_failed_reading(word));
    if outweigh(&words, values) {
        let mut text = Interpretation::text();
        if values * CELLS_PER_VALUE >= present {
            text.warnings.push(mostly_text(words[0], context));
        }
        return text;
    }
    if let Some(&first) = strays.first() {
        let warning = stray_cells(&strays, shown.get(first), best.meaning, context);
        best.warnings.push(warning);
        best.strays = Strays::of(&strays, shown);
    }
    best
}

/// Stops at the first that accounts for more than half of the cells that are present.
fn best_interpretation(cells: &Cells, present: usize, context: Context) -> Interpretation {
    let mut best = Interpretation::text();
    for interpret in INTERPRETERS {
        let to_beat = best.count();
        if 2 * to_beat > present {
            break;
        }
        if let Some(rival) = interpret(cells, context)
            && rival.count() > to_beat
        {
            best = rival;
        }
    }
    best
}

/// Whether these words make text of a column with so many values.
fn outweigh(words: &[&str], values: usize) -> bool {
    let is_one_word = words.iter().all(|word| *word == words[0]);
    words.len() > values && !(is_one_word && values >= FEWEST_VALUES_BESIDE_A_WORD)
}

fn mostly_text(word: &str, context: Context) -> Warning {
    let message = Message::new(format!(
        "read as text, since most cells are like {}",
        excerpt(word)
    ))
    .when("if such words mean that there is no reading")
    .remedy(Remedy::Choose(Setting::Missing));
    context.warning(WarningKind::StrayText, message)
}

fn limit_cells(rows: &[usize], first: &str, context: Context) -> Warning {
    let message = Message::new(format!(
        "read {} such as {}, on {}; a limit counts as a row in y, and as missing elsewhere",
        counted(rows.len(), "limit"),
        excerpt(first),
        context.lines_of(rows),
    ));
    context.warning(WarningKind::Limits, message)
}

fn stray_cells(rows: &[usize], first: &str, meaning: Meaning, context: Context) -> Warning {
    let noun = if meaning == Meaning::Instants {
        "date"
    } else {
        "number"
    };
    let message = Message::new(format!(
        "took {} that cannot be read as a {noun} as missing, on {} ({})",
        counted(rows.len(), "cell"),
        context.lines_of(rows),
        excerpt(first),
    ))
    .advice("correct the file")
    .remedy(Remedy::Choose(Setting::Missing));
    context.warning(WarningKind::StrayText, message)
}
