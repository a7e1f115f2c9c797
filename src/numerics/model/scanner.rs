//! Reading model text piece by piece, and errors that point at their place.

use crate::error::{Error, Result};
use crate::text::{nearest, printable};
use unicode_width::UnicodeWidthStr;

const DEEPEST: usize = 64;

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
        }
    }

    /// The text that is left, from its first non-blank.
    pub fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    /// The byte offset of the next piece.
    pub fn place(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    pub fn since(&self, place: usize) -> &'a str {
        &self.text[place..self.at.max(place)]
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let piece = &self.rest()[..bytes];
        self.at = self.place() + bytes;
        piece
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        if found {
            self.take(symbol.len());
        }
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("'{symbol}'")))
        }
    }

    /// Call before each recursion, and [`Self::leave`] after it.
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(self.error(
                self.place(),
                format!("the model is nested over the limit of {DEEPEST} brackets deep"),
            ));
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let length = rest.find(|c: char| !is_word_char(c)).unwrap_or(rest.len());
        (length > 0 && !rest.starts_with(|c: char| c.is_ascii_digit())).then(|| self.take(length))
    }

    /// Text in single or double quotes; a doubled quote stands for itself.
    pub fn quoted(&mut self) -> Result<Option<String>> {
        let Some(quote) = self
            .rest()
            .chars()
            .next()
            .filter(|c| matches!(c, '"' | '\''))
        else {
            return Ok(None);
        };
        let (mut content, opening) = (String::new(), self.place());
        loop {
            let Some(length) = self.rest()[1..].find(quote) else {
                return Err(self.error(opening, "this quote is never closed"));
            };
            content += &self.take(length + 2)[1..=length];
            if !self.text[self.at..].starts_with(quote) {
                return Ok(Some(content));
            }
            content.push(quote);
        }
    }

    /// A number with no sign. The dots of `1..5` are left alone.
    pub fn unsigned(&mut self) -> Option<f64> {
        let rest = self.rest();
        if !rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return None;
        }
        let (value, length) = fast_float2::parse_partial::<f64, _>(rest).ok()?;
        self.take(if rest[length - 1..].starts_with("..") {
            length - 1
        } else {
            length
        });
        Some(value)
    }

    /// Letters that touch the last piece, such as the unit of `30d`.
    pub fn suffix(&mut self) -> Option<&'a str> {
        (self.place() == self.at).then(|| self.word()).flatten()
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        let found = self
            .rest()
            .chars()
            .next()
            .map_or("the end".into(), |c| format!("'{c}'"));
        self.error(
            self.place(),
            format!("expected {wanted}, but found {found}"),
        )
    }

    /// "unknown KIND 'name'", with the nearest known name or else all of them.
    pub fn unknown(&self, place: usize, kind: &str, name: &str, known: &[&str]) -> Error {
        let hint = match nearest(name, known.iter().copied()) {
            Some(near) => format!("did you mean {near}?"),
            None => format!("choose from {}", known.join(", ")),
        };
        self.error(place, format!("unknown {kind} '{name}'; {hint}"))
    }

    /// The message on one line, then the text around the place with a caret under it.
    pub fn error(&self, place: usize, message: impl AsRef<str>) -> Error {
        let column = self.text[..place].chars().count();
        let before: String = self.text[..place]
            .chars()
            .skip(column.saturating_sub(40))
            .collect();
        let after: String = self.text[place..].chars().take(30).collect();
        let (message, before, after) = (
            printable(message.as_ref()),
            printable(&before),
            printable(&after),
        );
        let indent = " ".repeat(before.width());
        Error::usage(format!(
            "model text, column {}: {message}\n  {before}{after}\n  {indent}^",
            column + 1
        ))
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A name as the scanner will read it back.
pub fn quote_name(name: &str) -> String {
    if Scanner::new(name).word() == Some(name) {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}
