//! Choosing x, once y is known: the first layout that fits the table decides.

use super::nature::{Columns, Nature};
use super::profile::Profile;
use super::words;
use crate::table::column::Kind;
use crate::table::inspect::name::is_listed;

/// With fewer times than this, they are occasions and no axis.
const FEWEST_TIMES: usize = 4;
/// More inputs than this are too many for a first fit.
const MOST_INPUTS: usize = 12;
/// Ranks that agree so well are one quantity in two forms, if their names are alike too.
const SAME_QUANTITY: f64 = 0.99;
/// What the name of an input adds to a correlation, and what a derived name or having few values takes away.
const HINT: f64 = 0.2;
/// Correlations this close are equal within their error, and the earlier column is taken.
const TIE: f64 = 0.02;
/// Ranks that agree so well, on so many rows, are worked out from each other whatever their names are.
const EXACT: f64 = 0.9995;
const FEWEST_ROWS_FOR_EXACT: usize = 30;
/// A time in batches is still an axis if it explains this share of y.
const TREND: f64 = 0.05;

/// The x of a suggestion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// None is the row number.
    Columns(Vec<usize>),
    /// One date, from the columns of its year, its month, and perhaps its day, hour, minute and second.
    Date(Vec<usize>),
}

type Layout = fn(&Columns, &Profile) -> Option<Inputs>;

const LAYOUTS: [Layout; 10] = [
    named_inputs,
    log,
    date_in_parts,
    sweep,
    traces,
    design,
    panel,
    map,
    best_predictor,
    last_resort,
];

pub fn choose(columns: &Columns, y: &Profile) -> Inputs {
    let found = LAYOUTS.iter().find_map(|layout| layout(columns, y));
    found.unwrap_or(Inputs::Columns(Vec::new()))
}

fn inputs<'a>(profiles: impl IntoIterator<Item = &'a Profile<'a>>) -> Option<Inputs> {
    let indices: Vec<usize> = profiles.into_iter().map(|profile| profile.index).collect();
    (!indices.is_empty()).then_some(Inputs::Columns(indices))
}

/// `x`, or `x1`, `x2` and so on, for a `y`.
fn named_inputs(columns: &Columns, y: &Profile) -> Option<Inputs> {
    let mut named = columns.of(&[Nature::Measurement, Nature::Flag]);
    named.retain(|column| column.name.is("x"));
    let is_all = columns.of(&[Nature::Measurement]).len() <= named.len();
    let is_named = y.name.is(words::OUTPUT) && named.len() <= MOST_INPUTS;
    inputs(named).filter(|_| is_named && (is_all || !is_design(columns, y)))
}

/// A clock that runs through the table. Years alone give way to a finer time.
fn log(columns: &Columns, y: &Profile) -> Option<Inputs> {
    let mut clocks = columns.of(&[Nature::Time]);
    clocks.retain(|clock| clock.is_in_order() && !columns.date_parts.contains(&clock.index));
    if !columns.date_parts.is_empty() {
        let year = columns.date_parts[0];
        let measurements = columns.of(&[Nature::Measurement]).into_iter();
        clocks.extend(measurements.filter(|column| is_decimal_year(column, year, columns)));
    }
    inputs(finest(clocks, y))
}

fn is_decimal_year(column: &Profile, year: usize, columns: &Columns) -> bool {
    let times = columns.of(&[Nature::Time, Nature::Idle]);
    times.iter().any(|time| {
        let mut pairs = time.values.iter().zip(&column.values);
        time.index == year && pairs.all(|(year, decimal)| decimal.floor() == *year)
    })
}

/// The time with the most values, within a factor of two; of those a date, and then the first.
fn finest<'a>(mut times: Vec<&'a Profile<'a>>, y: &Profile) -> Option<&'a Profile<'a>> {
    times.retain(|time| 2 * time.present > y.present && !is_wave(time, y));
    let most = times.iter().map(|time| time.distinct).max()?;
    times.retain(|time| 2 * time.distinct > most);
    times
        .into_iter()
        .min_by_key(|time| time.column.kind() != Kind::Datetime)
}

/// The rows were gathered in a few batches, between which y hardly changes.
fn is_wave(time: &Profile, y: &Profile) -> bool {
    time.is_in_batches() && time.explained_share(y) < TREND
}

fn date_in_parts(columns: &Columns, _: &Profile) -> Option<Inputs> {
    let times = columns.of(&[Nature::Time]);
    let has_whole_date = times
        .iter()
        .any(|time| time.column.kind() == Kind::Datetime);
    let parts = &columns.date_parts;
    (!parts.is_empty() && !has_whole_date).then(|| Inputs::Date(parts.clone()))
}

/// The first measurement is in order, as a wavelength is. The slowest factor of a grid is too, but it repeats.
fn sweep(columns: &Columns, y: &Profile) -> Option<Inputs> {
    let first = *columns.of(&[Nature::Measurement]).first()?;
    let is_swept = first.is_in_order() && 2 * first.distinct > first.present;
    inputs([first]).filter(|_| is_swept && first.index < y.index)
}

/// Numbered channels with no time beside them, such as an oscilloscope's.
fn traces(columns: &Columns, y: &Profile) -> Option<Inputs> {
    let others = columns.of(&[Nature::Measurement, Nature::Flag]);
    let are_channels = others.iter().all(|other| other.name.is_sibling_of(&y.name));
    let has_time = !columns.of(&[Nature::Time]).is_empty();
    let is_trace = !others.is_empty() && are_channels && y.is_smooth() && !has_time;
    is_trace.then(|| counter(columns).unwrap_or(Inputs::Columns(Vec::new())))
}

/// A few quantities and their result, with nothing else: a table that was made for regression.
fn design(columns: &Columns, y: &Profile) -> Option<Inputs> {
    inputs(factors(columns)).filter(|_| is_design(columns, y))
}

fn factors<'a>(columns: &'a Columns<'a>) -> Vec<&'a Profile<'a>> {
    columns.of(&[
        Nature::Measurement,
        Nature::Time,
        Nature::Place,
        Nature::Flag,
    ])
}

fn is_design(columns: &Columns, y: &Profile) -> bool {
    let factors = factors(columns);
    let is_result = y.name.is(words::OUTPUT) || factors.iter().all(|x| x.index < y.index);
    let is_plain = |x: &&Profile| x.is_number() && x.present >= y.present && !is_form_of(x, y);
    let mut identifiers = columns.of(&[Nature::Identifier]).into_iter();
    let has_subjects = identifiers.any(|id| id.distinct < id.present);
    is_result
        && factors.len() <= MOST_INPUTS
        && factors.iter().all(is_plain)
        && !has_subjects
        && columns.of(&[Nature::Label, Nature::Calendar]).is_empty()
}

/// Several series, one after another or interleaved.
fn panel(columns: &Columns, y: &Profile) -> Option<Inputs> {
    let mut times = columns.of(&[Nature::Time]);
    times.retain(|time| time.distinct >= FEWEST_TIMES && (time.is_in_runs() || !time.is_number()));
    inputs(finest(times, y))
}

/// Among many measurements, the place is one more detail.
fn map(columns: &Columns, _: &Profile) -> Option<Inputs> {
    if columns.of(&[Nature::Measurement]).len() > MOST_INPUTS {
        return None;
    }
    let places = columns.of(&[Nature::Place]);
    let named = |words| places.iter().copied().find(|place| place.name.is(words));
    inputs([named(words::EAST)?, named(words::NORTH)?])
}

/// The measurement that goes most closely with y.
fn best_predictor(columns: &Columns, y: &Profile) -> Option<Inputs> {
    let score = |x: &Profile| {
        let is_input =
            x.name.has(words::SETTING) || x.name.has(words::AMOUNT) || x.name.is_of_time();
        let is_derived = x.name.has(words::AUXILIARY) || x.name.has(words::INTERVAL);
        let overlap = (x.present as f64 / y.present as f64).min(1.0);
        let hints = f64::from(is_input) - f64::from(is_derived) - f64::from(x.has_few_values());
        let association = x.association(y);
        let is_echo = association > EXACT && x.present >= FEWEST_ROWS_FOR_EXACT && !is_input;
        if is_echo {
            HINT
        } else {
            overlap * association + HINT * hints
        }
    };
    let mut candidates = columns.of(&[Nature::Measurement, Nature::Time, Nature::Place]);
    candidates.retain(|x| !is_form_of(x, y));
    let scores: Vec<f64> = candidates.iter().map(|x| score(x)).collect();
    let best = scores.iter().copied().reduce(f64::max)?;
    let place = scores.iter().position(|&score| score >= best - TIE)?;
    inputs([candidates[place]])
}

/// `log_wage` beside `wage`. Zeros that stand in for a logarithm can spoil its ranks, so its name is enough.
fn is_form_of(x: &Profile, y: &Profile) -> bool {
    let [a, b] = [x, y].map(|column| column.name.joined_without(""));
    let are_alike = a.len().min(b.len()) > 2 && (a.contains(&b) || b.contains(&a));
    let is_log_of = |log: &str, plain: &str| {
        let prefix = log.strip_suffix(plain);
        plain.len() > 2 && prefix.is_some_and(|prefix| is_listed(prefix, words::LOGARITHM))
    };
    is_log_of(&a, &b) || is_log_of(&b, &a) || are_alike && x.association(y) > SAME_QUANTITY
}

fn last_resort(columns: &Columns, _: &Profile) -> Option<Inputs> {
    inputs(columns.of(&[Nature::Calendar]).first().copied()).or_else(|| counter(columns))
}

/// The table's own row numbers.
fn counter(columns: &Columns) -> Option<Inputs> {
    let mut identifiers = columns.of(&[Nature::Identifier]).into_iter();
    inputs(identifiers.find(|id| id.is_in_order() && id.distinct == id.present))
}
