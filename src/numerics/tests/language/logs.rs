//! The `logs` term.

use super::*;

fn positive() -> Arc<Data> {
    let x = Points::from_row_slice(4, 2, &[1.0, 0.0, 2.0, 1.0, 4.0, 3.0, 8.0, 9.0]);
    data_of(x, vec![1.0, 3.0, 2.0, 5.0], None)
}

fn written(text: &str) -> String {
    let model = Model::parse(text, &positive()).unwrap();
    model.text(Style::Written)
}

#[test]
fn it_is_printed_first_with_its_columns_in_order() {
    assert_eq!(written("rbf + logs(y, x)"), "logs(x, y) + rbf");
    assert_eq!(written("logs(b + 0.5) + rbf"), "logs(b + 0.5) + rbf");
}

#[test]
fn a_column_must_exist_and_be_named_once() {
    let refusal = |text: &str, data: &Data| Model::parse(text, data).unwrap_err().to_string();
    assert!(refusal("logs(z) + rbf", &positive()).contains("column"));
    assert!(refusal("logs(x, x) + rbf", &positive()).contains("x is given twice"));
    assert!(refusal("logs(t) + rbf", &dated()).contains("t holds dates"));
}

#[test]
fn a_value_with_no_logarithm_is_named_with_its_place() {
    let data = positive();
    let model = Model::parse("logs(b) + rbf", &data).unwrap();
    let refusal = model.rows(&data).err().unwrap().to_string();
    assert!(refusal.starts_with("b must be"), "{refusal}");
    assert!(refusal.contains("b = 0 at"), "{refusal}");
}
