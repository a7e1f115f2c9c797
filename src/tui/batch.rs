//! The same fit on each group of rows, or on many files.

use super::app::App;
use super::open::{data_files, expanded};
use super::widgets::{Prompt, Reader};
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::numerics::model::Style;
use crate::report::fit::shown_estimate;
use crate::study::{Settings, Study};
use crate::text::counted;
use crate::{Error, Result};
use std::path::Path;

const MOST_GROUPS: usize = 500;

fn summary(fit: &Fit) -> String {
    let (model, rows) = (fit.model.text(Style::Outline), counted(fit.data.len(), "row"));
    let values = fit.estimates.iter().filter(|estimate| !estimate.fixed).map(|estimate| {
        let (value, error) = shown_estimate(fit, estimate);
        format!("\n  {} = {value}{}", estimate.name, error.map(|error| format!(" ± {error}")).unwrap_or_default())
    });
    let warnings = fit.warnings.iter().map(|warning| format!("\n  ! {}", warning.message));
    format!("  {model} · {rows} · log evidence {:.2}{}", fit.log_evidence, values.chain(warnings).collect::<String>())
}

/// One section for each; a failure is reported in its place.
fn fit_each(
    studies: impl ExactSizeIterator<Item = (String, Result<Study>)>,
    control: &Control,
) -> Result<Vec<(String, String)>> {
    let count = studies.len() as f64;
    let section = |(index, (name, study)): (usize, (String, Result<Study>))| {
        control.report(&name, index as f64 / count);
        let fit = study.and_then(|study| study.fit_with(&control.silent()));
        control.check().map(|()| (name, fit.map_or_else(|error| format!("  ! {error}"), |fit| summary(&fit))))
    };
    studies.enumerate().map(section).collect()
}

pub fn by_column(app: &mut App, column: usize) -> Result<()> {
    let study = app.study().clone();
    let name = study.table.columns()[column].name().to_owned();
    let title = format!("One fit for each {name}, as krige fit --by gives");
    let work = move |control: &Control| {
        let groups = study.groups(&name)?;
        if groups.len() > MOST_GROUPS {
            return Err(Error::usage(format!(
                "{name} makes {}; highlight a column of labels",
                counted(groups.len(), "group")
            )));
        }
        fit_each(groups.into_iter().map(|(group, study)| (group, Ok(study))), control)
    };
    app.run_aside("Fitting each group", work, |app, sections| Reader::in_sections(title, sections).open(app));
    Ok(())
}

pub fn files(app: &mut App) -> Result<()> {
    let prompt = Prompt::new("Fit each file", "a folder, or a pattern with one *, such as runs/*.csv", |app, text| {
        let path = expanded(text);
        let pattern = path.file_name().and_then(|name| name.to_str()?.split_once('*'));
        let folder = if pattern.is_some() { path.parent().unwrap_or(&path) } else { &path };
        let (start, end) = pattern.unwrap_or_default();
        let mut files = data_files(&Path::new(".").join(folder));
        files.retain(|file| {
            file.file_name().and_then(|name| name.to_str()?.strip_prefix(start)).is_some_and(|rest| rest.ends_with(end))
        });
        if files.is_empty() {
            return Err(Error::usage("no data file matches that"));
        }
        let shared = Settings { excluded: Default::default(), added: Vec::new(), ..app.study().settings.clone() };
        let studies = files.into_iter().map(move |file| {
            let source = file.to_string_lossy().into_owned();
            (source.clone(), Study::open(Settings { source, ..shared.clone() }))
        });
        app.run_aside(
            "Fitting each file",
            |control| fit_each(studies, control),
            |app, sections| Reader::in_sections("One fit for each file, as krige fit FILES gives", sections).open(app),
        );
        Ok(())
    });
    prompt.open(app)
}
