//! How a file was read, whether guessed or given.

use super::{dialect::Delimiter, number::Mark, options::line_or_none, time::DateOrder};
use crate::text;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Reading {
    pub(super) encoding: &'static str,
    pub(super) gzip: bool,
    pub(super) sheet: Option<String>,
    pub(super) delimiter: Delimiter,
    pub(super) decimal: Mark,
    pub header_line: Option<usize>,
    pub(super) units_line: Option<usize>,
    /// The lines above the header, or above the first row if there is none.
    pub(super) skipped_lines: usize,
    pub(super) footer_lines: usize,
    pub(super) comments: Vec<String>,
    pub(super) date_order: Option<DateOrder>,
    pub(super) na: Vec<String>,
}

impl Reading {
    /// For example, "comma, UTF-8, header on line 1".
    pub(crate) fn summary(&self) -> String {
        let delimiter = match self.delimiter {
            Delimiter::None => "one column".into(),
            delimiter => delimiter.name(),
        };
        let parts = [
            self.gzip.then(|| "gzip".into()),
            Some(
                self.sheet
                    .as_ref()
                    .map_or(delimiter, |sheet| format!("sheet '{sheet}'")),
            ),
            (self.decimal == Mark::Comma).then(|| "decimal comma".into()),
            self.sheet.is_none().then(|| self.encoding.into()),
            (self.skipped_lines > 0)
                .then(|| format!("{} skipped", text::counted(self.skipped_lines, "line"))),
            Some(
                self.header_line
                    .map_or("no header".into(), |line| format!("header on line {line}")),
            ),
            self.units_line.map(|line| format!("units on line {line}")),
            self.date_order
                .filter(|&order| order != DateOrder::None)
                .map(|order| format!("dates {}", order.words())),
            (self.footer_lines > 0)
                .then(|| format!("footer of {}", text::counted(self.footer_lines, "line"))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The value in force for one of the overrides; empty where it does not apply.
    pub(crate) fn value_of(&self, flag: &str) -> String {
        match flag {
            "delimiter" => self.delimiter.name(),
            "decimal" => self.decimal.name().into(),
            "header" => line_or_none(self.header_line.unwrap_or(0)),
            "units" => line_or_none(self.units_line.unwrap_or(0)),
            "skip" => self.skipped_lines.to_string(),
            "footer" => self.footer_lines.to_string(),
            "comment" if self.comments.is_empty() => "none".into(),
            "comment" => self.comments.join(" "),
            "na" => self.na.join(" "),
            "date-order" => self.date_order.map_or("", DateOrder::name).into(),
            "encoding" => self.encoding.to_lowercase(),
            "sheet" => self.sheet.clone().unwrap_or_default(),
            _ => String::new(),
        }
    }
}
