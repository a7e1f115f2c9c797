//! The model language.

use super::*;
use crate::numerics::data::InputKind;
use crate::numerics::model::{Style, expand_ranges};

fn learned(text: &str) -> Vec<String> {
    let model = model(text, &wave(9, 2));
    model
        .param_names()
        .into_iter()
        .zip(model.params())
        .filter(|(_, param)| param.learned)
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn a_product_has_one_scale() {
    let scales = |text: &str| {
        learned(text)
            .into_iter()
            .filter(|name| name.ends_with(".sd") && name != "noise.sd")
            .collect::<Vec<_>>()
    };
    assert_eq!(scales("rbf * periodic"), ["rbf.sd"]);
    assert_eq!(scales("rbf(sd=2) * periodic * rq"), ["periodic.sd"]);
    assert_eq!(scales("rbf * periodic(sd~2)"), ["periodic.sd"]);
    assert_eq!(scales("periodic * (rbf + rbf)"), ["rbf.sd", "rbf_2.sd"]);
}

#[test]
fn lengths_are_one_for_each_input_unless_shared() {
    assert_eq!(
        learned("RBF(sd=1) + noise(1)"),
        ["rbf.length[x]", "rbf.length[b]"]
    );
    assert_eq!(learned("se(sd=1, shared=true) + white(1)"), ["rbf.length"]);
    assert_eq!(
        learned("rbf(length=[1, ~2~1..3], sd=1) + linear(1, on=B) + noise(1)"),
        ["rbf.length[b]"]
    );
}

#[test]
fn formulas_keep_the_usual_precedence() {
    let (data, at) = (wave(9, 1), Points::from_element(1, 1, 3.0));
    let cases = [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("x - 1 - 1", 1.0),
        ("12/x/2", 2.0),
        ("2^-1*x", 1.5),
        ("1 - -x**2", 10.0),
        ("X*x, X=2", 6.0),
    ];
    for (formula, want) in cases {
        assert_eq!(
            model(&format!("mean({formula})"), &data).mean_at(&at),
            [want],
            "{formula}"
        );
    }
}

#[test]
fn dates_and_durations_are_seconds() {
    let dated = Data::placeholder(
        vec![Variable {
            kind: InputKind::time_if(true),
            ..Variable::named("t")
        }],
        scattered(5, 1),
    )
    .unwrap();
    let text = model(
        "changepoint(const(1), rbf(1.5h, sd=1), at=1970-01-03, width=2d) + noise(1)",
        &dated,
    )
    .text(Style::Written);
    assert_eq!(
        text,
        "changepoint(const(sd=1), rbf(length=5400, sd=1), at=172800, width=172800) + noise(sd=1)"
    );
    let formula = model("mean((t - 1970-01-02T01:00+01:00)/12h - 1)", &dated);
    assert_eq!(
        formula.mean_at(&Points::from_element(1, 1, 259_200.0)),
        [3.0]
    );
}

#[test]
fn errors_name_the_cause_and_its_column() {
    let many = vec!["rbf"; 257].join("+");
    let cases = [
        (
            "rbf + mattern32",
            "column 7: unknown term 'mattern32'; did you mean matern32?",
        ),
        (
            "rbf(lenght=2)",
            "column 5: unknown rbf parameter 'lenght'; did you mean length?",
        ),
        ("rbf(length=-1)", "rbf.length must be greater than 0"),
        ("rbf(length~3..2)", "lower bound first"),
        ("rbf(length=[1, 2, 3])", "takes 2 values here, not 3"),
        ("rbf(2d)", "takes a plain number"),
        ("rbf(on=q)", "unknown input 'q'"),
        ("rbf * noise", "column 7: noise can only be added"),
        ("noise + student", "at most one mean and one noise"),
        ("rbf +", "column 6: expected a term"),
        ("poly(100)", "limit of 5,000 weights"),
        ("poly(degree~2)", "cannot be learned"),
        ("student(dof=2)", "greater than 2"),
        ("mean(a*exp(-t/tau))", "in terms of x, b"),
        ("mean(epx(x))", "unknown function 'epx'"),
        (&many, "limit of 256 terms"),
        (&format!("mean({}x)", "-".repeat(9999)), "limit of 64"),
    ];
    for (text, want) in cases {
        let message = Model::parse(text, &wave(9, 2)).unwrap_err().to_string();
        assert!(message.contains(want), "{message}");
    }
}

#[test]
fn ranges_of_counts_expand_and_bounds_do_not() {
    let expanded = expand_ranges("poly(1..2, sd~1..5) + bumps(count=3..4)").unwrap();
    assert_eq!(expanded.len(), 4);
    assert_eq!(expanded[2], "poly(2, sd~1..5) + bumps(count=3)");
}
