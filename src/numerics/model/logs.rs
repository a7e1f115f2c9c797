//! The text of the logarithms that a model takes.
//!
//! ```text
//! logs   = "logs" "(" column {"," column} ")"
//! column = INPUT ["+" NUMBER] | OUTPUT
//! ```

use super::literal::find_input_or_x;
use super::scanner::{Scanner, quote_name};
use crate::error::Result;
use crate::numerics::data::{Data, Logs, Transform, Variable};
use crate::text::{Case, exact, find_name};

pub const LOGS: &str = "logs";
/// The output is also called this, unless an input is.
const ANY_OUTPUT: &str = "y";

/// Reads them, if they come next.
pub fn read_logs(scanner: &mut Scanner, data: &Data) -> Result<Option<Logs>> {
    let word = scanner.peek_word().unwrap_or_default();
    if !word.eq_ignore_ascii_case(LOGS) {
        return Ok(None);
    }
    scanner.take(word.len());
    scanner.expect("(")?;
    let mut logs = Logs::default();
    loop {
        read_column(scanner, data, &mut logs)?;
        if !scanner.eat(",") {
            break;
        }
    }
    scanner.expect(")")?;
    logs.inputs.sort_by_key(|&(input, _)| input);
    Ok(Some(logs))
}

fn read_column(scanner: &mut Scanner, data: &Data, logs: &mut Logs) -> Result<()> {
    let offset = scanner.offset();
    let name = match scanner.quoted()? {
        Some(name) => name,
        None => scanner.expect_word("a column's name")?.to_owned(),
    };
    let is_repeated = match find_column(&name, data) {
        Some(Column::Output) => logs.output.replace(data.output.name.clone()).is_some(),
        Some(Column::Input(input)) => {
            if data.inputs[input].is_time() {
                let message = format!("{name} holds dates, which have no logarithm");
                return Err(scanner.error(offset, message));
            }
            if !data.inputs[input].kind.is_continuous() {
                let message = format!("{name} is a category, which has no logarithm");
                return Err(scanner.error(offset, message));
            }
            let is_repeated = logs.inputs.iter().any(|&(other, _)| other == input);
            logs.inputs.push((input, read_shift(scanner)?));
            is_repeated
        }
        None => {
            let columns = data.inputs.iter().chain([&data.output]);
            let known: Vec<&str> = columns.map(|column| column.name.as_str()).collect();
            return Err(scanner.unknown(offset, "column", &name, &known));
        }
    };
    if is_repeated {
        return Err(scanner.error(offset, format!("{name} is given twice")));
    }
    Ok(())
}

enum Column {
    Input(usize),
    Output,
}

/// A match in the same case wins.
fn find_column(name: &str, data: &Data) -> Option<Column> {
    let in_case = |case| {
        let output = find_name(name, [data.output.name.as_str()], case).unique();
        let input = || find_input_or_x(&data.inputs, name, case).map(Column::Input);
        output.map(|_| Column::Output).or_else(input)
    };
    let found = in_case(Case::Sensitive).or_else(|| in_case(Case::Insensitive));
    found.or((name == ANY_OUTPUT).then_some(Column::Output))
}

fn read_shift(scanner: &mut Scanner) -> Result<Transform> {
    if !scanner.eat("+") {
        return Ok(Transform::Log);
    }
    match scanner.unsigned() {
        Some(0.0) => Ok(Transform::Log),
        Some(shift) if shift.is_finite() => Ok(Transform::ShiftedLog(shift)),
        _ => Err(scanner.unexpected("the number to add before the logarithm is taken")),
    }
}

/// None if there are none.
pub fn logs_text(logs: &Logs, inputs: &[Variable]) -> Option<String> {
    let input_text = |&(input, transform): &(usize, Transform)| {
        let name = quote_name(&inputs[input].name);
        match transform {
            Transform::ShiftedLog(shift) => format!("{name} + {}", exact(shift)),
            Transform::Identity | Transform::Log | Transform::Logit => name,
        }
    };
    let mut columns: Vec<String> = logs.inputs.iter().map(input_text).collect();
    columns.extend(logs.output.as_deref().map(quote_name));
    (!columns.is_empty()).then(|| format!("{LOGS}({})", columns.join(", ")))
}
