//! Parameters with a value for each group.

use super::{estimate, point};
use crate::numerics::control::Control;
use crate::numerics::data::{Data, InputKind, Slice, rows_by_group};
use crate::numerics::fit::Definition;
use crate::numerics::inference::objective::mean_with_jacobian;
use crate::numerics::model::{Model, Scope, Style};
use crate::numerics::predict::Contrast;
use crate::numerics::tests::{assert_near, fit, grouped, model, value, wave};
use std::sync::Arc;

const SATURATING: &str = "curve(vmax*x/(km + x), each=[vmax])";

fn enzyme() -> Arc<Data> {
    grouped(3, 12, 0.1, 1, |group, x| {
        (5.0 + group as f64) * x / (2.0 + x)
    })
}

#[test]
fn the_text_of_scopes_and_rules_reads_back() {
    let mut data = Data::clone(&enzyme());
    data.inputs[1].kind =
        InputKind::Category(["a]b", "1.10", "say \"hi\""].map(String::from).into());
    let text = r#"curve(a*x + b + c*x^2, each=[a], vary=[c], a["a]b"]~2, a["1.10"]=0, a["say ""hi"""]~2, c.spread~0.5)"#;
    let typed = "curve(a*x + b + c*x^2, a[1.10]=0, a~2, c.spread~0.5, vary=c, each=[a], on=unit)";
    for text_in in [text, typed] {
        assert_eq!(
            Model::parse(text_in, &data).unwrap().text(Style::Written),
            text
        );
    }
    let names = Model::parse(text, &data).unwrap().param_names();
    assert_eq!(names[1], "curve.a[1.10]");
    assert_eq!(
        names[3..],
        ["curve.b", "curve.c", "curve.c.spread", "noise.sd"]
    );
}

#[test]
fn the_keywords_are_still_names_of_parameters() {
    let text = "mean(each*x + vary + on*x^2, each=3, vary~1, on=2)";
    let model = Model::parse(text, &wave(10, 1)).unwrap();
    assert_eq!(model.text(Style::Written), text);
}

#[test]
fn slips_are_named() {
    let data = enzyme();
    let cases = [
        ("curve(a*x, each=[b])", "'b' is not a parameter"),
        ("curve(a*x, each=[a], vary=[a])", "listed twice"),
        ("curve(a*x, a[g0]=1)", "unless you write each=[a]"),
        ("curve(a*x, a.spread=1)", "unless you write vary=[a]"),
        ("curve(a*x, each=[a], a[g7]=1)", "unknown group 'g7'"),
        ("curve(a*x, each=[a], on=x)", "unknown category"),
        ("curve(a*x + unit)", "holds labels"),
    ];
    for (text, reason) in cases {
        let error = Model::parse(text, &data).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
    let error = Model::parse("curve(a*x, each=[a])", &wave(10, 1)).unwrap_err();
    assert!(error.to_string().contains("into groups"), "{error}");
    let many = grouped(301, 2, 0.1, 1, |_, x| x);
    let error = Model::parse("curve(a*x + b, each=[a, b])", &many).unwrap_err();
    assert!(error.to_string().contains("over the limit"), "{error}");
}

#[test]
fn a_change_of_scope_keeps_the_other_rules() {
    let data = enzyme();
    let mut model = Model::parse("curve(a*x + b, each=[b], b[g1]=0, a~0..5)", &data).unwrap();
    let texts = [
        (Scope::Each, "each=[a, b], a~0..5, b[g1]=0"),
        (Scope::Vary, "each=[b], vary=[a], a~0..5, b[g1]=0"),
        (Scope::Shared, "each=[b], a~0..5, b[g1]=0"),
    ];
    for (scope, arguments) in texts {
        model = model.with_scope("a", scope).unwrap();
        assert_eq!(
            model.text(Style::Written),
            format!("curve(a*x + b, {arguments})")
        );
    }
}

#[test]
fn the_jacobian_is_that_of_differences() {
    let data = enzyme();
    let model = model(
        "curve(a*x/(k + x) + a^2, each=[a, k], a[g0]~2, a[g1]=3, k[g2]~4)",
        &data,
    );
    let (_, jacobian) = mean_with_jacobian(&model, &data.x);
    for column in 0..model.learned_in_mean() {
        let [before, after] = [-1e-6, 1e-6].map(|step| {
            let mut moved = model.clone();
            let param = moved.learned_mut().nth(column).unwrap();
            param.value += step * param.scale;
            moved.mean_at(&data.x)
        });
        let differences: Vec<f64> = after
            .iter()
            .zip(before)
            .map(|(a, b)| (a - b) / 2e-6)
            .collect();
        assert_near(
            jacobian.column(column).as_slice(),
            &differences,
            1e-6,
            "Jacobian",
        );
    }
}

#[test]
fn with_nothing_shared_the_values_are_those_of_separate_fits() {
    let data = enzyme();
    let joint = fit(&data, "curve(vmax*x/(km + x), each=[vmax, km])");
    for (group, rows) in rows_by_group(&data.x, 1) {
        let alone = fit(
            &Arc::new(data.subset(&rows).measured()),
            "curve(vmax*x/(km + x))",
        );
        for name in ["curve.vmax", "curve.km"] {
            let own = value(&joint, &format!("{name}[g{group}]"));
            assert_near(&[own], &[value(&alone, name)], 1e-6, name);
        }
    }
}

/// The pooled curve is one low, wide hump, which is no start for any of them.
#[test]
fn peaks_far_apart_share_a_width() {
    let centre = |group: usize| 1.5 + 2.3 * group as f64;
    let peak = |group, x: f64| 3.0 * (-(x - centre(group)).powi(2) / 0.18).exp();
    let data = grouped(4, 60, 0.05, 2, peak);
    let fit = fit(&data, "curve(a*exp(-(x - c)^2/(2*w^2)), each=[c])");
    assert_near(&[value(&fit, "curve.w").abs()], &[0.3], 0.02, "width");
    for group in 0..4 {
        assert_near(
            &[value(&fit, &format!("curve.c[g{group}]"))],
            &[centre(group)],
            0.01,
            "centre",
        );
    }
}

#[test]
fn a_fit_repeats_from_its_text_and_has_no_curve_for_a_new_group() {
    let data = enzyme();
    let first = fit(&data, SATURATING);
    let again = fit(&data, &first.model());
    assert_near(
        &[again.log_evidence()],
        &[first.log_evidence()],
        1e-10,
        "evidence",
    );
    let error = first
        .predictor()
        .predict_at(&point(1.0, 3), 0.95)
        .unwrap_err();
    assert!(error.to_string().contains("'g0', 'g1'"), "{error}");
}

#[test]
fn derived_values_follow_the_groups() {
    let definitions = [
        "ratio = vmax/km",
        "twice = 2*ratio",
        "gain = ratio[g2]/ratio[g0]",
    ];
    let definitions = definitions.map(|text| Definition::parse(text).unwrap());
    let control = &Control::default();
    let fit = fit(&enzyme(), SATURATING).with_intervals(control).unwrap();
    let fit = fit.with_derived(&definitions, control).unwrap();
    let derived = |name: &str| {
        fit.derived()
            .iter()
            .find(|it| it.name == name)
            .unwrap()
            .value
            .unwrap()
    };
    let vmax = |label: &str| value(&fit, &format!("curve.vmax[{label}]"));
    let wanted = [
        2.0 * vmax("g1") / value(&fit, "curve.km"),
        vmax("g2") / vmax("g0"),
    ];
    assert_near(
        &[derived("twice[g1]"), derived("gain")],
        &wanted,
        1e-12,
        "derived",
    );
    assert_eq!(fit.derived().len(), 7);
    assert_eq!(fit.definitions(), definitions);

    let summary = &fit.group_summaries(1)[1];
    let names: Vec<&str> = summary.values.iter().map(|it| &*it.name).collect();
    assert_eq!(
        names,
        [
            "curve.vmax",
            "curve.km",
            "noise.sd",
            "ratio",
            "twice",
            "gain"
        ]
    );
    assert_eq!(summary.values[0].sd, estimate(&fit, "curve.vmax[g1]").sd);
}

#[test]
fn a_difference_of_curves_is_the_derived_value_that_it_equals() {
    let data = enzyme();
    let contrast = Contrast {
        category: 1,
        groups: [2, 0],
    };
    let slice = Slice::central(&data, 0);
    let joint = fit(&data, SATURATING);
    let answer = &joint
        .differences(contrast, &slice, &[4.0], 0.95)
        .unwrap()
        .answers[0];
    let derived = joint
        .derive("(vmax[g2] - vmax[g0])*4/(km + 4)", 0.95)
        .unwrap();
    let (_, derived) = &derived[0];
    let wanted = [derived.value, derived.sd.unwrap()];
    assert_near(
        &[answer.value, answer.sd.unwrap()],
        &wanted,
        1e-8,
        "difference",
    );

    let pooled = fit(&data, "curve(vmax*x/(km + x))");
    let error = pooled
        .differences(contrast, &slice, &[4.0], 0.95)
        .unwrap_err();
    assert!(
        error.to_string().contains("one curve for every 'unit'"),
        "{error}"
    );
}
