//! The escape sequences that turn one frame into the next.
//!
//! They take about half the bytes that ratatui's backend sends, which a slow link feels.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

const CLEAR: &str = "\x1b[m\x1b[2J";

// Parameters of SGR, "select graphic rendition", in ECMA-48.
const RESET: &str = "0";
const FOREGROUND: char = '3';
const BACKGROUND: char = '4';
const ATTRIBUTES: [(Modifier, &str); 3] = [
    (Modifier::BOLD, "1"),
    (Modifier::UNDERLINED, "4"),
    (Modifier::REVERSED, "7"),
];

/// Starts and ends in the terminal's default style.
pub fn changes(shown: &Buffer, next: &Buffer) -> String {
    if shown.area != next.area {
        return CLEAR.to_owned() + &changes(&Buffer::empty(next.area), next);
    }
    let mut pen = Pen::default();
    for (x, y, cell) in shown.diff(next) {
        pen.put(Position { x, y }, cell);
    }
    pen.restyle(&Cell::EMPTY);
    pen.output
}

/// The terminal's cursor and style, as they will be once it has read `output`.
#[derive(Default)]
struct Pen {
    output: String,
    cursor: Option<Position>,
    style: Cell,
}

impl Pen {
    fn put(&mut self, at: Position, cell: &Cell) {
        self.move_to(at);
        self.restyle(cell);
        self.output += cell.symbol();
        // Terminals disagree on the width of wide characters, so the position after one is unknown.
        self.cursor = (cell.symbol().width() == 1).then_some(Position::new(at.x + 1, at.y));
    }

    fn move_to(&mut self, target: Position) {
        match self.cursor {
            Some(cursor) if cursor == target => {}
            Some(cursor) if cursor.y == target.y && cursor.x < target.x => {
                self.output += &format!("\x1b[{}C", target.x - cursor.x);
            }
            _ => self.output += &format!("\x1b[{};{}H", target.y + 1, target.x + 1),
        }
    }

    fn restyle(&mut self, wanted: &Cell) {
        let mut codes = Vec::new();
        if !wanted.modifier.contains(self.style.modifier) {
            self.style = Cell::EMPTY;
            codes.push(RESET.to_owned());
        }
        let added = wanted.modifier - self.style.modifier;
        for (attribute, code) in ATTRIBUTES {
            if added.contains(attribute) {
                codes.push(code.to_owned());
            }
        }
        if self.style.fg != wanted.fg {
            codes.push(colour_code(FOREGROUND, wanted.fg));
        }
        if self.style.bg != wanted.bg {
            codes.push(colour_code(BACKGROUND, wanted.bg));
        }
        if !codes.is_empty() {
            self.style = wanted.clone();
            self.output += &format!("\x1b[{}m", codes.join(";"));
        }
    }
}

/// The palettes hold indexed colours only, since `screen` garbles RGB.
fn colour_code(layer: char, colour: Color) -> String {
    match colour {
        Color::Indexed(index) => format!("{layer}8;5;{index}"),
        _ => format!("{layer}9"),
    }
}
