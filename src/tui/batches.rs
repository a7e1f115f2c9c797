//! The same fit on each group of rows, or on many files.

use super::context::Context;
use super::effect::{Batched, Effect};
use super::navigation::Sight;
use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::study::{Batch, Tabulation};
use crate::text::counted;
use std::sync::Arc;
use std::time::Instant;

/// A column that makes more holds measurements, not labels.
pub const MOST_GROUPS: usize = 2000;

/// By this column, unless it is x or y; then by the study's own groups.
pub fn of_groups(column: Option<usize>, context: &Context) -> Result<Effect> {
    let roles = context.document.roles();
    let is_free = |column: &usize| {
        roles.is_none_or(|roles| !roles.x.contains(column) && !roles.outputs().contains(column))
    };
    let free = column
        .filter(is_free)
        .map(|it| context.table().columns()[it].name().to_owned());
    let name = free.or(context.settings().group.clone());
    let name = name.ok_or_else(|| {
        Error::usage("there are no groups; on the Data screen, press B or g on a column of labels")
    })?;
    Ok(by(name, context))
}

pub fn by(name: String, context: &Context) -> Effect {
    let study = context.document.study().clone();
    Effect::run("Fitting each group", move |control| {
        let batch = Batch::of_groups(&study, Some(&name))?;
        if batch.remaining() > MOST_GROUPS {
            let groups = counted(batch.remaining(), "group");
            let message = format!("{name} makes {groups}; highlight a column of labels");
            return Err(Error::usage(message));
        }
        run(batch, Some(name.clone()), control)
    })
}

pub fn of_files(files: Vec<String>, context: &Context) -> Effect {
    let settings = context.settings().clone();
    Effect::run("Fitting each file", move |control| {
        run(
            Batch::of_files_like(&settings, files.clone()),
            None,
            control,
        )
    })
}

/// A failure is reported in its place.
fn run(batch: Batch, by: Option<String>, control: &Control) -> Result<Effect> {
    let mut outcomes = Vec::new();
    batch.run(control, &mut |outcome| outcomes.push(outcome))?;
    let batched = Batched {
        by,
        tabulation: Tabulation::of_outcomes(&outcomes),
        outcomes,
        ended: Instant::now(),
    };
    Ok(Effect::SetBatch(Arc::new(batched)).then(Effect::Show(Sight::Table)))
}
