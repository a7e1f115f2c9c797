//! The sections of a fit's report, for people. Each ends with a new line.

use super::estimates::{coefficient_table, correlation_table, parameter_table};
use super::figure;
use super::layout::{Align, TextTable, filled};
use super::statistics::Statistic;
use crate::error::Result;
use crate::numerics::data::Transform;
use crate::numerics::fit::Fit;
use crate::numerics::model::Style;
use crate::plot::{self, Glyphs};
use crate::text::{counted, printable};

const PLOT_HEIGHT: u16 = 18;

/// The columns that a weight takes in the table of structures, with the gap after it.
const WEIGHT_WIDTH: usize = 8;

pub fn heading(fit: &Fit, width: u16) -> String {
    let data = fit.data();
    let output = data.output.label();
    let inputs: Vec<String> = data.inputs.iter().map(|input| input.label()).collect();
    let inputs = inputs.join(", ");
    let rows = counted(data.len(), "row");
    let outline = fit.leading_model().text(Style::Outline);
    let method = fit.options().method.name();
    let solver = fit.summary().solver;
    let accuracy = if fit.summary().exact {
        "exact"
    } else {
        "approximate"
    };
    let how = format!("({method}; {solver} solver, {accuracy})");
    let model = match fit.structures().len() {
        1 => outline,
        count => format!("an average of {count} models"),
    };
    let pieces = addends(&model).chain([how]);
    let lines = filled(pieces, usize::from(width)).join("\n");
    format!("{output} against {inputs}, {rows}\n{lines}\n")
}

/// The pieces between which a model's text may be broken. Each after the first begins with its sign.
fn addends(model: &str) -> impl Iterator<Item = String> {
    let signed = |(index, addend): (usize, &str)| match index {
        0 => printable(addend).into(),
        _ => format!("+ {}", printable(addend)),
    };
    model.split(" + ").enumerate().map(signed)
}

pub fn picture(fit: &Fit, width: u16, glyphs: Glyphs) -> Result<String> {
    let drawn = plot::to_text(&figure::overview(fit)?, width, PLOT_HEIGHT, glyphs);
    Ok(format!("{}\n", drawn.trim_end()))
}

pub fn statistics(statistics: Vec<Statistic>) -> String {
    let mut table = TextTable::without_headings(vec![Align::Left, Align::Right]);
    for (name, value) in statistics {
        table.push(vec![name.into(), value]);
    }
    table.text()
}

/// What an average is made of. None if it has one structure.
pub fn structures(fit: &Fit, width: u16) -> Option<String> {
    let structures = fit.structures();
    let room = usize::from(width).saturating_sub(WEIGHT_WIDTH);
    let mut table = TextTable::new(&[("weight", Align::Right), ("averaged over", Align::Left)]);
    for structure in &structures {
        let mut weight = format!("{:.0}%", 100.0 * structure.weight);
        for line in filled(addends(&structure.model), room) {
            table.push(vec![std::mem::take(&mut weight), line]);
        }
    }
    let note = "The figures and parameters are those of the first.\n";
    (structures.len() > 1).then(|| table.text() + note)
}

/// With the correlations of the formula's parameters, which come first among those learned.
pub fn parameters(fit: &Fit) -> Vec<String> {
    let model = fit.leading_model();
    let in_mean = model.learned().take(model.learned_in_mean());
    let names: Vec<&str> = in_mean.map(|param| &*param.name).collect();
    let correlations = fit.summary().parameters.correlations();
    let mut sections = vec![parameter_table(fit)];
    sections.extend(correlation_table(&names, &|i, j| correlations[(i, j)]));
    sections
}

pub fn coefficients(fit: &Fit) -> Vec<String> {
    let Some(coefficients) = fit.telling_coefficients() else {
        return Vec::new();
    };
    let title = match fit.data().output.transform {
        Transform::Identity => "coefficient".into(),
        transform => format!("coefficient of {}", transform.applied_to("y")),
    };
    let names: Vec<&str> = coefficients
        .plain
        .iter()
        .map(|term| term.name.as_str())
        .collect();
    let mut sections = vec![coefficient_table(&title, &coefficients.plain)];
    sections.extend(correlation_table(&names, &|i, j| {
        coefficients.correlations[(i, j)]
    }));
    if let Some(centred) = &coefficients.centred {
        let variables = centred.variables.join(", ");
        let table = coefficient_table("centred", &centred.coefficients);
        sections.push(format!("with {}:\n{table}", printable(&variables)));
    }
    sections
}

/// How much each input matters, and each pair that does. None if the curve runs along one axis.
pub fn effects(fit: &Fit) -> Result<Option<String>> {
    let data = fit.data();
    if data.axis().is_some() {
        return Ok(None);
    }
    let effects = fit.effects()?;
    let shown = |share: f64| format!("{:.1}%", 100.0 * share);
    let mut table = TextTable::of_figures(&["input", "total effect"]);
    for (input, &share) in data.inputs.iter().zip(&effects.shares) {
        table.push(vec![input.label(), shown(share)]);
    }
    for pair in effects.notable_interactions() {
        table.push(vec![
            format!("of which {}", pair.name(data)),
            shown(pair.share),
        ]);
    }
    Ok(Some(table.text()))
}
