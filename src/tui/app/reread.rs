//! Reading the source with other settings, and dropping what was said of a table that is now another.

use crate::error::{Result, Setting};
use crate::numerics::control::Control;
use crate::study::{Settings, Study};
use crate::table::{Override, Table};
use crate::text::counted;
use crate::tui::document::Version;
use crate::tui::effect::Effect;

/// These choose which table of a file is read, and so what its line numbers stand for.
const CHOICES_OF_TABLE: [Setting; 3] = [Setting::Sheet, Setting::Block, Setting::Transpose];

/// If columns are gone, so are those computed from them, and the roles are chosen afresh.
pub fn reread(mut settings: Settings, before: &Version, control: &Control) -> Result<Effect> {
    let load = |settings: Settings| match &before.piped {
        Some(bytes) => Ok(Version::new(
            Study::from_piped(settings, bytes)?,
            before.piped.clone(),
        )),
        None => Study::load(settings, control).map(Version::of_loaded),
    };
    let mut dropped = Vec::new();
    let mut version = match load(settings.clone()) {
        Err(_) if !settings.computed.is_empty() => {
            dropped.push(counted(settings.computed.len(), "computed column"));
            settings.computed.clear();
            load(settings)?
        }
        loaded => loaded?,
    };
    let study = &mut version.study;
    study.table.summarise_all();
    let excluded = &mut study.settings.excluded;
    let are_carried_over = !excluded.is_empty() && *excluded == before.study.settings.excluded;
    if are_carried_over && !is_same_table(&study.table, &before.study.table) {
        dropped.push(format!(
            "the exclusion of {}",
            counted(excluded.len(), "row")
        ));
        excluded.clear();
    }
    if study.roles().is_err() {
        study.settings.x = None;
        study.settings.y = None;
        study.settings.yerr = None;
        study.settings.xerr = None;
        study.settings.condition = None;
    }
    if study.group_column().is_none() {
        study.settings.group = None;
    }
    version.study = version.study.with_suggested_roles();
    let commit = Effect::commit(version);
    if dropped.is_empty() {
        return Ok(commit);
    }
    Ok(commit.then_say(format!(
        "Dropped {} with the last table; u goes back",
        dropped.join(" and ")
    )))
}

fn is_same_table(a: &Table, b: &Table) -> bool {
    let mut choices = CHOICES_OF_TABLE.into_iter().filter_map(Override::of);
    choices.all(|choice| choice.in_force(a.origin()) == choice.in_force(b.origin()))
}
