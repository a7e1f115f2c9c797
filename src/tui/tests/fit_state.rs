//! Every transition of the fit's state, from every phase.

use crate::error::Error;
use crate::numerics::control::Control;
use crate::numerics::fit::{Fit, Ranked};
use crate::study::{Settings, Study};
use crate::tui::fit_state::{FitState, Reason, Sequel};
use std::sync::{Arc, LazyLock};

static FIT: LazyLock<Arc<Fit>> = LazyLock::new(|| {
    let study = Study::open(Settings::for_source("@wave")).unwrap();
    Arc::new(study.model("linear").fit().unwrap())
});

/// Applies the transition of this name, and returns what it leaves to do.
fn step(state: &mut FitState, name: &str) -> Sequel {
    match name {
        "succeed" => return state.finish(Ok(FIT.clone())),
        "fail" => return state.finish(Err(Error::data("no rows"))),
        "stop" => return state.stop(),
        "edit" => state.invalidate(false),
        "edit-in-sight" => state.invalidate(true),
        "overtake" => state.overtake(),
        "forget" => state.forget(),
        "restore" => state.restore(FIT.clone()),
        "retry" => state.retry(),
        "fit" => state.begin_fit(),
        "search" => state.begin_search(),
        "lead" => state.set_leaders(vec![Ranked::of(&FIT)]),
        "preview" => state.preview(FIT.clone()),
        "interrupt" => state.interrupt(),
        _ => panic!("no transition is called {name}"),
    }
    Sequel::Nothing
}

fn after(steps: &str) -> (FitState, Sequel) {
    let mut state = FitState::default();
    let mut sequel = Sequel::Nothing;
    for name in steps.split_whitespace() {
        sequel = step(&mut state, name);
    }
    (state, sequel)
}

fn phase(state: &FitState) -> &'static str {
    match state.due() {
        Some(Reason::Change) => "due",
        Some(Reason::Trial) => "trial",
        Some(Reason::Overtaken) => "warm",
        None if state.is_fitting() => "fitting",
        None if state.is_working() => "search",
        None if state.failure().is_some() => "failed",
        None if state.current().is_some() => "current",
        None => "impossible",
    }
}

#[test]
fn every_transition_leads_where_the_table_says() {
    const STARTS: [&str; 9] = [
        "",
        "restore edit-in-sight",
        "restore overtake",
        "fit",
        "restore edit-in-sight fit",
        "restore edit-in-sight fit overtake",
        "search",
        "restore",
        "fit fail",
    ];
    // A column for each start. The first row is the starts themselves.
    const TABLE: &str = "
        preview        due     trial   warm    fitting fitting fitting search  current failed
        lead           due     trial   warm    fitting fitting fitting search  current failed
        edit           due     due     due     due     due     due     due     due     due
        edit-in-sight  due     due     due     due     due     due     due     trial   due
        forget         due     due     due     due     due     due     due     due     due
        overtake       due     due     warm    fitting fitting fitting search  warm    due
        restore        current current current current current current current current current
        retry          due     trial   warm    fitting fitting fitting search  current due
        fit            fitting fitting fitting fitting fitting fitting fitting fitting fitting
        search         search  search  search  search  search  search  search  search  search
        succeed        due     trial   warm    current current warm    search  current failed
        fail           due     trial   warm    failed  failed  due     search  current failed
        interrupt      due     trial   warm    due     trial   due     due     current failed
        stop           due     trial   warm    failed  failed  failed  due     current failed";
    for row in TABLE.trim().lines() {
        let (transition, wanted) = row.trim().split_once(' ').unwrap();
        let found = STARTS.map(|start| phase(&after(&format!("{start} {transition}")).0));
        let wanted = Vec::from_iter(wanted.split_whitespace());
        assert_eq!(found[..], wanted, "on {transition}");
    }
}

#[test]
fn only_a_trial_that_is_still_the_latest_change_is_taken_back() {
    let sequel = |steps: &str| after(&format!("restore {steps}")).1;
    let failed = sequel("edit-in-sight fit fail");
    assert!(matches!(failed, Sequel::TakeBack(Some(_))));
    let resumed = sequel("edit-in-sight fit interrupt fit fail");
    assert!(matches!(resumed, Sequel::TakeBack(Some(_))));
    let stopped = sequel("edit-in-sight fit stop");
    assert!(matches!(stopped, Sequel::TakeBack(None)));
    for steps in [
        "edit fit fail",
        "edit-in-sight edit-in-sight fit fail",
        "edit-in-sight fit overtake fail",
        "edit-in-sight fit overtake stop",
    ] {
        assert!(matches!(sequel(steps), Sequel::Nothing), "{steps}");
    }
}

#[test]
fn a_stale_fit_is_shown_but_neither_current_nor_kept() {
    assert!(matches!(after("fit succeed").1, Sequel::Keep(_)));
    for steps in ["fit overtake succeed", "fit preview", "restore edit"] {
        let (state, sequel) = after(steps);
        assert!(state.shown().is_some() && state.current().is_none());
        assert!(matches!(sequel, Sequel::Nothing), "{steps}");
    }
    for steps in ["", "preview", "restore forget", "fit edit succeed"] {
        assert!(after(steps).0.shown().is_none(), "{steps}");
    }
}

#[test]
fn leaders_last_as_long_as_their_search() {
    assert_eq!(after("search lead overtake").0.leaders().len(), 1);
    assert!(after("search lead interrupt search").0.leaders().is_empty());
    assert!(matches!(after("search lead stop").1, Sequel::Adopt(_)));
    assert!(matches!(after("search stop").1, Sequel::Nothing));
}

#[test]
fn a_backtest_and_a_revision_belong_to_one_shown_fit() {
    let (mut state, _) = after("restore");
    let backtest = FIT.backtest(0.2, &Control::default()).unwrap();
    state.set_backtest(Some(Arc::new(backtest)));
    let revision = state.revision();
    step(&mut state, "edit");
    step(&mut state, "fit");
    assert!(state.backtest().is_some());
    assert_eq!(state.revision(), revision);
    step(&mut state, "succeed");
    assert!(state.backtest().is_none());
    assert_ne!(state.revision(), revision);
}
