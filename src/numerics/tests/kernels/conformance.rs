//! Every family in the table, and trees of them, against every check. A new family needs nothing here.

use super::claims;
use super::samples::{lone, nudged, parsed, variables};
use crate::numerics::kernel::{FAMILIES, Kernel, Use, offers};
use crate::numerics::model::{Style, parse_kernel};
use crate::numerics::tests::{model, wave};

pub(super) const TREES: [&str; 7] = [
    "(rbf + matern32) * periodic * linear",
    "dot^2 + (rq + const)^3",
    "rbf(shared=true) + periodic(shared=true) + linear(shared=true) + bumps(4, shared=true)",
    "changepoint(rbf * periodic, const + matern12, at=4) + rbf(length=2)",
    "changepoint(rq, bumps(3))",
    "matern52 * periodic(on=x)",
    "(matern12 + linear) * matern52 + matern32^2",
];

#[track_caller]
fn assert_conforms(kernel: &Kernel, inputs: usize, what: &str) {
    let broken = claims::broken(kernel, inputs);
    assert!(
        broken.is_empty(),
        "{what} on {inputs} inputs broke {broken:?}"
    );
}

#[test]
fn every_family_keeps_its_claims() {
    for &family in FAMILIES {
        let name = family.signature().names[0];
        assert_conforms(&lone(family, 3), 3, name);
        let kernel = lone(family, 1);
        assert_conforms(&kernel, 1, name);
        for learned in 0..kernel.learned() {
            for step in [-0.7, 0.7] {
                let what = format!("{name} with parameter {learned} moved by {step}");
                assert_conforms(&nudged(&kernel, learned, step), 1, &what);
            }
        }
    }
}

#[test]
fn every_family_keeps_them_with_any_one_parameter_fixed() {
    for &family in FAMILIES {
        let kernel = lone(family, 2);
        for index in 0..kernel.params().count() {
            let mut kernel = kernel.clone();
            kernel.terms_mut()[0].params[index].learned = false;
            assert_conforms(&kernel, 2, family.signature().names[0]);
        }
    }
}

#[test]
fn every_family_keeps_them_on_a_later_input_alone() {
    for family in FAMILIES.iter().filter(|family| family.switch().is_none()) {
        let text = format!("{}(on=c)", family.signature().names[0]);
        assert_conforms(&parsed(&text, 3), 3, &text);
    }
}

#[test]
fn trees_keep_the_claims_that_follow_from_their_terms() {
    let weights = "poly(2) + bumps(1) + dot + linear(sd=2)";
    for text in TREES.into_iter().chain([weights]) {
        for inputs in [1, 3] {
            assert_conforms(&parsed(text, inputs), inputs, text);
        }
    }
}

#[test]
fn pinned_terms_keep_them_on_both_sides_of_the_origin() {
    let texts = [
        "brownian(origin=5)",
        "trend(origin=5)",
        "trend(length~0.2, origin=2.9)",
        "trend(length~300, origin=12)",
        "brownian(origin=2.9) * cosine * matern32",
        "brownian(origin=5)^2 + trend(origin=5) * matern12",
    ];
    for text in texts {
        assert_conforms(&parsed(text, 1), 1, text);
    }
}

#[test]
fn every_family_prints_as_it_parses_and_explains_itself() {
    let data = wave(20, 3);
    let examples = FAMILIES.iter().map(|family| family.signature().example);
    for text in examples.chain(TREES) {
        let first = model(text, &data);
        for style in [Style::Fixed, Style::Free, Style::Written] {
            let printed = first.text(style);
            assert_eq!(model(&printed, &data).text(style), printed);
        }
        let again = model(&first.text(Style::Free), &data);
        assert_eq!(again.unconstrained(), first.unconstrained(), "{text}");
        assert!(
            first.params().all(|param| param.about.ends_with('.')),
            "{text}"
        );
        assert!(first.kernel.describe(&data).starts_with("a "), "{text}");
    }
}

#[test]
fn no_two_families_share_a_name() {
    let mut names: Vec<_> = FAMILIES
        .iter()
        .flat_map(|family| family.signature().names)
        .collect();
    let count = names.len();
    names.sort();
    names.dedup();
    assert_eq!(names.len(), count);
}

#[test]
fn every_offer_parses_and_holds_its_family() {
    for usage in [Use::Addend, Use::Factor, Use::Compare] {
        for inputs in [1, 2] {
            for offer in offers(usage, inputs == 1) {
                let kernel = parse_kernel(offer.text, &variables(inputs)).unwrap();
                let terms = kernel.terms();
                assert!(terms.iter().any(|term| term.is(offer.family)), "{offer:?}");
                assert!(!offer.per_input || terms.len() == 1, "{offer:?}");
            }
        }
    }
}
