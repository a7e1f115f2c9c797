//! Reading model text token by token, and errors that point into it.
//!
//! Blanks between tokens are skipped. An offset counts bytes from the start of the text.

use super::limits::{DEEPEST_NESTING, nested_too_deep};
use crate::error::{Error, Result};
use crate::text::{nearest, printable};
use unicode_width::UnicodeWidthStr;

/// Characters quoted on either side of an error, so that the excerpt fits in 80 columns.
const EXCERPT_BEFORE: usize = 40;
const EXCERPT_AFTER: usize = 30;

/// The hyphen, and what typesetting makes of it.
pub const MINUS: &[&str] = &["-", "−", "–", "‐", "‑"];

/// Clone it to look ahead.
#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    /// What errors call the text.
    subject: &'static str,
    /// The offset just past the last token.
    consumed: usize,
    depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::of("model text", text)
    }

    /// For text that errors call `subject`.
    pub fn of(subject: &'static str, text: &'a str) -> Self {
        Self {
            text,
            subject,
            consumed: 0,
            depth: 0,
        }
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        self.text[self.consumed..].trim_start()
    }

    /// The offset of the next token.
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    /// The text from `offset` to the end of the last token.
    pub fn since(&self, offset: usize) -> &'a str {
        &self.text[offset..self.consumed.max(offset)]
    }

    /// Consumes a token of this length.
    pub fn take(&mut self, bytes: usize) -> &'a str {
        let token = &self.rest()[..bytes];
        self.consumed = self.offset() + bytes;
        token
    }

    /// Whether `symbol` comes next.
    pub fn sees(&self, symbol: &str) -> bool {
        self.rest().starts_with(symbol)
    }

    /// Whether `symbol` stands at `offset`.
    pub fn is_written_at(&self, offset: usize, symbol: &str) -> bool {
        self.text[offset..].starts_with(symbol)
    }

    /// Consumes `symbol` if it comes next.
    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.sees(symbol);
        if found {
            self.take(symbol.len());
        }
        found
    }

    /// Consumes the first of `symbols` that comes next.
    pub fn eat_any(&mut self, symbols: &[&str]) -> bool {
        symbols.iter().any(|symbol| self.eat(symbol))
    }

    /// Whether the next token follows the last with no blank between.
    pub fn touches(&self) -> bool {
        self.offset() == self.consumed
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("'{symbol}'")))
        }
    }

    /// `wanted` says what else could have come next.
    pub fn expect_end(&self, wanted: &str) -> Result<()> {
        if self.rest().is_empty() {
            Ok(())
        } else {
            Err(self.unexpected(wanted))
        }
    }

    /// Call before each recursion, and [`Self::leave`] after it.
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(self.error(self.offset(), nested_too_deep()));
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The word that comes next: letters, digits and underscores, with no digit first.
    pub fn peek_word(&self) -> Option<&'a str> {
        let rest = self.rest();
        let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
        let word = &rest[..rest.find(ends_word).unwrap_or(rest.len())];
        if word.is_empty() || word.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(word)
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let word = self.peek_word()?;
        Some(self.take(word.len()))
    }

    /// `wanted` says what the word should be.
    pub fn expect_word(&mut self, wanted: &str) -> Result<&'a str> {
        self.word().ok_or_else(|| self.unexpected(wanted))
    }

    /// A word that touches the last token, such as the unit of `30d`.
    pub fn suffix(&mut self) -> Option<&'a str> {
        if self.touches() { self.word() } else { None }
    }

    /// Text in single or double quotes; a doubled quote stands for itself.
    pub fn quoted(&mut self) -> Result<Option<String>> {
        let Some(quote @ ('"' | '\'')) = self.rest().chars().next() else {
            return Ok(None);
        };
        let opening = self.offset();
        let mut content = String::new();
        loop {
            let Some((inside, after)) = self.rest()[1..].split_once(quote) else {
                return Err(self.error(opening, "this quote is never closed"));
            };
            content.push_str(inside);
            self.take(inside.len() + 2);
            if !after.starts_with(quote) {
                return Ok(Some(content));
            }
            content.push(quote);
        }
    }

    /// A word, or text in quotes that are closed.
    pub fn name(&mut self) -> Option<String> {
        let quoted = self.quoted().ok()?;
        quoted.or_else(|| self.word().map(str::to_owned))
    }

    /// A number with no sign. The dots of `1..5` are left alone.
    pub fn unsigned(&mut self) -> Option<f64> {
        let rest = self.rest();
        if !rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let (value, mut length) = fast_float2::parse_partial::<f64, _>(rest).ok()?;
        if rest[length - 1..].starts_with("..") {
            length -= 1;
        }
        self.take(length);
        Some(self.typeset_exponent(&rest[..length]).unwrap_or(value))
    }

    /// The number that `digits` make with an exponent such as `e−3`, whose minus is no hyphen.
    fn typeset_exponent(&mut self, digits: &str) -> Option<f64> {
        let mut ahead = self.clone();
        if !(ahead.touches() && ahead.eat_any(&["e", "E"]) && ahead.eat_any(MINUS)) {
            return None;
        }
        let length = ahead.rest().bytes().take_while(u8::is_ascii_digit).count();
        let exponent = ahead.touches().then(|| ahead.take(length))?;
        let value = format!("{digits}e-{exponent}").parse().ok()?;
        *self = ahead;
        Some(value)
    }

    /// "expected WANTED, but found" the next character.
    pub fn unexpected(&self, wanted: &str) -> Error {
        let found = match self.rest().chars().next() {
            Some(character) => format!("'{character}'"),
            None => "the end".into(),
        };
        let message = format!("expected {wanted}, but found {found}");
        self.error(self.offset(), message)
    }

    /// "unknown KIND 'name'", with the nearest known name or else all of them.
    pub fn unknown(&self, offset: usize, kind: &str, name: &str, known: &[&str]) -> Error {
        if let Some(near) = nearest(name, known.iter().copied()) {
            return self.unknown_like(offset, kind, name, near);
        }
        let known = known.join(", ");
        self.error(
            offset,
            format!("unknown {kind} '{name}'; choose from {known}"),
        )
    }

    /// "unknown KIND 'name'", with the name that was probably meant.
    pub fn unknown_like(&self, offset: usize, kind: &str, name: &str, near: &str) -> Error {
        self.error(
            offset,
            format!("unknown {kind} '{name}'; did you mean {near}?"),
        )
    }

    /// The message on one line, then the text around `offset` with a caret under it.
    pub fn error(&self, offset: usize, message: impl AsRef<str>) -> Error {
        Error::usage(self.point_at(offset, message.as_ref()))
    }

    fn point_at(&self, offset: usize, message: &str) -> String {
        let (before, after) = self.text.split_at(offset);
        let preceding = before.chars().count();
        let hidden = preceding.saturating_sub(EXCERPT_BEFORE);
        let before: String = before.chars().skip(hidden).collect();
        let after: String = after.chars().take(EXCERPT_AFTER).collect();
        let before = printable(&before);
        let after = printable(&after);
        let message = printable(message);
        let column = preceding + 1;
        let indent = " ".repeat(before.width());
        let subject = self.subject;
        format!("{subject}, column {column}: {message}\n  {before}{after}\n  {indent}^")
    }
}

/// A name as the scanner will read it back.
pub fn quote_name(name: &str) -> String {
    if Scanner::new(name).peek_word() == Some(name) {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}
