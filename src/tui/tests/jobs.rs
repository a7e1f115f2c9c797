//! Whole jobs, done by keyboard.

use super::{Launch, Session, key_named};
use crate::numerics::inference::Method;
use crate::study::{Settings, Study};
use std::fs;

fn evidence(session: &Session) -> f64 {
    session.fit().log_evidence()
}

#[test]
fn values_set_by_hand_are_undone_redone_and_repeated() {
    let mut session = Session::with_model("@wave", "rbf");
    let best = evidence(session.press("3"));
    let by_hand = evidence(session.press("→ → → → →"));
    assert!(by_hand < best);
    let repeated = Study::open(session.app.context().document.repeatable())
        .unwrap()
        .fit()
        .unwrap();
    assert!((repeated.log_evidence() - by_hand).abs() < 1e-6);
    assert!((repeated.score() - session.fit().score()).abs() < 1e-6);
    assert_eq!(evidence(session.press("u u u u u")), best);
    assert_eq!(evidence(session.press("U U U U U")), by_hand);
    let others_optimised = evidence(session.press("Space o"));
    assert!(by_hand < others_optimised && others_optimised < best);
    assert!(session.settings().model.contains("length="));
}

#[test]
fn the_menu_builds_sums_and_products() {
    let mut session = Session::open("@wave");
    session.press("2 ↓ ↓ Space ↓ ↓ ↓ ↓ ↓ ↓ ↓ * ↓ ↓ ↓ ↓ +");
    assert_eq!(session.settings().model, "rbf * periodic + matern32");
    assert_eq!(session.press("d").settings().model, "matern32");
    session.press("e").enter("mattern52").shows("matern52");
    assert_eq!(session.settings().model, "matern32");
}

#[test]
fn a_failed_fit_or_load_leaves_the_earlier_state() {
    let mut session = Session::with_model("@wave", "rbf");
    let before = evidence(session.press("4"));
    session.press("M").enter("least").shows("Not changed");
    session
        .press("O")
        .enter("/no/such/file.csv")
        .shows("no such file");
    session.press("1 f").enter("x > 1e9").press("Esc 4");
    assert_eq!(
        (session.settings().method, evidence(&session)),
        (Method::Bayes, before)
    );
}

#[test]
fn roles_and_rows_are_chosen_on_the_data_screen() {
    let mut session = Session::open("@stackloss");
    session
        .press("↓ x")
        .shows("stack_loss ~ water_temp")
        .press("y")
        .shows("water_temp ~ stack_loss");
    session
        .press("s m ↓ ↓ d →")
        .shows("18 of 21 rows")
        .press(":")
        .enter("restore all")
        .press("←")
        .shows(" 21 rows");
}

#[test]
fn a_command_from_the_palette_goes_to_its_screen_and_waits_for_the_fit() {
    Session::open("@calibration")
        .press(":")
        .enter("ask")
        .enter("peak")
        .shows("[Fit]")
        .shows("peak");
    Session::open("@wave")
        .press(":")
        .enter("bayes rule")
        .shows("7.8%")
        .press("Enter")
        .enter("50%")
        .shows("89%");
}

#[test]
fn the_comparisons_average_becomes_the_fit() {
    let mut session = Session::with_model("@seventeen", "poly(3)");
    session
        .press("4 > v")
        .enter("compare")
        .press("Space")
        .shows("averaged over");
    assert!(session.settings().model.starts_with("average(poly("));
    assert!(session.fit().structures().len() > 1);
    session.press("2").shows("average led by poly(");
    assert_eq!(session.press("4 I").fit().structures().len(), 1);
}

#[test]
fn a_stopped_search_keeps_its_best() {
    let mut session = Session::open("@two-optima");
    session.send(key_named("S"));
    while session.app.context().fits.leaders().is_empty() {
        session.wait();
    }
    assert_ne!(
        session.press("c").settings().model,
        Settings::for_source("@two-optima").model
    );
    assert!(session.app.context().fits.current().is_some());
}

#[test]
fn files_are_written_after_asking_and_a_saved_fit_reopens() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
    fs::write(path("data.csv"), "x,y\n1,2\n2,4.1\n3,5.9\n4,8.2\n").unwrap();
    fs::write(path("plot.svg"), "old").unwrap();
    let mut session = Session::with_model(&path("data.csv"), "poly(1)");
    session
        .press("4 w")
        .enter("svg")
        .enter(&path("plot.svg"))
        .shows("overwrite")
        .press("Enter");
    assert_eq!(fs::read_to_string(path("plot.svg")).unwrap(), "old");
    session
        .press("w")
        .enter("svg")
        .enter(&path("plot.svg"))
        .enter("yes");
    assert!(
        fs::read_to_string(path("plot.svg"))
            .unwrap()
            .starts_with("<svg")
    );
    session
        .press("w")
        .enter("predictions")
        .enter("0..9..10")
        .enter(&path("data.csv"))
        .shows("never written");
    session
        .enter(&path("at.csv"))
        .press("w")
        .enter("saved")
        .enter(&path("fit.json"));
    assert_eq!(
        fs::read_to_string(path("at.csv")).unwrap().lines().count(),
        11
    );
    assert_eq!(
        evidence(Session::open(&path("fit.json")).shows("[4 Results]")),
        evidence(&session)
    );
}

#[test]
fn no_file_that_was_read_and_no_read_only_file_is_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
    for name in ["data.csv", "at.csv", "locked.csv"] {
        fs::write(path(name), "x,y\n1,2\n2,4.1\n3,5.9\n4,8.2\n").unwrap();
    }
    fs::hard_link(path("data.csv"), path("link.csv")).unwrap();
    let read_only = std::os::unix::fs::PermissionsExt::from_mode(0o444);
    fs::set_permissions(path("locked.csv"), read_only).unwrap();

    let mut session = Session::with_model(&path("data.csv"), "poly(1)");
    session
        .press("4 w")
        .enter("predictions")
        .enter(&path("at.csv"));
    session.enter(&path("at.csv")).shows("an input file");
    session.enter(&path("locked.csv")).shows("read-only");
    session.enter(&path("link.csv")).shows("an input file");
}

#[test]
fn a_growing_file_is_followed_and_each_group_is_fitted() {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    let rows = String::from_iter(
        (0..20).map(|x| format!("{},{x},{}\n", ["a", "b"][x % 2], 10 * x + x % 3)),
    );
    fs::write(&file, format!("run,x,y\n{rows}")).unwrap();
    let settings = Settings {
        model: "poly(1)".into(),
        ..Settings::for_source(file.path().to_str().unwrap())
    };
    let mut session = Session::launch(Launch {
        settings,
        follow: true,
        ..Launch::default()
    });
    let folder = tempfile::tempdir().unwrap();
    let fits = folder.path().join("fits.jsonl");
    session
        .press("↑ B")
        .shows("2 separate fits")
        .press("w")
        .enter("fits json")
        .enter(fits.to_str().unwrap())
        .press("4");
    assert_eq!(fs::read_to_string(fits).unwrap().lines().count(), 2);
    std::io::Write::write_all(
        &mut fs::OpenOptions::new().append(true).open(&file).unwrap(),
        b"a,20,90\nb,21,",
    )
    .unwrap();
    while session.app.context().table().rows() == 20 {
        session.wait();
    }
    session.shows("1 new row, 1 outside the band");
    assert_eq!(session.fit().data().len(), 21);
}

#[test]
fn an_error_column_is_taken_up_and_a_formula_is_previewed_fitted() {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    fs::write(
        &file,
        "t,counts,err\n0,100,3\n1,62,2\n2,36,2\n3,23,1\n4,13,1\n5,8,1\n",
    )
    .unwrap();
    let mut session = Session::open(file.path().to_str().unwrap());
    session.shows("y counts").shows("e err");
    session
        .press("Enter / d e c a y Enter")
        .shows("▸ exponential decay")
        .shows("the formula, fitted");
}

#[test]
fn least_squares_shows_its_coefficients_and_advises_keys() {
    let mut session = Session::with_model("@calibration", "poly(2)");
    session
        .press("4")
        .shows("a ask")
        .press(":")
        .enter("least")
        .shows("coefficients");
    assert_eq!(session.settings().method, Method::LeastSquares);
    let mut session = Session::with_model("@seventeen", "poly(17)");
    assert!(
        !session
            .press("3")
            .shows("unknown")
            .screen()
            .contains("noise.sd")
    );
    assert!(
        !session
            .shows("! 3 warnings")
            .press("!")
            .shows("(press M)")
            .screen()
            .contains("--method")
    );
}

#[test]
fn bounds_and_priors_are_typed_at_a_value() {
    let mut session = Session::with_model("@wave", "rbf");
    assert_eq!(
        session.press("3 =").enter("1..5").settings().model,
        "rbf(length~1..5)"
    );
    assert_eq!(
        session
            .press("=")
            .enter("lognormal(2, 0.5)")
            .settings()
            .model,
        "rbf(length~lognormal(2, 0.5))"
    );
}

#[test]
fn a_held_key_overtakes_its_fits_and_ends_on_the_last_value() {
    let mut paced = Session::with_model("@wave", "rbf");
    paced.press("3 → → → → → →");
    let mut held = Session::with_model("@wave", "rbf");
    held.press("3");
    for _ in 0..6 {
        held.send(key_named("→"));
    }
    held.settle();
    assert_eq!(held.fit().model(), paced.fit().model());
}

#[test]
fn a_fit_that_is_stopped_waits_to_be_asked_for_again() {
    let mut session = Session::with_model("@wave", "rbf");
    session.send(key_named("4"));
    session.press("c").shows("The fit was stopped");
    session.press("o").shows("log evidence");
}

#[test]
fn a_fit_gives_way_to_a_task_and_begins_again() {
    let mut session = Session::with_model("@wave", "rbf");
    for name in ["4", "1", "s", "4"] {
        session.send(key_named(name));
    }
    session.shows("log evidence").press("1").shows("↑x");
}

#[test]
fn the_file_is_read_otherwise_in_one_step() {
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    fs::write(&file, "x,y\n1,2\n2,7\n3,6\n4,8\n").unwrap();
    let mut session = Session::open(file.path().to_str().unwrap());
    session.press("T").enter("na ").enter("7").shows("25%");
    let screen = session.press("u ↓").shows(" 4 rows").screen();
    assert!(!screen.contains("25%"));
}

#[test]
fn formulas_likelihoods_and_kernels_take_each_others_places() {
    let mut session = Session::with_model("@decay", "rbf + student");
    let formula = "curve(a*exp(-x/tau) + c)";
    let model = |session: &mut Session, keys| session.press(keys).settings().model.clone();
    assert_eq!(
        model(&mut session, "2 / d e c a y Enter +"),
        format!("{formula} + rbf + student")
    );
    assert_eq!(
        model(&mut session, "/ d e c a y Enter Space"),
        format!("{formula} + student")
    );
    assert_eq!(model(&mut session, "↓ ↓ Space"), "rbf + student");
    assert_eq!(model(&mut session, "→ d"), "rbf");
    assert_eq!(model(&mut session, "d"), "noise");
}
