//! The same fit on each group of rows, or on many files.

use super::context::Context;
use super::effect::{BatchReport, Effect};
use super::widgets::{Reader, Section};
use super::wording::in_keys;
use crate::command::in_flags;
use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::report::{self, json_line};
use crate::study::Batch;
use crate::text::{counted, printable};
use std::sync::Arc;

/// A column that makes more holds measurements, not labels.
pub const MOST_GROUPS: usize = 500;

pub fn of_groups(column: usize, context: &Context) -> Effect {
    let study = context.document.study().clone();
    let name = context.table().columns()[column].name().to_owned();
    Effect::run("Fitting each group", move |control| {
        let batch = Batch::of_groups(&study, &name)?;
        if batch.remaining() > MOST_GROUPS {
            let groups = counted(batch.remaining(), "group");
            let message = format!("{name} makes {groups}; highlight a column of labels");
            return Err(Error::usage(message));
        }
        run(batch, &name, control)
    })
}

pub fn of_files(files: Vec<String>, context: &Context) -> Effect {
    let settings = context.settings().clone();
    Effect::run("Fitting each file", move |control| {
        let batch = Batch::of_files_like(&settings, files.clone());
        run(batch, "file", control)
    })
}

/// A failure is reported in its place. `each` says what the fits are of.
fn run(batch: Batch, each: &str, control: &Control) -> Result<Effect> {
    let mut sections = Vec::new();
    let mut written = BatchReport::default();
    batch.run(control, &mut |outcome| {
        let heading = printable(outcome.label.name()).into_owned();
        let text = report::batch::summary(&outcome, in_keys);
        // A file outlives the screens, so it names flags and not keys.
        let for_file = report::batch::summary(&outcome, in_flags);
        written.text += &format!("{heading}\n{for_file}\n\n");
        written.json_lines += &json_line(&report::batch::json(&outcome, in_flags));
        sections.push(Section { heading, text });
    })?;
    let reader = Reader::in_sections(format!("One fit for each {each}; w writes them"), sections);
    Ok(Effect::SetBatch(Arc::new(written)).then(reader))
}
