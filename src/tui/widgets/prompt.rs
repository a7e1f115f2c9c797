//! One line of typing, which stays open with its error until it is right.

use super::completion::Vocabulary;
use super::line;
use super::reply::Reply;
use super::surface::Surface;
use super::text::wrapped;
use crate::error::Result;
use crate::plot::Ink;
use crate::tui::list::moved;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use std::sync::Arc;
use tui_input::Input;

const MOST_NOTE_ROWS: usize = 8;
/// The two borders and the line of typing.
const FRAME_ROWS: u16 = 3;

type Parse<T> = Arc<dyn Fn(&str) -> Result<T> + Send + Sync>;

#[derive(Clone)]
pub struct Prompt<T> {
    title: String,
    hint: String,
    /// What was wrong with the last answer. It takes the place of the hint.
    objection: Option<String>,
    input: Input,
    /// The line is a suggestion, which typing replaces.
    is_suggested: bool,
    parse: Parse<T>,
    /// Reads the line whenever it changes, and an empty one when the prompt is left.
    preview: Option<Parse<T>>,
    vocabulary: Vocabulary,
    /// What the last Tab could have gone on to.
    candidates: Vec<String>,
    /// Earlier answers, the oldest first, and then the line that is being written.
    lines: Vec<String>,
    /// The index among them of the line in sight.
    place: usize,
}

impl<T> Prompt<T> {
    /// `parse` reads the trimmed line.
    pub fn new<V: Into<T>>(
        title: impl Into<String>,
        hint: impl Into<String>,
        parse: impl Fn(&str) -> Result<V> + Send + Sync + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            hint: hint.into(),
            objection: None,
            input: Input::default(),
            is_suggested: false,
            parse: Arc::new(move |text| parse(text).map(V::into)),
            preview: None,
            vocabulary: Vocabulary::None,
            candidates: Vec::new(),
            lines: vec![String::new()],
            place: 0,
        }
    }

    /// Starts with `text` already typed.
    pub fn holding(mut self, text: impl Into<String>) -> Self {
        self.input = Input::new(text.into());
        self
    }

    /// Starts with `text`, which Enter accepts, an arrow edits and typing replaces.
    pub fn suggesting(self, text: impl Into<String>) -> Self {
        Self {
            is_suggested: true,
            ..self.holding(text)
        }
    }

    pub fn completing(self, vocabulary: Vocabulary) -> Self {
        Self { vocabulary, ..self }
    }

    pub fn previewing<V: Into<T>>(
        mut self,
        preview: impl Fn(&str) -> V + Send + Sync + 'static,
    ) -> Self {
        self.preview = Some(Arc::new(move |text| Ok(preview(text).into())));
        self
    }

    /// Prompts of one title share a history.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn line(&self) -> &str {
        self.input.value().trim()
    }

    /// `answers` has the oldest first.
    pub fn recall(&mut self, answers: &[String]) {
        self.lines = [answers, &[String::new()]].concat();
        self.place = answers.len();
    }

    /// What ends its preview, if it has one.
    pub fn parting(&self) -> Option<T> {
        self.preview.as_ref()?("").ok()
    }

    pub(super) fn object(&mut self, objection: Option<String>) {
        self.objection = objection;
    }

    pub(super) fn completes(&self) -> bool {
        !matches!(self.vocabulary, Vocabulary::None)
    }

    pub(super) fn press(&mut self, key: KeyEvent) -> Reply<T> {
        let before = self.input.value().to_owned();
        self.candidates.clear();
        let is_typed = matches!(key.code, KeyCode::Char(_))
            && (key.modifiers - KeyModifiers::SHIFT).is_empty();
        if std::mem::take(&mut self.is_suggested) && is_typed {
            self.input.reset();
        }
        match (key.code, key.modifiers) {
            (KeyCode::Esc, _) | (KeyCode::Char('c'), KeyModifiers::CONTROL) => {
                return Reply::Closed;
            }
            (KeyCode::Enter, _) => return Reply::Answered((self.parse)(self.line())),
            (KeyCode::Up, _) | (KeyCode::Char('p'), KeyModifiers::CONTROL) => self.step_history(-1),
            (KeyCode::Down, _) | (KeyCode::Char('n'), KeyModifiers::CONTROL) => {
                self.step_history(1);
            }
            (KeyCode::Tab, _) => self.complete(),
            _ => line::edit(&mut self.input, key),
        }
        if self.input.value() == before {
            Reply::Open
        } else {
            self.changed()
        }
    }

    pub(super) fn paste(&mut self, text: &str) -> Reply<T> {
        if std::mem::take(&mut self.is_suggested) {
            self.input.reset();
        }
        line::insert(&mut self.input, text);
        self.changed()
    }

    fn changed(&self) -> Reply<T> {
        match &self.preview {
            Some(preview) => Reply::Changed(preview(self.line())),
            None => Reply::Open,
        }
    }

    /// An edit of an earlier answer lasts until the prompt closes.
    fn step_history(&mut self, step: isize) {
        self.lines[self.place] = self.input.value().into();
        self.place = moved(self.place, step, self.lines.len());
        self.input = Input::new(self.lines[self.place].clone());
    }

    fn complete(&mut self) {
        let completions = self.vocabulary.complete(&line::before_cursor(&self.input));
        let stem = completions.stem();
        if stem.chars().count() >= completions.typed {
            line::replace_before_cursor(&mut self.input, completions.typed, stem);
        }
        if completions.candidates.len() > 1 {
            self.candidates = completions.candidates;
        }
    }

    /// At the bottom, so that the plot stays in sight.
    pub(super) fn draw(&self, surface: &mut Surface, area: Rect) {
        let candidates = self.candidates.join("  ");
        let (ink, note) = match &self.objection {
            _ if !candidates.is_empty() => (Ink::Data, &candidates),
            Some(objection) => (Ink::Alert, objection),
            None => (Ink::Faint, &self.hint),
        };
        let note_rows = wrapped(note, area.width.saturating_sub(4)).len();
        let height = (note_rows.min(MOST_NOTE_ROWS) as u16 + FRAME_ROWS).min(area.height);
        let frame = Rect {
            y: area.bottom() - height,
            height,
            ..area
        };
        let mut inside = surface.panel(frame, &self.title);
        surface.field(&mut inside, &self.input);
        surface.paragraph(&mut inside, ink, note);
    }
}
