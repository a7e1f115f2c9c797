//! Editing a line of text with readline's keys.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

/// What a key does with Alt, if it edits.
pub fn word_edit(key: KeyEvent) -> Option<InputRequest> {
    let request = match key.code {
        KeyCode::Char('b') | KeyCode::Left => InputRequest::GoToPrevWord,
        KeyCode::Char('f') | KeyCode::Right => InputRequest::GoToNextWord,
        KeyCode::Char('d') => InputRequest::DeleteNextWord,
        KeyCode::Backspace => InputRequest::DeletePrevWord,
        _ => return None,
    };
    key.modifiers.contains(KeyModifiers::ALT).then_some(request)
}

pub fn edit(input: &mut Input, key: KeyEvent) {
    let deletes_ahead = key.code == KeyCode::Char('d') && key.modifiers == KeyModifiers::CONTROL;
    match word_edit(key).or(deletes_ahead.then_some(InputRequest::DeleteNextChar)) {
        Some(request) => input.handle(request),
        None => input.handle_event(&Event::Key(key)),
    };
}

/// At the cursor. A line break, or any other control character, becomes a space.
pub fn insert(input: &mut Input, text: &str) {
    let text = text.trim_end_matches(['\r', '\n']).chars();
    let plain = text.map(|symbol| if symbol.is_control() { ' ' } else { symbol });
    replace_before_cursor(input, 0, &String::from_iter(plain));
}

pub fn before_cursor(input: &Input) -> String {
    input.value().chars().take(input.cursor()).collect()
}

/// Puts `text` in the place of so many characters.
pub fn replace_before_cursor(input: &mut Input, count: usize, text: &str) {
    let kept = input.cursor() - count;
    let symbols = || input.value().chars();
    let value = symbols()
        .take(kept)
        .chain(text.chars())
        .chain(symbols().skip(input.cursor()));
    *input = Input::new(value.collect()).with_cursor(kept + text.chars().count());
}
