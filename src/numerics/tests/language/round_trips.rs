//! Properties over random models: text and tree say the same, before and after any edit.

use super::*;
use crate::error::Result;
use crate::numerics::inference::starts::prepared;
use crate::numerics::kernel::FAMILIES;
use crate::numerics::likelihood::LIKELIHOODS;
use crate::numerics::model::{Part, Path, Piece, expand_ranges, parse_kernel};
use crate::numerics::param::{Arity, Descriptor};
use crate::numerics::term::Signature;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

type Text = BoxedStrategy<String>;

fn one_of(texts: &'static [&'static str]) -> Text {
    select(texts).prop_map(String::from).boxed()
}

/// An argument that suits this parameter on two inputs, or nothing.
fn argument(descriptor: &'static Descriptor) -> BoxedStrategy<Option<String>> {
    let rules: &[&str] = match descriptor.arity {
        _ if !descriptor.role.is_learnable() => &["=2", "=3"],
        Arity::PerInput => &["=3", "~", "~[3, 4.5]", "=[3, ~]", "=[~2.5..9, 7e20]"],
        Arity::One | Arity::PerKnot => &[
            "=2.125",
            "~",
            "~3",
            "~2.5..9",
            "~3~2.5..9~lognormal(3, 0.5)",
            "~normal(4, 1e-7)",
        ],
    };
    let named = one_of(rules).prop_map(|rule| format!("{}{rule}", descriptor.name));
    option::weighted(0.4, named).boxed()
}

fn term(signature: &'static Signature) -> Text {
    let arguments: Vec<_> = signature.params.iter().map(argument).collect();
    let call = |arguments: Vec<Option<String>>| {
        let arguments: Vec<String> = arguments.into_iter().flatten().collect();
        format!("{}({})", signature.names[0], arguments.join(", "))
    };
    arguments.prop_map(call).boxed()
}

fn any_term(signatures: Vec<&'static Signature>) -> Text {
    select(signatures).prop_flat_map(term).boxed()
}

fn kernel_text() -> Text {
    let plain = FAMILIES.iter().filter(|family| family.switch().is_none());
    let on_all = any_term(plain.map(|family| family.signature()).collect());
    let on_some = one_of(&["rbf(on=b)", "linear(on=[b, x])", "rq(2, shared=true)"]);
    let combined = |inner: Text| {
        let form = select(
            &[
                "A + B",
                "A * B",
                "(A) * (B)",
                "(A)^2",
                "changepoint(A, B, at~3)",
            ][..],
        );
        let fill = |(form, a, b): (&str, String, String)| form.replace('A', &a).replace('B', &b);
        (form, inner.clone(), inner).prop_map(fill)
    };
    let leaf = prop_oneof![4 => on_all, 1 => on_some];
    leaf.prop_recursive(3, 8, 2, combined).boxed()
}

fn mean_text() -> Text {
    one_of(&[
        "mean(-1.5)",
        "mean(c)",
        "mean(a*exp(-x/t) + b, t~2~1..9, a=3)",
    ])
}

fn likelihood_text() -> Text {
    any_term(
        LIKELIHOODS
            .iter()
            .map(|family| family.signature())
            .collect(),
    )
}

fn model_text() -> Text {
    let pieces = (
        option::of(likelihood_text()),
        kernel_text(),
        option::of(mean_text()),
    );
    let join = |(likelihood, kernel, mean)| {
        let pieces: [Option<String>; 3] = [likelihood, Some(kernel), mean];
        pieces.into_iter().flatten().collect::<Vec<_>>().join(" + ")
    };
    pieces.prop_map(join).boxed()
}

#[derive(Clone, Debug)]
enum Edit {
    Add(String),
    Multiply(Path, String),
    Replace(Path, String),
    Remove(Path),
    RemovePart(Part),
    Fix(Index, f64),
    Start(Index, f64),
    Omit(Index),
}

impl Edit {
    fn apply(&self, model: &Model) -> Result<Model> {
        let kernel = |text| parse_kernel(text, &model.inputs).unwrap();
        let ids: Vec<_> = model.indexed_params().map(|(id, _)| id).collect();
        match self {
            Self::Add(text) => model.with_piece(Piece::parse(text, &wave(9, 2)).unwrap()),
            Self::Multiply(path, text) => model.with_factor(path, kernel(text)),
            Self::Replace(path, text) => model.with_replacement(path, kernel(text)),
            Self::Remove(path) => model.without(path),
            Self::RemovePart(part) => model.without_part(*part),
            _ if ids.is_empty() => model.as_written(),
            Self::Fix(index, value) => model.with_fixed(*index.get(&ids), *value),
            Self::Start(index, value) => model.with_rule(*index.get(&ids), start(*value)),
            Self::Omit(index) => model.with_rule(*index.get(&ids), Written::default()),
        }
    }
}

fn edit() -> BoxedStrategy<Edit> {
    let descend = |(addend, children): (usize, Vec<usize>)| {
        let step = |path: Path, &child| path.child(child);
        children.iter().fold(Path::addend(addend), step)
    };
    let path = || (0..2usize, vec(0..2usize, 0..3)).prop_map(descend);
    let value = || (any::<Index>(), select(&[-1.0, 0.0, 3.0, 4.5][..]));
    prop_oneof![
        prop_oneof![kernel_text(), mean_text(), likelihood_text()].prop_map(Edit::Add),
        (path(), kernel_text()).prop_map(|(path, text)| Edit::Multiply(path, text)),
        (path(), kernel_text()).prop_map(|(path, text)| Edit::Replace(path, text)),
        path().prop_map(Edit::Remove),
        select(&[Part::Mean, Part::Addend(0), Part::Likelihood][..]).prop_map(Edit::RemovePart),
        value().prop_map(|(index, value)| Edit::Fix(index, value)),
        value().prop_map(|(index, value)| Edit::Start(index, value)),
        any::<Index>().prop_map(Edit::Omit),
    ]
    .boxed()
}

/// Valid text with a few characters cut, and tokens put in their place.
fn damaged_text() -> Text {
    let tokens = &[
        "",
        "",
        "(",
        ")",
        "[",
        "]",
        ",",
        "~",
        "=",
        "..",
        "+",
        "-",
        "*",
        "^",
        "\"",
        "'",
        " ",
        "é",
        "温",
        "1e999",
        "0",
        "1..3",
        "2d",
        "2020-01-31",
        "2020-01-31T10:",
        "on=",
        "shared=",
        "mean",
        "noise",
    ];
    let damage = |(text, cuts): (String, Vec<(Index, usize, String)>)| {
        let mut characters: Vec<char> = text.chars().collect();
        for (index, length, token) in cuts {
            let start = index.index(characters.len() + 1);
            let end = characters.len().min(start + length);
            characters.splice(start..end, token.chars());
        }
        String::from_iter(characters)
    };
    let cuts = vec((any::<Index>(), 0..4usize, one_of(tokens)), 1..3);
    (model_text(), cuts).prop_map(damage).boxed()
}

/// The tree and every field of every parameter.
fn in_full(model: &Model) -> String {
    let mean = model.mean.as_ref().map(|mean| (&mean.text, &mean.params));
    format!("{mean:?} {:?} {:?}", model.kernel, model.likelihood)
}

fn values(model: &Model) -> Vec<f64> {
    let of_terms = model.kernel.params().chain(&model.likelihood.params);
    of_terms.map(|param| param.value).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn written_text_parses_to_the_same_model(text in model_text()) {
        let model = parsed(&text);
        prop_assert_eq!(in_full(&parsed(&model.text(Style::Written))), in_full(&model));
        prop_assert_eq!(in_full(&model.as_written().unwrap()), in_full(&model));
    }

    #[test]
    fn fixed_and_free_text_keep_every_digit(text in model_text()) {
        let data = wave(9, 2);
        let model = prepared(&parsed(&text), &data);
        let fixed = parsed(&model.text(Style::Fixed));
        prop_assert_eq!(values(&fixed), values(&model));
        prop_assert_eq!(fixed.mean_at(&data.x), model.mean_at(&data.x));
        prop_assert_eq!(fixed.learned().count(), 0);
        let free = parsed(&model.text(Style::Free));
        prop_assert_eq!(values(&free), values(&model));
        prop_assert_eq!(learned_names(&free), learned_names(&model));
    }

    #[test]
    fn an_edited_model_is_the_one_that_its_text_parses_to(
        text in model_text(),
        edits in vec(edit(), 1..6),
        has_error_bars: bool,
    ) {
        let data = if has_error_bars { with_error_bars() } else { wave(9, 2) };
        let mut model = Model::parse(&text, &data).unwrap();
        for edit in edits {
            model = edit.apply(&model).unwrap_or(model);
            let reparsed = Model::parse(&model.text(Style::Written), &data).unwrap();
            prop_assert_eq!(in_full(&reparsed), in_full(&model));
        }
    }

    #[test]
    fn damaged_text_is_read_or_refused_at_a_column(text in damaged_text()) {
        let outcomes = [
            Model::parse(&text, &wave(9, 2)).err(),
            Model::parse(&text, &dated()).err(),
            expand_ranges(&text).err(),
        ];
        for error in outcomes.into_iter().flatten() {
            prop_assert!(error.to_string().starts_with("model text, column "), "{}", error);
        }
    }
}
