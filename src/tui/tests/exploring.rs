//! Pins, the truth, several inputs and the panel.

use super::Session;
use crate::plot::{Figure, Shape};
use tempfile::TempDir;

fn figure(session: &mut Session) -> Figure {
    session.settle();
    session.app.context().figure.clone().unwrap()
}

/// 199 sites of a hill over `east` and `north`, whose top is at (30, 70), beside an idle first column.
fn field(folder: &TempDir) -> Session {
    let row = |site: u32| {
        let [idle, east, north] =
            [0.41, 0.754_877, 0.569_84].map(|step| 100.0 * (step * f64::from(site)).fract());
        let height = (-((east - 30.0).powi(2) + (north - 70.0).powi(2)) / 1500.0).exp();
        format!(
            "{idle},{east},{north},{}\n",
            height + 0.01 * f64::from(site * site).sin()
        )
    };
    let path = folder.path().join("field.csv");
    std::fs::write(
        &path,
        String::from("idle,east,north,z\n") + &String::from_iter((0..199).map(row)),
    )
    .unwrap();
    let mut session = Session::with_model(path.to_str().unwrap(), "rbf");
    let inputs = ["idle", "east", "north"].map(String::from);
    let roles = session
        .app
        .context()
        .edit(|settings| settings.x = Some(inputs.into()));
    session.app.attempt(roles);
    session
}

#[test]
fn a_map_has_two_dimensions_throughout() {
    let folder = TempDir::new().unwrap();
    let mut session = field(&folder);
    session
        .press("4 v 3")
        .shows("199 sites")
        .shows("semivariance");
    let map = figure(&mut session);
    assert_eq!([&*map.x.label, &*map.y.label], ["east", "north"]);
    assert!(map.has_equal_scales);

    let cursor = |session: &Session| {
        session
            .app
            .context()
            .viewport
            .slice(session.fit().data())
            .held
    };
    assert_eq!(
        cursor(session.press("J").enter("80, 20"))[1..],
        [80.0, 20.0]
    );
    let top = cursor(session.press("a").enter("peak"));
    assert!(
        (top[1] - 30.0).abs() < 2.0 && (top[2] - 70.0).abs() < 2.0,
        "{top:?}"
    );
    for (from, to) in figure(session.press("z z")).ranges() {
        assert!(to - from < 50.0);
    }

    let path = folder.path().join("grid.csv");
    session
        .press("w")
        .enter("predictions")
        .press("Enter")
        .enter(path.to_str().unwrap());
    assert_eq!(
        std::fs::read_to_string(path).unwrap().lines().count(),
        1 + 50 * 50
    );
}

#[test]
fn the_page_of_inputs_is_written_whole_and_opens_each() {
    let folder = TempDir::new().unwrap();
    let mut session = field(&folder);
    let path = folder.path().join("effects.svg");
    session
        .press("4")
        .shows("east × north")
        .press("w")
        .enter("svg")
        .enter(path.to_str().unwrap());
    assert_eq!(
        std::fs::read_to_string(path)
            .unwrap()
            .matches("<clipPath")
            .count(),
        3
    );
    session.press("↓ ↓ Enter").shows("[Fit]");
    assert_eq!(figure(&mut session).x.label, "idle");
    session
        .press("Esc")
        .shows("[Inputs]")
        .press("↓ Enter")
        .shows("[Map]");
}

#[test]
fn a_pin_keeps_its_curve_while_the_fit_changes() {
    let mut session = Session::open("@seventeen");
    let line = |figure: &Figure, label: &str| {
        let layer = figure.layers.iter().find(|layer| layer.label == label);
        let Shape::Line(points) = &layer.unwrap().shape else {
            panic!("{label}")
        };
        points[0]
    };
    let cubic = line(&figure(session.press("4")), "mean");
    let later = figure(session.press("K < <"));
    assert_eq!(line(&later, "pin 1"), cubic);
    assert_ne!(line(&later, "mean"), cubic);
    assert!(!session.press("P 6").screen().contains("pin 1"));
}

#[test]
fn simulated_data_can_be_undone_and_have_a_command() {
    let mut session = Session::with_model("@wave", "rbf");
    session
        .press("~ 1")
        .enter("a*x")
        .shows("write a number for a");
    session
        .enter("sin(x)")
        .enter("40")
        .enter("0.1")
        .shows("truth");
    assert_eq!(session.fit().data().len(), 40);
    let command = session.app.context().command();
    assert!(
        command.starts_with("krige simulate --model='curve(sin(x)) + noise(0.1)'"),
        "{command}"
    );
    assert!(!session.press("u").screen().contains("truth"));
    session.press("U").shows("truth");
}

#[test]
fn a_long_panel_says_that_it_scrolls() {
    let mut session = Session::open("@decay");
    session.press("4 →").shows("↓ more");
    session
        .press("PgDn PgDn PgDn PgDn")
        .shows("↑ more")
        .shows("leave-one-out RMSE");
}

#[test]
fn escape_puts_an_answer_away_before_it_leaves() {
    let mut session = Session::open("@calibration");
    session.press("4 a").enter("slope").shows("slope at");
    assert!(
        !session
            .press("Esc")
            .shows("[4 Results]")
            .screen()
            .contains("slope at")
    );
    session.press("Esc").shows("[3 Hyperparameters]");
}

#[test]
fn letters_on_the_model_screen_find_a_formula() {
    let mut session = Session::open("@wave");
    session.press("2 m i c h Enter Enter");
    assert!(
        session.settings().model.contains("km"),
        "{}",
        session.settings().model
    );
}

#[test]
fn views_that_do_not_apply_are_not_offered() {
    let screen = Session::with_model("@wave", "rbf").press("4").screen();
    assert!(!screen.contains("Weights") && !screen.contains("Components"));
    Session::open("@seventeen").press("4").shows("Weights");
}
