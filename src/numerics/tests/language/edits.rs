//! Edits of the tree.

use super::*;
use crate::error::{Cause, Result};
use crate::numerics::kernel::Kernel;
use crate::numerics::model::{Part, Path, Piece, parse_kernel};

fn kernel(text: &str) -> Kernel {
    parse_kernel(text, &wave(9, 2).inputs).unwrap()
}

fn written(edited: Result<Model>) -> String {
    edited.unwrap().text(Style::Written)
}

fn refusal(edited: Result<Model>) -> String {
    let error = edited.unwrap_err();
    assert_eq!(error.cause(), Cause::Usage);
    error.to_string()
}

#[test]
fn a_node_is_multiplied_or_replaced_where_it_stands() {
    let model = parsed("rbf + linear * rq");
    let rq = Path::addend(1).child(1);
    let sum = || kernel("const + dot");
    let cases = [
        (model.with_addend(sum()), "rbf + linear * rq + const + dot"),
        (
            model.with_factor(&Path::addend(0), sum()),
            "rbf * (const + dot) + linear * rq",
        ),
        (
            model.with_factor(&rq, kernel("dot")),
            "rbf + linear * rq * dot",
        ),
        (
            model.with_replacement(&rq, sum()),
            "rbf + linear * (const + dot)",
        ),
        (
            model.with_replacement(&Path::addend(0), sum()),
            "const + dot + linear * rq",
        ),
    ];
    for (edited, want) in cases {
        assert_eq!(written(edited), want);
    }
    let nowhere = refusal(model.without(&rq.child(0)));
    assert_eq!(nowhere, "the model has no such term");
}

#[test]
fn the_tree_closes_up_around_a_removed_node() {
    let first = Path::addend(0);
    let cases = [
        ("rbf * rq + dot", first.child(0), "rq + dot"),
        (
            "rbf * (rq + const) + dot",
            first.child(0),
            "rq + const + dot",
        ),
        ("changepoint(rbf, rq)", first.child(1), "rbf"),
        ("rbf^2 + dot", first.child(0), "dot"),
        ("rbf + student", first.clone(), "student"),
        ("rbf", first.clone(), "noise"),
    ];
    for (text, path, want) in cases {
        assert_eq!(written(parsed(text).without(&path)), want);
    }
}

#[test]
fn a_product_passes_its_scale_on() {
    let model = parsed("rbf(1) * rq(1, alpha=1) + noise(1)");
    assert_eq!(learned_names(&model), ["rbf.sd"]);
    let shorter = model.without(&Path::addend(0).child(0)).unwrap();
    assert_eq!(learned_names(&shorter), ["rq.sd"]);
    let held = model.with_fixed(model.find_param("rbf.sd").unwrap(), 2.0);
    assert_eq!(learned_names(&held.unwrap()), ["rq.sd"]);
}

#[test]
fn the_mean_and_the_likelihood_are_set_and_cleared() {
    let mut model = parsed("rbf");
    assert_eq!(model.parts(), [Part::Addend(0), Part::Likelihood]);
    assert_eq!(model.part_text(Part::Likelihood, Style::Written), None);
    for text in ["varying", "mean(a)", "rq", "mean(c*b)", "student(dof=4)"] {
        let piece = Piece::parse(text, &wave(9, 2)).unwrap();
        model = model.with_piece(piece).unwrap();
    }
    let without = |part| written(model.without_part(part));
    assert_eq!(without(Part::Mean), "rbf + rq + student(dof=4)");
    assert_eq!(without(Part::Addend(0)), "mean(c*b) + rq + student(dof=4)");
    assert_eq!(without(Part::Likelihood), "mean(c*b) + rbf + rq");
}

#[test]
fn beside_error_bars_no_noise_is_implied_unless_nothing_else_is_left() {
    let model = Model::parse("rbf + noise", &with_error_bars()).unwrap();
    let bare = model.without_part(Part::Likelihood).unwrap();
    assert_eq!(bare.text(Style::Outline), "rbf");
    assert_eq!(written(bare.without_part(Part::Addend(0))), "noise");
}

#[test]
fn a_parameter_takes_only_the_rules_that_its_text_could_give() {
    let model = parsed("rbf(length~1..5) + varying(2, sd=[1, 2])");
    let id = |name| model.find_param(name).unwrap();
    let length = id("rbf.length[b]");
    let knots = id("varying.knots");
    assert_eq!(
        written(model.with_rule(length, start(2.0))),
        "rbf(length~[1..5, 2]) + varying(2, sd=[1, 2])"
    );
    assert_eq!(
        written(model.with_fixed(knots, 3.0)),
        "rbf(length~1..5) + varying(3, sd=[1, 2, 2])"
    );
    let outside = Written {
        bounds: Some((1.0, 5.0)),
        ..start(9.0)
    };
    let refusals = [
        (
            model.with_rule(length, outside),
            "rbf.length[b] starts outside",
        ),
        (model.with_fixed(length, 0.0), "greater than 0, not 0"),
        (model.with_fixed(length, f64::NAN), "a finite number"),
        (model.with_rule(knots, start(3.0)), "cannot be learned"),
        (model.with_fixed(knots, 1e18), "a whole number from 2 to 50"),
        (parsed("noise").with_fixed(knots, 3.0), "no such parameter"),
    ];
    for (edited, want) in refusals {
        let message = refusal(edited);
        assert!(message.contains(want), "{message}");
    }
}

#[test]
fn a_rule_is_read_with_or_without_its_tilde() {
    let model = Model::parse("rbf", &dated()).unwrap();
    let edited = |name, text| {
        let id = model.find_param(name).unwrap();
        model.with_rule(id, model.parse_rule(id, text)?)
    };
    let cases = [
        ("2", "rbf(length=2)"),
        ("~", "rbf(length~)"),
        ("~1min", "rbf(length~60)"),
        ("1..5", "rbf(length~1..5)"),
        ("lognormal(2, .5)", "rbf(length~lognormal(2, 0.5))"),
    ];
    for (text, want) in cases {
        assert_eq!(written(edited("rbf.length", text)), want);
    }
    assert!(refusal(edited("rbf.sd", "2d")).contains("takes a plain number"));
    assert!(refusal(edited("rbf.sd", "2, 3")).contains("but found ','"));
}

#[test]
fn values_are_carried_over_only_when_asked() {
    let mut fitted = parsed("rbf(shared=true) + noise(0.5)");
    for param in fitted.learned_mut() {
        param.value = 7.0;
    }
    let grown = |model: Model| written(model.with_addend(kernel("dot")));
    let rest = "shared=true) + dot + noise(sd=0.5)";
    assert_eq!(grown(fitted.clone()), format!("rbf({rest}"));
    assert_eq!(
        grown(fitted.started()),
        format!("rbf(length~7, sd~7, {rest}")
    );
    assert_eq!(grown(fitted.fixed()), format!("rbf(length=7, sd=7, {rest}"));
}

#[test]
fn edits_keep_to_the_parsers_limits() {
    let longest = parsed(&vec!["const"; 255].join(" + "));
    assert!(refusal(longest.with_addend(kernel("rq"))).contains("256 terms"));
    let deepest = parsed(&format!(
        "{}rq{}",
        "dot * (rq + ".repeat(64),
        ")".repeat(64)
    ));
    let squared = Kernel::Power(Box::new(deepest.kernel.clone()), 2);
    assert!(refusal(deepest.with_kernel(squared)).contains("64 brackets"));
    let cubic = parsed("poly");
    let degree = cubic.find_param("poly.degree").unwrap();
    assert!(refusal(cubic.with_fixed(degree, 100.0)).contains("5,000 weights"));
    let narrow = Model::parse("rbf", &dated()).unwrap();
    assert!(refusal(narrow.with_addend(kernel("rq"))).contains("unknown input"));
    assert!(refusal(narrow.with_mean(parsed("mean(b)").mean)).contains("unknown input"));
}
