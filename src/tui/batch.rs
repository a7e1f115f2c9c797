//! The same fit on each group of rows, or on many files.

use super::advice::in_keys;
use super::app::App;
use super::open::{data_files, expanded};
use super::widgets::{Prompt, Reader};
use crate::numerics::control::Control;
use crate::numerics::fit::Fit;
use crate::numerics::model::Style;
use crate::report::fit::{json, json_line, merge, shown_estimate};
use crate::study::{Settings, Study};
use crate::text::{counted, printable};
use crate::{Error, Result};
use std::path::Path;
use std::sync::Arc;

const MOST_GROUPS: usize = 500;

#[derive(Default)]
pub struct Batch {
    /// Each fit's name and summary.
    sections: Vec<(String, String)>,
    pub json_lines: String,
}

impl Batch {
    pub fn text(&self) -> String {
        self.sections
            .iter()
            .map(|(name, text)| format!("{}\n{text}\n\n", printable(name)))
            .collect()
    }
}

fn summary(fit: &Fit) -> String {
    let (model, rows) = (
        fit.leading_model().text(Style::Outline),
        counted(fit.data().len(), "row"),
    );
    let values = fit
        .parameters()
        .iter()
        .filter(|estimate| !estimate.fixed)
        .map(|estimate| {
            let (value, error) = shown_estimate(fit, estimate);
            format!(
                "\n  {} = {value}{}",
                estimate.name,
                error.map(|error| format!(" ± {error}")).unwrap_or_default()
            )
        });
    let warnings = fit
        .warnings
        .iter()
        .map(|warning| format!("\n  ! {}", warning.message));
    format!(
        "  {model} · {rows} · log evidence {:.2}{}",
        fit.log_evidence,
        values.chain(warnings).collect::<String>()
    )
}

/// A failure is reported in its place.
fn fit_each(
    studies: impl ExactSizeIterator<Item = (String, Result<Study>)>,
    control: &Control,
) -> Result<Batch> {
    let (count, mut batch) = (studies.len() as f64, Batch::default());
    for (index, (name, study)) in studies.enumerate() {
        control.report(&name, index as f64 / count);
        let (text, fields) = match study.and_then(|study| study.fit_with(&control.silent())) {
            Ok(fit) => (summary(&fit), json(&fit, None)),
            Err(error) => (
                format!("  ! {error}"),
                serde_json::json!({ "error": error.to_string() }),
            ),
        };
        control.check()?;
        let mut report = serde_json::json!({ "name": name });
        merge(&mut report, fields);
        batch.json_lines += &json_line(&report);
        batch.sections.push((name, text));
    }
    Ok(batch)
}

fn show(app: &mut App, title: &str, batch: Batch) -> Result<()> {
    let sections = batch
        .sections
        .iter()
        .map(|(name, text)| (name.clone(), in_keys(text)))
        .collect();
    app.batch = Some(Arc::new(batch));
    Reader::in_sections(format!("{title}; w writes them"), sections).open(app)
}

pub fn by_column(app: &mut App, column: usize) -> Result<()> {
    let study = app.study().clone();
    let name = study.table.columns()[column].name().to_owned();
    let title = format!("One fit for each {name}");
    let work = move |control: &Control| {
        let groups = study.groups(&name)?;
        if groups.len() > MOST_GROUPS {
            return Err(Error::usage(format!(
                "{name} makes {}; highlight a column of labels",
                counted(groups.len(), "group")
            )));
        }
        fit_each(
            groups.into_iter().map(|(group, study)| (group, Ok(study))),
            control,
        )
    };
    app.run_aside("Fitting each group", work, move |app, batch| {
        show(app, &title, batch)
    });
    Ok(())
}

pub fn files(app: &mut App) -> Result<()> {
    let prompt = Prompt::new(
        "Fit each file",
        "a folder, or a pattern with one *, such as runs/*.csv",
        |app, text| {
            let path = expanded(text);
            let pattern = path
                .file_name()
                .and_then(|name| name.to_str()?.split_once('*'));
            let folder = if pattern.is_some() {
                path.parent().unwrap_or(&path)
            } else {
                &path
            };
            let (start, end) = pattern.unwrap_or_default();
            let mut files = data_files(&Path::new(".").join(folder));
            files.retain(|file| {
                file.file_name()
                    .and_then(|name| name.to_str()?.strip_prefix(start))
                    .is_some_and(|rest| rest.ends_with(end))
            });
            if files.is_empty() {
                return Err(Error::usage("no data file matches that"));
            }
            let shared = Settings {
                excluded: Default::default(),
                added: Vec::new(),
                ..app.study().settings.clone()
            };
            let studies = files.into_iter().map(move |file| {
                let source = file.to_string_lossy().into_owned();
                (
                    source.clone(),
                    Study::open(Settings {
                        source,
                        ..shared.clone()
                    }),
                )
            });
            app.run_aside(
                "Fitting each file",
                |control| fit_each(studies, control),
                |app, batch| show(app, "One fit for each file", batch),
            );
            Ok(())
        },
    );
    prompt.open(app)
}
