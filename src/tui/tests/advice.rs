//! The key that applies the advice of an error or a warning.

use super::Session;
use crate::numerics::inference::Method;

#[test]
fn the_verdicts_remedy_is_one_step_that_can_be_undone() {
    let mut session = Session::with_model("@outliers", "linear");
    let before = session.press("4").fit().log_evidence();
    session.press("!").shows("Press A to use student noise");
    session.press("A").shows("Applied: use student noise");
    assert_eq!(session.settings().model, "linear + student");
    assert!(session.fit().log_evidence() > before);
    assert_eq!(session.press("u").settings().model, "linear");
    session.press("u").shows("nothing to undo");
}

#[test]
fn under_auto_it_edits_the_model_that_was_chosen() {
    let mut session = Session::with_model("@outliers", "auto");
    assert!(session.press("4 A").settings().model.ends_with("+ student"));
}

#[test]
fn a_failed_fit_offers_its_remedy() {
    let mut session = Session::with_model("@wave", "rbf");
    session.press("M").enter("least");
    session
        .press("4")
        .shows("(press M)")
        .shows("Press A to use Bayes");
    assert_eq!(session.press("A").fit().options().method, Method::Bayes);
}

#[test]
fn the_remedy_of_a_change_that_was_taken_back_is_made_with_that_change() {
    let mut session = Session::open("@seventeen");
    session.press("4 I").shows("Not changed");
    assert!(!session.shows("Press A to use Bayes").settings().integrate);
    let settings = session.press("A").settings();
    assert_eq!((settings.method, settings.integrate), (Method::Bayes, true));
    let settings = session.press("u").settings();
    assert_eq!(settings.method, Method::LeastSquares);
    assert!(!settings.integrate);
}

#[test]
fn with_no_advice_it_says_so_and_changes_nothing() {
    let mut session = Session::with_model("@wave", "rbf");
    session.press("4 A").shows("no advice");
    assert!(!session.app.context().document.is_edited());
}

#[test]
fn a_formula_is_mended_and_never_replaced_by_a_search() {
    let formula = "mean(a*exp(-t_s/tau))";
    let mut session = Session::with_model("@decay", formula);
    session.press("4 A").shows("Applied: add + noise");
    assert_eq!(session.settings().model, format!("{formula} + noise"));
    assert!(session.press("A").settings().model.starts_with(formula));
}

#[test]
fn a_remedy_that_the_method_would_refuse_is_not_offered() {
    let mut session = Session::with_model("@outliers", "poly(3)");
    session.press("M").enter("least");
    session.press("4 A").shows("no advice");
    assert_eq!(session.settings().model, "poly(3)");
}

#[test]
fn a_rival_optimum_is_one_key_away() {
    let mut session = Session::open("@two-optima");
    let best = session.press("4").fit().log_evidence();
    let rival = session.press("A").fit().log_evidence();
    assert!((0.01..3.0).contains(&(best - rival)), "{best} and {rival}");
}

#[test]
fn a_refused_change_is_not_advised_to_undo_itself() {
    let mut session = Session::with_model("@wave", "rbf");
    session.press("4 I M").enter("MAP");
    session.shows("Press A to drop integration");
    let settings = session.press("A").settings();
    assert_eq!((settings.method, settings.integrate), (Method::Map, false));
}
