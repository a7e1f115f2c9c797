//! Opening files, saved fits and examples, at the start and later.

use super::app::{App, Version};
use super::event::Post;
use super::screens::{Screen, data, results};
use super::widgets::{Choice, Picker};
use super::{Launch, autosave, follow};
use crate::numerics::control::Control;
use crate::numerics::model::Model;
use crate::numerics::search::is_auto;
use crate::plot::Theme;
use crate::saved;
use crate::study::{Settings, Study};
use crate::table::examples::EXAMPLES;
use crate::table::follow::Follower;
use crate::table::{ReadOptions, Table, read_source};
use crate::text::byte_size;
use crate::{Error, Result};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const EXTENSIONS: [&str; 11] = [
    "csv", "tsv", "txt", "dat", "tab", "log", "gz", "xlsx", "xls", "ods", "json",
];
const MOST_LISTED: usize = 5000;

fn load(settings: Settings, piped: Option<Arc<Vec<u8>>>, control: &Control) -> Result<Version> {
    let (source, path) = (settings.source.clone(), PathBuf::from(&settings.source));
    if saved::is_saved_fit(&path) {
        let fit = saved::open(&path, settings.max_memory(), control)?;
        return Ok(Version {
            optimum: Some(Arc::new(fit.clone())),
            ..Version::of(Study::from_fit(&fit, &source)?, None)
        });
    }
    let is_pipe = source == "-" || (path.exists() && !path.is_file());
    let piped = match piped {
        None if is_pipe => Some(Arc::new(read_source(&path, &settings.read)?)),
        piped => piped,
    };
    let study = match &piped {
        Some(bytes) => {
            let name = if source == "-" {
                "standard input"
            } else {
                &source
            };
            Study::with(
                Arc::new(Table::from_bytes(name, bytes, &settings.read)?),
                settings,
            )
        }
        None => Study::open(settings)?,
    };
    study.table.summarise_all();
    Ok(Version::of(study, piped))
}

fn first_rows(follower: &mut Follower) -> Result<Table> {
    for waited in 0.. {
        match follower.poll()? {
            Some(followed) => return Ok(followed.table),
            None if follower.ended() => break,
            None if waited == 2 => drop(writeln!(
                std::io::stderr(),
                "krige: waiting for the first rows"
            )),
            None => {}
        }
        std::thread::sleep(follow::POLL_INTERVAL);
    }
    Err(Error::failed("the input ended before it held a table"))
}

/// Reads the file before the screens open, so that a fault in the call is a plain message in the shell.
pub fn launch(
    Launch {
        settings, follow, ..
    }: Launch,
    theme: Theme,
    post: Post,
) -> Result<App> {
    if settings.source.is_empty() {
        let first = Settings {
            source: format!("@{}", EXAMPLES[0].name),
            read: settings.read,
            ..Settings::default()
        };
        let mut app = App::new(load(first, None, &Control::default())?, theme, post);
        return picker(&mut app).map(|()| app);
    }
    let mut follower = follow
        .then(|| Follower::new(Path::new(&settings.source), &settings.read))
        .transpose()?;
    let version = match &mut follower {
        Some(follower) => Version::of(Study::with(Arc::new(first_rows(follower)?), settings), None),
        None => load(settings, None, &Control::default())?,
    };
    let mut app = App::new(version, theme, post);
    let Settings {
        x,
        y,
        yerr,
        condition,
        model,
        ..
    } = &app.study().settings;
    match app.data() {
        Err(error)
            if !follow
                && (x.is_some() || [y, yerr, condition].iter().any(|flag| flag.is_some())) =>
        {
            return Err(error);
        }
        Ok(data) if !is_auto(model) => drop(Model::parse(model, &data)?),
        _ => {}
    }
    arrive(&mut app);
    follower
        .map_or(Ok(()), |follower| follow::watch(&mut app, follower))
        .map(|()| app)
}

fn arrive(app: &mut App) {
    data::highlight_first(app);
    app.results_screen.view = results::first_view(&app.data());
    app.screen = if app.version.optimum.is_some() {
        Screen::Results
    } else {
        Screen::Data
    };
}

/// Reads the current source with other settings. Columns that are gone lose their roles.
pub fn read_again(app: &mut App, settings: Settings) -> Result<()> {
    if settings.read == app.study().settings.read {
        return app.change(|current| *current = settings);
    }
    if app.following.is_some() || (settings.source == "-" && app.version.piped.is_none()) {
        return Err(Error::usage(
            "a file that is followed cannot be read otherwise; F stops following",
        ));
    }
    let piped = app.version.piped.clone();
    app.run_aside(
        "Reading",
        move |control| load(settings, piped, control),
        |app, mut version| {
            if version.study.roles().is_err() {
                let settings = &mut version.study.settings;
                (settings.x, settings.y, settings.yerr, settings.condition) = Default::default();
            }
            app.commit(version);
            Ok(())
        },
    );
    Ok(())
}

fn open(app: &mut App, source: &str) -> Result<()> {
    let path = expanded(source);
    if path.is_dir() {
        return browse(app, &path);
    }
    if source == "-" || (path.exists() && !path.is_file()) {
        return Err(Error::usage(
            "a pipe or a device can only be named when krige starts",
        ));
    }
    let read = ReadOptions {
        max_memory: app.study().settings.read.max_memory,
        ..ReadOptions::default()
    };
    let settings = Settings {
        read,
        ..Settings::for_source(&path.to_string_lossy())
    };
    app.run_aside(
        format!("Reading {source}"),
        move |control| load(settings, None, control),
        |app, version| {
            app.screen = Screen::Data;
            app.commit(version);
            arrive(app);
            autosave::offer(app);
            Ok(())
        },
    );
    Ok(())
}

/// A typed path, with `~/` as the shell would take it.
pub fn expanded(path: &str) -> PathBuf {
    path.strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)))
        .unwrap_or_else(|| path.into())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .take(MOST_LISTED);
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths = Vec::from_iter(visible.map(|entry| {
        entry
            .path()
            .strip_prefix(".")
            .map_or_else(|_| entry.path(), PathBuf::from)
    }));
    paths.sort();
    paths.into_iter()
}

/// The files in `folder` that look like data.
pub fn data_files(folder: &Path) -> Vec<PathBuf> {
    let known = |path: &PathBuf| {
        path.extension().is_some_and(|found| {
            EXTENSIONS
                .iter()
                .any(|each| found.eq_ignore_ascii_case(each))
        })
    };
    entries(folder)
        .filter(|path| known(path) && path.is_file())
        .collect()
}

fn choice(name: String, source: String, detail: &str) -> Choice {
    Choice::new(name, detail, move |app| open(app, &source))
}

pub fn picker(app: &mut App) -> Result<()> {
    browse(app, Path::new("."))
}

fn browse(app: &mut App, folder: &Path) -> Result<()> {
    let listed = |path: PathBuf| {
        let name = path
            .file_name()
            .map_or("..".into(), |name| name.to_string_lossy());
        let (name, detail) = match path.metadata() {
            Ok(file) if file.is_file() => (name.into(), byte_size(file.len() as f64)),
            _ => (format!("{name}/"), "folder".into()),
        };
        choice(name, path.to_string_lossy().into(), &detail)
    };
    let here = folder == Path::new(".");
    let examples = EXAMPLES.iter().filter(|_| here).map(|each| {
        choice(
            format!("@{}", each.name),
            format!("@{}", each.name),
            each.about,
        )
    });
    let folders = entries(folder)
        .filter(|path| path.is_dir())
        .chain([folder.join("..")])
        .map(listed);
    let choices = data_files(folder)
        .into_iter()
        .map(listed)
        .chain(examples)
        .chain(folders);
    let title = if here {
        "Open a file or an example".into()
    } else {
        format!("Open in {}", folder.display())
    };
    let typed = |text: &str| {
        Vec::from_iter(
            (!text.is_empty()).then(|| choice(text.into(), text.into(), "open this path")),
        )
    };
    Picker::new(title, choices).suggesting(typed).open(app)
}
