//! What follows a formula's expression: the scopes of its parameters, and their rules.
//!
//! ```text
//! argument = ("each" | "vary") "=" names | "on" "=" CATEGORY | target rules
//! names    = NAME | "[" NAME {"," NAME} "]"
//! target   = NAME ["[" LABEL "]" | ".spread"]
//! ```
//!
//! A rule never begins with a name, so `each`, `vary` and `on` can be the names of parameters too.

use super::definition::{Formula, formula_param};
use super::grouping::{SPREAD_SUFFIX, Scope, Symbol, spread_param};
use crate::error::{Error, Message, Remedy, Result, Setting};
use crate::numerics::data::{Variable, categories};
use crate::numerics::model::argument::{Argument, expect_assignment};
use crate::numerics::model::literal::find_input;
use crate::numerics::model::scanner::Scanner;
use crate::numerics::param::{Param, Role, Written};
use crate::text::{Case, composed};

/// Names the category, where there are several.
pub const CATEGORY_KEYWORD: &str = "on";

/// Which of a symbol's values a rule is for.
#[derive(PartialEq)]
enum Target {
    Whole,
    Group(String),
    Spread,
}

struct Rule {
    symbol: usize,
    target: Target,
    argument: Argument,
}

struct Arguments<'a> {
    /// With every parameter shared.
    formula: &'a Formula,
    inputs: &'a [Variable],
    scopes: Vec<Scope>,
    category: Option<usize>,
    rules: Vec<Rule>,
}

/// Reads each `, argument` that comes next, and gives the formula as they make it.
pub fn read_arguments(
    scanner: &mut Scanner,
    formula: &Formula,
    inputs: &[Variable],
) -> Result<Formula> {
    let mut arguments = Arguments {
        formula,
        inputs,
        scopes: vec![Scope::Shared; formula.params.len()],
        category: None,
        rules: Vec::new(),
    };
    while scanner.eat(",") {
        arguments.read(scanner)?;
    }
    let mut formula = arguments.scoped()?;
    // A rule for one group overrules that for all of them, wherever it stands.
    arguments.rules.sort_by_key(|it| it.target != Target::Whole);
    for rule in &arguments.rules {
        rule.apply(&mut formula, scanner)?;
    }
    Ok(formula)
}

impl Arguments<'_> {
    fn read(&mut self, scanner: &mut Scanner) -> Result<()> {
        let offset = scanner.offset();
        let word = scanner.expect_word("a parameter's name")?;
        if assigns_a_name(scanner) {
            let is_named = |scope: &Scope| scope.keyword() == Some(word);
            if let Some(scope) = Scope::ALL.into_iter().find(is_named) {
                return self.read_scope(scanner, scope);
            }
            if word == CATEGORY_KEYWORD {
                return self.read_category(scanner);
            }
        }
        self.read_rule(scanner, word, offset)
    }

    fn read_scope(&mut self, scanner: &mut Scanner, scope: Scope) -> Result<()> {
        scanner.expect("=")?;
        let is_list = scanner.eat("[");
        loop {
            let offset = scanner.offset();
            let name = scanner.expect_word("a parameter's name")?;
            let symbol = self.symbol(name, scanner, offset)?;
            if self.scopes[symbol] != Scope::Shared {
                return Err(scanner.error(offset, format!("{name} is listed twice")));
            }
            self.scopes[symbol] = scope;
            if !is_list {
                return Ok(());
            }
            if !scanner.eat(",") {
                return scanner.expect("]");
            }
        }
    }

    fn read_category(&mut self, scanner: &mut Scanner) -> Result<()> {
        scanner.expect("=")?;
        let offset = scanner.offset();
        let name = scanner.name();
        let name = name.ok_or_else(|| scanner.unexpected("the name of a category"))?;
        let known = categories(self.inputs);
        let input = find_input(self.inputs, &name, Case::Insensitive);
        self.category = input.filter(|input| known.contains(input));
        if self.category.is_none() {
            let names: Vec<&str> = known.map(|input| &*self.inputs[input].name).collect();
            return Err(scanner.unknown(offset, "category", &name, &names));
        }
        Ok(())
    }

    /// Such as `b~2`, `b[plain]=0` or `b.spread~1`, after the name.
    fn read_rule(&mut self, scanner: &mut Scanner, name: &str, offset: usize) -> Result<()> {
        let symbol = self.symbol(name, scanner, offset)?;
        let target = read_target(scanner)?;
        expect_assignment(scanner)?;
        let role = match target {
            Target::Spread => Role::Spread,
            Target::Whole | Target::Group(_) => Role::Free,
        };
        let suffix = (target == Target::Spread).then_some(SPREAD_SUFFIX);
        let name = format!("{name}{}", suffix.unwrap_or_default());
        let argument = Argument::read(scanner, &name, offset)?;
        let is_same = |rule: &Rule| rule.symbol == symbol && rule.target == target;
        if argument.rules.len() > 1 || self.rules.iter().any(is_same) {
            let message = format!("{name} takes one value, given once");
            return Err(scanner.error(offset, message));
        }
        let has_times = self.inputs.iter().any(Variable::is_time);
        argument.check(scanner, self.formula.units.keyword(), role, has_times)?;
        self.rules.push(Rule {
            symbol,
            target,
            argument,
        });
        Ok(())
    }

    fn symbol(&self, name: &str, scanner: &Scanner, offset: usize) -> Result<usize> {
        let found = self.formula.params.iter().position(|it| it.name == name);
        found.ok_or_else(|| {
            let message = format!("'{name}' is not a parameter of this formula");
            scanner.error(offset, message)
        })
    }

    fn scoped(&self) -> Result<Formula> {
        let Some(keyword) = self.scopes.iter().find_map(|scope| scope.keyword()) else {
            return Ok(self.formula.clone());
        };
        let input = self.category.or(categories(self.inputs).next());
        let input = input.ok_or_else(|| needs_groups(keyword))?;
        (self.formula).with_scopes(&self.scopes, input, &self.inputs[input])
    }
}

/// For a word of the language that has no meaning without a category.
pub fn needs_groups(word: &str) -> Error {
    let message = Message::new(format!(
        "{word} needs a column that puts the rows into groups"
    ));
    Error::usage(message.remedy(Remedy::Choose(Setting::Group)))
}

/// Whether `= NAME` or `= [NAME` comes next.
fn assigns_a_name(scanner: &Scanner) -> bool {
    let mut ahead = scanner.clone();
    let assigns = ahead.eat("=");
    ahead.eat("[");
    assigns && ahead.name().is_some()
}

fn read_target(scanner: &mut Scanner) -> Result<Target> {
    if scanner.eat(SPREAD_SUFFIX) {
        return Ok(Target::Spread);
    }
    if !scanner.eat("[") {
        return Ok(Target::Whole);
    }
    let label = match scanner.quoted()? {
        Some(label) => label,
        None => {
            let length = scanner.rest().find(']');
            let length = length.ok_or_else(|| scanner.unexpected("a label and ']'"))?;
            scanner.take(length).trim().into()
        }
    };
    scanner.expect("]")?;
    Ok(Target::Group(composed(&label).into()))
}

impl Rule {
    fn apply(&self, formula: &mut Formula, scanner: &Scanner) -> Result<()> {
        let symbol = formula.symbols().swap_remove(self.symbol);
        let written = self.argument.rules[0];
        let indices = match &self.target {
            Target::Whole => symbol.params,
            Target::Group(label) => {
                let index = symbol.param_of(self.group(label, &symbol, formula, scanner)?);
                index..index + 1
            }
            Target::Spread => return self.set_spread(written, &symbol, formula, scanner),
        };
        for param in &mut formula.params[indices] {
            *param = formula_param(&param.name, written);
        }
        Ok(())
    }

    fn group(
        &self,
        label: &str,
        symbol: &Symbol,
        formula: &Formula,
        scanner: &Scanner,
    ) -> Result<usize> {
        let grouping = formula.grouping.as_ref();
        let Some(grouping) = grouping.filter(|_| symbol.scope == Scope::Each) else {
            return Err(self.lacks_scope(Scope::Each, "no value for one group", symbol, scanner));
        };
        let labels: Vec<&str> = grouping.labels.iter().map(String::as_str).collect();
        let found = labels.iter().position(|&known| known == label);
        found.ok_or_else(|| scanner.unknown(self.argument.offset, "group", label, &labels))
    }

    fn set_spread(
        &self,
        written: Written,
        symbol: &Symbol,
        formula: &mut Formula,
        scanner: &Scanner,
    ) -> Result<()> {
        let spread = spread_param(&symbol.name, written);
        let is_it = |param: &&mut Param| param.name == spread.name;
        let found = formula.all_params_mut().find(is_it);
        *found.ok_or_else(|| self.lacks_scope(Scope::Vary, "no spread", symbol, scanner))? = spread;
        Ok(())
    }

    fn lacks_scope(&self, scope: Scope, what: &str, symbol: &Symbol, scanner: &Scanner) -> Error {
        let name = &symbol.name;
        let keyword = scope.keyword().unwrap_or_default();
        let message = format!("{name} has {what}, unless you write {keyword}=[{name}]");
        scanner.error(self.argument.offset, message)
    }
}
