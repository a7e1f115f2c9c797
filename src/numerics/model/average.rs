//! Text that stands for an average of models.
//!
//! ```text
//! average = "average" "(" member {";" member} ")"
//! member  = ["prior" NUMBER ":"] ["share" NUMBER ":"] ("auto" | model)
//! ```

use super::definition::Model;
use super::limits::MOST_EXPANDED_MODELS;
use super::parse::{AVERAGE, is_auto};
use super::ranges::expand_ranges;
use super::scanner::Scanner;
use crate::error::Result;
use crate::numerics::data::Data;
use crate::text::{exact, grouped};

const PRIOR: &str = "prior";
const SHARE: &str = "share";

/// It has at least one member. Their shares add up to less than 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Average {
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// One model, or `auto`.
    pub text: String,
    /// Its odds before the data.
    pub prior: f64,
    /// The part of the weight that it has whatever the data says.
    pub share: f64,
}

impl Member {
    /// With even odds, and no share.
    pub fn of(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            prior: 1.0,
            share: 0.0,
        }
    }

    fn labelled_text(&self) -> String {
        let mut text = String::new();
        if self.prior != 1.0 {
            text += &format!("{PRIOR} {}: ", exact(self.prior));
        }
        if self.share != 0.0 {
            text += &format!("{SHARE} {}: ", exact(self.share));
        }
        text + &self.text
    }
}

impl Average {
    /// None if the text is not meant as an average. Ranges are expanded, but the models are not read.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let scanner = &mut Scanner::new(text);
        if !eat_opening(scanner) {
            return Ok(None);
        }
        let mut members = Vec::new();
        loop {
            let offset = scanner.offset();
            members.extend(read_members(scanner)?);
            if let Some(objection) = objection(&members) {
                return Err(scanner.error(offset, objection));
            }
            if !scanner.eat(";") {
                break;
            }
        }
        scanner.expect(")")?;
        scanner.expect_end("the end")?;
        Ok(Some(Self { members }))
    }

    pub fn text(&self) -> String {
        let members: Vec<String> = self.members.iter().map(Member::labelled_text).collect();
        format!("{AVERAGE}({})", members.join("; "))
    }
}

pub fn is_average(text: &str) -> bool {
    eat_opening(&mut Scanner::new(text))
}

/// Whether the rows decide which model leads, so that the text alone is not one [`Model`].
pub fn leaves_a_choice(text: &str) -> bool {
    is_auto(text) || is_average(text)
}

/// Every model that any model text spells out. `auto` spells out none.
pub fn named_models(text: &str, data: &Data) -> Result<Vec<Model>> {
    let members = match Average::parse(text)? {
        Some(average) => average.members,
        None => vec![Member::of(text)],
    };
    let named = members.iter().filter(|member| !is_auto(&member.text));
    named.map(|it| Model::parse(&it.text, data)).collect()
}

fn eat_opening(scanner: &mut Scanner) -> bool {
    let word = scanner.word().unwrap_or_default();
    word.eq_ignore_ascii_case(AVERAGE) && scanner.eat("(")
}

fn objection(members: &[Member]) -> Option<String> {
    if members.len() > MOST_EXPANDED_MODELS {
        let most = grouped(MOST_EXPANDED_MODELS);
        return Some(format!("an average may have at most {most} models"));
    }
    let shares: f64 = members.iter().map(|member| member.share).sum();
    (shares >= 1.0).then(|| "the shares must add up to less than 1".into())
}

/// One, or as many as its ranges give, which divide its share.
fn read_members(scanner: &mut Scanner) -> Result<Vec<Member>> {
    let prior = read_label(scanner, PRIOR)?.unwrap_or(1.0);
    let share = read_label(scanner, SHARE)?.unwrap_or(0.0);
    let texts = expand_ranges(read_model_text(scanner)?)?;
    let share = share / texts.len() as f64;
    let member = |text| Member { text, prior, share };
    Ok(texts.into_iter().map(member).collect())
}

/// `NAME NUMBER :`, if it comes next. A formula may begin with the same word, but no number follows it there.
fn read_label(scanner: &mut Scanner, name: &str) -> Result<Option<f64>> {
    let mut ahead = scanner.clone();
    let word = ahead.word().unwrap_or_default();
    let offset = ahead.offset();
    let Some(number) = ahead.unsigned().filter(|_| word.eq_ignore_ascii_case(name)) else {
        return Ok(None);
    };
    if !number.is_finite() {
        return Err(ahead.error(offset, format!("this {name} is too large")));
    }
    ahead.expect(":")?;
    *scanner = ahead;
    Ok(Some(number))
}

/// Up to the next `;` or `)` that is outside its brackets and quotes.
fn read_model_text<'a>(scanner: &mut Scanner<'a>) -> Result<&'a str> {
    let offset = scanner.offset();
    let mut depth = 0_usize;
    while let Some(character) = scanner.rest().chars().next() {
        match character {
            ';' | ')' if depth == 0 => break,
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        if scanner.quoted()?.is_none() {
            scanner.take(character.len_utf8());
        }
    }
    match scanner.since(offset) {
        "" => Err(scanner.unexpected("a model")),
        text => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_reads_back_with_its_ranges_expanded() {
        let text = " Average(prior 2: poly(0..1);share*x ; rbf(on=\"a;)\"); share .5: auto)";
        let average = Average::parse(text).unwrap().unwrap();
        let printed = "average(prior 2: poly(0); prior 2: poly(1); share*x; rbf(on=\"a;)\"); share 0.5: auto)";
        assert_eq!(average.text(), printed);
        assert_eq!(Average::parse(printed).unwrap(), Some(average));
        assert_eq!(Average::parse("average*x").unwrap(), None);
    }

    #[test]
    fn a_fault_is_named_with_its_column() {
        let cases = [
            ("average()", "column 9: expected a model"),
            ("average(rbf;)", "column 13: expected a model"),
            ("average(rbf", "column 12: expected ')'"),
            ("average(rbf) + linear", "column 14: expected the end"),
            ("average(prior 2 rbf)", "column 17: expected ':'"),
            ("average(prior 1e999: rbf)", "column 15: this prior is too"),
            ("average(rq; share 1: rbf)", "column 13: the shares must"),
            ("average(poly(0..999); rq)", "at most 1,000 models"),
        ];
        for (text, expected) in cases {
            let message = Average::parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }
}
