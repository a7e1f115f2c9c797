//! A formula as text, to be added to another before either is read.

use super::formula::{Units, constant, plain_word};
use super::literal::{find_input, find_input_or_x};
use super::scanner::{Scanner, quote_name};
use crate::numerics::data::Variable;
use crate::text::Case;
use std::ops::Range;

/// What a formula with a name calls its input.
const INPUT: &str = "x";

/// `curve(ADDEND + ADDEND, RULE, RULE)`
#[derive(Clone, Debug)]
pub struct Draft {
    units: Units,
    addends: Vec<String>,
    rules: Vec<String>,
}

impl Draft {
    /// None unless the text is one `curve(…)` or `mean(…)`.
    pub fn parse(text: &str) -> Option<Self> {
        let (keyword, arguments) = as_call(text)?;
        let (expression, rules) = arguments.split_first()?;
        Some(Self {
            units: Units::of_keyword(keyword)?,
            addends: split(expression, "+")
                .into_iter()
                .map(String::from)
                .collect(),
            rules: rules.iter().map(|&rule| rule.into()).collect(),
        })
    }

    pub fn text(&self) -> String {
        let arguments = [&[self.addends.join(" + ")], &self.rules[..]].concat();
        format!("{}({})", self.units.keyword(), arguments.join(", "))
    }

    pub fn is_of_x(&self) -> bool {
        self.names().contains(&INPUT)
    }

    /// A rule takes the place of the parameter's own, but a start or a prior keeps its bounds.
    pub fn with_rule(mut self, rule: &str) -> Self {
        let name = ruled_name(rule);
        let is_same = |own: &mut String| ruled_name(own) == name;
        let own: String = self.rules.extract_if(.., is_same).collect();
        let bounds = own.split('~').find(|clause| clause.contains(".."));
        self.rules.push(match bounds {
            Some(bounds) if !rule.contains('=') && !rule.contains("..") => {
                format!("{rule}~{bounds}")
            }
            _ => rule.into(),
        });
        self
    }

    /// With its x as the input at this index, and no parameter named as an input is.
    pub fn along(self, input: usize, inputs: &[Variable]) -> Self {
        self.renamed(|name| {
            let mut name = String::from(name);
            if name == INPUT {
                let is_known = find_input_or_x(inputs, INPUT, Case::Sensitive) == Some(input);
                let named = inputs.get(input).filter(|_| !is_known);
                return named.map_or(name, |input| quote_name(&input.name));
            }
            while find_input(inputs, &name, Case::Sensitive).is_some() {
                name.push('_');
            }
            name
        })
    }

    /// The sum. If the two share a name, the other's parameters are numbered. If both have a level, this one's serves.
    pub fn plus(mut self, mut other: Self, inputs: &[Variable]) -> Self {
        if self.level(inputs).is_some() {
            other = other.without_level(inputs);
        }
        let taken = self.names();
        let own = other.names();
        let is_free = |suffix: &String| {
            let params = own.iter().filter(|name| is_parameter(name, inputs));
            let mut renamed = params.map(|name| suffixed(name, suffix));
            renamed.all(|name| is_parameter(&name, inputs) && !taken.contains(&&*name))
        };
        let mut suffixes = [String::new()]
            .into_iter()
            .chain((2_u32..).map(|n| n.to_string()));
        let suffix = suffixes.find(is_free).unwrap_or_default();
        let other = other.renamed(|name| {
            if is_parameter(name, inputs) {
                suffixed(name, &suffix)
            } else {
                name.into()
            }
        });
        self.addends.extend(other.addends);
        self.rules.extend(other.rules);
        self
    }

    /// The index of an addend that is one parameter.
    fn level(&self, inputs: &[Variable]) -> Option<usize> {
        let is_level = |addend: &String| {
            plain_word(&Scanner::new(addend)) == Some(addend) && is_parameter(addend, inputs)
        };
        self.addends.iter().position(is_level)
    }

    /// A level that another addend names is held at zero.
    fn without_level(mut self, inputs: &[Variable]) -> Self {
        let Some(index) = self.level(inputs) else {
            return self;
        };
        let name = self.addends.remove(index);
        if !self.names().contains(&&*name) {
            return self;
        }
        self.addends.insert(index, name.clone());
        if self.rules.iter().all(|rule| ruled_name(rule) != name) {
            self.rules.push(format!("{name}=0"));
        }
        self
    }

    /// Those in its addends, with repeats.
    fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for addend in &self.addends {
            names.extend(names_in(addend).map(|range| &addend[range]));
        }
        names
    }

    /// With each name of its addends changed, there and in its rules.
    fn renamed(&self, change: impl Fn(&str) -> String) -> Self {
        let names = self.names();
        let renamed = |text: &String| {
            let mut changed = text.clone();
            for range in names_in(text).rev() {
                let name = &text[range.clone()];
                if names.contains(&name) {
                    changed.replace_range(range, &change(name));
                }
            }
            changed
        };
        Self {
            units: self.units,
            addends: self.addends.iter().map(renamed).collect(),
            rules: self.rules.iter().map(renamed).collect(),
        }
    }
}

fn is_parameter(name: &str, inputs: &[Variable]) -> bool {
    name != INPUT && find_input(inputs, name, Case::Sensitive).is_none()
}

fn ruled_name(rule: &str) -> &str {
    rule.split(['=', '~']).next().unwrap_or_default().trim()
}

/// `a2`, but `tau1_2`.
fn suffixed(name: &str, suffix: &str) -> String {
    if name.ends_with(char::is_numeric) && !suffix.is_empty() {
        format!("{name}_{suffix}")
    } else {
        format!("{name}{suffix}")
    }
}

/// `NAME(ARGUMENT, ARGUMENT)` as its name and arguments.
pub(super) fn as_call(text: &str) -> Option<(&str, Vec<&str>)> {
    let text = text.trim();
    let (name, rest) = text.split_once('(')?;
    let inside = rest.strip_suffix(')')?;
    let mut within = tokens(text)
        .into_iter()
        .filter(|token| token.range.start > name.len());
    let is_one_call = within.all(|token| token.depth > 0);
    is_one_call.then(|| (name.trim(), split(inside, ",")))
}

/// The trimmed parts between the separators that are outside all brackets and quotes.
pub(super) fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for Token { range, depth, .. } in tokens(text) {
        if depth == 0 && &text[range.clone()] == separator {
            parts.push(text[start..range.start].trim());
            start = range.end;
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// Where the words are that can only be parameters or inputs.
fn names_in(text: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let names = tokens(text).into_iter().filter(|token| token.is_name);
    names.map(|token| token.range)
}

/// A word, a number with its unit, quoted text, or any other character.
struct Token {
    range: Range<usize>,
    /// The brackets that are open before it.
    depth: usize,
    is_name: bool,
}

/// The text need not be well formed.
fn tokens(text: &str) -> Vec<Token> {
    let mut scanner = Scanner::new(text);
    let mut tokens = Vec::new();
    let mut open = 0_usize;
    while let Some(next) = scanner.rest().chars().next() {
        let start = scanner.offset();
        let depth = open;
        let mut is_name = false;
        let mut ahead = scanner.clone();
        if let Some(word) = plain_word(&scanner) {
            scanner.take(word.len());
            is_name = !scanner.sees("(") && constant(word).is_none();
        } else if let Ok(Some(_)) = ahead.quoted() {
            scanner = ahead;
        } else if scanner.unsigned().is_some() {
            scanner.suffix();
        } else {
            scanner.take(next.len_utf8());
            open += usize::from("([{".contains(next));
            open = open.saturating_sub(usize::from(")]}".contains(next)));
        }
        let range = start..start + scanner.since(start).len();
        tokens.push(Token {
            range,
            depth,
            is_name,
        });
    }
    tokens
}
