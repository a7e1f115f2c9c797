//! The keys of docs/concepts.md lead where it says.
//!
//! Each heading that names an example opens it. Each row of a table presses the keys in its first cell, and must then
//! show whatever is bold in its second.

use super::Session;

const PAGE: &str = include_str!("../../../docs/concepts.md");

/// The pieces of `text` that stand between pairs of `mark`.
fn marked<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(mark).skip(1).step_by(2)
}

/// A step is a key in backticks with any `×N` after it, or the word `type` before a line to enter.
fn take_steps(session: &mut Session, cell: &str) {
    let pieces = Vec::from_iter(cell.split('`'));
    for index in (1..pieces.len()).step_by(2) {
        if pieces[index - 1].trim_end().ends_with("type") {
            session.enter(pieces[index]);
            continue;
        }
        let count = pieces[index + 1].trim_start().strip_prefix('×');
        let digits = count.and_then(|rest| rest.split([',', ' ']).next());
        for _ in 0..digits.map_or(1, |digits| digits.parse().unwrap()) {
            session.press(pieces[index]);
        }
    }
}

#[test]
fn every_step_shows_what_the_page_says() {
    let mut checked = 0;
    for section in PAGE.split("\n## ").skip(1) {
        let heading = section.lines().next().unwrap();
        let mut session = marked(heading, "`").next().map(Session::open);
        for row in section.lines().filter(|line| line.starts_with("| `")) {
            let mut cells = Vec::from_iter(row.split(" | "));
            if cells[0].contains("`@") {
                session = marked(cells.remove(0), "`").next().map(Session::open);
            }
            let session = session.as_mut().expect(heading);
            take_steps(session, cells[0]);
            assert!(cells[1].contains("**"), "nothing to look for: {row}");
            for words in marked(cells[1], "**") {
                let screen = session.screen();
                assert!(screen.contains(words), "{row}\nno '{words}' on\n{screen}");
                checked += 1;
            }
        }
    }
    assert!(checked > 40, "only {checked} things were looked for");
}
