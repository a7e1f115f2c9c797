//! What each key is called, in the bindings, the help and the docs.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// Such as `x`, `Ctrl-R`, `Space` or `Shift-←`.
pub fn name_of(key: KeyEvent) -> String {
    let name = match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            return format!("Ctrl-{}", letter.to_ascii_uppercase());
        }
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(symbol) => return symbol.into(),
        KeyCode::BackTab => return "Shift-Tab".into(),
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Enter => "Enter",
        KeyCode::Esc => "Esc",
        KeyCode::Tab => "Tab",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Backspace => "Backspace",
        KeyCode::Delete => "Delete",
        KeyCode::F(1) => "F1",
        _ => "that key",
    };
    if key.modifiers.contains(KeyModifiers::SHIFT) {
        format!("Shift-{name}")
    } else {
        name.into()
    }
}

/// Ctrl-C, Ctrl-Z and Ctrl-L mean what they do in every terminal program, so no overlay takes them.
pub fn is_terminal_control(key: KeyEvent) -> bool {
    let is_listed = |letter: char| "czl".contains(letter.to_ascii_lowercase());
    key.modifiers.contains(KeyModifiers::CONTROL) && key.code.as_char().is_some_and(is_listed)
}
