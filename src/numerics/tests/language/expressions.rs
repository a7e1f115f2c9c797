//! Functions of a model's parameters.

use super::*;
use crate::numerics::model::Expression;

fn example() -> Model {
    parsed("mean(sd*exp(-k*x), sd=3, k~0.5) + rbf(length~[2, 4], sd~5) + rbf(length=7, sd=1, on=b)")
}

#[test]
fn names_are_full_or_short_and_a_formulas_own_win() {
    let model = example();
    let cases = [
        ("ln(2)/k", 2f64.ln() / 0.5),
        ("mean.k²", 0.25),
        ("sd", 3.0),
        ("rbf.sd - rbf_2.length", -2.0),
        ("rbf.length[b]/length[x]", 2.0),
        ("max(k, cos(pi))", 0.5),
    ];
    for (text, want) in cases {
        let expression = Expression::parse(text, &model, &[], None).unwrap();
        assert_eq!(expression.value(&model), want, "{text}");
    }
}

#[test]
fn the_gradient_is_by_the_learned_values_through_earlier_expressions() {
    let model = example();
    let ratio = Expression::parse("sd/k", &model, &[], None).unwrap();
    let earlier = [("ratio", &ratio)];
    let whole = Expression::parse("ratio*ratio + 3*length[b]", &model, &earlier, None).unwrap();
    assert_eq!(whole.value(&model), 48.0);
    assert_eq!(
        whole.gradient(&model).as_slice(),
        [-144.0, 0.0, 3.0, 0.0, 0.0]
    );
    let names = ["mean.sd", "mean.k", "rbf.length[b]"];
    assert_eq!(
        whole.reads(),
        names.map(|name| model.find_param(name).unwrap())
    );
}

#[test]
fn a_name_that_is_no_parameter_is_explained() {
    let cases = [
        ("2*x", "'x' is an input"),
        ("kk", "did you mean k?"),
        ("curve.k", "did you mean mean.k?"),
        (
            "length",
            "write rbf.length[x] or rbf.length[b] or rbf_2.length",
        ),
        ("rbf.length[c]", "unknown parameter 'rbf.length[c]'"),
        ("k)", "formula, column 2"),
    ];
    for (text, want) in cases {
        let error = Expression::parse(text, &example(), &[], None)
            .unwrap_err()
            .to_string();
        assert!(error.contains(want), "{text}: {error}");
    }
}
