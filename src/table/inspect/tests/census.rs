use super::cycling;
use crate::table::{Census, Column};

fn commonest(column: &Column) -> Vec<(String, usize)> {
    let levels = Census::of(column).commonest.into_iter();
    levels
        .map(|level| (column.cell(level.first_row), level.count))
        .collect()
}

#[test]
fn values_are_counted_without_the_missing_ones() {
    let labels = cycling("label", &["b", "a", "", "a", "c"], 10);
    assert_eq!(Census::of(&labels).distinct, 3);
    assert_eq!(
        commonest(&labels),
        [("a".into(), 4), ("b".into(), 2), ("c".into(), 2)]
    );
    let census = Census::of(&Column::numbers("v", [0.0, -0.0, f64::NAN, 1.5]));
    assert_eq!((census.distinct, census.is_exact), (2, true));
}

#[test]
fn a_long_column_of_many_values_is_estimated_and_says_so() {
    let long = |value: fn(u32) -> u32| Column::numbers("v", (0..400_000).map(value).map(f64::from));
    let few = Census::of(&long(|row| row % 5000));
    assert_eq!((few.distinct, few.is_exact), (5000, true));

    let column = long(|row| if row % 4 == 0 { 0 } else { row });
    let many = Census::of(&column);
    assert!(!many.is_exact);
    assert!(many.distinct.abs_diff(300_001) < 2000, "{many:?}");
    assert_eq!(commonest(&column), [("0".into(), 100_000)]);
}
