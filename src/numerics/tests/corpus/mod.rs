//! A corpus of hard fits, each with its best known log evidence. `docs/optimiser.md` gives the method.
//!
//! The ignored tests are slow. `CASES` limits them to the groups or cases named in it, with commas between.

mod ablation;
mod case;
mod formulas;
mod kernels;
mod large;
mod reference;
mod series;
mod shapes;
mod spectra;

use crate::numerics::inference::optimise::Effort;
use crate::numerics::inference::starts::Heuristic;
use case::{Case, TOLERANCE};
use strum::IntoEnumIterator;

const GROUPS: [(&str, &[Case]); 5] = [
    ("kernels", kernels::CASES),
    ("series", series::CASES),
    ("formulas", formulas::CASES),
    ("spectra", spectra::CASES),
    ("large", large::CASES),
];

#[test]
fn hard_kernels_reach_their_best() {
    assert_reached(kernels::CASES);
}

#[test]
fn hard_series_reach_their_best() {
    assert_reached(series::CASES);
}

#[test]
fn hard_formulas_reach_their_best() {
    assert_reached(formulas::CASES);
}

#[test]
fn hard_spectra_reach_their_best() {
    assert_reached(spectra::CASES);
}

#[test]
#[ignore = "slow"]
fn large_fits_reach_their_best() {
    assert_reached(large::CASES);
}

/// Prints the value to record for each case. `RUNS` sets the number of starts.
#[test]
#[ignore = "slow"]
fn the_reference_search_finds_nothing_better() {
    let mut beaten = Vec::new();
    for case in chosen_cases() {
        let found = reference::best_value(case, &case.data(0), setting("RUNS", 60));
        println!("{}: {found:.2}", case.name);
        if found > case.best + TOLERANCE {
            beaten.push(case.name);
        }
    }
    assert!(beaten.is_empty(), "{beaten:?}");
}

/// `DRAWS` sets the number of draws of each case's rows. `WITHOUT` names heuristics to switch off together;
/// by default each is switched off alone.
#[test]
#[ignore = "slow, and only prints"]
fn ablation_table() {
    let names: String = setting("WITHOUT", String::new());
    let sets: Vec<Vec<Heuristic>> = if names.is_empty() {
        Heuristic::iter().map(|heuristic| vec![heuristic]).collect()
    } else {
        vec![names.split(',').map(|name| name.parse().unwrap()).collect()]
    };
    ablation::print_table(&chosen_cases(), setting("DRAWS", 4), &sets);
}

/// A higher value than expected fails too: either the record is stale, or the log evidence has changed.
fn assert_reached(cases: &[Case]) {
    let mut faults = Vec::new();
    for case in cases {
        let reached = case.reached(&case.data(0), Effort::FULL);
        let expected = case.best - case.shortfall;
        if (reached - expected).abs() > TOLERANCE {
            faults.push(format!("{}: {reached:.2}, not {expected:.2}", case.name));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn chosen_cases() -> Vec<&'static Case> {
    let names: String = setting("CASES", String::new());
    let is_named = |name: &str| names.is_empty() || names.split(',').any(|it| it == name);
    let mut chosen = Vec::new();
    for (group, cases) in GROUPS {
        chosen.extend(
            cases
                .iter()
                .filter(|it| is_named(group) || is_named(it.name)),
        );
    }
    chosen
}

fn setting<T: std::str::FromStr>(variable: &str, default: T) -> T {
    let text = std::env::var(variable).ok();
    text.and_then(|text| text.parse().ok()).unwrap_or(default)
}
