//! Labels are compared as they are written.

use super::*;

/// A file with each label on two rows.
fn labelled(labels: &[&str]) -> Table {
    let rows = labels.iter().chain(labels).enumerate();
    let rows: String = rows.map(|(y, site)| format!("{y},{site}\n")).collect();
    read(format!("y,site\n{rows}"))
}

fn groups(table: &Table) -> Vec<String> {
    Vec::from_iter(table.groups(1).into_iter().map(|(label, _)| label))
}

fn count(table: &Table, condition: &str) -> usize {
    let matches = table.matching(condition).unwrap();
    matches.into_iter().filter(|&is_met| is_met).count()
}

#[test]
fn two_spellings_of_one_number_are_two_labels_and_still_numbers() {
    let labels = [
        "1.1",
        "1.10",
        "007",
        "7",
        "9007199254740992",
        "9007199254740993",
    ];
    let table = labelled(&labels);
    assert_eq!(groups(&table), labels);
    assert_eq!(codes(&table), "");
    assert_eq!(table.columns()[1].values()[1], 1.1);
    assert_eq!(count(&table, "site = 1.10"), 2);
    assert_eq!(count(&table, "'7' != site"), 10);
    assert_eq!(count(&table, "site <= 1.10"), 4);
    assert_eq!(count(&table, "site = 7.0"), 4);

    let doubts = table.doubt_labels("y > 0 and site = 1.10");
    assert!(doubts[0].message.contains("'1.1'"), "{doubts:?}");
    assert!(table.doubt_labels("site <= 1.10").is_empty());
}

#[test]
fn a_spelling_that_comes_late_in_a_large_table_is_found() {
    let rows = (0..40_000).map(|row| format!("{row},1.{}\n", 1 + row / 4000));
    let table = read(format!("y,site\n{}", String::from_iter(rows)));
    assert_eq!(groups(&table).len(), 10);
    assert_eq!(count(&table, "site = 1.10"), 4000);
}

#[test]
fn a_rare_spelling_in_a_large_table_is_found() {
    let site = |row: u32| {
        if row % 90_001 == 70_000 {
            "1.10"
        } else {
            "1.1"
        }
    };
    let line = |row| format!("{row},{}\n{}", site(row), if row == 9 { "\n" } else { "" });
    let table = read(format!(
        "y,site\n{}",
        String::from_iter((0..200_000).map(line))
    ));
    assert_eq!(groups(&table), ["1.1", "1.10"]);
    assert_eq!(count(&table, "site = 1.10"), 2);
}

#[test]
fn one_odd_spelling_makes_no_group() {
    let table = read("y,dose\n1,2\n2,2.0\n3,2\n4,5\n5,5\n6,5\n");
    assert_eq!(groups(&table), ["2", "5"]);
}

#[test]
fn accents_are_one_label_however_they_are_encoded() {
    let table = labelled(&["Rivi\u{e8}re", "Rivie\u{300}re", "Lac"]);
    assert_eq!(groups(&table), ["Rivi\u{e8}re", "Lac"]);
    assert_eq!(count(&table, "site = Rivie\u{300}re"), 4);
}

#[test]
fn na_is_a_label_among_codes_and_elsewhere_missing_under_its_own_name() {
    let regions = labelled(&["EU", "NA", "APAC"]);
    assert_eq!(count(&regions, "site != EU"), 4);

    let sexes = labelled(&["male", "NA", "female", ""]);
    assert_eq!(groups(&sexes), ["male", "NA", "female", "(missing)"]);
    assert_eq!(sexes.columns()[1].summary().missing, 4);
    assert_eq!(count(&sexes, "site = NA"), 2);
    assert_eq!(count(&sexes, "site != male"), 2);
    assert_eq!(count(&sexes, "site = ''"), 4);
}

#[test]
fn a_code_keeps_its_leading_zeros() {
    let table = labelled(&["02134", "90210"]);
    assert_eq!(groups(&table), ["02134", "90210"]);
    assert_eq!(count(&table, "site = 02134"), 2);
    assert_eq!(count(&table, "site = 2134"), 2);
    assert_eq!(groups(&labelled(&["01", "12"])), ["1", "12"]);
}
