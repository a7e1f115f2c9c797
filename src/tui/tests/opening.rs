//! The roles that a file opens on.

use super::Session;
use crate::command::shell_command;
use crate::study::Settings;
use crate::tui::launch::Launch;

/// The command that would be printed for a monthly log, from the flag after the file's name.
fn command_after_opening(choose: impl Fn(&mut Settings)) -> String {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    let row = |i: usize| {
        format!(
            "{},{},{},{}\n",
            1999 + i / 12,
            1 + i % 12,
            i * i % 17,
            i % 2
        )
    };
    let rows = String::from_iter((0..30).map(row));
    std::fs::write(&file, format!("year,month,flow,checked\n{rows}")).unwrap();
    let mut settings = Settings::for_source(file.path().to_str().unwrap());
    choose(&mut settings);
    let session = Session::launch(Launch {
        settings,
        ..Launch::default()
    });
    let command = shell_command(session.settings());
    command.split_once(".csv ").unwrap().1.into()
}

#[test]
fn a_file_opens_on_the_suggestion_and_its_command_repeats_it() {
    assert_eq!(
        command_after_opening(|_| {}),
        "--let 'date = date(year, month)' -x date -y flow"
    );
}

#[test]
fn named_roles_and_a_formulas_inputs_are_kept() {
    let by_month = |settings: &mut Settings| settings.x = Some(vec!["month".into()]);
    assert_eq!(command_after_opening(by_month), "-x month -y flow");
    let formula = |settings: &mut Settings| settings.model = "mean(a*month)".into();
    assert_eq!(command_after_opening(formula), "-m 'mean(a*month)'");
}

#[test]
fn a_saved_fit_opens_on_its_whole_table() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder
        .path()
        .join("fit.json")
        .to_string_lossy()
        .into_owned();
    let mut session = Session::with_model("@enzyme", "linear");
    let rows = session.app.context().table().rows();
    session
        .press("f")
        .enter("conc < 0.5")
        .press("4 w")
        .enter("saved fit")
        .enter(&path);
    let fitted = session.fit().data().rows.clone();
    assert!(fitted.len() < rows);

    let mut session = Session::open(&path);
    assert_eq!(session.app.context().table().rows(), rows);
    assert_eq!(session.fit().data().rows, fitted);
    session.press("1 f").enter("").press("4");
    assert_eq!(session.fit().data().len(), rows);
    assert!(session.app.context().command().contains("--whole-table"));
}
