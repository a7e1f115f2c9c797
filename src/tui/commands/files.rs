//! Choosing files to open: one, or many to fit alike.

use crate::study::{Settings, Study, data_files, matching_files};
use crate::table::examples::EXAMPLES;
use crate::text::byte_size;
use crate::tui::component::Component;
use crate::tui::context::Context;
use crate::tui::document::Version;
use crate::tui::effect::{self, Effect, Response, refuse};
use crate::tui::widgets::Vocabulary;
use crate::tui::widgets::{Choice, Picker, Prompt};
use crate::tui::wording::error_text;
use crate::tui::{batches, typed};
use std::path::{Path, PathBuf};

const HERE: &str = ".";
/// Of files, and again of folders. Any other can be typed.
const MOST_LISTED: usize = 5000;

pub struct Files;

#[derive(Clone)]
pub enum Action {
    BrowseHere,
    /// A file, a folder or an example, as it would be typed.
    Open(String),
    /// Opens it, and restores the last work on it.
    Resume(String),
    AskMany,
    FitMany(Vec<String>),
}

impl effect::Action for Action {}

impl Component for Files {
    type Action = Action;

    fn update(&mut self, action: Action, context: &Context) -> Response {
        match action {
            Action::BrowseHere => Ok(browse(Path::new(HERE), &context.recent)),
            Action::Open(source) => open(&source, Effect::Nothing, context),
            Action::Resume(source) => open(&source, Effect::RestoreAutosave, context),
            Action::AskMany => {
                let hint = "a folder, or a pattern with *, such as runs/*.csv";
                let read = |text: &str| matching_files(&typed::path(text)).map(Action::FitMany);
                Ok(Prompt::new("Fit each file", hint, read)
                    .completing(Vocabulary::Paths)
                    .into())
            }
            Action::FitMany(files) => {
                let protections = files.iter().map(|file| Effect::Protect(file.into()));
                Ok(Effect::All(protections.collect()).then(batches::of_files(files, context)))
            }
        }
    }
}

/// `sequel` follows its arrival.
fn open(source: &str, sequel: Effect, context: &Context) -> Response {
    let path = typed::path(source);
    if path.is_dir() {
        return Ok(browse(&path, &[]));
    }
    if source == "-" || (path.exists() && !path.is_file()) {
        return refuse("a pipe or a device can only be named when krige starts");
    }
    let mut settings = Settings::for_source(&path.to_string_lossy());
    settings.read.max_memory = context.settings().read.max_memory;
    Ok(Effect::run(format!("Reading {source}"), move |control| {
        Ok(match Study::load(settings.clone(), control) {
            Ok(loaded) => {
                let arrival = Effect::Arrive(Box::new(Version::of_opened(loaded)));
                Effect::Protect(path.clone())
                    .then(arrival)
                    .then(sequel.clone())
            }
            // Its remedies are for that file, and must not be applied to the one that is open.
            Err(error) => Effect::Alert(error_text(&error)),
        })
    }))
}

fn browse(folder: &Path, recent: &[Settings]) -> Effect {
    let is_here = folder == Path::new(HERE);
    let files = data_files(folder);
    let mut choices = Vec::from_iter(recent.iter().map(of_recent));
    choices.extend(files.iter().take(MOST_LISTED).map(|file| of_path(file)));
    if is_here {
        for example in EXAMPLES {
            let source = format!("@{}", example.name);
            choices.push(Choice::new(
                source.clone(),
                example.about,
                Action::Open(source),
            ));
        }
    }
    choices.extend(subfolders(folder).iter().map(|folder| of_path(folder)));
    choices.push(of_path(&folder.join("..")));

    let title = if is_here {
        "Open a file or an example".into()
    } else {
        format!("Open in {}", folder.display())
    };
    let as_typed = |text: &str| Choice::new(text, "open this path", Action::Open(text.into()));
    Picker::new(title, choices).suggesting(as_typed).into()
}

/// Those that are not hidden, in order of name.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders = Vec::new();
    for entry in entries.take(MOST_LISTED) {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && entry.path().is_dir() {
            folders.push(entry.path());
        }
    }
    folders.sort();
    folders
}

fn of_recent(work: &Settings) -> Choice<Effect> {
    let name = Path::new(&work.source)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    Choice::new(
        name,
        format!("recent: {}", work.model),
        Action::Resume(work.source.clone()),
    )
}

fn of_path(path: &Path) -> Choice<Effect> {
    let name = path
        .file_name()
        .map_or("..".into(), |name| name.to_string_lossy());
    let source = path.strip_prefix(HERE).unwrap_or(path).to_string_lossy();
    let open = Action::Open(source.into());
    match path.metadata() {
        Ok(file) if file.is_file() => Choice::new(name, byte_size(file.len() as f64), open),
        _ => Choice::new(format!("{name}/"), "folder", open),
    }
}
