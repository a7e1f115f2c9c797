//! The study of a session that was cut off, kept in the user's state folder.

use super::app::App;
use super::open;
use crate::study::Settings;
use crate::{Error, Result};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub fn folder() -> Option<PathBuf> {
    let named = |name| {
        std::env::var_os(name)
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
    };
    Some(
        named("XDG_STATE_HOME")
            .or_else(|| Some(named("HOME")?.join(".local/state")))?
            .join("krige"),
    )
}

/// None for a pipe, whose next opening holds other data.
fn path(app: &App) -> Option<PathBuf> {
    let folder = app.state_folder.as_ref()?;
    let source = Path::new(&app.study().settings.source);
    let mut hasher = DefaultHasher::new();
    source
        .canonicalize()
        .unwrap_or_else(|_| source.into())
        .hash(&mut hasher);
    let has_name = app.version.piped.is_none() && source != Path::new("-");
    has_name.then(|| folder.join(format!("{:016x}.json", hasher.finish())))
}

/// Silent on failure, since there is nobody left to tell. An untouched study never replaces one with work in it.
pub fn save(app: &App) -> Option<()> {
    let path = path(app).filter(|path| !app.past.is_empty() || !path.exists())?;
    fs::create_dir_all(path.parent()?).ok()?;
    fs::set_permissions(path.parent()?, fs::Permissions::from_mode(0o700)).ok()?;
    crate::report::write_atomically(&path, &serde_json::to_vec_pretty(&app.repeatable()).ok()?).ok()
}

fn saved(app: &App) -> Option<Settings> {
    let settings: Settings = serde_json::from_slice(&fs::read(path(app)?).ok()?).ok()?;
    Some(Settings {
        source: app.study().settings.source.clone(),
        ..settings
    })
}

pub fn offer(app: &mut App) {
    if let Some(settings) = saved(app) {
        let model = super::widgets::fitted(&settings.model, 22);
        app.attempt(|app| {
            app.say(format!(
                "Your last study of this file ({}) was cut off. R restores it",
                model.trim_end()
            ))
        });
    }
}

/// After a session that the user ended themselves, the offer has been answered.
pub fn discard(app: &App) {
    path(app).and_then(|path| fs::remove_file(path).ok());
}

pub fn restore(app: &mut App) -> Result<()> {
    let settings = saved(app).ok_or_else(|| Error::usage("no study of this file was cut off"))?;
    open::read_again(app, settings)
}
