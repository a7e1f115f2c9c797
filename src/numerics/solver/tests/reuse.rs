//! What the memo keeps between evaluations.

use super::fixture::{Fixture, assert_close, named};
use crate::numerics::solver::{Memo, SOLVERS, Solver, Want};
use crate::numerics::thresholds::MOST_DENSE_ROWS;

fn evidence(fixture: &Fixture, solver: &Solver, memo: &mut Memo) -> f64 {
    let solution = solver.run(&fixture.problem(), Want::Gradient, memo);
    solution.unwrap().log_evidence(fixture.x.nrows())
}

#[test]
fn after_forgetting_a_result_does_not_depend_on_earlier_work() {
    let pairs = [
        ("rbf(length~1.5)", "rbf(length~1.6)", 1),
        ("rbf(length~[0.3, 1])", "rbf(length~[30, 20])", 2),
    ];
    for (earlier, later, inputs) in pairs {
        let earlier = Fixture::new(earlier, 320, inputs);
        let later = Fixture::new(later, 320, inputs);
        for solver in SOLVERS.iter().filter(|solver| later.is_taken_by(solver)) {
            let mut memo = Memo::default();
            evidence(&earlier, solver, &mut memo);
            memo.forget();
            let fresh = evidence(&later, solver, &mut Memo::default());
            assert_eq!(
                evidence(&later, solver, &mut memo),
                fresh,
                "{}",
                solver.name
            );
        }
    }
}

#[test]
fn condensed_rows_follow_the_noise_and_the_targets() {
    let mut fixture = Fixture::new("rbf(length~2)", 300, 1);
    let mut memo = Memo::default();
    let changes: [fn(&mut Fixture); 4] = [
        |_| {},
        |fixture| *fixture = fixture.moved(2, 0.7),
        |fixture| fixture.noise[9] *= 5.0,
        |fixture| fixture.targets[9] += 1.0,
    ];
    for change in changes {
        change(&mut fixture);
        let got = evidence(&fixture, named("low-rank"), &mut memo);
        let want = evidence(&fixture, named("dense"), &mut Memo::default());
        assert_close(&[got], &[want], 1e-6, "evidence");
    }
}

#[test]
fn a_failed_attempt_is_not_made_again_at_once() {
    let mut memo = Memo::default();
    let mut solver_of = |fixture: &Fixture| {
        let solution = named("auto").run(&fixture.problem(), Want::Evidence, &mut memo);
        solution.unwrap().solver
    };
    assert_eq!(solver_of(&Fixture::new("rbf(0.3)", 320, 2)), "dense");
    let smooth = Fixture::new("rbf(30)", 320, 2);
    for _ in 0..7 {
        assert_eq!(solver_of(&smooth), "dense");
    }
    assert_eq!(solver_of(&smooth), "low-rank");
}

#[test]
fn neighbours_are_found_again_only_when_the_lengths_change_their_proportions() {
    let [first, doubled, stretched] = ["[1, 1]", "[2, 2]", "[1, 4]"]
        .map(|lengths| Fixture::new(&format!("matern32(length~{lengths})"), 100, 2));
    let solver = named("neighbours");
    let mut memo = Memo::default();
    evidence(&first, solver, &mut memo);
    assert!(!memo.refresh(&doubled.kernel, &doubled.x));
    assert!(memo.refresh(&stretched.kernel, &stretched.x));
    let fresh = evidence(&stretched, solver, &mut Memo::default());
    assert_eq!(evidence(&stretched, solver, &mut memo), fresh);
}

#[test]
fn an_attempt_that_lost_to_a_rough_solver_gets_one_more_chance_at_the_optimum() {
    let [detailed, smooth] =
        ["rbf(0.3)", "rbf(30)"].map(|it| Fixture::new(it, MOST_DENSE_ROWS + 1000, 4));
    let solver_of = |fixture: &Fixture, memo: &mut Memo| {
        let solution = named("auto").run_as_given(&fixture.problem(), Want::Evidence, memo);
        solution.unwrap().solver
    };
    let memo = &mut Memo::default();
    assert_eq!(solver_of(&detailed, memo), "neighbours");
    assert_eq!(solver_of(&smooth, memo), "neighbours");
    assert!(memo.refresh(&smooth.kernel, &smooth.x));
    assert_eq!(solver_of(&smooth, memo), "low-rank");
    assert_eq!(solver_of(&detailed, memo), "neighbours");
    assert!(!memo.refresh(&smooth.kernel, &smooth.x));
}
