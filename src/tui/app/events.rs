//! From events to effects.

use super::notice::Notice;
use super::state::App;
use crate::plot::Palette;
use crate::tui::effect::{Effect, Request};
use crate::tui::event::Event;
use crate::tui::key_names::{is_terminal_control, name_of};
use crate::tui::terminal::Input;
use crate::tui::widgets::Reply;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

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
        self.renew_advice();
    }

    fn take_input(&mut self, input: Input) {
        match input {
            Input::Key(key) => self.take_key(key),
            Input::Paste(text) => self.paste(&text),
            Input::Mouse(mouse) => self.point(mouse),
            Input::Resize => self.request = Some(Request::Repaint),
            Input::Continued => self.request = Some(Request::Resume),
            Input::End(signal) => self.request = Some(Request::End(signal)),
            Input::Background(_) if self.context.theme.palette == Palette::Plain => {}
            Input::Background(palette) => self.context.theme.palette = palette,
        }
    }

    /// Esc and a key in quick succession arrive as Alt and that key.
    fn take_key(&mut self, mut key: KeyEvent) {
        let is_claimed = self
            .overlay
            .as_ref()
            .is_some_and(|overlay| overlay.claims(key));
        if key.modifiers.contains(KeyModifiers::ALT) && !is_claimed {
            key.modifiers.remove(KeyModifiers::ALT);
            self.press(KeyCode::Esc.into());
        }
        self.press(key);
    }

    fn paste(&mut self, text: &str) {
        let Some(mut overlay) = self.overlay.take() else {
            return self.say("A paste is text, and no prompt is open for it");
        };
        let reply = overlay.paste(text);
        self.take_reply(overlay, reply);
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        self.deferred = None;
        self.offered = match self.notice.take() {
            Some(Notice::Alert { mend, .. }) => mend.map(|mend| *mend),
            Some(Notice::News(_)) | None => None,
        };
        match self
            .overlay
            .take_if(|overlay| overlay.claims(key) || !is_terminal_control(key))
        {
            Some(mut overlay) => match overlay.press(key) {
                Reply::Passed => self.press_binding(key),
                reply => self.take_reply(overlay, reply),
            },
            None => self.press_binding(key),
        }
    }

    fn press_binding(&mut self, key: KeyEvent) {
        let name = name_of(key);
        let keymap = self.keymap();
        let of_screen = || self.screens.typed(&name, &self.context);
        match keymap.effect_of(&name).cloned().or_else(of_screen) {
            Some(effect) => self.attempt(effect),
            None => self.say(format!(
                "{name} does nothing here. {}",
                keymap.hint_after(&name)
            )),
        }
    }
}
