//! What text means, and how it is printed.

use super::*;
use crate::numerics::model::expand_ranges;

fn learned(text: &str) -> Vec<String> {
    learned_names(&parsed(text))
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
    assert_eq!(scales("cosine * rbf"), ["cosine.sd"]);
    assert!(scales("cosine(sd=2) * rbf").is_empty());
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
fn each_style_prints_its_share_of_the_values() {
    let mut model = parsed("se(length~[2, 1..5], sd~3)+Poly(2 ,on=b, sd=1)");
    model.level = 0.5;
    let poly = "poly(2, sd=1, origin=1, unit=1, on=b)";
    let cases = [
        (Style::Outline, "rbf + poly(2, on=b) + noise".to_owned()),
        (
            Style::Written,
            "rbf(length~[2, 1..5], sd~3) + poly(2, sd=1, on=b)".to_owned(),
        ),
        (
            Style::Free,
            format!("rbf(length~[2, 1~1..5], sd~3) + {poly} + noise(sd~1)"),
        ),
        (
            Style::Fixed,
            format!("mean(0.5) + rbf(length=[2, 1], sd=3) + {poly} + noise(sd=1)"),
        ),
    ];
    for (style, want) in cases {
        assert_eq!(model.text(style), want);
    }
}

#[test]
fn a_name_finds_its_parameter_and_a_wrong_name_finds_none() {
    let model = parsed("mean(a*x) + rbf(sd=2) + rbf(length=[3, ~4]) + varying(2)");
    let value = |name| Some(model.param(model.find_param(name)?)?.value);
    assert_eq!(value("rbf.sd"), Some(2.0));
    assert_eq!(value("rbf_2.length[b]"), Some(4.0));
    assert_eq!(value("rbf.lenght"), None);
    assert_eq!(value("rbf_3.sd"), None);
    let learned_index = |name| model.learned_index(model.find_param(name).unwrap());
    assert_eq!(learned_index("mean.a"), Some(0));
    assert_eq!(learned_index("rbf.sd"), None);
    assert_eq!(learned_index("varying.sd[2]"), Some(6));
    let (last, _) = model.indexed_params().last().unwrap();
    assert_eq!(model.param_name(last).unwrap(), "varying.to");
    assert!(parsed("noise").param(last).is_none());
}

#[test]
fn an_input_is_found_without_its_unit_and_printed_in_quotes() {
    let inputs = ["T", "t (s)", "say \"a\""].map(Variable::named);
    let data = Data::placeholder(inputs.to_vec(), scattered(5, 3)).unwrap();
    let model = Model::parse("rbf(on=t) + rq(on=['SAY \"A\"', T])", &data).unwrap();
    let want = r#"rbf(on="t (s)") + rq(on=["say ""a""", T])"#;
    assert_eq!(model.text(Style::Written), want);
    let again = Model::parse(want, &data).unwrap();
    assert_eq!(again.kernel.terms()[1].inputs, [2, 0]);
}

#[test]
fn dates_and_durations_are_seconds() {
    let text = "changepoint(const(1), rbf(1.5h, sd=1), at=1970-01-03, width=2d) + noise(1)";
    assert_eq!(
        model(text, &dated()).text(Style::Written),
        "changepoint(const(sd=1), rbf(length=5400, sd=1), at=172800, width=172800) + noise(sd=1)"
    );
    let bounded = model("linear(origin~1970-01-01T00:01..1970-01-02)", &dated());
    assert_eq!(bounded.text(Style::Written), "linear(origin~60..86400)");
    let formula = model("mean((t - 1970-01-02T01:00+01:00)/12h - 1)", &dated());
    let third_day = Points::from_element(1, 1, 259_200.0);
    assert_eq!(formula.mean_at(&third_day), [3.0]);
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
        ("rbf(1, length=2)", "column 8: length is given twice"),
        ("rbf(on=[b, B])", "column 12: B is given twice"),
        ("rbf(on='b)", "column 8: this quote is never closed"),
        ("rbf(shared=yes)", "shared must be true or false"),
        ("rbf(length=1..2)", "write length~LOW..HIGH for bounds"),
        ("rbf(length~9~1..2)", "starts outside its bounds"),
        ("rbf(length~normal(1, 0))", "must be greater than 0"),
        ("rbf(length=1e999)", "length is too large"),
        ("rbf^0", "a whole number from 1 to 64"),
        ("rbf + auto", "stands alone"),
        ("changepoint", "needs two terms"),
        ("varying(on=[x, b])", "varying works along one input"),
        ("mean(a*x, c=1)", "'c' is not a parameter of this formula"),
        ("mean(a*x, a=1, a~2)", "a takes one value, given once"),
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
    for text in ["poly(3..2)", "poly(0..40) + bumps(1..40)"] {
        let message = expand_ranges(text).unwrap_err().to_string();
        assert!(message.contains("at most 1,000 models"), "{message}");
    }
}
