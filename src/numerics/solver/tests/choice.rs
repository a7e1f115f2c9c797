//! What `auto` takes, on each side of every threshold.

use super::fixture::{Fixture, named};
use crate::numerics::solver::contract::{Accuracy, Solver};
use crate::numerics::solver::cost::{Cost, Growth};
use crate::numerics::solver::table::choices;
use crate::numerics::solver::{AUTO, Want, WeightPrior, auto, condenses, is_cheap_per_row};

/// The solver that is planned, after a `?` for each attempt that comes before it.
fn planned_among(solvers: &[&Solver], fixture: &Fixture, want: Want) -> String {
    let shape = fixture.problem().shape();
    let plan = auto::plan(solvers, &shape, want, fixture.max_memory).unwrap();
    "?".repeat(plan.attempts.len()) + plan.solver.name
}

fn planned(fixture: &Fixture, want: Want) -> String {
    planned_among(choices(), fixture, want)
}

const TRENDS: &str = "const + linear + brownian + trend + matern12";
const FOUR_MATERNS: &str = "matern52(0.001) + matern52(0.002) + matern52(0.003) + matern52(0.004)";

#[test]
fn the_plan_turns_at_each_threshold() {
    let cycle = "periodic(0.1, length=0.6) * matern12";
    let one_cycle = format!("{TRENDS} + {cycle}");
    let three_cycles = format!("{one_cycle} + {cycle} + {cycle}");
    // A kernel, the inputs, the most rows on one side, and the plans for a final answer on the two sides.
    let thresholds = [
        ("bumps(301)", 1, 300, "dense", "weights"),
        ("matern12", 1, 7, "dense", "state-space"),
        ("matern32", 1, 11, "dense", "state-space"),
        ("matern32 * matern12", 1, 6, "dense", "state-space"),
        (FOUR_MATERNS, 1, 110, "dense", "state-space"),
        (TRENDS, 1, 20, "dense", "state-space"),
        (&one_cycle, 1, 120, "dense", "state-space"),
        (&three_cycles, 1, 193, "dense", "state-space"),
        ("rbf", 2, 1000, "dense", "?dense"),
        ("rbf(0.01)", 1, 1000, "dense", "?banded"),
        ("matern32(0.01) * rbf", 1, 1000, "dense", "banded"),
        ("rbf", 2, 4000, "?dense", "?neighbours"),
        ("matern32", 2, 4000, "dense", "neighbours"),
        ("matern32 + rbf", 1, 4000, "?dense", "?neighbours"),
    ];
    for (kernel, inputs, rows, up_to, beyond) in thresholds {
        for (rows, expected) in [(rows, up_to), (rows + 1, beyond)] {
            for make in [Fixture::new, Fixture::with_category] {
                let plan = planned(&make(kernel, rows, inputs), Want::Posterior);
                assert_eq!(plan, expected, "{kernel} on {rows} rows");
            }
        }
    }
}

#[test]
fn a_large_state_gives_way_to_a_cheaper_solver_on_many_rows() {
    let cases = [
        ("periodic * matern12", "?state-space"),
        ("periodic * matern12(0.0001)", "?banded"),
        ("periodic + matern12", "??state-space"),
        ("periodic(length=1e-4) * matern12(100)", "?neighbours"),
    ];
    for (kernel, expected) in cases {
        let fixture = Fixture::new(kernel, 26_000, 1);
        assert_eq!(planned(&fixture, Want::Gradient), expected, "{kernel}");
    }
}

#[test]
fn repeated_evaluations_look_for_savings_sooner() {
    for want in [Want::Evidence, Want::Gradient] {
        assert_eq!(planned(&Fixture::new("rbf(0.01)", 300, 1), want), "dense");
        assert_eq!(planned(&Fixture::new("rbf(0.01)", 301, 1), want), "?banded");
    }
}

#[test]
fn few_weights_and_least_squares_are_always_solved_in_weight_space() {
    let flat = Fixture {
        weight_prior: WeightPrior::Flat,
        ..Fixture::new("bumps(400)", 5, 1)
    };
    let fixtures = [
        Fixture::new("bumps(300)", 5, 1),
        Fixture::new("const", 5000, 1),
        Fixture::new("poly(3)", 5000, 3),
        flat,
    ];
    for fixture in fixtures {
        assert_eq!(planned(&fixture, Want::Posterior), "weights");
        assert!(!AUTO.needs_jitter(&fixture.kernel, &fixture.x, fixture.weight_prior));
    }
    for (solver, kernel) in [("auto", "bumps(301)"), ("auto", "rbf"), ("dense", "const")] {
        let Fixture { kernel, x, .. } = Fixture::new(kernel, 5, 1);
        assert!(named(solver).needs_jitter(&kernel, &x, WeightPrior::Gaussian));
    }
}

#[test]
fn a_solver_that_would_pass_the_memory_limit_is_passed_over() {
    let mut fixture = Fixture::new("matern32", 500, 2);
    fixture.max_memory = 16 * 500 * 500;
    assert_eq!(planned(&fixture, Want::Posterior), "dense");
    fixture.max_memory -= 1;
    assert_eq!(planned(&fixture, Want::Posterior), "neighbours");
}

#[test]
fn an_attempt_stands_only_if_it_costs_less_than_its_rival() {
    let cases = [
        ("rbf", 1, "low-rank"),
        ("rbf(0.002)", 1, "banded"),
        ("matern32(3) + periodic(6.3, length=2)", 1, "low-rank"),
        ("periodic(6.3) * matern12", 1, "state-space"),
        ("rbf(8)", 2, "low-rank"),
        ("rbf(0.5)", 2, "dense"),
        ("rbf(1000)", 3, "dense"),
    ];
    for (kernel, inputs, solver) in cases {
        for make in [Fixture::new, Fixture::with_category] {
            let solution = make(kernel, 600, inputs).solve(&AUTO, Want::Evidence);
            assert_eq!(solution.unwrap().solver, solver, "{kernel}");
        }
    }
}

#[test]
fn a_new_entry_is_chosen_by_its_cost_alone() {
    static NEW: Solver = Solver {
        name: "new",
        about: "",
        accuracy: Accuracy::Exact,
        cost: |shape| Ok(Cost::new(50.0 * shape.rows() as f64, 0.0, Growth::Linear)),
        solve: |problem, want, memo| named("dense").run(problem, want, memo),
    };
    let solvers = [choices(), &[&NEW]].concat();
    let cases = [
        ("matern32", "state-space"),
        ("matern52", "new"),
        ("rbf", "new"),
    ];
    for (kernel, expected) in cases {
        let fixture = Fixture::new(kernel, 2000, 1);
        assert_eq!(planned_among(&solvers, &fixture, Want::Gradient), expected);
    }
}

#[test]
fn a_cycle_has_a_stated_cost_where_the_filter_suits_it() {
    let stated = |kernel: &str, rows: usize| {
        let Fixture { kernel, x, .. } = Fixture::new(kernel, rows, 1);
        AUTO.linear_operations(&kernel, &x)
    };
    let cycle = "periodic * matern12";
    let one = stated(cycle, 1000).unwrap();
    assert_eq!(stated(cycle, 4000), Some(4.0 * one));
    assert!(stated(&format!("{cycle} + {cycle}"), 1000).unwrap() > one);
    assert_eq!(stated(cycle, 20), None);
    assert_eq!(stated("periodic * rbf", 1000), None);
}

#[test]
fn callers_can_ask_what_rows_cost() {
    // A kernel, the inputs, whether a row is cheap, and whether rows are condensed.
    let cases = [
        ("bumps(40)", 1, true, false),
        ("bumps(41)", 1, false, true),
        ("poly(2)", 3, true, false),
        ("matern52 + matern52 + const", 1, true, false),
        ("matern52 + matern52 + matern32", 1, false, false),
        ("matern12 * matern12", 1, true, false),
        ("periodic * matern12", 1, false, false),
        ("matern32", 2, false, false),
        ("rbf", 1, false, true),
        ("rbf", 2, false, false),
    ];
    for (text, inputs, is_cheap, is_condensed) in cases {
        for rows in [3, 5000] {
            let Fixture { kernel, x, .. } = Fixture::with_category(text, rows, inputs);
            assert_eq!(is_cheap_per_row(&kernel, &x), is_cheap, "{text}");
            assert_eq!(condenses(&kernel, &x), is_condensed, "{text}");
        }
    }
}
