//! Adding formulas to each other, and peaks at the cursor.

use super::Session;
use crate::study::{OwnFormulas, Settings};
use crate::tui::Launch;

#[test]
fn each_peak_stays_where_the_cursor_put_it() {
    let peak = |x: f64, centre: f64, width: f64| (-0.5 * ((x - centre) / width).powi(2)).exp();
    let row = |row: i32| {
        let x = 400.0 + f64::from(row);
        let y = 0.01 * x + 9.0 * peak(x, 440.0, 4.0) + 3.0 * peak(x, 520.0, 6.0);
        format!("{x},{}\n", y + 0.05 * f64::from(row * row).sin())
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spectrum.csv");
    std::fs::write(
        &path,
        format!("nm,counts\n{}", String::from_iter((0..200).map(row))),
    )
    .unwrap();
    let mut session = Session::with_model(path.to_str().unwrap(), "linear");
    session.press("4 ^").shows("first put the cursor");
    session
        .press("J")
        .enter("523")
        .press("^")
        .shows("straight baseline");
    session.press("Enter J").enter("438").press("^");
    let value = |name: &str| {
        let mut derived = session.fit().derived().iter();
        derived.find(|it| it.name == name).unwrap().value.unwrap()
    };
    assert!((value("peak1_centre") - 520.0).abs() < 0.2);
    assert!((value("peak2_centre") - 440.0).abs() < 0.2);
    assert!(
        session
            .app
            .context()
            .document
            .repeatable()
            .derived
            .is_empty()
    );
    insta::with_settings!({ prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("results_peaks", session.press("Tab").screen());
    });
}

#[test]
fn a_baseline_that_a_missing_peak_had_bent_is_found_afresh() {
    let row = |row: i32| {
        let x = f64::from(row);
        let y = 10.0 * (-x / 40.0).exp() + 12.0 * (-((x - 55.0) / 16.0).powi(2)).exp();
        format!("{x},{}\n", y + 0.05 * f64::from(row * row).sin())
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spectrum.csv");
    std::fs::write(
        &path,
        format!("x,y\n{}", String::from_iter((0..120).map(row))),
    )
    .unwrap();
    let mut session = Session::with_model(path.to_str().unwrap(), "decay");
    let tau = |session: &Session| session.fit().parameters()[1].value;
    assert!(tau(session.press("4")) < 0.0);
    session.press("J").enter("52").press("^ Enter");
    assert!((tau(&session) - 40.0).abs() < 1.0);
}

#[test]
fn plus_adds_a_formula_to_the_one_that_is_there() {
    let mut session = Session::launch(Launch {
        settings: Settings {
            model: "curve(a*sin(x) + c) + student".into(),
            ..Settings::for_source("@wave")
        },
        formulas: OwnFormulas::parse("ramp = a*x + level"),
        ..Launch::default()
    });
    session
        .press("2 PgDn PgDn PgDn PgDn PgDn ↑")
        .shows("ramp")
        .press("+");
    assert_eq!(
        session.settings().model,
        "curve(a*sin(x) + c + a2*x) + student"
    );
    session.press("PgDn PgDn PgDn PgDn PgDn +").enter("a*x^2");
    assert_eq!(
        session.settings().model,
        "curve(a*sin(x) + c + a2*x + a3*x^2) + student"
    );
    session.press("e").enter("ramp");
    assert_eq!(session.settings().model, "curve(a*x + level)");
}
