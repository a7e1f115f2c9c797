//! Formulas in the columns' own units, and in logarithms.

use super::*;
use crate::error::Remedy;
use crate::numerics::data::Transform;
use crate::numerics::math::random::normals;
use crate::numerics::math::{Matrix, linalg, spaced};
use crate::numerics::tests::{assert_near, fit, value, warns};

/// The logarithms of x, and of a curve with this relative scatter.
fn in_logs(x: &[f64], scatter: f64, curve: impl Fn(f64) -> f64) -> Arc<Data> {
    let noise = normals(x.len(), 1, 3);
    let y = x
        .iter()
        .zip(&noise)
        .map(|(&x, z)| curve(x).ln() + scatter * z);
    let points = Points::from_fn(x.len(), 1, |row, _| x[row].ln());
    let mut data = Data::clone(&data_of(points, y.collect(), None));
    data.inputs[0].transform = Transform::Log;
    data.output.transform = Transform::Log;
    Arc::new(data)
}

#[test]
fn a_power_law_is_the_line_through_the_logarithms() {
    let data = in_logs(&spaced(0.01, 900.0, 40), 0.8, |x| 3e-7 * x.powf(2.5));
    let design = Matrix::from_fn(40, 2, |row, power| data.x[row].powi(power as i32));
    let inverse = linalg::pseudo_inverse(&linalg::gram(&design))
        .unwrap()
        .inverse;
    let line = inverse * design.transpose() * Matrix::from_column_slice(40, 1, &data.y);

    let curve = fit(&data, "curve(a*x^b)");
    let got = [value(&curve, "curve.a").ln(), value(&curve, "curve.b")];
    assert_near(&got, line.as_slice(), 1e-7, "ln a and b");
    assert!(!warns(&curve, "formula_in_logs"));
    for style in [Style::Fixed, Style::Free] {
        let again = fit(&data, &curve.leading_model().text(style));
        assert_near(
            &[again.log_evidence()],
            &[curve.log_evidence()],
            1e-9,
            "replay",
        );
    }
}

#[test]
fn values_and_slopes_are_on_the_models_scale() {
    let data = in_logs(&[1.0, 5.0, 30.0], 0.0, |x| x);
    let model = Model::parse("curve(1 + x^2*step(x - 5))", &data).unwrap();
    let formula = model.as_written().unwrap().mean.unwrap();
    assert_near(
        &formula.values(&data.x),
        &[0.0, 26f64.ln(), 901f64.ln()],
        1e-14,
        "values",
    );
    assert_near(
        &formula.slopes(&data.x, 0),
        &[0.0, 50.0 / 26.0, 1800.0 / 901.0],
        1e-14,
        "slopes",
    );
}

#[test]
fn a_start_where_the_formula_is_negative_is_no_obstacle() {
    let data = in_logs(&spaced(1.0, 10.0, 60), 0.1, |x| {
        50.0 * (-0.8 * x).exp() + 0.2
    });
    let from_truth = fit(&data, "a*exp(-k*x) + c, a~50, k~0.8, c~0.2").log_evidence();
    for text in ["a*exp(-k*x) + c", "a*exp(-k*x) + c, a~-1, k~2, c~-5"] {
        assert_near(
            &[fit(&data, text).log_evidence()],
            &[from_truth],
            1e-8,
            text,
        );
    }
}

#[test]
fn a_mean_in_logarithms_offers_its_curve() {
    let data = in_logs(&[1.0, 2.0, 3.0], 0.0, |x| x);
    let warnings = |text| {
        Model::parse(text, &data)
            .unwrap()
            .formula_warnings(&data.output)
    };
    let remedy = Remedy::UseModel("curve(a*x, a~2) + rbf".into());
    assert_eq!(
        warnings("mean(a*x, a~2) + rbf")[0].parts().remedies,
        [remedy]
    );
    assert!(warnings("mean(c) + rbf").is_empty());
}

#[test]
fn only_what_is_written_on_the_models_scale_changes_its_meaning_under_a_logarithm() {
    for text in ["rbf(length=2)", "curve(a*x, a~2)"] {
        assert!(parsed(text).means_the_same_of_log_y(), "{text}");
    }
    for text in ["mean(a*x)", "mean(0) + rbf", "curve(a*x) + noise(0.2)"] {
        assert!(!parsed(text).means_the_same_of_log_y(), "{text}");
    }
}

#[test]
fn an_infinite_bound_holds_only_the_other_side() {
    let data = wave(30, 1);
    let free = fit(&data, "curve(a*x) + rbf").log_evidence();
    let open = fit(&data, "curve(a*x, a~-9..inf) + rbf(length~0..inf)");
    assert_near(&[open.log_evidence()], &[free], 1e-4, "open bounds");
    assert_eq!(value(&fit(&data, "a*x, a~-inf..0"), "curve.a"), 0.0);
}
