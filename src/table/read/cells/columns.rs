//! From raw columns to named and typed ones.

use super::interpretation::{Context, Interpretation, Meaning};
use super::{clocks, dates, infer, labels, names, sentinel};
use crate::error::Warning;
use crate::parallel;
use crate::table::column::{Column, Kind};
use crate::table::notation::{DateOrder, unit};
use crate::table::options::ReadOptions;
use crate::table::read::header::Layout;
use crate::table::read::rows::{RawColumn, are_spelt_labels};
use crate::table::storage::Strings;

pub struct TypedColumns {
    pub columns: Vec<Column>,
    /// That of the first column where it mattered.
    pub date_order: Option<DateOrder>,
}

/// A column whose kind is known.
struct Draft<'a> {
    context: Context<'a>,
    read: Interpretation,
    /// Its cells, if it is text or they tell more labels apart than its values do.
    written: Option<Strings>,
}

pub fn type_columns(
    raw: Vec<RawColumn>,
    lines: &[u32],
    layout: &Layout,
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> TypedColumns {
    let heading = &layout.heading;
    let names = names::distinct_names(&heading.names, warnings);
    let mut drafts = parallel::map_items(raw.into_iter().zip(&names), |(raw, name)| {
        let context = Context {
            name,
            lines,
            decimal: layout.decimal,
            options,
        };
        Draft::new(raw, context)
    });
    settle_clocks(&mut drafts);
    let date_order = drafts.iter().find_map(|draft| draft.read.date_order);
    let mut columns = Vec::new();
    for (index, draft) in drafts.into_iter().enumerate() {
        warnings.extend_from_slice(&draft.read.warnings);
        // Delimiters at the ends of the lines make no columns.
        let is_at_edge = columns.is_empty() || index + 1 == names.len();
        let is_void = heading.names[index].is_empty() && draft.read.meaning == Meaning::Nothing;
        if !(is_at_edge && is_void) {
            columns.push(draft.into_column(&heading.names[index], &heading.units[index]));
        }
    }
    TypedColumns {
        columns,
        date_order,
    }
}

impl<'a> Draft<'a> {
    fn new(raw: RawColumn, context: Context<'a>) -> Self {
        let mut written = None;
        let mut read = match raw {
            RawColumn::Numbers(values) => Interpretation::new(Meaning::Numbers, values),
            RawColumn::Cells(cells) => {
                let read = infer::infer(&cells, context);
                let needs_cells = match read.meaning {
                    Meaning::Text => true,
                    Meaning::Numbers | Meaning::Nothing if context.options.keeps_cells => true,
                    Meaning::Numbers => are_spelt_labels(&read.values, &cells),
                    Meaning::Instants | Meaning::Clocks | Meaning::Nothing => false,
                };
                written = needs_cells.then(|| cells.into_shown());
                read
            }
        };
        if read.meaning != Meaning::Text {
            review_values(&mut read, context);
        }
        Self {
            context,
            read,
            written,
        }
    }

    /// The unit is the one in its cells, or else in the row of units, or else in its name.
    fn into_column(self, written_name: &str, unit_cell: &str) -> Column {
        let name = self.context.name;
        let column = match self.read.meaning {
            Meaning::Text => text_column(self.written.unwrap_or_default(), self.context),
            Meaning::Instants => Column::from_values(name, Kind::Datetime, self.read.values),
            Meaning::Numbers | Meaning::Clocks | Meaning::Nothing => {
                Column::from_values(name, Kind::Number, self.read.values).spelt(self.written)
            }
        };
        let column = column
            .with_strays(self.read.strays)
            .with_censored(self.read.censored)
            .with_warnings(self.read.warnings);
        let from_row = Some(unit::bare(unit_cell)).filter(|unit| !unit.is_empty());
        let from_cells = self.read.unit.as_deref();
        match from_cells.or(from_row).or(unit::in_name(written_name)) {
            Some(unit) => column.with_unit(unit),
            None => column,
        }
    }
}

fn text_column(written: Strings, context: Context) -> Column {
    match labels::without_missing(&written, &context.options.na) {
        Some(present) => Column::from_strings(context.name, present).spelt(Some(written)),
        None => Column::from_strings(context.name, written),
    }
}

/// Looks for what only the values show: codes for "missing", and dates written as numbers.
fn review_values(read: &mut Interpretation, context: Context) {
    sentinel::blank_named(&mut read.values, &context.options.na);
    if read.values.iter().all(|value| value.is_nan()) {
        read.meaning = Meaning::Nothing;
    }
    if read.meaning == Meaning::Numbers {
        read.warnings
            .extend(sentinel::doubt_codes(&read.values, context));
        dates::unpack_dates(read, context);
    }
}

/// Joins times of day to the dates on their left, or else on their right.
fn settle_clocks(drafts: &mut [Draft]) {
    let meanings: Vec<Meaning> = drafts.iter().map(|draft| draft.read.meaning).collect();
    for index in (0..drafts.len()).filter(|&index| meanings[index] == Meaning::Clocks) {
        let mut neighbours = [index.saturating_sub(1), index + 1].into_iter();
        let beside = neighbours.find(|&other| meanings.get(other) == Some(&Meaning::Instants));
        if let Some(other) = beside
            && let Ok([times, days]) = drafts.get_disjoint_mut([index, other])
            && clocks::can_join(&times.read.values, &days.read.values)
        {
            let name = days.context.name;
            clocks::join_to_dates(&mut times.read, &days.read.values, name, times.context);
        } else {
            let times = &mut drafts[index];
            clocks::count_in_seconds(&mut times.read, times.context);
        }
    }
}
