//! Prompts, pastes, the clipboard and the mouse.

use super::Session;
use crate::tui::effect::Request;
use crate::tui::event::Event;
use crate::tui::terminal::Input;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

impl Session {
    fn give(&mut self, input: Input) -> &mut Self {
        self.app.handle(Event::Input(input));
        self.settle();
        self
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.give(Input::Paste(text.into()))
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        let modifiers = KeyModifiers::NONE;
        self.give(Input::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers,
        }))
    }

    fn click_on(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        let (row, line) = (0..)
            .zip(screen.lines())
            .find(|(_, line)| line.contains(text))
            .unwrap();
        // Each line of the screen is in quotes.
        let column = line[..line.find(text).unwrap()].chars().count() - 1;
        self.mouse(MouseEventKind::Down(MouseButton::Left), column as u16, row)
    }
}

#[test]
fn a_paste_is_text_and_never_keys() {
    let mut session = Session::with_model("@wave", "rbf");
    session
        .paste("q4")
        .shows("[1 Data]")
        .shows("no prompt is open");
    session
        .press("2 e Ctrl-U")
        .paste("matern32\n+ const\n")
        .press("Enter");
    assert_eq!(session.settings().model, "matern32 + const");
}

#[test]
fn a_prompt_completes_and_remembers() {
    let mut session = Session::with_model("@wave", "rbf");
    session
        .press("2 e Ctrl-U")
        .paste("mat")
        .press("Tab")
        .shows("matern12  matern32  matern52");
    session.press("5 Tab Enter");
    assert_eq!(session.settings().model, "matern52");
    session
        .press("e Ctrl-U")
        .paste("rq")
        .press("Enter e ↑ ↑ Enter");
    assert_eq!(session.settings().model, "matern52");
    session.press("e Ctrl-C");
    assert!(session.app.overlay().is_none() && session.app.take_request().is_none());
}

#[test]
fn alt_and_backspace_take_a_word_and_keep_the_prompt() {
    let mut session = Session::with_model("@wave", "matern52 + periodic");
    let key = KeyEvent::new(KeyCode::Backspace, KeyModifiers::ALT);
    session
        .press("2 e")
        .give(Input::Key(key))
        .paste("const")
        .press("Enter");
    assert_eq!(session.settings().model, "matern52 + const");
}

#[test]
fn the_editor_checks_what_is_typed_and_changes_nothing_until_enter() {
    let mut session = Session::with_model("@wave", "rbf");
    session.press("2 e").paste("(lenght=2)").shows("'lenght'");
    session.press("Esc");
    assert_eq!(session.settings().model, "rbf");
}

#[test]
fn a_filter_completes_columns_and_labels() {
    let mut session = Session::open("@enzyme");
    session
        .press("f")
        .paste("sta")
        .press("Tab")
        .paste(" == act")
        .press("Tab Enter");
    assert_eq!(session.app.context().data().unwrap().len(), 12);
}

#[test]
fn the_command_an_answer_and_the_table_are_copied() {
    let mut session = Session::open("@enzyme");
    session.press("4 a").enter("slope");
    for (choice, start) in [
        ("answer", "slope at"),
        ("command", "krige fit @enzyme"),
        ("table", "file\tgroup\tn\t"),
    ] {
        session.press("Ctrl-Y").enter(choice);
        let Some(Request::Copy(text)) = session.app.take_request() else {
            panic!("{choice} was not copied");
        };
        assert!(text.starts_with(start), "{text}");
    }
}

#[test]
fn the_mouse_chooses_tabs_and_rows_and_moves_the_cursor() {
    let mut session = Session::open("@enzyme");
    session
        .click_on("4 Results")
        .click_on("Table")
        .shows("[Table]");
    session
        .click_on("activated")
        .press("Enter")
        .shows("state=activated");
    session.mouse(MouseEventKind::Down(MouseButton::Left), 26, 8);
    let place = |session: &Session| {
        let context = session.app.context();
        let data = context.data().unwrap();
        (
            context.viewport.position(data),
            context.viewport.window(data).range,
        )
    };
    let (x, whole) = place(&session);
    assert!((0.45..0.55).contains(&x), "{x}");
    let (_, zoomed) = place(session.mouse(MouseEventKind::ScrollUp, 26, 8));
    assert!(whole.0 < zoomed.0 && zoomed.1 < whole.1);
}
