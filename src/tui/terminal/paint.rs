//! The fewest bytes that turn one frame into the next: about half of what ratatui's backend sends, which a slow
//! link feels.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

const ATTRIBUTES: [(Modifier, &str); 3] = [
    (Modifier::BOLD, "1"),
    (Modifier::UNDERLINED, "4"),
    (Modifier::REVERSED, "7"),
];

/// Starts and ends in the terminal's default style.
pub fn changes(shown: &Buffer, next: &Buffer) -> String {
    if shown.area != next.area {
        return format!("\x1b[m\x1b[2J{}", changes(&Buffer::empty(next.area), next));
    }
    let (mut text, mut pen, mut cursor) = (String::new(), Cell::EMPTY, None);
    for (x, y, cell) in shown.diff(next) {
        match cursor {
            Some((column, row)) if row == y && column == x => {}
            Some((column, row)) if row == y && column < x => {
                text += &format!("\x1b[{}C", x - column)
            }
            _ => text += &format!("\x1b[{};{}H", y + 1, x + 1),
        }
        text += &restyle(&mut pen, cell);
        text += cell.symbol();
        // Terminals disagree on the width of wide characters, so the place after one is given in full.
        cursor = (cell.symbol().width() == 1).then_some((x + 1, y));
    }
    text + &restyle(&mut pen, &Cell::EMPTY)
}

fn restyle(pen: &mut Cell, wanted: &Cell) -> String {
    let mut codes = Vec::new();
    if !wanted.modifier.contains(pen.modifier) {
        *pen = Cell::EMPTY;
        codes.push("0".to_owned());
    }
    let added = wanted.modifier - pen.modifier;
    codes.extend(
        ATTRIBUTES
            .iter()
            .filter(|(attribute, _)| added.contains(*attribute))
            .map(|(_, code)| (*code).into()),
    );
    for (layer, from, to) in [(3, pen.fg, wanted.fg), (4, pen.bg, wanted.bg)] {
        match to {
            _ if from == to => {}
            Color::Indexed(index) => codes.push(format!("{layer}8;5;{index}")),
            _ => codes.push(format!("{layer}9")),
        }
    }
    (pen.fg, pen.bg, pen.modifier) = (wanted.fg, wanted.bg, wanted.modifier);
    if codes.is_empty() {
        String::new()
    } else {
        format!("\x1b[{}m", codes.join(";"))
    }
}
