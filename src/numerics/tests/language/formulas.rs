//! A formula's values, derivatives and linearity.

use super::*;
use crate::numerics::model::Formula;

fn formula(text: &str) -> Formula {
    let model = Model::parse(&format!("mean({text})"), &wave(9, 1));
    model.unwrap().mean.unwrap()
}

#[test]
fn operators_keep_the_usual_precedence() {
    let cases = [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("x - 1 - 1", 1.0),
        ("12/x/2", 2.0),
        ("2^-1*x", 1.5),
        ("1 - -x**2", 10.0),
        ("X*x, X=2", 6.0),
    ];
    let three = Points::from_element(1, 1, 3.0);
    for (text, want) in cases {
        assert_eq!(formula(text).values(&three), [want], "{text}");
    }
}

#[test]
fn the_jacobian_has_the_exact_derivative_for_each_learned_parameter() {
    let decay = formula("a*exp(-x/tau) + c + a^2*x^p, a~3, tau~2, c=5, p~1.5");
    // More rows than one block holds.
    let x = scattered(150, 1);
    let (values, jacobian) = decay.with_jacobian(&x);
    assert_eq!(values, decay.values(&x));
    assert_eq!(jacobian.shape(), (150, 3));
    for (row, &x) in x.iter().enumerate() {
        let fall = (-x / 2.0).exp();
        let rise = x.powf(1.5);
        let got = [0, 1, 2].map(|column| jacobian[(row, column)]);
        let want = [fall + 6.0 * rise, 0.75 * x * fall, 9.0 * rise * x.ln()];
        for (got, want) in got.into_iter().zip(want) {
            assert!((got / want - 1.0).abs() < 1e-13, "row {row}");
        }
        assert!((values[row] / (3.0 * fall + 5.0 + 9.0 * rise) - 1.0).abs() < 1e-13);
    }
}

#[test]
fn derivatives_are_finite_where_a_root_or_a_power_meets_zero() {
    let (_, jacobian) = formula("sqrt(a*x) + x^b + c").with_jacobian(&Points::zeros(1, 1));
    assert_eq!(jacobian.as_slice(), [0.0, 0.0, 1.0]);
}

#[test]
fn linearity_is_judged_in_the_chosen_parameters_together() {
    let cases: [(&str, &[usize], bool); 7] = [
        ("a*exp(-x/b) - c", &[0, 2], true),
        ("a*exp(-x/b) - c", &[1], false),
        ("a*b*x", &[1], true),
        ("a*b*x", &[0, 1], false),
        ("a*x/(b + x)", &[0], true),
        ("a*x/(b + x)", &[1], false),
        ("a^2*x", &[0], false),
    ];
    for (text, chosen, want) in cases {
        assert_eq!(formula(text).is_linear_in(chosen), want, "{text}");
    }
}

#[test]
fn a_learned_constant_takes_a_name_that_no_input_has() {
    let inputs = ["y0", "y0_ (m)"].map(Variable::named);
    let constant = Formula::constant(&inputs);
    assert_eq!(constant.text, "y0__");
    assert!(constant.params[0].learned && !constant.uses_inputs());
}

#[test]
fn slopes_are_exact() {
    let x = scattered(150, 1);
    let slopes = formula("a*x/(k + x), a=3, k~0.01").slopes(&x, 0);
    for (slope, x) in slopes.iter().zip(&x) {
        assert!((slope * (0.01 + x).powi(2) / 0.03 - 1.0).abs() < 1e-9);
    }
    assert_eq!(formula("c").slopes(&x, 0), [0.0; 150]);
}
