//! Counts, limits and errors in x, by keys.

use super::Session;

#[test]
fn one_key_turns_a_gaussian_fit_of_counts_into_a_poisson_one() {
    for (model, mended) in [
        ("auto", "poisson"),
        (
            "mean(a*exp(-x/tau) + c)",
            "curve(a*exp(-x/tau) + c) + poisson",
        ),
    ] {
        let mut session = Session::with_model("@photons", model);
        session
            .press("4 !")
            .shows("the band goes below 0")
            .press("A");
        assert_eq!(session.settings().model, mended);
        assert!(session.fit().data().is_counted());
    }
}

#[test]
fn a_file_of_yes_and_no_opens_on_their_chance() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tests.csv");
    let row = |row: usize| {
        format!(
            "{},{}\n",
            row * 7 % 30,
            ["no", "yes"][usize::from(row * 7 % 30 + row % 4 * 3 > 19)]
        )
    };
    std::fs::write(
        &path,
        format!("load,broke\n{}", String::from_iter((0..30).map(row))),
    )
    .unwrap();
    let mut session = Session::open(path.to_str().unwrap());
    session
        .shows("broke ~ load")
        .press("4")
        .shows("chance of yes");
    assert!(!session.press("1 #").screen().contains("a fault"));
}

#[test]
fn every_view_opens_on_counts_and_on_proportions() {
    for example in ["@photons", "@larvae"] {
        let mut session = Session::open(example);
        for screen in ["2", "3", "4"] {
            session.press(screen);
            for _ in 0..9 {
                let shown = session.press("Tab").screen();
                assert!(
                    !shown.contains("NaN") && !shown.contains("no finite"),
                    "{shown}"
                );
            }
        }
        assert!(session.fit().diagnostics().quantile_residuals.is_some());
    }
}

#[test]
fn limits_are_arrows_and_a_column_becomes_the_errors_in_x() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("assay.csv");
    std::fs::write(
        &path,
        "x,y,sx\n1,<2,0.3\n2,2.1,0.3\n3,3.3,0.3\n4,3.9,0.3\n5,5.2,0.3\n6,>5.5,0.3\n",
    )
    .unwrap();
    let mut session = Session::with_model(path.to_str().unwrap(), "mean(a + b*x)");
    session.press("1 ↓ ↓ Ctrl-E");
    assert_eq!(session.settings().xerr.as_deref(), Some("sx"));
    session.press("4").shows("↓ under a limit").shows("↑");
    assert!(session.fit().data().has_x_errors() && session.fit().data().len() == 6);
}
