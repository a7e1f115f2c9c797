//! A file of readings, each read backwards against a standard curve.

use super::points::{column_named_for, values_in};
use super::question::lasting_warnings;
use crate::error::{Error, Message, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::{Slice, Variable, categories};
use crate::numerics::fit::Fit;
use crate::numerics::predict::{Answer, Answers, OutOfRange, Question};
use crate::parallel;
use crate::table::{Kind, Table};
use crate::text::{counted, printable};

pub struct Unknowns {
    pub table: Table,
    /// The one that is sought.
    pub input: Variable,
    /// One for each row of the table.
    pub found: Vec<Found>,
    pub warnings: Vec<Warning>,
}

/// The input behind one reading. There is a value only if the curve gives exactly one, and otherwise a note.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub value: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    pub note: String,
    is_in_new_group: bool,
}

impl Unknowns {
    /// The other inputs are those of the slice, unless the table has a column for them.
    pub fn of(
        fit: &Fit,
        table: Table,
        slice: &Slice,
        level: f64,
        control: &Control,
    ) -> Result<Self> {
        let data = fit.given_rows();
        let mut warnings = table.warnings().to_vec();
        let readings = readings_column(&table, &data.output, &mut warnings)?;
        let readings = values_in(&table, readings, &mut data.output.clone())?;
        let mut inputs = data.inputs.clone();
        let mut held = Vec::new();
        for (input, variable) in data.inputs.iter().enumerate() {
            if let Ok(column) = column_named_for(&table, variable)
                && input != slice.along
            {
                held.push((input, values_in(&table, column, &mut inputs[input])?));
            }
        }

        let found = parallel::try_map::<_, Error>(table.rows(), |row| {
            control.check()?;
            let mut slice = slice.clone();
            for (input, values) in &held {
                slice.held[*input] = values[row];
            }
            if !slice
                .held
                .iter()
                .chain([&readings[row]])
                .all(|value| value.is_finite())
            {
                return Ok(Ok(Found::noting("a value is missing".into())));
            }
            let mut told_apart = categories(&inputs).filter(|&it| fit.predictor().tells_apart(it));
            let new = told_apart.find(|&it| data.inputs[it].label_of(slice.held[it]).is_none());
            let new = new.map(|it| new_group_note(&inputs[it], slice.held[it]));
            let answers = fit.ask(Question::Invert(readings[row]), &slice, level);
            let found = answers.map(|answers| Found::of(&answers, fit, &slice, readings[row]));
            Ok(match (found, new) {
                (Ok(found), Some(new)) => Ok(found.in_new_group(new)),
                (Err(error), Some(new)) => Err(error.within(new)),
                (found, None) => found,
            })
        })?;
        if let Some(Err(error)) = found.first()
            && found.iter().all(Result::is_err)
        {
            return Err(error.clone());
        }
        let noted = |error: Error| Found::noting(error.to_string());
        let found = Vec::from_iter(found.into_iter().map(|found| found.unwrap_or_else(noted)));

        warnings.extend(
            lasting_warnings(fit)
                .chain(unanswered(&found))
                .chain(in_new_groups(&found)),
        );
        let input = data.inputs[slice.along].clone();
        Ok(Self {
            table,
            input,
            found,
            warnings,
        })
    }
}

impl Found {
    fn noting(note: String) -> Self {
        Self {
            note,
            ..Self::default()
        }
    }

    fn in_new_group(mut self, why: String) -> Self {
        let notes = [format!("{why}, so this is for a new group"), self.note];
        self.note = notes.join("; ").trim_end_matches("; ").into();
        self.is_in_new_group = true;
        self
    }

    fn of(answers: &Answers, fit: &Fit, slice: &Slice, reading: f64) -> Self {
        let input = &fit.data().inputs[slice.along];
        let shown: Vec<&Answer> = answers.shown().collect();
        let [answer] = shown[..] else {
            let values = Vec::from_iter(shown.iter().map(|answer| input.show(answer.value)));
            return Self::noting(format!(
                "ambiguous: {} could be {}",
                input.name,
                values.join(" or ")
            ));
        };
        let mut found = Self {
            value: Some(answer.value),
            lower: answer.lower,
            upper: answer.upper,
            ..Self::default()
        };
        if let Some(out_of_range) = answer.out_of_range {
            let curve = fit.predictor().means_at(&slice.points(&[answer.value]));
            let side = if curve.is_ok_and(|curve| reading > curve[0]) {
                "above"
            } else {
                "below"
            };
            let relation = match out_of_range {
                OutOfRange::Below => "<",
                OutOfRange::Above => ">",
                OutOfRange::Nearest => "near",
            };
            let bound = input.show(answer.value);
            found = Self::noting(format!(
                "{side} the curve's range: {} {relation} {bound}",
                input.name
            ));
        } else if answer.has_open_end() {
            found.note = "the interval runs past the standards".into();
        }
        found
    }
}

/// The column that is named as y, or else the only one of numbers.
fn readings_column(table: &Table, output: &Variable, warnings: &mut Vec<Warning>) -> Result<usize> {
    let is_numeric = |&index: &usize| table.columns()[index].kind() == Kind::Number;
    let numeric = Vec::from_iter((0..table.columns().len()).filter(is_numeric));
    match (column_named_for(table, output), &numeric[..]) {
        (Err(_), &[only]) => {
            let name = table.columns()[only].name();
            let statement = format!("took column '{name}' as '{}'", printable(&output.name));
            let message =
                Message::new(statement).advice("a header with the fit's name settles this");
            warnings.push(Warning::new(WarningKind::ColumnsGuessed, message));
            Ok(only)
        }
        (named, _) => named,
    }
}

/// `category` has the file's labels too.
fn new_group_note(category: &Variable, group: f64) -> String {
    match category.label_of(group).filter(|label| !label.is_empty()) {
        Some(label) => format!("the fit has no {} '{label}'", category.name),
        None => format!("no {} is given", category.name),
    }
}

fn in_new_groups(found: &[Found]) -> Option<Warning> {
    let count = found.iter().filter(|found| found.is_in_new_group).count();
    let statement = format!(
        "no known label for {}, and each is answered for a new group",
        counted(count, "reading")
    );
    (count > 0).then(|| Warning::new(WarningKind::NewGroup, statement))
}

fn unanswered(found: &[Found]) -> Option<Warning> {
    let count = found.iter().filter(|found| found.value.is_none()).count();
    let statement = format!(
        "no value for {}; each has a note that says why",
        counted(count, "reading")
    );
    (count > 0).then(|| Warning::new(WarningKind::OutOfRange, statement))
}
