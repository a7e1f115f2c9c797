//! How the file was read, and reading it otherwise.

use crate::Result;
use crate::report;
use crate::table::{OVERRIDES, Override};
use crate::tui::app::App;
use crate::tui::open;
use crate::tui::widgets::{Choice, Picker, Prompt, Reader, fitted};

pub fn describe(app: &mut App) -> Result<()> {
    Reader::new(
        app.file_name(),
        report::describe::text(
            &app.study().table,
            app.roles().map(|roles| roles.y),
            app.theme.glyphs,
        ),
    )
    .open(app)
}

pub fn menu(app: &mut App) -> Result<()> {
    let reading = app.study().table.reading();
    let choices = OVERRIDES.iter().map(|option| {
        let name = format!(
            "{} {}",
            fitted(option.flag, 10),
            reading.value_of(option.flag)
        );
        Choice::new(name, option.help, move |app| ask(app, option))
    });
    Picker::new("How to read the file", choices).open(app)
}

fn ask(app: &mut App, option: &'static Override) -> Result<()> {
    if option.choices.is_empty() {
        let hint = format!("{}. Empty goes back to guessing", option.help);
        return Prompt::new(option.flag, hint, |app, value| set(app, option, value)).open(app);
    }
    let choice = move |value: &str| {
        let value = value.to_owned();
        Choice::new(value.clone(), "", move |app| set(app, option, &value))
    };
    let guess = Choice::new("guess", "decide from the file", |app| set(app, option, ""));
    let picker = Picker::new(
        option.flag,
        option.choices.iter().copied().map(choice).chain([guess]),
    );
    let current = app.study().table.reading().value_of(option.flag);
    picker
        .at(&current)
        .suggesting(move |typed| Vec::from_iter((!typed.is_empty()).then(|| choice(typed))))
        .open(app)
}

fn set(app: &mut App, option: &Override, value: &str) -> Result<()> {
    let mut settings = app.study().settings.clone();
    settings.read.set(option.flag, value)?;
    open::read_again(app, settings)
}
