//! All that a key, a menu or a screen can ask of the app, as data.

use super::document::Version;
use super::navigation::{ScreenId, Sight};
use super::references::References;
use super::viewport::Viewport;
use super::widgets::{Overlay, Picker, Prompt, Reader};
use crate::error::{Error, Result};
use crate::numerics::control::Control;
use crate::numerics::fit::Backtest;
use crate::output::{Output, Rendered};
use crate::plot::{FigureOptions, Theme};
use crate::study::{Comparison, Outcome, Settings, Tabulation};
use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub enum Effect {
    Nothing,
    /// In order, until one fails.
    All(Vec<Effect>),
    /// Gives an action to the component that owns its type.
    Send(Envelope),

    // What is in sight.
    Go(ScreenId),
    /// Goes to a view of the results that shows this.
    Show(Sight),
    Open(Box<Overlay<Effect>>),
    /// A line of news, until the next key.
    Say(String),
    /// A line of bad news that no change of the settings can mend.
    Alert(String),
    SetViewport(Viewport),
    SetReferences(References),
    SetTheme(Theme),
    SetMouse(bool),
    /// Says how the figure is written, which leaves the fit and the history alone.
    SetFigure(Box<FigureOptions>),
    OpenHelp,
    OpenPalette,
    OpenWarnings,

    // The document. Each change is one step of its history.
    /// Takes these settings, and reads the file again if they ask for that.
    Edit(Box<Settings>),
    Commit(Box<Version>),
    /// Commits a version of another file, and starts on it as at launch.
    Arrive(Box<Version>),
    Undo,
    Redo,
    /// Applies the first remedy that can be applied, of the failure or the warnings in sight.
    Mend,
    /// Applies the advice that has the key with this index.
    MendMarked(usize),
    /// Takes the settings of the last work on this file.
    RestoreAutosave,

    // Work, and its results.
    RetryFit,
    Search(Duration),
    Run(Task),
    Stop,
    /// Asks where to write a file, and suggests a name that ends in this.
    AskPath(&'static str, Contents),
    /// Writes a file, on a thread of its own so that no later key cancels it.
    Write(Output, Contents),
    /// Notes that a file is read, so that nothing is written to it.
    Protect(PathBuf),
    ToggleFollowing,
    SetBacktest(Option<Arc<Backtest>>),
    /// Keeps it for copying.
    SetAnswer(String),
    SetComparison(Box<Comparison>),
    /// Keeps the fits to each group or file.
    SetBatch(Arc<Batched>),

    Request(Request),
}

/// What only the event loop can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Quit,
    /// Because of this signal.
    End(i32),
    Suspend,
    Resume,
    Repaint,
    /// To the clipboard.
    Copy(String),
}

/// Makes a file's bytes, given its path.
pub type Contents = Arc<dyn Fn(&Path) -> Result<Rendered> + Send + Sync>;

/// The fits to each group or file.
pub struct Batched {
    /// The column that split the rows, if one did.
    pub by: Option<String>,
    pub outcomes: Vec<Outcome>,
    pub tabulation: Tabulation,
    /// When it ended, which tells it from any other.
    pub ended: Instant,
}

pub type TaskWork = Arc<dyn Fn(&Control) -> Result<Effect> + Send + Sync>;

/// Slow work that the user waits for and may stop. Its result is applied when it ends.
#[derive(Clone)]
pub struct Task {
    pub title: String,
    pub work: TaskWork,
}

/// Marks the type of one component's actions.
pub trait Action: Any + Send + Sync {}

/// An action on its way. Its type is its address, so a new component needs no variant here.
#[derive(Clone)]
pub struct Envelope(Arc<dyn Any + Send + Sync>);

impl Envelope {
    pub fn open<A: Action>(&self) -> Option<&A> {
        self.0.downcast_ref()
    }
}

impl Effect {
    pub fn say(news: impl Into<String>) -> Self {
        Self::Say(news.into())
    }

    pub fn commit(version: Version) -> Self {
        Self::Commit(Box::new(version))
    }

    pub fn run(
        title: impl Into<String>,
        work: impl Fn(&Control) -> Result<Self> + Send + Sync + 'static,
    ) -> Self {
        Self::Run(Task {
            title: title.into(),
            work: Arc::new(work),
        })
    }

    /// This, and then `next` unless this fails.
    pub fn then(self, next: impl Into<Self>) -> Self {
        Self::All(vec![self, next.into()])
    }

    pub fn then_say(self, news: impl Into<String>) -> Self {
        self.then(Self::say(news))
    }
}

impl<A: Action> From<A> for Effect {
    fn from(action: A) -> Self {
        Self::Send(Envelope(Arc::new(action)))
    }
}

impl From<Picker<Effect>> for Effect {
    fn from(picker: Picker<Effect>) -> Self {
        Self::Open(Box::new(Overlay::Picker(picker)))
    }
}

impl From<Prompt<Effect>> for Effect {
    fn from(prompt: Prompt<Effect>) -> Self {
        Self::Open(Box::new(Overlay::Prompt(prompt)))
    }
}

impl From<Reader> for Effect {
    fn from(reader: Reader) -> Self {
        Self::Open(Box::new(Overlay::Reader(reader)))
    }
}

/// Why an action has no effect.
pub enum Refusal {
    /// It needs the current fit. The app makes one and sends the action again, unless another key comes first.
    NeedsFit,
    Error(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// What a component answers to an action.
pub type Response<T = Effect> = std::result::Result<T, Refusal>;

/// Refuses an action that makes no sense here.
pub fn refuse<T>(message: impl Into<String>) -> Response<T> {
    Err(Error::usage(message.into()).into())
}
