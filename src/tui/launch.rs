//! Reading the file before the screens open, so that a fault in the call is a plain message in the shell.

use super::app::App;
use super::autosave::Autosave;
use super::commands::files;
use super::document::{Document, Version};
use super::event::Post;
use crate::error::Result;
use crate::numerics::control::Control;
use crate::numerics::model::named_models;
use crate::plot::{Glyphs, Theme};
use crate::study::{Feed, OwnFormulas, Settings, Study};
use crate::table::Table;
use crate::table::examples::EXAMPLES;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

/// After this long with no rows, the user is told why nothing is happening.
const SILENT_WAIT: Duration = Duration::from_millis(500);

/// What the command line hands to the screens.
#[derive(Default)]
pub struct Launch {
    pub settings: Settings,
    pub glyphs: Option<Glyphs>,
    pub follow: bool,
    pub formulas: OwnFormulas,
}

impl Launch {
    pub(super) fn into_app(self, theme: Theme, autosave: Autosave, post: Post) -> Result<App> {
        let start = |version| App::new(version, theme, self.formulas, autosave, post);
        let settings = self.settings;
        if settings.source.is_empty() {
            let mut app = start(load(first_example(settings))?);
            app.attempt(files::Action::BrowseHere.into());
            return Ok(app);
        }
        if !self.follow {
            let mut app = start(load(settings)?);
            check_columns(&app.context().document)?;
            check_model(&app.context().document)?;
            app.arrive();
            return Ok(app);
        }
        let mut feed = Feed::open(&settings)?;
        let study = Study::computing(first_rows(&mut feed)?, settings)?.with_suggested_roles();
        let mut app = start(Version::new(study, None));
        check_model(&app.context().document)?;
        app.follow(feed)?;
        app.arrive();
        Ok(app)
    }
}

fn load(settings: Settings) -> Result<Version> {
    Study::load(settings, &Control::default()).map(Version::of_opened)
}

/// Something to show behind the list of files.
fn first_example(settings: Settings) -> Settings {
    Settings {
        source: format!("@{}", EXAMPLES[0].name),
        read: settings.read,
        ..Settings::default()
    }
}

fn first_rows(feed: &mut Feed) -> Result<Arc<Table>> {
    match feed.first_rows(&Control::default().with_budget(SILENT_WAIT)) {
        Err(error) if error.is_cancelled() => {
            writeln!(std::io::stderr(), "krige: waiting for the first rows").ok();
            Ok(feed.first_rows(&Control::default())?.table)
        }
        arrival => Ok(arrival?.table),
    }
}

/// Columns that were only guessed can be mended on the screens. Those that the call names must serve.
fn check_columns(document: &Document) -> Result<()> {
    let settings = document.settings();
    let names_columns = settings.x.is_some() || settings.y.is_some() || settings.yerr.is_some();
    if names_columns || settings.condition.is_some() {
        document.data()?;
    }
    Ok(())
}

fn check_model(document: &Document) -> Result<()> {
    let text = &document.settings().model;
    if let Ok(data) = document.data() {
        named_models(text, data)?;
    }
    Ok(())
}
