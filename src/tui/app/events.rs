//! From events to effects.

use super::notice::Notice;
use super::state::App;
use crate::plot::Palette;
use crate::tui::effect::{Effect, Request};
use crate::tui::event::Event;
use crate::tui::key_names::{is_terminal_control, name_of};
use crate::tui::terminal::Input;
use crate::tui::widgets::{Overlay, Reply};
use crate::tui::wording::error_text;
use crossterm::event::KeyEvent;

impl App {
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Input(input) => self.take_input(input),
            Event::Job(id, report) => self.take_report(id, report),
            Event::Rows(delivery) => self.take_delivery(delivery),
            Event::Written(Ok((path, None))) => self.say(format!("Wrote {}", path.display())),
            Event::Written(Ok((_, Some(warning)))) => {
                self.attempt(Effect::Alert(format!("Written, but {}", warning.message)));
            }
            Event::Written(Err(error)) => self.alert(&error),
            Event::Computed => {}
        }
        self.keep_fitted();
    }

    fn take_input(&mut self, input: Input) {
        match input {
            Input::Key(key) => self.press(key),
            Input::Resize => self.request = Some(Request::Repaint),
            Input::Continued => self.request = Some(Request::Resume),
            Input::End(signal) => self.request = Some(Request::End(signal)),
            Input::Background(_) if self.context.theme.palette == Palette::Plain => {}
            Input::Background(palette) => self.context.theme.palette = palette,
        }
    }

    fn press(&mut self, key: KeyEvent) {
        self.deferred = None;
        self.offered = match self.notice.take() {
            Some(Notice::Alert { mend, .. }) => mend,
            Some(Notice::News(_)) | None => None,
        };
        match self.overlay.take_if(|_| !is_terminal_control(key)) {
            Some(overlay) => self.press_in(overlay, key),
            None => self.press_binding(key),
        }
    }

    fn press_binding(&mut self, key: KeyEvent) {
        let name = name_of(key);
        match self.keymap().effect_of(&name) {
            Some(effect) => self.attempt(effect.clone()),
            None => self.say(format!(
                "{name} does nothing here. ? lists the keys, and : searches every command"
            )),
        }
    }

    fn press_in(&mut self, mut overlay: Overlay<Effect>, key: KeyEvent) {
        match overlay.press(key) {
            Reply::Open => self.overlay = Some(overlay),
            Reply::Closed => {}
            Reply::Passed => self.press_binding(key),
            Reply::Chosen(effect) => self.attempt(effect),
            Reply::Answered(answer) => {
                let outcome = answer
                    .map_err(Into::into)
                    .and_then(|effect| self.apply(effect));
                if let Err(failure) = outcome {
                    overlay.object(error_text(&failure.error));
                    self.overlay = Some(overlay);
                }
            }
        }
    }
}
