//! The study with its history, and the state of every screen.

use super::batch::Batch;
use super::event::{Event, Post};
use super::fitting::Freshness;
use super::follow::Following;
use super::job::{Jobs, Purpose};
use super::keys::{self, Binding};
use super::memo::Memo;
use super::screens::{Screen, curve, data, model, results, tune};
use super::terminal::Input;
use super::widgets::Overlay;
use crate::numerics::data::Data;
use crate::numerics::data::Transform;
use crate::numerics::fit::Fit;
use crate::numerics::model::{Model, Style};
use crate::plot::{Figure, Ink, Palette, Theme};
use crate::study::{Prepared, Roles, Settings, Study};
use crate::{Error, Result, Warning};
use crossterm::event::KeyEvent;
use ratatui::buffer::Buffer;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

const MOST_UNDONE: usize = 300;
/// A fit to more rows is too large to keep for undo, and is made again.
const MOST_ROWS_REMEMBERED: usize = 500;

/// All that undo brings back.
#[derive(Clone)]
pub struct Version {
    pub study: Study,
    /// The bytes of a pipe, which cannot be read twice.
    pub piped: Option<Arc<Vec<u8>>>,
    /// The model at values that the user chose; none if they are the optimiser's.
    pub by_hand: Option<Model>,
    /// The optimiser's fit, which values by hand started from.
    pub optimum: Option<Arc<Fit>>,
}

impl Version {
    pub fn of(study: Study, piped: Option<Arc<Vec<u8>>>) -> Self {
        Self {
            study,
            piped,
            by_hand: None,
            optimum: None,
        }
    }

    fn difference(&self, other: &Self) -> &'static str {
        let (a, b) = (&self.study.settings, &other.study.settings);
        let changes = [
            (a.source != b.source, "file"),
            (a.read != b.read, "how the file is read"),
            (
                (&a.x, &a.y, &a.yerr, a.log_x, a.log_y) != (&b.x, &b.y, &b.yerr, b.log_x, b.log_y),
                "columns",
            ),
            (
                (&a.condition, &a.excluded) != (&b.condition, &b.excluded),
                "rows",
            ),
            (a.added != b.added, "the what-if point"),
            (a.model != b.model, "model"),
            (a.method != b.method, "method"),
            (self.by_hand.is_some() || other.by_hand.is_some(), "values"),
        ];
        changes
            .into_iter()
            .find(|change| change.0)
            .map_or("options", |change| change.1)
    }
}

/// What the table and the settings give to fit.
struct Selection {
    roles: Option<Roles>,
    data: Result<Arc<Data>>,
    warnings: Vec<Warning>,
    /// For each row of the table.
    used: Arc<Vec<bool>>,
}

impl Selection {
    fn of(study: &Study) -> Self {
        let (data, warnings) = match study.prepare() {
            Ok(Prepared { data, warnings }) => (Ok(data), warnings),
            Err(error) => (Err(error), study.table.warnings().to_vec()),
        };
        let mut used = vec![data.is_err(); study.table.rows()];
        for row in data.iter().flat_map(|data| &data.rows) {
            used.get_mut(*row as usize)
                .into_iter()
                .for_each(|used| *used = true);
        }
        Self {
            roles: study.roles().ok(),
            data,
            warnings,
            used: Arc::new(used),
        }
    }
}

/// Counters that stand for large values in the memo's keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Revisions {
    pub study: u64,
    pub data: u64,
    pub fit: u64,
    /// The latest revision of the study that only added rows to one that was fitted.
    pub grown: Option<u64>,
}

/// What only the event loop can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    Quit,
    End(i32),
    Suspend,
    Resume,
    Repaint,
}

pub struct App {
    pub version: Version,
    pub past: Vec<Version>,
    future: Vec<Version>,
    selection: Selection,
    pub revisions: Revisions,
    /// The latest fit, which is drawn even while a newer one is being made.
    pub shown: Option<Arc<Fit>>,
    pub freshness: Freshness,
    pub following: Option<Following>,
    /// Where a study that is cut off is kept.
    pub state_folder: Option<PathBuf>,

    pub screen: Screen,
    pub data_screen: data::State,
    pub model_screen: model::State,
    pub tune_screen: tune::State,
    pub results_screen: results::State,
    pub curve: curve::State,
    pub overlay: Option<Overlay>,
    pub message: Option<(Ink, String)>,
    pub theme: Theme,
    /// The main figure of the last frame.
    pub figure: Option<Figure>,

    /// The fits to each group or file, until the study changes.
    pub batch: Option<Arc<Batch>>,

    pub post: Post,
    pub jobs: Jobs,
    pub memo: Memo,
    /// Files being written, which quitting waits for.
    pub writing: Vec<JoinHandle<()>>,
    /// A command that waits for the fit, with its direction.
    pub deferred: Option<(&'static Binding, isize)>,
    pub request: Option<Request>,
}

impl App {
    pub fn new(version: Version, theme: Theme, post: Post) -> Self {
        Self {
            selection: Selection::of(&version.study),
            past: Vec::new(),
            future: Vec::new(),
            revisions: Revisions::default(),
            shown: version.optimum.clone(),
            freshness: if version.optimum.is_some() {
                Freshness::Current
            } else {
                Freshness::Due
            },
            version,
            following: None,
            state_folder: None,
            screen: Screen::Data,
            data_screen: data::State::default(),
            model_screen: model::State::default(),
            tune_screen: tune::State::default(),
            results_screen: results::State::default(),
            curve: curve::State::default(),
            overlay: None,
            message: None,
            theme,
            figure: None,
            batch: None,
            jobs: Jobs::default(),
            memo: Memo::new(post.clone()),
            post,
            writing: Vec::new(),
            deferred: None,
            request: None,
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Input(Input::Key(key)) => self.press(key),
            Event::Input(Input::Resize) => self.request = Some(Request::Repaint),
            Event::Input(Input::Continued) => self.request = Some(Request::Resume),
            Event::Input(Input::End(signal)) => self.request = Some(Request::End(signal)),
            Event::Input(Input::Background(_)) if self.theme.palette == Palette::Plain => {}
            Event::Input(Input::Background(palette)) => self.theme.palette = palette,
            Event::Call(change) => change(self),
        }
        self.keep_fitted();
    }

    pub fn press(&mut self, key: KeyEvent) {
        (self.message, self.deferred) = (None, None);
        match self
            .overlay
            .take_if(|_| !["Ctrl-C", "Ctrl-Z", "Ctrl-L"].contains(&&*keys::name_of(key)))
        {
            Some(overlay) => overlay.press(key, self),
            None => self.attempt(|app| keys::dispatch(app, key)),
        }
    }

    /// Returns whether the frame is final, with nothing on its way.
    pub fn draw(&mut self, buffer: &mut Buffer) -> bool {
        self.figure = super::chrome::draw(self, buffer);
        self.memo.end_frame() && self.jobs.current.is_none()
    }

    /// Runs `action`, and shows its error.
    pub fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = action(self) {
            self.message = Some((Ink::Alert, error.to_string()));
        }
    }

    /// Shows `message` until the next key. Returns success, to be a command's last word.
    pub fn say(&mut self, message: impl Into<String>) -> Result<()> {
        self.message = Some((Ink::Data, message.into()));
        Ok(())
    }

    pub fn go(&mut self, screen: Screen) -> Result<()> {
        self.screen = screen;
        Ok(())
    }

    pub fn ask_loop(&mut self, request: Request) -> Result<()> {
        self.request = Some(request);
        Ok(())
    }

    pub fn study(&self) -> &Study {
        &self.version.study
    }

    /// The settings with any values set by hand written into the model.
    pub fn repeatable(&self) -> Settings {
        let mut settings = self.study().settings.clone();
        if let Some(model) = &self.version.by_hand {
            (settings.model, settings.integrate) = (model.text(Style::Fixed), false);
        }
        settings
    }

    pub fn roles(&self) -> Option<&Roles> {
        self.selection.roles.as_ref()
    }

    pub fn data(&self) -> Result<Arc<Data>> {
        self.selection.data.clone()
    }

    /// `fit` with what is known about its rows among its warnings, as the command line has it.
    pub fn annotated(&self, fit: Fit) -> Arc<Fit> {
        let prepared = Prepared {
            data: fit.data().clone(),
            warnings: self.selection.warnings.clone(),
        };
        Arc::new(self.study().annotated(fit, &prepared))
    }

    pub fn used_rows(&self) -> &Arc<Vec<bool>> {
        &self.selection.used
    }

    /// The file's, and the fit's or the ranking's where that is shown.
    pub fn warnings(&self) -> Vec<&Warning> {
        let fit = self
            .shown
            .iter()
            .filter(|_| self.screen.shows_fit())
            .flat_map(|fit| &fit.warnings);
        let ranking = self
            .results_screen
            .tried
            .warnings
            .iter()
            .filter(|_| results::on(self, results::View::Compare));
        let of_data = &self.selection.warnings;
        of_data
            .iter()
            .chain(
                ranking
                    .chain(fit)
                    .filter(|warning| !of_data.contains(warning)),
            )
            .collect()
    }

    pub fn file_name(&self) -> String {
        self.study()
            .table
            .name()
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned()
    }

    /// Such as `log counts ± err ~ time`.
    pub fn roles_in_brief(&self) -> String {
        let Ok(data) = self.data() else {
            return "no columns chosen".into();
        };
        let name = |name: &str, log: bool| {
            if log {
                format!("log {name}")
            } else {
                name.to_owned()
            }
        };
        let inputs: Vec<_> = data
            .inputs
            .iter()
            .map(|input| name(&input.name, (input.transform == Transform::Log)))
            .collect();
        let errors = self
            .roles()
            .and_then(|roles| roles.yerr)
            .map(|yerr| self.study().table.columns()[yerr].name());
        let errors = errors
            .map(|errors| format!(" ± {errors}"))
            .unwrap_or_default();
        format!(
            "{}{errors} ~ {}",
            name(&data.output.name, (data.output.transform == Transform::Log)),
            inputs.join(", ")
        )
    }

    /// Edits the settings, to be fitted afresh. If that leaves no usable rows, nothing changes.
    pub fn change(&mut self, edit: impl FnOnce(&mut Settings)) -> Result<()> {
        let mut version = Version::of(self.study().clone(), self.version.piped.clone());
        edit(&mut version.study.settings);
        let selection = self.select(&version.study);
        match selection.as_ref().map(|selection| &selection.data) {
            Some(Err(error)) if self.selection.data.is_ok() => return Err(error.clone()),
            _ => self.remember(version, selection),
        }
        Ok(())
    }

    /// Makes `version` the current one, in a step that can be undone.
    pub fn commit(&mut self, version: Version) {
        self.remember(version.clone(), self.select(&version.study));
    }

    fn remember(&mut self, version: Version, selection: Option<Selection>) {
        let was_fitted = self.freshness == Freshness::Current && self.screen.shows_fit();
        let before = self.adopt(version, selection);
        self.past
            .drain(..self.past.len().saturating_sub(MOST_UNDONE));
        self.past.push(before);
        self.future.clear();
        if was_fitted && self.freshness == Freshness::Due {
            self.freshness = Freshness::OnTrial;
        }
    }

    pub fn undo(&mut self) -> Result<()> {
        let version = self
            .past
            .pop()
            .ok_or_else(|| Error::usage("there is nothing to undo"))?;
        let undone = self.replace(version);
        let what = undone.difference(&self.version);
        self.future.push(undone);
        self.say(format!("Undid the change of {what}; U redoes it"))
    }

    pub fn redo(&mut self) -> Result<()> {
        let version = self
            .future
            .pop()
            .ok_or_else(|| Error::usage("there is nothing to redo"))?;
        let before = self.replace(version);
        let what = before.difference(&self.version);
        self.past.push(before);
        self.say(format!("Redid the change of {what}"))
    }

    /// Makes `version` the current one outside the history, and returns the one before.
    fn replace(&mut self, mut version: Version) -> Version {
        let (now, then) = (self.study(), &mut version.study);
        if self.following.is_some()
            && now.settings.source == then.settings.source
            && !Arc::ptr_eq(&now.table, &then.table)
        {
            // Undo takes back the user's changes, not the rows that arrived since.
            (then.table, version.optimum) = (now.table.clone(), None);
        }
        self.adopt(version.clone(), self.select(&version.study))
    }

    /// None if `study` has the same rows and columns as the current one.
    fn select(&self, study: &Study) -> Option<Selection> {
        let (now, next) = (&self.study().settings, &study.settings);
        let same = Arc::ptr_eq(&self.study().table, &study.table)
            && (&now.x, &now.y, &now.yerr, now.log_x, now.log_y)
                == (&next.x, &next.y, &next.yerr, next.log_x, next.log_y)
            && (&now.condition, &now.excluded, &now.added)
                == (&next.condition, &next.excluded, &next.added);
        (!same).then(|| Selection::of(study))
    }

    fn adopt(&mut self, version: Version, selection: Option<Selection>) -> Version {
        let mut before = std::mem::replace(&mut self.version, version);
        before
            .optimum
            .take_if(|fit| fit.data().len() > MOST_ROWS_REMEMBERED);
        let continues =
            self.jobs.purpose() == Some(Purpose::Step) && self.version.by_hand.is_some();
        if self.jobs.purpose() != Some(Purpose::Other) && !continues {
            self.jobs.cancel();
            self.results_screen.tried.leaders.clear();
        }
        if let Some(selection) = selection {
            self.take_selection(selection, &before.study);
        }
        self.revisions.study += 1;
        (self.freshness, self.batch) = (Freshness::Due, None);
        if let (None, Some(fit)) = (&self.version.by_hand, self.version.optimum.clone()) {
            self.show_fit(fit);
            self.freshness = Freshness::Current;
        }
        before
    }

    /// Takes in a table that has grown. A fit in progress goes on, or fast rows would starve it.
    pub fn extend(&mut self, study: Study) {
        let before = std::mem::replace(&mut self.version.study, study);
        self.take_selection(Selection::of(self.study()), &before);
        let fitted = self.version.optimum.take().is_some()
            || self.revisions.grown == Some(self.revisions.study);
        self.revisions.study += 1;
        self.revisions.grown = fitted.then_some(self.revisions.study);
        self.freshness = Freshness::Due;
    }

    fn take_selection(&mut self, selection: Selection, before: &Study) {
        let variables = |selection: &Selection| {
            selection
                .data
                .as_ref()
                .ok()
                .map(|data| (data.inputs.clone(), data.output.clone()))
        };
        let same_file = before.settings.source == self.study().settings.source;
        if !same_file {
            (self.following, self.data_screen) = Default::default();
        }
        if !same_file || variables(&selection) != variables(&self.selection) {
            (
                self.shown,
                self.curve,
                self.model_screen,
                self.tune_screen,
                self.results_screen,
            ) = Default::default();
            self.results_screen.view = results::first_view(&selection.data);
            self.memo.clear();
        }
        if !Arc::ptr_eq(&before.table, &self.study().table) {
            self.data_screen.adapt(&self.version.study.table);
        }
        self.results_screen.tried = Default::default();
        self.selection = selection;
        self.revisions.data += 1;
    }
}
