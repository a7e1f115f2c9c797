//! From a [`Model`] to model text.

use super::Model;
use super::scanner::quote_name;
use crate::numerics::data::continuous;
use crate::numerics::kernel::Kernel;
use crate::numerics::likelihood::Likelihood;
use crate::numerics::param::{Param, Prior, Role, Written};
use crate::numerics::term::{Declared, Term};
use crate::text::exact;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Every value fixed, at full precision.
    Fixed,
    /// Every value at full precision, with `~` on the learned ones.
    Free,
    /// Only what was written.
    Written,
    /// The terms without their values, for people.
    Outline,
}

impl Model {
    pub fn text(&self, style: Style) -> String {
        let pieces = self.pieces(style);
        if pieces.is_empty() {
            format!("mean({})", exact(self.level))
        } else {
            pieces.join(" + ")
        }
    }

    /// The text of the mean, of each addend and of the noise, where this style shows them.
    pub fn pieces(&self, style: Style) -> Vec<String> {
        let addends = self
            .kernel
            .addends()
            .iter()
            .map(|addend| self.kernel_text(addend, style));
        self.mean_text(style)
            .into_iter()
            .chain(addends)
            .chain(self.noise_text(style))
            .collect()
    }

    pub fn mean_text(&self, style: Style) -> Option<String> {
        let Some(mean) = &self.mean else {
            return (style == Style::Fixed).then(|| format!("mean({})", exact(self.level)));
        };
        let arguments = mean
            .params
            .chunks(1)
            .filter_map(|param| argument(param, style));
        Some(format!(
            "mean({})",
            std::iter::once(mean.text.clone())
                .chain(arguments)
                .collect::<Vec<_>>()
                .join(", ")
        ))
    }

    pub fn noise_text(&self, style: Style) -> Option<String> {
        let is_implied =
            |term: &&Likelihood| self.noise_implied && term.params[0].written.is_omitted();
        let unwritten = style == Style::Written && (self.mean.is_some() || !self.kernel.is_zero());
        Some(&self.likelihood)
            .filter(|likelihood| likelihood.adds_scatter())
            .filter(|term| !(unwritten && is_implied(term)))
            .map(|term| self.term_text(term, &[], style))
    }

    /// The text of a part of this model's kernel.
    pub fn kernel_text(&self, kernel: &Kernel, style: Style) -> String {
        let bracketed = |inner: &Kernel, bare: bool| {
            if bare {
                self.kernel_text(inner, style)
            } else {
                format!("({})", self.kernel_text(inner, style))
            }
        };
        let joined = |parts: &[Kernel], symbol: &str| {
            parts
                .iter()
                .map(|part| bracketed(part, !matches!(part, Kernel::Sum(_))))
                .collect::<Vec<_>>()
                .join(symbol)
        };
        match kernel {
            Kernel::Term(term) => self.term_text(term, &[], style),
            Kernel::Sum(addends) => joined(addends, " + "),
            Kernel::Product(factors) => joined(factors, " * "),
            Kernel::Power(base, power) => format!(
                "{}^{power}",
                bracketed(base, matches!(**base, Kernel::Term(_)))
            ),
            Kernel::Change(term, sides) => self.term_text(term, &sides[..], style),
        }
    }

    fn term_text<F: Declared + ?Sized>(
        &self,
        term: &Term<F>,
        sides: &[Kernel],
        style: Style,
    ) -> String {
        let mut arguments: Vec<String> = sides
            .iter()
            .map(|side| self.kernel_text(side, style))
            .collect();
        arguments.extend(
            term.params
                .chunk_by(|a, b| a.name == b.name)
                .filter_map(|group| argument(group, style)),
        );
        let all = if !term.family.is_along_one_input() {
            continuous(&self.inputs).len()
        } else {
            1
        };
        if !term.inputs.iter().copied().eq(0..all) {
            let names: Vec<String> = term
                .inputs
                .iter()
                .map(|&input| quote_name(&self.inputs[input].name))
                .collect();
            arguments.push(if names.len() == 1 {
                format!("on={}", names[0])
            } else {
                format!("on=[{}]", names.join(", "))
            });
        }
        if term.shared {
            arguments.push("shared=true".into());
        }
        if arguments.is_empty() {
            term.name().into()
        } else {
            format!("{}({})", term.name(), arguments.join(", "))
        }
    }
}

/// One argument for the parameters that share a name, unless the style leaves it out.
fn argument(group: &[Param], style: Style) -> Option<String> {
    let (name, omitted) = (
        &group[0].name,
        group.iter().all(|param| param.written.is_omitted()),
    );
    match style {
        Style::Written | Style::Outline if omitted => return None,
        _ if matches!(group[0].role, Role::Count { .. }) => return Some(exact(group[0].value)),
        Style::Outline => return None,
        _ => {}
    }
    let rules: Vec<String> = group.iter().map(|param| rule(param, style)).collect();
    Some(match &rules[0] {
        first if rules.iter().all(|rule| rule == first) => {
            format!(
                "{name}{}{first}",
                if first.starts_with('~') { "" } else { "=" }
            )
        }
        _ if rules
            .iter()
            .all(|rule| rule.starts_with('~') && rule.len() > 1) =>
        {
            format!(
                "{name}~[{}]",
                rules
                    .iter()
                    .map(|rule| &rule[1..])
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        _ => format!("{name}=[{}]", rules.join(", ")),
    })
}

fn rule(param: &Param, style: Style) -> String {
    if style == Style::Fixed || !param.learned {
        return exact(param.value);
    }
    let Written {
        value,
        bounds,
        prior,
        ..
    } = param.written;
    let start = if style == Style::Free {
        Some(param.value)
    } else {
        value
    };
    let prior = prior.map(|prior| match prior {
        Prior::LogNormal { median, sd } => format!("lognormal({}, {})", exact(median), exact(sd)),
        Prior::Normal { mean, sd } => format!("normal({}, {})", exact(mean), exact(sd)),
    });
    let parts = [
        start.map(exact),
        bounds.map(|(low, high)| format!("{}..{}", exact(low), exact(high))),
        prior,
    ];
    format!(
        "~{}",
        parts.into_iter().flatten().collect::<Vec<_>>().join("~")
    )
}
