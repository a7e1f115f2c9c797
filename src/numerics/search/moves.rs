//! The neighbours of a model in the space of structures (after Duvenaud et al. 2013 and Lloyd et al. 2014).
//!
//! A neighbour is model text in which the parent's values are starts and the new values are open.

use crate::numerics::data::Data;
use crate::numerics::kernel::{self, Kernel, Term};
use crate::numerics::model::{Model, Style, quote_name};
use crate::numerics::param::{Role, Written};
use crate::text::exact;

const RADIAL: [&str; 5] = ["rbf", "matern52", "matern32", "matern12", "rq"];
const MOST_ADDENDS: usize = 8;
const MOST_FACTORS: usize = 4;

/// The same for models that differ only in their values or in the order of their terms.
pub fn structure(model: &Model) -> String {
    fn sorted(model: &Model, kernel: &Kernel) -> Kernel {
        let mut kernel = kernel.clone();
        kernel
            .split_mut()
            .1
            .iter_mut()
            .for_each(|child| *child = sorted(model, child));
        if let Kernel::Sum(children) | Kernel::Product(children) = &mut kernel {
            children.sort_by_cached_key(|child| model.kernel_text(child, Style::Outline));
        }
        kernel
    }
    Model {
        kernel: sorted(model, &model.kernel),
        ..model.clone()
    }
    .text(Style::Outline)
}

struct Editor<'a> {
    model: &'a Model,
    data: &'a Data,
}

/// `parent` has its learned values written as starts.
pub fn neighbours(parent: &Model, data: &Data) -> Vec<String> {
    let editor = Editor {
        model: parent,
        data,
    };
    let addends: Vec<String> = parent
        .kernel
        .addends()
        .iter()
        .map(|addend| editor.text(addend))
        .collect();
    let mut kernels: Vec<Vec<String>> = Vec::new();
    for (k, addend) in parent.kernel.addends().iter().enumerate() {
        let replacements = editor
            .simplifications(addend)
            .into_iter()
            .chain(editor.elaborations(addend));
        kernels.push([&addends[..k], &addends[k + 1..]].concat());
        kernels.extend(replacements.map(|new| [&addends[..k], &[new], &addends[k + 1..]].concat()));
    }
    if addends.len() < MOST_ADDENDS {
        kernels.extend(
            editor
                .new_addends()
                .into_iter()
                .map(|new| [&addends[..], &[new]].concat()),
        );
    }
    if addends.len() > 1 && data.inputs.len() == 1 && !editor.has(&parent.kernel, "changepoint") {
        kernels.push(vec![format!("changepoint({0}, {0})", addends.join(" + "))]);
    }
    let noise = parent.noise_text(Style::Free);
    let whole = |kernel: Vec<String>| {
        let mean = parent
            .mean_text(Style::Written)
            .filter(|_| kernel.is_empty());
        mean.into_iter()
            .chain(kernel)
            .chain(noise.clone())
            .collect::<Vec<_>>()
            .join(" + ")
    };
    kernels
        .into_iter()
        .map(whole)
        .filter(|text| !text.is_empty())
        .collect()
}

fn is_radial(term: &Term) -> bool {
    RADIAL.contains(&term.name())
}

impl Editor<'_> {
    fn text(&self, kernel: &Kernel) -> String {
        self.model.kernel_text(kernel, Style::Written)
    }

    fn has(&self, kernel: &Kernel, name: &str) -> bool {
        kernel.terms().iter().any(|term| term.name() == name)
    }

    /// `term(arguments, on=input)` for each input.
    fn on_each(&self, term: &str, arguments: impl Fn(usize) -> Vec<String>) -> Vec<String> {
        let on = |j: usize| {
            [
                arguments(j),
                vec![format!("on={}", quote_name(&self.data.inputs[j].name))],
            ]
            .concat()
            .join(", ")
        };
        (0..self.data.inputs.len())
            .map(|j| format!("{term}({})", on(j)))
            .collect()
    }

    fn new_addends(&self) -> Vec<String> {
        let mut texts: Vec<String> = vec!["rbf".into(), "matern32".into()];
        if self.data.inputs.len() == 1 {
            texts.extend(
                [
                    "periodic",
                    "periodic * rbf",
                    "rq",
                    "matern12",
                    "changepoint(const, const)",
                ]
                .map(String::from),
            );
        } else {
            texts.extend(
                ["rbf", "periodic", "linear"]
                    .iter()
                    .flat_map(|term| self.on_each(term, |_| Vec::new())),
            );
        }
        let present = |name: &str| {
            self.model
                .kernel
                .addends()
                .iter()
                .any(|addend| matches!(addend, Kernel::Term(term) if term.name() == name))
        };
        texts.extend(
            ["linear", "const"]
                .into_iter()
                .filter(|name| !present(name))
                .map(String::from),
        );
        texts
    }

    /// One more factor, or a change in the addend's behaviour.
    fn elaborations(&self, addend: &Kernel) -> Vec<String> {
        let (text, one_input) = (self.text(addend), self.data.inputs.len() == 1);
        // A line of about unit size leaves the product's own scale as it was.
        let mut factors = self.on_each("linear", |j| {
            vec![
                format!("sd={}", exact(self.data.extents[j].range().recip())),
                "origin~".into(),
            ]
        });
        if one_input {
            factors.push("periodic".into());
        }
        let smoothed = |j: usize| {
            addend
                .factors()
                .iter()
                .any(|factor| matches!(factor, Kernel::Term(term) if is_radial(term) && term.inputs.contains(&j)))
        };
        for term in if one_input {
            &["rbf", "matern32"][..]
        } else {
            &["rbf"]
        } {
            factors.extend(
                self.on_each(term, |_| Vec::new())
                    .into_iter()
                    .enumerate()
                    .filter(|(j, _)| !smoothed(*j))
                    .map(|pair| pair.1),
            );
        }
        let mut texts: Vec<String> = factors
            .iter()
            .filter(|_| addend.factors().len() < MOST_FACTORS)
            .map(|factor| format!("{text} * {factor}"))
            .collect();
        if one_input && !self.has(addend, "changepoint") {
            texts.extend([
                format!("changepoint({text}, {text})"),
                format!("changepoint({text}, const)"),
                format!("changepoint(const, {text})"),
            ]);
        }
        texts
    }

    /// One factor, side or input fewer, or one term exchanged for another.
    fn simplifications(&self, addend: &Kernel) -> Vec<String> {
        let mut kernels = Vec::new();
        for k in (0..addend.factors().len()).filter(|_| addend.factors().len() > 1) {
            let mut rest =
                Kernel::product([&addend.factors()[..k], &addend.factors()[k + 1..]].concat());
            // The scale may have gone with the factor.
            let scales = rest
                .terms_mut()
                .into_iter()
                .flat_map(|term| &mut term.params)
                .filter(|param| matches!(param.role, Role::Scale));
            scales.for_each(|sd| sd.written = Written::default());
            kernels.push(rest);
        }
        if let Kernel::Change(_, sides) = addend {
            kernels.extend(sides.iter().cloned());
        }
        for (place, term) in addend.terms().into_iter().enumerate() {
            for replacement in self.variants(term) {
                let mut changed = addend.clone();
                *changed.terms_mut()[place] = replacement;
                kernels.push(changed);
            }
        }
        let mut texts: Vec<String> = kernels.iter().map(|kernel| self.text(kernel)).collect();
        if let Kernel::Term(term) = addend
            && is_radial(term)
        {
            let apart = self
                .on_each(term.name(), |_| Vec::new())
                .into_iter()
                .enumerate()
                .filter(|(j, _)| term.inputs.contains(j));
            texts.push(if term.inputs.len() > 1 {
                apart.map(|pair| pair.1).collect::<Vec<_>>().join(" + ")
            } else {
                "linear".into()
            });
        }
        texts
    }

    fn variants(&self, term: &Term) -> Vec<Term> {
        let mut variants = Vec::new();
        for family in RADIAL
            .iter()
            .filter(|name| is_radial(term) && **name != term.name())
            .filter_map(|name| kernel::family(name))
        {
            let params = term.params.iter().filter(|param| {
                family
                    .signature
                    .params
                    .iter()
                    .any(|known| known.name == param.name)
            });
            variants.push(Term {
                family,
                params: params.cloned().collect(),
                ..term.clone()
            });
        }
        if is_radial(term) && term.inputs.len() == 1 {
            variants.extend(kernel::family("const").map(|family| Term {
                family,
                params: term.all("sd").to_vec(),
                ..term.clone()
            }));
        }
        for &input in term.inputs.iter().filter(|_| term.inputs.len() > 1) {
            let mut fewer = term.clone();
            fewer.inputs.retain(|&other| other != input);
            fewer.params.retain(|param| param.input != Some(input));
            variants.push(fewer);
        }
        variants
    }
}
