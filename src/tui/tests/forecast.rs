//! Forecasts: how far, the back-test, and what is written.

use super::screens::tour;
use super::{Session, key_named};
use crate::numerics::math::random::{normal, random};
use crate::tui::effect::Effect;
use std::f64::consts::TAU;
use tempfile::TempDir;

/// Ten years of months to December 2019: a rising line, a yearly cycle and noise.
fn monthly(model: &str) -> (Session, TempDir) {
    let mut noise = random(1, 0);
    let mut csv = String::from("month,sales\n");
    for row in 0..120 {
        let time = f64::from(row);
        let sales = 100.0 + time + 20.0 * (TAU * time / 12.0).sin() + 2.0 * normal(&mut noise);
        csv += &format!("{}-{:02}-01,{sales:.1}\n", 2010 + row / 12, 1 + row % 12);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sales.csv");
    std::fs::write(&path, csv).unwrap();
    let mut session = Session::with_model(path.to_str().unwrap(), model);
    session.press("4");
    (session, folder)
}

#[test]
fn a_forecast_goes_as_far_as_is_asked_until_it_is_reset() {
    let (mut session, _folder) = monthly("linear");
    session.press("F").shows("Enter alone goes 2 years ahead");
    session.press("Enter").shows("· 2 years ahead, monthly");
    session.shows("┊ data end");
    session.press("F 3 d Enter").shows("less than one step");
    session.enter("18").shows("· 18 months ahead");
    session.press("←").shows("2021-03-01");
    assert!(!session.press("0").screen().contains("data end"));
}

#[test]
fn a_forecast_keeps_its_length_of_time_when_the_step_changes() {
    let (mut session, _folder) = monthly("linear");
    session.press("F").enter("2y");
    let mut settings = session.settings().clone();
    settings.excluded = (0..120).filter(|row| row % 3 != 0).collect();
    session.app.attempt(Effect::Edit(Box::new(settings)));
    session.shows("2 years ahead, quarterly");
}

#[test]
fn a_forecast_is_written_at_the_datas_own_step() {
    let (mut session, folder) = monthly("linear");
    let path = folder.path().join("ahead.csv");
    session
        .press("F")
        .enter("1q")
        .press("w")
        .enter("predictions");
    session.press("Enter").enter(path.to_str().unwrap());
    let csv = std::fs::read_to_string(path).unwrap();
    let months = Vec::from_iter(csv.lines().skip(1).map(|line| &line[..11]));
    assert_eq!(months, ["2020-01-01,", "2020-02-01,", "2020-03-01,"]);
}

#[test]
fn a_good_forecast_is_shown_with_its_track_record() {
    let (mut session, _folder) = monthly("linear + periodic(period=1y)");
    let steps = [("forecast", "F Enter"), ("forecast_backtest", "Tab ↓")];
    tour(&mut session, &steps);
    assert!(!session.screen().contains("warning"));
    session
        .press("i")
        .shows("Back-test, 2 years ahead from 8 origins: the");
}

#[test]
fn a_bad_forecast_is_a_warning_that_goes_when_the_forecast_does() {
    let (mut session, _folder) = monthly("poly(5)");
    session.press("F Enter").shows("times the error of");
    session.press("!").shows("in the forecast's back-test");
    assert!(!session.press("Esc 0 !").screen().contains("back-test"));
}

#[test]
fn the_track_record_of_another_forecast_is_never_shown() {
    let (mut session, _folder) = monthly("linear");
    session.press("F Enter").shows("Back-test, 2 years");
    for name in ["F", "6", "Enter"] {
        session.send(key_named(name));
    }
    session.draw();
    let screen = session.terminal.backend().to_string();
    assert!(!screen.contains("Back-test, 2 years"), "{screen}");
    session.shows("Back-test, 6 months");
}

#[test]
fn with_several_inputs_the_window_only_grows() {
    let mut session = Session::with_model("@stackloss", "poly(1)");
    session.press("4 Enter F").shows("needs one input");
    let context = session.app.context();
    let data = context.data().unwrap();
    let (_, end) = context.viewport.window(data).range;
    assert!(end > 1.05 * data.span(context.viewport.along(data)).1);
}
