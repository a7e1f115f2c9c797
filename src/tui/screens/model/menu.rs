//! The menu of terms and formulas, from the tables of the families.

use crate::numerics::kernel::{FAMILIES, GROUP};
use crate::numerics::likelihood::LIKELIHOODS;
use crate::numerics::model::{AUTO_MODEL, READY_FORMULAS};
use crate::numerics::term::Signature;
use crate::tui::context::Context;

/// What an entry stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offer<'a> {
    Keep,
    Auto,
    /// A whole model, in the model language.
    Model(&'a str),
    /// A kernel, a likelihood or a typed formula, in the model language.
    Term(&'a str),
    /// A formula with a name, which is in terms of x.
    Formula(&'a str),
    OwnFormula,
}

pub struct Entry<'a> {
    pub name: &'a str,
    pub summary: &'a str,
    pub about: &'a str,
    pub offer: Offer<'a>,
}

impl<'a> Entry<'a> {
    pub fn is_formula(&self) -> bool {
        matches!(self.offer, Offer::Formula(_) | Offer::OwnFormula)
    }

    fn of_family(signature: &Signature) -> Self {
        Self {
            name: signature.names[0],
            summary: signature.summary,
            about: signature.about,
            offer: Offer::Term(signature.example),
        }
    }

    fn of_formula(name: &'a str, text: &'a str) -> Self {
        let inside_brackets = text
            .split_once('(')
            .and_then(|(_, rest)| rest.strip_suffix(')'));
        Self {
            name,
            summary: inside_brackets.unwrap_or(text),
            about: text,
            offer: Offer::Formula(text),
        }
    }
}

pub fn menu(context: &Context) -> Vec<Entry<'_>> {
    let own = &context.formulas;
    let mut menu = vec![
        Entry {
            name: "as it is",
            summary: "keep the model above",
            about: "↑↓ previews a term, Enter uses it. S searches for the best model.",
            offer: Offer::Keep,
        },
        Entry {
            name: AUTO_MODEL,
            summary: "let the evidence choose",
            about: "Tries a constant, a line, smooth, rough and seasonal curves.",
            offer: Offer::Auto,
        },
    ];
    let offers = context
        .settings()
        .example()
        .map(|example| example.preset.offers);
    menu.extend(
        offers
            .unwrap_or_default()
            .iter()
            .map(|&(name, text)| Entry {
                name,
                summary: text,
                about: text,
                offer: Offer::Model(text),
            }),
    );
    menu.extend(
        FAMILIES
            .iter()
            .map(|family| Entry::of_family(family.signature())),
    );
    menu.push(Entry::of_family(GROUP.signature()));
    menu.push(Entry {
        name: "group * rbf",
        summary: "a curve for each group",
        about: "Added to a common curve, it is each group's smooth departure from that.",
        offer: Offer::Term("group * rbf"),
    });
    menu.extend(
        LIKELIHOODS
            .iter()
            .map(|family| Entry::of_family(family.signature())),
    );
    menu.extend(
        READY_FORMULAS
            .iter()
            .map(|(name, text)| Entry::of_formula(name, text)),
    );
    menu.extend(
        own.named
            .iter()
            .map(|(name, text)| Entry::of_formula(name, text)),
    );
    menu.push(Entry {
        name: "your own formula…",
        summary: "",
        about: "Any function of the inputs; other names are parameters to fit.",
        offer: Offer::OwnFormula,
    });
    menu
}

/// The kernel that stands in where one is needed and none has been chosen: the first of the menu.
pub fn usual_kernel() -> &'static str {
    FAMILIES[0].signature().example
}
