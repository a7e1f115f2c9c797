//! Formulas as people type and paste them, and their slips.

use super::*;

fn of_x(text: &str) -> Model {
    Model::parse(text, &wave(9, 1)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn notations_from_print_and_other_languages_have_their_values() {
    let cases = [
        ("2·x² − x×3⁻¹", 17.0),
        ("1e−1*x ÷ 3 – 0.1", 0.0),
        ("cos(π*x) + COS(PI()*x)", -2.0),
        ("exp[-{x - 3}] + √(x + 1) + |1 - x|", 5.0),
        ("x.^2./x.*2", 6.0),
        ("POWER(x, 2) + pow(2, x) + log2(x + 1) + Ln(1)", 19.0),
        ("min(x, 2) + pmax(x, 4) + step(x - 3) + step(2 - x)", 7.0),
        ("cosh(x)^2 - sinh(x)^2 + (arcsin(1/x) + acos(1/x))/pi", 1.5),
        ("y = α*x₀*x, α=2, x₀=−1", -6.0),
        ("f(x) = max*x + step, max=2, step=1", 7.0),
        ("=π*x + r², π=2, r²=1", 7.0),
    ];
    for (text, want) in cases {
        let model = of_x(text);
        let got = model.mean_at(&Points::from_element(1, 1, 3.0))[0];
        assert!((got - want).abs() < 1e-12, "{text}: {got}");
        let printed = model.text(Style::Written);
        assert_eq!(of_x(&printed).text(Style::Written), printed);
    }
}

#[test]
fn a_formula_alone_is_a_curve() {
    let cases = [
        ("a*exp(-k*x) + c", "curve(a*exp(-k*x) + c)"),
        ("y ~ a*x^b, b~2", "curve(a*x^b, b~2)"),
        ("y(x) = 1e+3*(x - mean)", "curve(1e+3*(x - mean))"),
        ("y = c", "curve(c)"),
        ("a*x, a~0..inf", "curve(a*x, a~0..inf)"),
        (
            "curve(y = a*x, a~-∞..0) + rbf",
            "curve(a*x, a~-inf..0) + rbf",
        ),
    ];
    for (text, want) in cases {
        assert_eq!(of_x(text).text(Style::Written), want);
    }
}

#[test]
fn a_slip_that_cannot_be_read_is_explained() {
    let cases = [
        ("a*np.exp(-x)", "leave out 'np.', and write exp alone"),
        ("a + 2x", "as in 2*x"),
        ("a x", "as in a*x"),
        ("a(x + 1)", "as in a*(…)"),
        ("(x - a)(x - b)", "as in (x - a)*("),
        ("a*sin x", "as in sin(x)"),
        ("a*sin²(x)", "as in sin(x)^2"),
        ("a*LOG(x)", "write ln or log10"),
        ("a*log(x, 10)", "log takes 1 argument"),
        ("a*(x > 3)", "step(x - 3)"),
        (
            "a*x + c + rbf(2) + noise",
            "write curve(a*x + c) + rbf(2) + noise",
        ),
        ("rbf + a*exp(-x)", "write curve(a*exp(-x)) + rbf"),
        ("y = rbf", "only a formula has a left side"),
        ("a*x + rbff", "unknown term 'rbff'; did you mean rbf?"),
        ("rbff(on=x)", "unknown term 'rbff'"),
        ("rbff*periodc", "unknown term 'rbff'"),
        ("rbf(lenght=2, on=x)", "did you mean length?"),
        ("a*exp(-t/tau)", "names no input"),
        ("a + k*t", "names no input"),
        (
            "ln(y) = a + b*x",
            "the left side must be the y column alone",
        ),
        ("y ~ x", "use the term linear"),
        ("a*x, a=inf", "expected a number"),
        ("rbf(length~-inf..0)", "greater than 0"),
    ];
    for (text, want) in cases {
        let error = Model::parse(text, &wave(9, 1)).unwrap_err().to_string();
        assert!(error.contains(want), "{text}: {error}");
    }
}

#[test]
fn a_parameter_that_was_probably_meant_as_something_else_is_named() {
    let cases: [(&[&str], &str, Option<&str>); 13] = [
        (&["t"], "a*e^(-k*t)", Some("write exp(…)")),
        (&["t"], "a*exp^(-k*t)", Some("write exp(…)")),
        (&["t"], "sin(2*Pi*t)", Some("write pi")),
        (&["t"], "a*x^2 + b*X", Some("write t")),
        (&["t"], "a*t^2 + bt", Some("write b*t")),
        (&["time"], "a*time + Time^2", Some("write time")),
        (&["t", "u"], "a*T + b*u", Some("write t")),
        (&["t", "u"], "a*x + b*u", Some("write t or u")),
        (
            &["t", "flow (l/s)"],
            "a*t + flwo",
            Some("write \"flow (l/s)\""),
        ),
        (&["t"], "a*sin(2*pi*(t - t0)/T)", None),
        (&["t"], "min + (max - min)*step*(1 - e^2)*t/dt + e", None),
        (&["t"], "a*e^(-k*t), e=2", None),
        (&["temp"], "a*(temp - temp0)", None),
    ];
    for (names, text, want) in cases {
        let inputs = names.iter().map(|name| Variable::named(name)).collect();
        let data = Data::placeholder(inputs, scattered(5, names.len())).unwrap();
        let warnings = Model::parse(text, &data)
            .unwrap()
            .formula_warnings(&data.output);
        assert_eq!(warnings.len(), usize::from(want.is_some()), "{text}");
        for (warning, want) in warnings.iter().zip(want) {
            assert_eq!(warning.code, "suspect_name");
            assert!(warning.message.ends_with(want), "{}", warning.message);
        }
    }
}

#[test]
fn dates_and_durations_are_shown_as_such() {
    let cases = [
        ("a*exp(-(t - p)^2/(2*q^2))", ["86400", "1970-01-02", "1d"]),
        ("a/(1 + exp(p*(q - t)))", ["86400", "86400", "1970-01-02"]),
        ("a*exp(-(t - 2020-01-01)/p) + q", ["86400", "1d", "86400"]),
        // Here q is in hours, which cannot be known.
        ("a*sin((t - p)/3600/q)", ["86400", "1970-01-02", "86400"]),
    ];
    for (text, want) in cases {
        let model = Model::parse(text, &dated()).unwrap().as_written().unwrap();
        let params = &model.mean.as_ref().unwrap().params;
        let shown: Vec<String> = params
            .iter()
            .map(|it| it.show(86_400.0, &model.inputs, 5))
            .collect();
        assert_eq!(shown, want, "{text}");
    }
}

#[test]
fn a_typed_rule_may_end_the_text() {
    let model = of_x("a*x");
    let id = model.find_param("curve.a").unwrap();
    assert_eq!(model.parse_rule(id, "~1682").unwrap(), start(1682.0));
    assert_eq!(model.parse_rule(id, "~").unwrap(), Written::LEARNED);
    let bounds = model.parse_rule(id, "0..inf").unwrap().bounds;
    assert_eq!(bounds, Some((0.0, f64::INFINITY)));
}
