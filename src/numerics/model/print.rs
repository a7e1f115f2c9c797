//! From a [`Model`] to model text that parses back to it.

use super::definition::{Model, Part};
use super::formula::{CATEGORY_KEYWORD, Grouping, Scope, Symbol, Units, subscripted};
use super::logs::logs_text;
use super::scanner::quote_name;
use super::terms::default_inputs;
use super::trials::of_trials;
use crate::numerics::data::categories;
use crate::numerics::data::{Data, Logs};
use crate::numerics::kernel::Kernel;
use crate::numerics::param::{Param, Prior, Written};
use crate::numerics::term::{Declared, Term};
use crate::text::exact;

/// How much the text says of the parameters.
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
        let mut pieces = self.pieces(style);
        if pieces.is_empty() {
            pieces.push(self.level_text());
        }
        pieces.splice(..0, self.part_text(Part::Logs, style));
        pieces.join(" + ")
    }

    /// For rows that are made up in the place of `data`, with no logarithms of their own. The likelihood is left out
    /// where y is on its own scale, so that an sd in y's units can be added.
    pub fn text_to_simulate(&self, data: &Data) -> String {
        let mut model = self.clone();
        let inputs = self.inputs.iter().map(|input| input.transform).enumerate();
        model.logs = Logs {
            inputs: inputs
                .filter(|(_, transform)| !transform.is_linear())
                .collect(),
            output: (!self.output.is_linear()).then(|| data.output.name.clone()),
        };
        if self.seen_output().is_linear() {
            model.curve_text(Style::Fixed)
        } else {
            model.text(Style::Fixed)
        }
    }

    /// All but the likelihood. It is empty for noise alone, unless the style writes the level.
    pub fn curve_text(&self, style: Style) -> String {
        let of_curve = self
            .parts()
            .into_iter()
            .filter(|part| matches!(part, Part::Addend(_)));
        let parts = [Part::Logs, Part::Mean].into_iter().chain(of_curve);
        Vec::from_iter(parts.filter_map(|part| self.part_text(part, style))).join(" + ")
    }

    /// The text of the mean, of each addend and of the likelihood, where this style shows them.
    pub fn pieces(&self, style: Style) -> Vec<String> {
        let mut pieces = Vec::from_iter(self.mean_text(style));
        for addend in self.kernel.addends() {
            pieces.push(self.kernel_text(addend, style));
        }
        pieces.extend(self.likelihood_text(style));
        pieces
    }

    /// `None` if the model has no such part, or this style leaves it implied.
    pub fn part_text(&self, part: Part, style: Style) -> Option<String> {
        match part {
            Part::Logs => logs_text(&self.logs, &self.inputs),
            Part::Mean => self.mean_text(style),
            Part::Addend(index) => {
                let addend = self.kernel.addends().get(index)?;
                Some(self.kernel_text(addend, style))
            }
            Part::Likelihood => self.likelihood_text(style),
        }
    }

    fn level_text(&self) -> String {
        call(Units::Model.keyword(), &[exact(self.level)])
    }

    fn mean_text(&self, style: Style) -> Option<String> {
        let mean = match &self.mean {
            Some(mean) => mean,
            None if style == Style::Fixed => return Some(self.level_text()),
            None => return None,
        };
        let mut arguments = vec![mean.text.clone()];
        match &mean.grouping {
            Some(grouping) => {
                arguments.extend(self.scope_arguments(grouping));
                for symbol in &grouping.symbols {
                    let params = &mean.params[symbol.params.clone()];
                    arguments.extend(symbol_arguments(symbol, params, &grouping.labels, style));
                }
                arguments.extend(param_arguments(&grouping.spreads, style));
            }
            None => arguments.extend(param_arguments(&mean.params, style)),
        }
        Some(call(mean.units.keyword(), &arguments))
    }

    /// Such as `each=[a, b]`, and the category unless it is the first.
    fn scope_arguments(&self, grouping: &Grouping) -> Vec<String> {
        let mut arguments = Vec::new();
        for scope in Scope::ALL {
            let names: Vec<&str> = grouping.with_scope(scope).map(|it| &*it.name).collect();
            if let Some(keyword) = scope.keyword().filter(|_| !names.is_empty()) {
                arguments.push(format!("{keyword}=[{}]", names.join(", ")));
            }
        }
        if grouping.input != categories(&self.inputs).start {
            let name = quote_name(&self.inputs[grouping.input].name);
            arguments.push(format!("{CATEGORY_KEYWORD}={name}"));
        }
        arguments
    }

    fn likelihood_text(&self, style: Style) -> Option<String> {
        let is_omitted = |param: &Param| param.written.is_omitted();
        let is_implied =
            self.is_likelihood_implied && self.likelihood.params.iter().all(is_omitted);
        let stands_alone = self.mean.is_none() && self.kernel.is_zero();
        let stays_implied = style == Style::Written && is_implied && !stands_alone;
        if stays_implied || !self.likelihood.adds_scatter() {
            return None;
        }
        Some(
            match self
                .trials
                .as_ref()
                .filter(|_| self.likelihood.has_trials())
            {
                Some(trials) => of_trials(self.likelihood.name(), &trials.column),
                None => self.term_text(&self.likelihood, &[], style),
            },
        )
    }

    /// The text of a kernel on this model's inputs.
    pub fn kernel_text(&self, kernel: &Kernel, style: Style) -> String {
        let operand = |child: &Kernel| self.operand_text(kernel, child, style);
        let operands = |children: &[Kernel]| children.iter().map(operand).collect::<Vec<_>>();
        match kernel {
            Kernel::Term(term) => self.term_text(term, &[], style),
            Kernel::Sum(addends) => operands(addends).join(" + "),
            Kernel::Product(factors) => operands(factors).join(" * "),
            Kernel::Power(base, exponent) => format!("{}^{exponent}", operand(base)),
            Kernel::Change(term, sides) => self.term_text(term, &sides[..], style),
        }
    }

    fn operand_text(&self, parent: &Kernel, child: &Kernel, style: Style) -> String {
        let text = self.kernel_text(child, style);
        if is_bracketed(parent, child) {
            format!("({text})")
        } else {
            text
        }
    }

    fn term_text<F: Declared + ?Sized>(
        &self,
        term: &Term<F>,
        sides: &[Kernel],
        style: Style,
    ) -> String {
        let side_text = |side| self.kernel_text(side, style);
        let mut arguments: Vec<String> = sides.iter().map(side_text).collect();
        arguments.extend(param_arguments(&term.params, style));
        if term.inputs != default_inputs(term.family, &self.inputs) {
            arguments.push(self.on_argument(&term.inputs));
        }
        if term.shared {
            arguments.push("shared=true".into());
        }
        call(term.name(), &arguments)
    }

    fn on_argument(&self, on: &[usize]) -> String {
        let name = |&input: &usize| quote_name(&self.inputs[input].name);
        let names: Vec<String> = on.iter().map(name).collect();
        match &names[..] {
            [only] => format!("on={only}"),
            several => format!("on=[{}]", several.join(", ")),
        }
    }
}

/// Whether the text of `parent` puts `child` within round brackets.
pub fn is_bracketed(parent: &Kernel, child: &Kernel) -> bool {
    match parent {
        Kernel::Sum(_) | Kernel::Product(_) => matches!(child, Kernel::Sum(_)),
        Kernel::Power(..) => !matches!(child, Kernel::Term(_)),
        Kernel::Term(_) | Kernel::Change(..) => true,
    }
}

/// `name(a, b)`, or the bare name.
fn call(name: &str, arguments: &[String]) -> String {
    if arguments.is_empty() {
        name.into()
    } else {
        format!("{name}({})", arguments.join(", "))
    }
}

/// One argument for each name, unless the style leaves it out.
fn param_arguments(params: &[Param], style: Style) -> Vec<String> {
    let groups = params.chunk_by(|a, b| a.name == b.name);
    let argument = |group: &[Param]| argument(&group[0].name, group, style);
    groups.filter_map(argument).collect()
}

/// One argument if all of a symbol's values have the same rule, and otherwise one for each group, under its label.
fn symbol_arguments(
    symbol: &Symbol,
    params: &[Param],
    labels: &[String],
    style: Style,
) -> Vec<String> {
    let under = |name: &str, param| argument(name, std::slice::from_ref(param), style);
    let common = under(&symbol.name, &params[0]);
    if params
        .iter()
        .all(|param| under(&symbol.name, param) == common)
    {
        return Vec::from_iter(common);
    }
    let of_group = |(param, label)| under(&subscripted(&symbol.name, &quote_name(label)), param);
    let labels = labels.iter().map(String::as_str);
    params.iter().zip(labels).filter_map(of_group).collect()
}

/// The argument for parameters that share a name.
fn argument(name: &str, group: &[Param], style: Style) -> Option<String> {
    let first = group.first()?;
    let is_omitted = group.iter().all(|param| param.written.is_omitted());
    if is_omitted && matches!(style, Style::Written | Style::Outline) {
        return None;
    }
    // A count is a part of the structure. It is always a family's first parameter, so it needs no name.
    if first.role.is_count() {
        return Some(exact(first.value));
    }
    let rule_of = |param: &Param| match style {
        Style::Outline => None,
        Style::Fixed => Some(Written::fixed(param.value)),
        Style::Written => Some(param.explicit_rule()),
        Style::Free => Some(Written {
            value: Some(param.value),
            ..param.explicit_rule()
        }),
    };
    let rules: Vec<Written> = group.iter().map(rule_of).collect::<Option<_>>()?;
    Some(format!("{name}{}", assignment(&rules)))
}

/// What follows a name, in its shortest form: `=2`, `~2`, `~[1, 2]` or `=[1, ~2]`.
fn assignment(rules: &[Written]) -> String {
    let texts: Vec<String> = rules.iter().map(rule_text).collect();
    if texts.iter().all(|text| *text == texts[0]) {
        let sign = if rules[0].learn { "" } else { "=" };
        return format!("{sign}{}", texts[0]);
    }
    let has_clauses = |rule: &Written| rule.learn && *rule != Written::LEARNED;
    if rules.iter().all(has_clauses) {
        let clauses: Vec<String> = rules.iter().map(clauses_text).collect();
        return format!("~[{}]", clauses.join(", "));
    }
    format!("=[{}]", texts.join(", "))
}

fn rule_text(rule: &Written) -> String {
    let tilde = if rule.learn { "~" } else { "" };
    format!("{tilde}{}", clauses_text(rule))
}

/// The value, the bounds and the prior, as far as the rule has them.
fn clauses_text(rule: &Written) -> String {
    let mut clauses = Vec::from_iter(rule.value.map(exact));
    if let Some((low, high)) = rule.bounds {
        clauses.push(format!("{}..{}", exact(low), exact(high)));
    }
    clauses.extend(rule.prior.map(prior_text));
    clauses.join("~")
}

fn prior_text(prior: Prior) -> String {
    match prior {
        Prior::LogNormal { median, sd } => call("lognormal", &[exact(median), exact(sd)]),
        Prior::Normal { mean, sd } => call("normal", &[exact(mean), exact(sd)]),
    }
}
