//! The kind and the values of a column, from all of its cells.

use super::cell::{self, Cells};
use super::number::{self, Evidence, Mark};
use super::time::DateOrder;
use super::{Kind, ReadOptions, dates, layout::Layout, line_list, wording::excerpt};
use crate::error::WarningKind;
use crate::{Warning, text};
use rayon::prelude::*;

/// What is known about a column apart from its cells.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub name: &'a str,
    pub lines: &'a [u32],
    pub layout: &'a Layout,
    pub options: &'a ReadOptions,
}

impl Context<'_> {
    pub fn warning(&self, kind: WarningKind, message: impl std::fmt::Display) -> Warning {
        Warning::new(kind, format!("column '{}': {message}", self.name))
    }

    pub fn lines_of(&self, rows: &[usize]) -> String {
        line_list(
            &rows
                .iter()
                .map(|&row| self.lines[row] as usize)
                .collect::<Vec<_>>(),
        )
    }
}

/// One way to read a column.
pub(super) struct Typed {
    pub kind: Kind,
    pub values: Vec<f64>,
    pub unit: Option<String>,
    /// The values are times of day or durations, in seconds.
    pub is_clock: bool,
    pub date_order: Option<DateOrder>,
    pub warnings: Vec<Warning>,
}

impl Typed {
    pub fn new(kind: Kind, values: Vec<f64>) -> Self {
        Self {
            kind,
            values,
            unit: None,
            is_clock: false,
            date_order: None,
            warnings: Vec::new(),
        }
    }

    fn count(&self) -> usize {
        self.values.iter().filter(|value| !value.is_nan()).count()
    }
}

/// Reads the cells as whichever of numbers, dates and times accounts for most of them, or else as text.
pub(super) fn infer(cells: &Cells, context: Context) -> Typed {
    let is_missing = |cell: &str| cell::is_missing(cell, &context.options.na);
    let present = cells.iter().filter(|cell| !is_missing(cell)).count();
    let mut best = Typed::new(Kind::Text, Vec::new());
    let mut best_count = 0;
    let ways: [fn(&Cells, Context) -> Option<Typed>; 3] = [dates::dates, dates::clocks, numbers];
    for way in &ways[if context.options.date_order == Some(DateOrder::None) {
        2
    } else {
        0
    }..]
    {
        if best_count * 2 <= present
            && let Some(typed) = way(cells, context).filter(|typed| typed.count() > best_count)
        {
            (best_count, best) = (typed.count(), typed);
        }
    }
    if best_count == 0 {
        return if present == 0 {
            Typed::new(Kind::Empty, vec![f64::NAN; cells.len()])
        } else {
            best
        };
    }
    if !context.options.na.is_empty() {
        (0..cells.len())
            .filter(|&row| is_missing(cells.get(row)))
            .for_each(|row| best.values[row] = f64::NAN);
    }
    let strays: Vec<_> = (0..cells.len())
        .filter(|&row| best.values[row].is_nan() && !is_missing(cells.get(row)))
        .collect();
    let words: Vec<_> = strays
        .iter()
        .map(|&row| cells.get(row))
        .filter(|cell| !cell::is_failed_reading(cell))
        .collect();
    // One word over and over is an instrument's way to say "no reading".
    let is_one_word = best_count >= 3 && words.iter().all(|word| *word == words[0]);
    if words.len() > best_count && !is_one_word {
        let mut text = Typed::new(Kind::Text, Vec::new());
        if best_count * 4 >= present {
            let message = format!(
                "read as text, since most cells are like {}; --na marks a word as missing",
                excerpt(words[0])
            );
            text.warnings
                .push(context.warning(WarningKind::StrayText, message));
        }
        return text;
    }
    if let Some(&first) = strays.first() {
        let message = format!(
            "took {} that cannot be read as a {} as missing, on {} ({}); correct the file, or confirm it with --na",
            text::counted(strays.len(), "cell"),
            if best.kind == Kind::Datetime {
                "date"
            } else {
                "number"
            },
            context.lines_of(&strays),
            excerpt(cells.get(first)),
        );
        best.warnings
            .push(context.warning(WarningKind::StrayText, message));
    }
    best
}

fn numbers(cells: &Cells, context: Context) -> Option<Typed> {
    let unit = shared_unit(cells);
    // Beside `5 mm`, a bare 5 or `5 cm` is not known to be in the same unit.
    let digits = |row: usize| match (unit, cells.get(row)) {
        (None, cell) | (_, cell @ "0") => cell,
        (Some(unit), cell) => number::split_unit(cell)
            .filter(|split| split.1 == unit)
            .map_or("", |split| split.0),
    };
    let evidence = Evidence::of((0..cells.len()).map(digits));
    let given = context.options.decimal;
    let mark = given
        .or(evidence.mark())
        .unwrap_or(context.layout.likely_mark);
    let read = |row| number::parse(digits(row), mark).unwrap_or(f64::NAN);
    let mut typed = Typed::new(
        Kind::Number,
        (0..cells.len()).into_par_iter().map(read).collect(),
    );
    let mut warn = |code, message: String| typed.warnings.push(context.warning(code, message));

    let other_way = |row: usize| number::parse(digits(row), mark.other());
    let mixed: Vec<_> = (0..cells.len())
        .filter(|&row| given.is_none() && typed.values[row].is_nan() && other_way(row).is_some())
        .collect();
    if let Some(&first) = mixed.first() {
        mixed
            .iter()
            .for_each(|&row| typed.values[row] = other_way(row).unwrap_or(f64::NAN));
        let (lines, shown) = (context.lines_of(&mixed), excerpt(digits(first)));
        warn(
            WarningKind::DecimalMark,
            format!(
                "both decimal marks occur; read a decimal {} on {lines} ({shown}); --decimal accepts only one",
                mark.other().name()
            ),
        );
    }
    if let Some(cell) = evidence
        .ambiguous
        .filter(|_| given.is_none() && (evidence.mark().is_none() || !mixed.is_empty()))
    {
        let marks_decimals = cell.contains('.') == (mark == Mark::Point);
        if !(marks_decimals && context.layout.mark == Some(mark)) {
            let [read, other] = [mark, mark.other()]
                .map(|mark| text::exact(number::parse(cell, mark).unwrap_or(f64::NAN)));
            warn(
                WarningKind::DecimalMark,
                format!(
                    "read {} as {read}; if it means {other}, use --decimal {}",
                    excerpt(cell),
                    mark.other().name()
                ),
            );
        }
    }
    let is_signed_oddly =
        |&row: &usize| typed.values[row] < 0.0 && digits(row).ends_with([')', '-']);
    let signed_oddly: Vec<_> = (0..cells.len()).filter(is_signed_oddly).collect();
    if let Some(&first) = signed_oddly.first() {
        warn(
            WarningKind::Notation,
            format!(
                "read cells like {} as negative, on {}",
                excerpt(digits(first)),
                context.lines_of(&signed_oddly)
            ),
        );
    }
    typed.unit = unit.map(String::from);
    Some(typed)
}

/// The unit that is written in most of the cells that hold a number.
fn shared_unit(cells: &Cells) -> Option<&str> {
    let spread = || cells.iter().step_by(cells.len() / 2000 + 1);
    let mut units: Vec<_> = spread()
        .filter_map(number::split_unit)
        .map(|split| split.1)
        .collect();
    units.sort_unstable();
    let commonest = units.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
    let bare = spread()
        .filter(|&cell| cell != "0" && cell::is_number(cell))
        .count();
    // With several units about, picking one would throw away real readings.
    (commonest.len() > bare && commonest.len() * 10 >= units.len() * 9).then_some(commonest[0])
}
