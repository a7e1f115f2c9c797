//! The form for a figure, and what is written.

use super::Session;
use crate::command::shell_command;
use std::path::Path;

/// Writes the choice of the menu that `query` finds, and reads the file.
fn written(session: &mut Session, query: &str, path: &Path) -> String {
    session
        .press("w")
        .enter(query)
        .enter(path.to_str().unwrap());
    String::from_utf8_lossy(&std::fs::read(path).unwrap()).into()
}

#[test]
fn the_form_dresses_the_fit_alone_and_is_saved_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut session = Session::with_model("@wave", "rbf");
    session
        .press("w")
        .enter("figure")
        .shows("the width of a page");
    session.press("Enter").enter("Run <7>");
    session.press("Enter").enter("Time");
    session.press("Enter").enter("Level");
    session.press("Enter").enter("9x9").shows("each from 30");
    session
        .enter("85x60")
        .press("Enter")
        .shows("in a panel beneath");
    session.press("Esc");
    assert!(!session.app.context().document.is_edited());
    let command = shell_command(session.settings());
    assert!(
        command
            .ends_with("--title 'Run <7>' --x-label Time --y-label Level --size 85x60 --residuals")
    );

    let svg = written(&mut session, "svg", &path("fit.svg"));
    for part in ["Run &lt;7&gt;", ">Time<", ">Level<", "85mm", ">residual<"] {
        assert!(svg.contains(part), "{part}");
    }
    written(&mut session, "saved fit", &path("fit.json"));
    let reopened = Session::open(path("fit.json").to_str().unwrap());
    assert_eq!(reopened.settings().figure, session.settings().figure);

    let other = written(session.press("Tab Tab"), "svg", &path("other.svg"));
    assert!(other.contains("85mm") && !other.contains("Run") && !other.contains("Level"));
}

#[test]
fn a_label_goes_with_its_column_and_undo_keeps_the_rest() {
    let mut session = Session::with_model("@wave", "rbf");
    session.press("4 M ↓ Enter w").enter("figure");
    session.enter("y label").enter("Level").press("Esc u");
    assert_eq!(session.settings().figure.y_label, "Level");
    assert_eq!(session.press("1 y").settings().figure.y_label, "");
    assert_eq!(session.press("u").settings().figure.y_label, "Level");
}

#[test]
fn a_slice_says_what_is_held_and_a_png_what_it_cannot_draw() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let row = |row: u32| format!("{},{},{}\n", row % 5, row / 5, row * 7 % 11);
    let rows = String::from_iter((0..25).map(row));
    std::fs::write(path("grid.csv"), format!("u,v,温\n{rows}")).unwrap();
    let mut session = Session::with_model(path("grid.csv").to_str().unwrap(), "linear");
    let mut settings = session.settings().clone();
    settings.x = Some(vec!["u".into(), "v".into()]);
    settings.y = Some("温".into());
    session
        .app
        .attempt(crate::tui::effect::Effect::Edit(Box::new(settings)));
    session.press("4 4");
    assert!(written(&mut session, "svg", &path("slice.svg")).contains(">held at v=2<"));
    written(&mut session, "png", &path("slice.png"));
    session.shows("which its font lacks");
}
