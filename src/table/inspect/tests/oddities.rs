use super::{counting, cycling, draws, normal, read, table};
use crate::table::{Column, Recipe, Table};
use rand_distr::{Cauchy, Exp1, LogNormal, Pareto, Poisson};

/// Each as `row column: message`.
fn found(table: &Table) -> Vec<String> {
    let oddities = table.oddities().into_iter();
    let line = |oddity: crate::table::Oddity| {
        let column = oddity.column.map_or("*", |at| table.columns()[at].name());
        format!("{} {column}: {}", oddity.row, oddity.message)
    };
    oddities.map(line).collect()
}

fn found_in(name: &str, values: Vec<f64>) -> Vec<String> {
    let other = Column::numbers("other", normal(values.len(), 99));
    found(&table([Column::numbers(name, values), other]))
}

#[test]
fn a_slipped_decimal_point_is_wild_on_either_side() {
    let mut values: Vec<f64> = counting(100).iter().map(|i| 200.0 + i % 50.0).collect();
    values[7] = 2340.0;
    values[60] = -234.0;
    assert_eq!(
        found_in("v", values),
        [
            "7 v: 2340 is far above the rest, which end at 249",
            "60 v: -234 is far below the rest, which end at 200"
        ]
    );
}

#[test]
fn wild_values_do_not_hide_each_other_and_the_rest_are_counted() {
    let mut values = normal(20_000, 1);
    for step in 0..8 {
        values[100 * step] = 50.0 + step as f64;
    }
    let found = found_in("v", values);
    assert_eq!(found.len(), 5);
    assert!(found[4].ends_with("; 3 more like it"), "{found:?}");
}

#[test]
fn skewed_and_heavy_tails_are_seldom_wild() {
    let laws: [fn(usize, u64) -> Vec<f64>; 6] = [
        normal,
        |count, seed| draws(Exp1, count, seed),
        |count, seed| draws(LogNormal::new(0.0, 2.0).unwrap(), count, seed),
        |count, seed| draws(Pareto::new(1.0, 1.0).unwrap(), count, seed),
        |count, seed| draws(Cauchy::new(0.0, 1.0).unwrap(), count, seed),
        |count, seed| draws(Poisson::new(0.3).unwrap(), count, seed),
    ];
    for (index, law) in laws.iter().enumerate() {
        let is_flagged = |&seed: &u64| {
            let count = [15, 100, 1000][seed as usize % 3];
            !found_in("v", law(count, seed)).is_empty()
        };
        let flagged = (0..300).filter(is_flagged).count();
        assert!(flagged <= 15, "law {index}: {flagged} of 300");
    }
}

#[test]
fn a_code_for_a_missing_value_is_named_once() {
    let mut values = normal(60, 2);
    values[5..25].fill(-999.0);
    assert_eq!(
        found_in("v", values),
        ["5 v: -999 (20 rows) looks like a code for a missing value"]
    );
}

#[test]
fn a_row_that_is_far_out_in_most_columns_is_one_oddity() {
    let column = |name, start: f64, step: f64, marker| {
        let values = counting(20).into_iter().map(|i| start + step * i);
        Column::numbers(name, std::iter::once(marker).chain(values))
    };
    let table = table([
        column("time", 0.1, 0.1, -4.0),
        column("heat", 300.0, 1.0, 1.0),
        column("mass", 50.0, -0.01, 0.0),
    ]);
    assert_eq!(
        found(&table),
        ["0 *: far from the other rows in 3 columns: a marker or a total?"]
    );
}

#[test]
fn copied_rows_are_odd_among_measurements_and_natural_among_categories() {
    let measured =
        table([1, 2].map(|seed| Column::numbers(&format!("v{seed}"), normal(200, seed))));
    let rows: Vec<usize> = (0..200).chain([17]).chain(40..50).collect();
    assert_eq!(
        found(&measured.with_rows(&rows)),
        [
            "200 *: the row repeats line 18",
            "201 *: 10 rows repeat those from line 41"
        ]
    );
    let rounded = |seed| normal(200, seed).into_iter().map(|z| (3.0 * z).round());
    let scores = [1, 2, 3, 4].map(|seed| Column::numbers(&format!("q{seed}"), rounded(seed)));
    assert_eq!(found(&table(scores).with_rows(&rows)), [""; 0]);
}

#[test]
fn time_may_skip_halt_or_turn_back() {
    let mut hours = counting(100);
    hours.drain(10..13);
    hours.insert(30, 32.0);
    hours.extend([98.5, 99.5]);
    let seconds = hours.iter().map(|hour| 3600.0 * hour);
    let table = table([
        Column::times("at", seconds),
        Column::numbers("v", normal(100, 3)),
    ]);
    assert_eq!(
        found(&table),
        [
            "10 at: a gap of 4h after 1970-01-01T09:00:00; the usual step is 1h",
            "30 at: the time 1970-01-02T08:00:00 comes again",
            "98 at: time turns back by 30min, from 1970-01-05T03:00:00",
        ]
    );
}

#[test]
fn weekends_random_arrivals_falling_times_and_new_series_are_no_breaks() {
    let working_days = counting(300).into_iter().filter(|day| day % 7.0 < 5.0);
    let arrivals = draws(Exp1, 2000, 4).into_iter().scan(0.0, |time, wait| {
        *time += wait;
        Some(*time)
    });
    let falling = counting(50).into_iter().rev();
    for times in [
        working_days.collect(),
        arrivals.collect(),
        falling.collect(),
    ] {
        assert_eq!(found_in("time", times), [""; 0]);
    }
    let times = [counting(30), counting(30)].concat();
    let subject = Column::text("subject", [["a"; 30], ["b"; 30]].concat());
    assert_eq!(
        found(&table([Column::numbers("time", times.clone()), subject])),
        [""; 0]
    );
    assert_eq!(
        found_in("time", times),
        ["30 time: time turns back by 29, from 29"]
    );
}

#[test]
fn other_spellings_of_a_label_are_found_and_other_labels_are_not() {
    let usual = [
        "Oak wood", "meadow", "site A", "B+", "1.1a", "AA", "Aa", "TypeA",
    ];
    let rare = ["oak_wood", "maedow", "site B", "B-", "11a", "TypeP"];
    let labels = [usual.repeat(10), rare.to_vec()].concat();
    assert_eq!(
        found(&table([cycling("place", &labels, labels.len())])),
        [
            "80 place: 'oak_wood' may be 'Oak wood', which is on 10 rows",
            "81 place: 'maedow' may be 'meadow', which is on 10 rows"
        ]
    );
}

#[test]
fn a_word_among_numbers_is_found_on_its_row_under_a_filter_too() {
    let table = read("a,b\n1,5\n2,7\n3,broken\n4,6\n5,broken\n6,8\n7,9\n");
    assert_eq!(
        found(&table),
        ["2 b: 'broken' (2 rows) is no number, and counts as missing"]
    );
    assert_eq!(
        found(&table.with_rows(&[3, 4, 5])),
        ["1 b: 'broken' is no number, and counts as missing"]
    );
}

#[test]
fn the_list_is_bounded() {
    let column = |index: usize| {
        let mut values = normal(200, index as u64);
        values[index] = 1e6;
        Column::numbers(&format!("v{index}"), values)
    };
    let found = found(&table((0..130).map(column)));
    assert_eq!(found.len(), 101);
    assert_eq!(found[100], "100 *: 30 more are not listed, from here on");
}

#[test]
fn a_few_zeros_below_a_measurement_are_odd_and_many_are_not() {
    let with_zeros = |count: usize| {
        let mut values: Vec<f64> = counting(200).iter().map(|i| 60.0 + i % 90.0).collect();
        values[10..10 + count].fill(0.0);
        found_in("v", values)
    };
    assert_eq!(
        with_zeros(3),
        ["10 v: 0 (3 rows) may stand for a missing value; the rest start at 60"]
    );
    assert_eq!(with_zeros(40), [""; 0]);
    assert_eq!(found_in("v", counting(200)), [""; 0]);
}

#[test]
fn the_longest_gaps_are_listed_and_for_one_clock() {
    let mut times = counting(400);
    times.retain(|time| time % 40.0 != 20.0 && !(385.0..395.0).contains(time));
    let found = found(&table(
        ["start time", "end time"].map(|name| Column::numbers(name, times.clone())),
    ));
    assert_eq!(found.len(), 5);
    assert!(
        found[4].contains("start time: a gap of 11 after 384"),
        "{found:?}"
    );
}

#[test]
fn a_computed_column_makes_no_marker_of_a_wild_value() {
    let mut values = normal(100, 6);
    values[30] = 500.0;
    let doubled = Column::numbers("double", values.iter().map(|value| 2.0 * value));
    let mut table = table([
        Column::numbers("v", values),
        Column::numbers("other", normal(100, 7)),
    ]);
    let recipe = Recipe {
        definition: "double = 2*v".into(),
        reads: vec![0],
    };
    table.push_computed(doubled, recipe, None).unwrap();
    assert!(found(&table)[0].starts_with("30 v: 500 is far above"));
}
