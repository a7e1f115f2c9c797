//! One override for each thing that the reader guesses.

use super::{dialect::Delimiter, number::Mark, time::DateOrder, wording::excerpt};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};

/// How to read a file. The default guesses everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    pub(crate) na: Vec<String>,
    pub(crate) max_memory: Option<u64>,
    pub(crate) encoding: Option<String>,
    pub(crate) delimiter: Option<Delimiter>,
    pub(crate) decimal: Option<Mark>,
    /// A line from 1, or 0 for no header.
    pub(crate) header: Option<usize>,
    /// A line from 1, or 0 for no row of units.
    pub(crate) units: Option<usize>,
    pub(crate) skip: Option<usize>,
    pub(crate) footer: Option<usize>,
    /// Empty for no comments.
    pub(crate) comment: Option<String>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) sheet: Option<String>,
}

/// A flag of the command line and a setting of the TUI.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Override {
    /// The name, without dashes.
    pub flag: &'static str,
    pub value_name: &'static str,
    pub help: &'static str,
    /// The usual values. [`ReadOptions::set`] may accept others.
    pub choices: &'static [&'static str],
}

pub(crate) const OVERRIDES: &[Override] = &[
    Override {
        flag: "delimiter",
        value_name: "MARK",
        help: "What separates cells: comma, semicolon, tab, pipe, blanks, none, or one character",
        choices: &["comma", "semicolon", "tab", "pipe", "blanks", "none"],
    },
    Override {
        flag: "decimal",
        value_name: "MARK",
        help: "The decimal mark: point or comma",
        choices: &["point", "comma"],
    },
    Override {
        flag: "header",
        value_name: "LINE",
        help: "The line that holds the column names, or none",
        choices: &[],
    },
    Override {
        flag: "units",
        value_name: "LINE",
        help: "The line that holds the units, or none",
        choices: &[],
    },
    Override {
        flag: "skip",
        value_name: "COUNT",
        help: "Lines to ignore at the top",
        choices: &[],
    },
    Override {
        flag: "footer",
        value_name: "COUNT",
        help: "Lines to ignore at the end; 0 keeps every row",
        choices: &[],
    },
    Override {
        flag: "comment",
        value_name: "PREFIX",
        help: "What starts a comment line, or none",
        choices: &[],
    },
    Override {
        flag: "na",
        value_name: "VALUE",
        help: "A number or word that means missing; may be repeated",
        choices: &[],
    },
    Override {
        flag: "date-order",
        value_name: "ORDER",
        help: "How to read 01/02/03: dmy, mdy or ymd; none reads no dates or times",
        choices: &["dmy", "mdy", "ymd", "none"],
    },
    Override {
        flag: "encoding",
        value_name: "NAME",
        help: "The text encoding, such as utf-8, utf-16le, windows-1252 or shift_jis",
        choices: &[
            "utf-8",
            "utf-16le",
            "utf-16be",
            "windows-1252",
            "windows-1250",
            "windows-1251",
            "shift_jis",
            "gbk",
        ],
    },
    Override {
        flag: "sheet",
        value_name: "NAME",
        help: "A workbook's sheet, by name or number from 1",
        choices: &[],
    },
];

impl ReadOptions {
    /// Sets one override from text. An empty value goes back to guessing. `na` adds to the earlier values.
    pub(crate) fn set(&mut self, flag: &str, value: &str) -> Result<()> {
        fn parsed<T>(
            flag: &str,
            value: &str,
            wanted: &str,
            parse: impl Fn(&str) -> Option<T>,
        ) -> Result<Option<T>> {
            let wrong = || Error::usage(format!("--{flag} takes {wanted}, not {}", excerpt(value)));
            if value.is_empty() {
                Ok(None)
            } else {
                parse(&value.to_lowercase()).map(Some).ok_or_else(wrong)
            }
        }
        let count = || {
            parsed(flag, value, "a number of lines", |text| {
                text.parse::<u32>().ok().map(|n| n as usize)
            })
        };
        let line = || {
            let number = |text: &str| text.parse::<u32>().ok().map(|line| line as usize);
            parsed(flag, value, "a line number or none", |text| {
                if text == "none" {
                    Some(0)
                } else {
                    number(text)
                }
            })
        };
        let given = (!value.is_empty()).then(|| value.to_owned());
        match flag {
            "delimiter" => {
                let wanted = "comma, semicolon, tab, pipe, blanks, none or one punctuation mark";
                self.delimiter = parsed(flag, value, wanted, Delimiter::named)?;
            }
            "decimal" => self.decimal = parsed(flag, value, "point or comma", Mark::named)?,
            "header" => self.header = line()?,
            "units" => self.units = line()?,
            "skip" => self.skip = count()?,
            "footer" => self.footer = count()?,
            "comment" => {
                self.comment = given.map(|prefix| {
                    if prefix == "none" {
                        String::new()
                    } else {
                        prefix
                    }
                })
            }
            "na" if value.is_empty() => self.na.clear(),
            "na" => self
                .na
                .extend(given.filter(|value| !self.na.contains(value))),
            "date-order" => {
                self.date_order = parsed(flag, value, "dmy, mdy, ymd or none", DateOrder::named)?
            }
            "encoding" => {
                let known = |label: &str| {
                    encoding_rs::Encoding::for_label(label.as_bytes()).map(|_| label.to_owned())
                };
                self.encoding = parsed(
                    flag,
                    value,
                    "an encoding such as utf-8 or windows-1252",
                    known,
                )?;
            }
            "sheet" => self.sheet = given,
            _ => {
                return Err(Error::usage(format!(
                    "there is no reading option {}",
                    excerpt(flag)
                )));
            }
        }
        Ok(())
    }

    /// The overrides in force, as the flags and values that set them.
    pub(crate) fn given(&self) -> Vec<(&'static str, String)> {
        let single = [
            ("delimiter", self.delimiter.map(Delimiter::name)),
            ("decimal", self.decimal.map(|mark| mark.name().into())),
            ("header", self.header.map(line_or_none)),
            ("units", self.units.map(line_or_none)),
            ("skip", self.skip.map(|count| count.to_string())),
            ("footer", self.footer.map(|count| count.to_string())),
            (
                "comment",
                self.comment.clone().map(|prefix| {
                    if prefix.is_empty() {
                        "none".into()
                    } else {
                        prefix
                    }
                }),
            ),
            (
                "date-order",
                self.date_order.map(|order| order.name().into()),
            ),
            ("encoding", self.encoding.clone()),
            ("sheet", self.sheet.clone()),
        ];
        let single = single
            .into_iter()
            .filter_map(|(flag, value)| Some((flag, value?)));
        single
            .chain(self.na.iter().map(|value| ("na", value.clone())))
            .collect()
    }
}

pub(super) fn line_or_none(line: usize) -> String {
    if line == 0 {
        "none".into()
    } else {
        line.to_string()
    }
}
