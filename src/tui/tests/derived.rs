//! Derived values and intervals.

use super::Session;
use crate::command::shell_command;

impl Session {
    fn command(&self) -> String {
        shell_command(&self.app.context().document.repeatable())
    }
}

#[test]
fn a_value_is_derived_shown_repeated_and_removed() {
    let mut session = Session::open("@decay");
    session.press("4 D").shows("NAME = FORMULA, of a, tau, c");
    session.enter("half = ln(2)*taux").shows("taux");
    session.enter("half = ln(2)*tau").shows("277.6 ± 3");
    assert!(session.command().contains("--derive 'half = ln(2)*tau'"));

    session.press("D").enter("remove");
    assert!(session.fit().derived().is_empty());
    assert_eq!(session.press("u").fit().derived()[0].name, "half");
}

#[test]
fn a_value_follows_the_dials_and_waits_for_a_model_that_can_give_it() {
    let mut session = Session::open("@seventeen");
    session.press("4 D").enter("third = 6*c3");
    assert!(session.fit().derived()[0].sd.is_some());
    assert!(session.press("<").fit().derived().is_empty());
    assert!(!session.command().contains("--derive"));
    assert_eq!(session.press(">").fit().derived().len(), 1);

    let mut session = Session::open("@decay");
    session.press("4 D").enter("double = 2*a");
    let fit = session.press("3 →").fit();
    assert_eq!(
        fit.derived()[0].value,
        Some(2.0 * fit.parameters()[0].value)
    );
}

#[test]
fn an_open_end_is_shown_as_open() {
    let mut session = Session::with_model("@three-points", "mean(a*exp(-x/tau), a~1, tau~1)");
    session.press("4").shows("open");
}
