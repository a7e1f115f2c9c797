//! The sections of a fit's report, for people. Each ends with a new line.

use super::estimates::{coefficient_table, correlation_table, parameter_table};
use super::figure;
use super::layout::{Align, TextTable};
use super::statistics::Statistic;
use crate::error::Result;
use crate::numerics::data::Transform;
use crate::numerics::fit::Fit;
use crate::numerics::model::Style;
use crate::plot::{self, Glyphs};
use crate::text::{counted, printable};

const PLOT_HEIGHT: u16 = 18;

pub fn heading(fit: &Fit) -> String {
    let data = fit.data();
    let output = data.output.label();
    let inputs: Vec<String> = data.inputs.iter().map(|input| input.label()).collect();
    let inputs = inputs.join(", ");
    let rows = counted(data.len(), "row");
    let outline = fit.leading_model().text(Style::Outline);
    let outline = printable(&outline);
    let method = fit.options().method.name();
    let solver = fit.summary().solver;
    let accuracy = if fit.summary().exact {
        "exact"
    } else {
        "approximate"
    };
    format!(
        "{output} against {inputs}, {rows}\n{outline} ({method}; {solver} solver, {accuracy})\n"
    )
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
pub fn structures(fit: &Fit) -> Option<String> {
    let structures = fit.structures();
    let mut table = TextTable::of_figures(&["averaged over", "weight"]);
    for structure in &structures {
        let weight = format!("{:.0}%", 100.0 * structure.weight);
        table.push(vec![printable(&structure.model).into(), weight]);
    }
    (structures.len() > 1).then(|| table.text())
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
    let Some(coefficients) = &fit.summary().coefficients else {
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

/// How much each input matters. None if the curve runs along one axis.
pub fn relevance(fit: &Fit) -> Result<Option<String>> {
    let data = fit.data();
    if data.axis().is_some() {
        return Ok(None);
    }
    let mut table = TextTable::of_figures(&["input", "relevance"]);
    for (input, share) in data.inputs.iter().zip(fit.relevance()?) {
        table.push(vec![input.label(), format!("{:.1}%", 100.0 * share)]);
    }
    Ok(Some(table.text()))
}
