//! Any model text and any saved fit gives an error or a sound result, never a panic or a NaN.

use crate::harness::made_table;
use krige::{Fit, Method, Prediction, ReadOptions, Study, Table};
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use std::cell::Cell;

const CASES: u32 = 1500;
/// So many cases must open, and so many be refused, for a run to mean something.
const FEWEST_OF_EACH: u32 = CASES / 20;

const MODELS: [&str; 9] = [
    "rbf(length=3, sd=1) + noise(0.1)",
    "mean(a*exp(-x/tau) + c, tau=9) + matern32(4, sd=1) + student(0.1, dof=4)",
    "poly(2, sd=1, origin=0, unit=9) + noise(sd~0.1~0.01..1)",
    "(const(1) + dot(1, sd=0.1))^2 * periodic(7, length=1, sd=1, on=x) + noise(1)",
    "changepoint(linear(1), rq(2, alpha=1, sd=1), at=4, width=1) + noise(0.1)",
    "bumps(3, width=2, sd=1) + varying(2, sd=[0.1, 0.2])",
    "matern12(length~lognormal(2, 0.5), sd=1) + noise(0)",
    "mean(sqrt(x) - log(b*x)^2/3, b~1) + noise(2)",
    "mean(4) + linear(sd=0.5, origin=2) + noise(0.3)",
];

const TOKENS: &str =
    "( ) [ ] , = ~ .. + * ^ - \" é ∞ \0 x on rbf mean noise 1y 2020-01-01 e . shared=true";
const NUMBERS: [&str; 9] = [
    "0", "-1", "1e-300", "1e300", "1e999", "1e-12", "1e12", "2.5", "7",
];
const POINTS: [[f64; 1]; 2] = [[1.0], [4.5]];

/// Eight rows.
fn study() -> Study {
    let text = made_table(|x| x, |y| y);
    let lines: Vec<&str> = text.lines().take(9).collect();
    let table = Table::from_bytes("made", lines.join("\n").as_bytes(), &ReadOptions::default());
    Study::new(table.unwrap()).x(["x"])
}

/// It may refuse to predict or to draw, but what it gives holds no NaN.
fn assert_sound(fit: &Fit) {
    assert!(fit.log_evidence().is_finite());
    for prediction in fit.predict(&POINTS, 0.95).unwrap_or_default() {
        let Prediction {
            mean,
            sd_f,
            sd_y,
            lower_y,
            upper_y,
            ..
        } = prediction;
        assert!(mean.is_finite() && sd_f >= 0.0 && sd_y >= 0.0 && lower_y <= upper_y);
    }
    let draws = fit.sample(&POINTS, 2, 0).unwrap_or_default();
    assert!(draws.concat().iter().all(|y| y.is_finite()));
}

/// A case that panics or is unsound is shrunk, and shown.
fn survey(cases: impl Strategy<Value = String>, open: impl Fn(&str) -> krige::Result<Fit>) {
    let mut runner = TestRunner::new(Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    });
    let opened = Cell::new(0);
    let outcome = runner.run(&cases, |case| {
        match open(&case) {
            Ok(fit) => {
                assert_sound(&fit);
                opened.set(opened.get() + 1);
            }
            Err(error) => assert!(!error.to_string().is_empty()),
        }
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
    let opened = opened.get();
    assert!(
        (FEWEST_OF_EACH..CASES - FEWEST_OF_EACH).contains(&opened),
        "{opened} opened"
    );
}

#[derive(Clone, Debug)]
enum TextEdit {
    Delete(Index),
    Insert(Index, &'static str),
    ReplaceDigit(Index, &'static str),
}

fn text_edits() -> impl Strategy<Value = Vec<TextEdit>> {
    let token = select(TOKENS.split(' ').collect::<Vec<_>>());
    let number = select(&NUMBERS[..]);
    let edit = prop_oneof![
        1 => any::<Index>().prop_map(TextEdit::Delete),
        1 => (any::<Index>(), token).prop_map(|(at, token)| TextEdit::Insert(at, token)),
        2 => (any::<Index>(), number).prop_map(|(at, number)| TextEdit::ReplaceDigit(at, number)),
    ];
    vec(edit, 1..=2)
}

fn edited_text(text: &str, edits: &[TextEdit]) -> String {
    let mut letters: Vec<String> = text.chars().map(String::from).collect();
    let is_digit = |index: &usize| letters[*index].parse::<u8>().is_ok();
    let digits: Vec<usize> = (0..letters.len()).filter(is_digit).collect();
    for edit in edits {
        match edit {
            TextEdit::Delete(at) => at.get_mut(&mut letters).clear(),
            TextEdit::Insert(at, token) => at.get_mut(&mut letters).push_str(token),
            TextEdit::ReplaceDigit(..) if digits.is_empty() => {}
            TextEdit::ReplaceDigit(at, number) => letters[*at.get(&digits)] = number.to_string(),
        }
    }
    letters.concat()
}

#[test]
fn any_model_text_is_refused_or_fits_and_prints_back() {
    let study = study();
    let texts =
        (select(&MODELS[..]), text_edits()).prop_map(|(text, edits)| edited_text(text, &edits));
    survey(texts, |text| {
        let fit = study.clone().model(text).fit()?;
        let again = study.clone().model(fit.model()).fit().unwrap();
        assert_eq!(again.model(), fit.model());
        Ok(fit)
    });
}

/// What is done to the value that a path leads to.
#[derive(Clone, Debug)]
enum JsonEdit {
    Replace(Value),
    /// A list loses its last item.
    Shorten,
    /// A list repeats its last item.
    Lengthen,
    /// A model's text is edited.
    Reword(Vec<TextEdit>),
}

fn json_edit() -> impl Strategy<Value = JsonEdit> {
    let numbers = [0.0, -1.0, 1e300, -1e300, 1e-300, 1e99].map(Value::from);
    let others = json!([
        null,
        true,
        false,
        0,
        3,
        "ls",
        "map",
        "dense",
        "",
        [],
        [[]],
        {}
    ]);
    let odd_values = [&numbers[..], others.as_array().unwrap()].concat();
    prop_oneof![
        6 => select(odd_values).prop_map(JsonEdit::Replace),
        1 => Just(JsonEdit::Shorten),
        1 => Just(JsonEdit::Lengthen),
        2 => text_edits().prop_map(JsonEdit::Reword),
    ]
}

/// Goes down as far as the path and the value allow.
fn edit_json(value: &mut Value, path: &[Index], edit: &JsonEdit) {
    match (value, path, edit) {
        (Value::Object(fields), [step, rest @ ..], _) if !fields.is_empty() => {
            let index = step.index(fields.len());
            edit_json(fields.values_mut().nth(index).unwrap(), rest, edit);
        }
        (Value::Array(items), _, JsonEdit::Shorten) => {
            items.truncate(items.len().saturating_sub(1));
        }
        (Value::Array(items), _, JsonEdit::Lengthen) => items.extend(items.last().cloned()),
        (Value::Array(items), [step, rest @ ..], _) if !items.is_empty() => {
            edit_json(step.get_mut(items), rest, edit);
        }
        (Value::String(text), _, JsonEdit::Reword(edits)) if !text.is_empty() => {
            *text = edited_text(text, edits);
        }
        (value, _, JsonEdit::Replace(odd)) => *value = odd.clone(),
        (value, ..) => *value = Value::Null,
    }
}

/// Without its report, which is never read.
fn saved(study: Study) -> Value {
    let mut saved: Value = serde_json::from_str(&study.fit().unwrap().to_json()).unwrap();
    saved.as_object_mut().unwrap().remove("report").unwrap();
    saved
}

#[test]
fn any_saved_fit_is_refused_or_predicts() {
    let formula = study().yerr("e").model("mean(a*x + b)");
    let fits = vec![
        saved(study().model("rbf")),
        saved(formula.method(Method::LeastSquares)),
        saved(study().model("poly(2) + student")),
    ];
    let damage = (select(fits), vec(any::<Index>(), 1..8), json_edit());
    let damaged = damage.prop_map(|(mut saved, path, edit)| {
        edit_json(&mut saved, &path, &edit);
        saved.to_string()
    });
    survey(damaged, Fit::from_json);
}
