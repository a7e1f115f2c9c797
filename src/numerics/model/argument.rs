//! The rules that an argument gives a parameter.
//!
//! ```text
//! argument = NAME ("=" rules | rules that start with "~")
//! rules    = rule | ["~"] "[" rule {"," rule} "]"
//! rule     = quantity | "~" [clause {"~" clause}]
//! clause   = quantity | bound ".." bound | ("normal" | "lognormal") "(" quantity "," quantity ")"
//! bound    = quantity | ["+" | "-"] "inf"
//! quantity = DATE | ["+" | "-"] NUMBER [UNIT]
//! ```

use super::literal::{date, time_unit};
use super::scanner::{MINUS, Scanner};
use crate::error::Result;
use crate::numerics::param::{Prior, Role, Written};

/// Makes a prior from its centre and its sd.
type MakePrior = fn(f64, f64) -> Prior;

const PRIORS: [(&str, MakePrior); 2] = [
    ("lognormal", |median, sd| Prior::LogNormal { median, sd }),
    ("normal", |mean, sd| Prior::Normal { mean, sd }),
];

/// One argument of a term or of a formula, as written.
pub struct Argument {
    pub name: String,
    /// Where it starts in the text.
    pub offset: usize,
    /// One rule, or one for each input or knot.
    pub rules: Vec<Written>,
    /// It holds a date or a duration.
    has_time: bool,
}

/// Reads what parts a name from its rules: `=`, or nothing before a `~`.
pub fn expect_assignment(scanner: &mut Scanner) -> Result<()> {
    if scanner.sees("~") {
        return Ok(());
    }
    scanner.expect("=")
}

impl Argument {
    /// Reads the rules of the argument that starts at `offset`.
    pub fn read(scanner: &mut Scanner, name: &str, offset: usize) -> Result<Self> {
        let mut argument = Self::new(name, offset);
        argument.rules = argument.read_rules(scanner)?;
        Ok(argument)
    }

    /// Refuses what makes no sense for a parameter of `owner` that has this role.
    pub fn check(&self, scanner: &Scanner, owner: &str, role: Role, is_time: bool) -> Result<()> {
        match self.objection(role, is_time) {
            Some(why) => Err(scanner.error(self.offset, format!("{owner}.{} {why}", self.name))),
            None => Ok(()),
        }
    }

    /// Why it makes no sense for a parameter of this role, in words that follow the name.
    pub fn objection(&self, role: Role, is_time: bool) -> Option<String> {
        if self.has_time && !is_time {
            let reason = "dates and durations are for places and distances on a date input";
            return Some(format!("takes a plain number: {reason}"));
        }
        self.rules.iter().find_map(|rule| rule.objection(role))
    }

    /// Reads text that is one rule and no more. Bounds or a prior need no `~` before them.
    pub fn parse_rule(text: &str, name: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let is_learned = scanner.peek_word().is_some() || text.contains("..");
        let mut argument = Self::new(name, 0);
        argument.rules = vec![argument.rule(&mut scanner, is_learned)?];
        scanner.expect_end("'~' or the end")?;
        Ok(argument)
    }

    fn new(name: &str, offset: usize) -> Self {
        Self {
            name: name.into(),
            offset,
            rules: Vec::new(),
            has_time: false,
        }
    }

    fn read_rules(&mut self, scanner: &mut Scanner) -> Result<Vec<Written>> {
        let mut ahead = scanner.clone();
        let all_learned = ahead.eat("~");
        if !ahead.eat("[") {
            return Ok(vec![self.rule(scanner, false)?]);
        }
        *scanner = ahead;
        let mut rules = vec![self.rule(scanner, all_learned)?];
        while scanner.eat(",") {
            rules.push(self.rule(scanner, all_learned)?);
        }
        scanner.expect("]")?;
        Ok(rules)
    }

    fn rule(&mut self, scanner: &mut Scanner, is_learned: bool) -> Result<Written> {
        let has_tilde = scanner.eat("~");
        if !has_tilde && !is_learned {
            return Ok(Written::fixed(self.quantity(scanner)?));
        }
        let mut rule = Written::LEARNED;
        while scanner.rest().starts_with(|next| !",)]".contains(next)) {
            self.clause(scanner, &mut rule)?;
            if !scanner.eat("~") {
                break;
            }
        }
        Ok(rule)
    }

    /// Adds a start, bounds or a prior to `rule`.
    fn clause(&mut self, scanner: &mut Scanner, rule: &mut Written) -> Result<()> {
        let offset = scanner.offset();
        if let Some(low) = infinity(scanner) {
            scanner.expect("..")?;
            rule.bounds = Some((low, self.bound(scanner)?));
            return Ok(());
        }
        if let Some(name) = scanner.word() {
            rule.prior = Some(self.prior(scanner, name, offset)?);
            return Ok(());
        }
        let value = self.quantity(scanner)?;
        if scanner.eat("..") {
            rule.bounds = Some((value, self.bound(scanner)?));
        } else {
            rule.value = Some(value);
        }
        Ok(())
    }

    fn bound(&mut self, scanner: &mut Scanner) -> Result<f64> {
        infinity(scanner).map_or_else(|| self.quantity(scanner), Ok)
    }

    /// Reads what follows a prior's name.
    fn prior(&mut self, scanner: &mut Scanner, name: &str, offset: usize) -> Result<Prior> {
        let known = PRIORS.map(|(known, _)| known);
        let Some(index) = known.iter().position(|k| k.eq_ignore_ascii_case(name)) else {
            return Err(scanner.unknown(offset, "prior", name, &known));
        };
        scanner.expect("(")?;
        let centre = self.quantity(scanner)?;
        scanner.expect(",")?;
        let sd = self.quantity(scanner)?;
        scanner.expect(")")?;
        let (_, make_prior) = PRIORS[index];
        let prior = make_prior(centre, sd);
        if !prior.is_proper() {
            let message = "a prior's sd, and a lognormal's median, must be greater than 0";
            return Err(scanner.error(offset, message));
        }
        Ok(prior)
    }

    /// A number, or a duration or a date in seconds.
    fn quantity(&mut self, scanner: &mut Scanner) -> Result<f64> {
        let offset = scanner.offset();
        if let Some(seconds) = date(scanner) {
            self.has_time = true;
            return Ok(seconds);
        }
        let is_negative = !scanner.eat("+") && scanner.eat_any(MINUS);
        let Some(mut magnitude) = scanner.unsigned() else {
            return Err(scanner.unexpected(&format!("a number for {}", self.name)));
        };
        if let Some(seconds) = time_unit(scanner)? {
            magnitude *= seconds;
            self.has_time = true;
        }
        if !magnitude.is_finite() {
            return Err(scanner.error(offset, format!("{} is too large", self.name)));
        }
        Ok(if is_negative { -magnitude } else { magnitude })
    }
}

/// Reads `inf` or `∞`, with any sign.
fn infinity(scanner: &mut Scanner) -> Option<f64> {
    let mut ahead = scanner.clone();
    let is_negative = !ahead.eat("+") && ahead.eat_any(MINUS);
    if !(ahead.eat("∞") || ahead.word()?.eq_ignore_ascii_case("inf")) {
        return None;
    }
    *scanner = ahead;
    Some(if is_negative {
        f64::NEG_INFINITY
    } else {
        f64::INFINITY
    })
}
