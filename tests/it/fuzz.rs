//! Seeded fuzzing: any model text and any saved fit gives an error or a sound result, never a panic or a NaN.

use crate::harness::{Random, made_table};
use krige::{Fit, Method, ReadOptions, Study, Table};
use serde_json::{Value, json};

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

fn study() -> Study {
    let rows: Vec<String> = made_table(|x| x, |y| y)
        .lines()
        .take(9)
        .map(String::from)
        .collect();
    Study::new(
        Table::from_bytes("made", rows.join("\n").as_bytes(), &ReadOptions::default()).unwrap(),
    )
    .x(["x"])
}

/// It may refuse to predict or to draw, but what it gives holds no NaN.
fn is_sound(fit: &Fit) -> bool {
    let has_no_nan = |said: &krige::Prediction| {
        said.mean.is_finite()
            && said.sd_f >= 0.0
            && said.sd_y >= 0.0
            && said.lower_y <= said.upper_y
    };
    let predicts = fit
        .predict(&[[1.0], [4.5]], 0.95)
        .map_or(true, |said| said.iter().all(has_no_nan));
    let draws = fit
        .sample(&[[1.0], [4.5]], 2, 0)
        .map_or(true, |draws| draws.concat().iter().all(|y| y.is_finite()));
    predicts && draws && fit.log_evidence().is_finite()
}

fn mutated_text(text: &str, random: &mut Random) -> String {
    const PIECES: &str =
        "( ) [ ] , = ~ .. + * ^ - \" é ∞ \0 x on rbf mean noise 1y 2020-01-01 e . shared=true";
    const NUMBERS: [&str; 9] = [
        "0", "-1", "1e-300", "1e300", "1e999", "1e-12", "1e12", "2.5", "7",
    ];
    let mut letters: Vec<String> = text.chars().map(String::from).collect();
    let pieces: Vec<&str> = PIECES.split(' ').collect();
    for _ in 0..=random.below(2) {
        let digits: Vec<usize> = (0..letters.len())
            .filter(|&i| letters[i].parse::<u8>().is_ok())
            .collect();
        let place = random.below(letters.len());
        match random.below(4) {
            0 => letters[place].clear(),
            1 => letters[place] += pieces[random.below(pieces.len())],
            _ => {
                letters[digits[random.below(digits.len())]] =
                    NUMBERS[random.below(NUMBERS.len())].into()
            }
        }
    }
    letters.concat()
}

/// Tries each case, and lists all that panic or are unsound. Enough must open for the test to mean something.
fn survey(cases: impl Iterator<Item = String>, open: impl Fn(&str) -> krige::Result<Fit>) {
    let (mut faults, mut opened, mut refused) = (Vec::new(), 0, 0);
    for case in cases {
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            open(&case).map(|fit| is_sound(&fit))
        })) {
            Ok(Ok(true)) => opened += 1,
            Ok(Err(error)) if !error.to_string().is_empty() => refused += 1,
            _ => faults.push(case),
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(12)].join("\n")
    );
    assert!(
        opened > 100 && refused > 100,
        "{opened} opened and {refused} were refused"
    );
}

#[test]
fn any_model_text_is_refused_or_fits_and_prints_back() {
    let (study, mut random) = (study(), Random(6));
    let texts = (0..2500).map(|k| mutated_text(MODELS[k % MODELS.len()], &mut random));
    survey(texts, |text| {
        let fit = study.clone().model(text).fit()?;
        assert_eq!(
            study.clone().model(fit.model()).fit().unwrap().model(),
            fit.model()
        );
        Ok(fit)
    });
}

fn mutate_json(value: &mut Value, random: &mut Random) {
    let descend = random.below(8) > 0;
    match value {
        Value::Object(fields) if descend && !fields.is_empty() => {
            let place = random.below(fields.len());
            mutate_json(fields.values_mut().nth(place).unwrap(), random);
        }
        Value::Array(items) if descend && !items.is_empty() => {
            let place = random.below(items.len());
            match random.below(6) {
                0 => drop(items.remove(place)),
                1 => items.push(items[place].clone()),
                _ => mutate_json(&mut items[place], random),
            }
        }
        Value::String(text) if descend && text.contains('(') => *text = mutated_text(text, random),
        Value::Bool(truth) => *truth = !*truth,
        _ => {
            let odd = json!([
                null,
                0,
                -1,
                1e300,
                -1e300,
                1e-300,
                1e99,
                3,
                "ls",
                "map",
                "dense",
                "",
                [],
                [[]],
                {}
            ]);
            *value = odd[random.below(15)].clone();
        }
    }
}

#[test]
fn any_saved_fit_is_refused_or_predicts() {
    let studies = [
        study().model("rbf"),
        study()
            .yerr("e")
            .model("mean(a*x + b)")
            .method(Method::LeastSquares),
        study().model("poly(2) + student"),
    ];
    let mut seeds = studies
        .map(|study| serde_json::from_str::<Value>(&study.fit().unwrap().to_json()).unwrap());
    for seed in &mut seeds {
        seed.as_object_mut().unwrap().remove("report").unwrap();
    }
    let mut random = Random(7);
    let damaged = (0..3000).map(|k| {
        let mut saved = seeds[k % seeds.len()].clone();
        mutate_json(&mut saved, &mut random);
        saved.to_string()
    });
    survey(damaged, Fit::from_json);
}
