//! How the default model reads: in words, on its own axes, and at once.

use super::screens::tour;
use super::{Session, key_named};
use crate::numerics::math::random::{normal, random};
use crate::plot::Scale;
use std::f64::consts::TAU;
use tempfile::TempDir;

fn opened(csv: &str) -> (Session, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.csv");
    std::fs::write(&path, csv).unwrap();
    (Session::open(path.to_str().unwrap()), folder)
}

/// Ten years of months that grow 15% a year, with a yearly cycle in proportion.
fn sales() -> (Session, TempDir) {
    let mut noise = random(1, 0);
    let mut csv = String::from("month,sales\n");
    for row in 0..120 {
        let years = f64::from(row) / 12.0;
        let swing = 0.2 * (TAU * years).sin() + 0.03 * normal(&mut noise);
        let sales = 100.0 * 1.15f64.powf(years) * swing.exp();
        csv += &format!("{}-{:02}-01,{sales:.1}\n", 2010 + row / 12, 1 + row % 12);
    }
    opened(&csv)
}

/// A blank and five decades of doses.
fn doses() -> (Session, TempDir) {
    let mut noise = random(1, 0);
    let mut csv = String::from("dose,response\n");
    for dose in [
        0.0, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0,
    ] {
        let response = 20.0 + 80.0 / (1.0 + dose / 3.0) + normal(&mut noise);
        csv += &format!("{dose},{response:.1}\n");
    }
    opened(&csv)
}

#[test]
fn it_is_put_into_words_and_its_report_has_no_coefficients() {
    let (mut session, _folder) = sales();
    session.press("4").shows("Grows about 15% a year");
    let mut report = session.press("i").screen();
    for _ in 0..6 {
        report += &session.press("PgDn").screen();
    }
    assert!(report.contains("a yearly cycle"), "{report}");
    assert!(!report.contains("coefficient"), "{report}");
}

#[test]
fn moving_a_value_takes_the_leading_model_with_its_logarithms() {
    let (mut session, _folder) = sales();
    let leading = session.press("3").fit().leading_model().clone();
    let evidence = session.fit().log_evidence();
    assert!(leading.logs.output.is_some());
    session.shows("▸ linear.sd").shows("more");
    for keys in [".", "Space"] {
        let fit = session.press(keys).fit();
        assert_eq!(fit.structures().len(), 1);
        assert_eq!(fit.leading_model().logs, leading.logs);
        assert!((fit.log_evidence() - evidence).abs() < 0.5);
    }
    assert!(session.settings().model.starts_with("logs(sales) + "));
}

#[test]
fn doses_with_a_blank_are_drawn_by_decades() {
    let (mut session, _folder) = doses();
    tour(&mut session, &[("doses", "4")]);
    let scale = |session: &Session| {
        let viewport = &session.app.context().viewport;
        viewport.window(session.fit().data()).scale
    };
    assert_eq!(scale(session.press("P 4")), Scale::Linear);
    assert_eq!(scale(session.press("P 4")), Scale::ShiftedLog(0.005));
}

#[test]
fn a_first_fit_is_shown_as_such_until_the_average_is_there() {
    let (mut session, _folder) = sales();
    session.send(key_named("4"));
    while session.app.context().fits.shown().is_none() {
        session.wait();
    }
    // Not `Session::draw`, which would take in the finished fit.
    let Session { app, terminal, .. } = &mut session;
    terminal
        .draw(|frame| _ = app.draw(frame.buffer_mut()))
        .unwrap();
    let screen = terminal.backend().to_string();
    assert!(screen.contains("Refining a first fit"), "{screen}");
    assert!(!screen.contains("log evidence"), "{screen}");
    assert!(!session.screen().contains("first fit"));
    assert!(session.fit().inferred().is_automatic);

    session.send(key_named("I"));
    while session.app.context().fits.current().is_none() {
        assert!(
            session
                .app
                .context()
                .fits
                .shown()
                .unwrap()
                .inferred()
                .is_automatic
        );
        session.wait();
    }
}
