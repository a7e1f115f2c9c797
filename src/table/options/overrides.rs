//! The reader's settings as text: one entry for each thing that it would otherwise guess.
//!
//! The command line makes its flags from [`OVERRIDES`], and the TUI its menu.

use super::delimiter::Delimiter;
use super::given::{LineChoice, ReadOptions};
use super::origin::{Origin, Reading};
use crate::error::{Error, Result, Setting};
use crate::table::notation::{DateOrder, Mark};
use crate::text::excerpt;

/// The value that says a file has no header, no units or no comments.
const NONE: &str = "none";

#[derive(Clone, Copy, Debug)]
pub struct Override {
    pub setting: Setting,
    /// Empty for a switch.
    pub value_name: &'static str,
    pub help: &'static str,
    /// The usual values. Others may be accepted.
    pub choices: &'static [&'static str],
    /// Stores a value, or clears it if it is empty.
    store: fn(&mut ReadOptions, &str) -> Result<()>,
    /// The values that would store what is there.
    stored: fn(&ReadOptions) -> Vec<String>,
    /// The value that was used, whether guessed or given.
    used: fn(&Reading) -> String,
}

pub const OVERRIDES: &[Override] = &[
    Override {
        setting: Setting::Delimiter,
        value_name: "MARK",
        help: "What separates cells: comma, semicolon, tab, pipe, blanks, none, or one character",
        choices: &["comma", "semicolon", "tab", "pipe", "blanks", NONE],
        store: |options, value| {
            let expected = "comma, semicolon, tab, pipe, blanks, none or one punctuation mark";
            store(&mut options.delimiter, value, Delimiter::named, expected)
        },
        stored: |options| listed(options.delimiter.map(Delimiter::name)),
        used: |reading| reading.delimiter.name(),
    },
    Override {
        setting: Setting::Decimal,
        value_name: "MARK",
        help: "The decimal mark: point or comma",
        choices: &["point", "comma"],
        store: |options, value| store(&mut options.decimal, value, Mark::named, "point or comma"),
        stored: |options| listed(options.decimal.map(Mark::name)),
        used: |reading| reading.decimal.name().into(),
    },
    Override {
        setting: Setting::Header,
        value_name: "LINE",
        help: "The line that holds the column names, or none",
        choices: &[],
        store: |options, value| store_line(&mut options.header, value),
        stored: |options| stored_line(options.header),
        used: |reading| line_or_none(reading.header_line),
    },
    Override {
        setting: Setting::Units,
        value_name: "LINE",
        help: "The line that holds the units, or none",
        choices: &[],
        store: |options, value| store_line(&mut options.units, value),
        stored: |options| stored_line(options.units),
        used: |reading| line_or_none(reading.units_line),
    },
    Override {
        setting: Setting::Skip,
        value_name: "COUNT",
        help: "Lines to ignore at the top",
        choices: &[],
        store: |options, value| store(&mut options.skip, value, count, "a number of lines"),
        stored: |options| listed(options.skip),
        used: |reading| reading.skipped_lines.to_string(),
    },
    Override {
        setting: Setting::Footer,
        value_name: "COUNT",
        help: "Lines to ignore at the end; 0 keeps every row",
        choices: &[],
        store: |options, value| store(&mut options.footer, value, count, "a number of lines"),
        stored: |options| listed(options.footer),
        used: |reading| reading.footer_lines.to_string(),
    },
    Override {
        setting: Setting::Comment,
        value_name: "PREFIX",
        help: "What starts a comment line, or none",
        choices: &[],
        store: |options, value| {
            options.comment = match value {
                "" => None,
                NONE => Some(String::new()),
                prefix => Some(prefix.into()),
            };
            Ok(())
        },
        stored: |options| listed(options.comment.as_deref().map(text_or_none)),
        used: |reading| text_or_none(&reading.comments.join(" ")).into(),
    },
    Override {
        setting: Setting::Missing,
        value_name: "VALUE",
        help: "A number or word that means missing; may be repeated",
        choices: &[],
        store: |options, value| {
            if value.is_empty() {
                options.na.clear();
            } else if !options.na.iter().any(|known| known == value) {
                options.na.push(value.into());
            }
            Ok(())
        },
        stored: |options| options.na.clone(),
        used: |reading| reading.na.join(" "),
    },
    Override {
        setting: Setting::DateOrder,
        value_name: "ORDER",
        help: "How to read 01/02/03: dmy, mdy or ymd; none reads no dates or times",
        choices: &["dmy", "mdy", "ymd", NONE],
        store: |options, value| {
            let expected = "dmy, mdy, ymd or none";
            store(&mut options.date_order, value, DateOrder::named, expected)
        },
        stored: |options| listed(options.date_order.map(DateOrder::name)),
        used: |reading| reading.date_order.map_or("", DateOrder::name).into(),
    },
    Override {
        setting: Setting::Encoding,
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
        store: |options, value| {
            let expected = "an encoding such as utf-8 or windows-1252";
            store(&mut options.encoding, value, encoding_label, expected)
        },
        stored: |options| listed(options.encoding.as_ref()),
        used: |reading| reading.encoding.to_lowercase(),
    },
    Override {
        setting: Setting::Sheet,
        value_name: "NAME",
        help: "A workbook's sheet, by name or number from 1",
        choices: &[],
        store: |options, value| {
            options.sheet = (!value.is_empty()).then(|| value.into());
            Ok(())
        },
        stored: |options| listed(options.sheet.as_ref()),
        used: |reading| reading.sheet.clone().unwrap_or_default(),
    },
    Override {
        setting: Setting::Block,
        value_name: "NUMBER",
        help: "Which of a file's several tables to read, from 1",
        choices: &[],
        store: |options, value| {
            let from_one = |text: &str| count(text).filter(|&number| number > 0);
            store(&mut options.block, value, from_one, "a number from 1")
        },
        stored: |options| listed(options.block),
        used: |reading| reading.block.to_string(),
    },
    Override {
        setting: Setting::Transpose,
        value_name: "",
        help: "Swap rows and columns, for a table with a series in each row",
        choices: &[Override::ON],
        store: |options, value| {
            let mut on = None;
            let is_on = |text: &str| (text == Override::ON).then_some(());
            store(&mut on, value, is_on, Override::ON)?;
            options.transpose = on.is_some();
            Ok(())
        },
        stored: |options| listed(options.transpose.then_some(Override::ON)),
        used: |reading| {
            if reading.transposed {
                Override::ON
            } else {
                "no"
            }
            .into()
        },
    },
];

impl Override {
    /// The one value of a switch.
    pub const ON: &str = "yes";

    pub fn of(setting: Setting) -> Option<&'static Self> {
        OVERRIDES.iter().find(|entry| entry.setting == setting)
    }

    /// Whether it is only on or off.
    pub fn is_switch(&self) -> bool {
        self.value_name.is_empty()
    }

    /// The value with which a table was read; empty where it does not apply.
    pub fn in_force(&self, origin: &Origin) -> String {
        match origin {
            Origin::File(reading) => (self.used)(reading),
            Origin::Columns | Origin::SavedFit(_) => String::new(),
        }
    }
}

impl ReadOptions {
    /// Sets one override from text. An empty value goes back to guessing. [`Setting::Missing`] adds
    /// to its earlier values.
    pub(crate) fn apply(&mut self, setting: Setting, value: &str) -> Result<()> {
        match Override::of(setting) {
            Some(entry) => (entry.store)(self, value),
            None => Err(Error::usage(format!(
                "{} has no part in reading a file",
                setting.noun()
            ))),
        }
    }

    /// What to [`apply`](Self::apply) to the default options to get these.
    pub(crate) fn overrides(&self) -> Vec<(Setting, String)> {
        let mut overrides = Vec::new();
        for entry in OVERRIDES {
            for value in (entry.stored)(self) {
                overrides.push((entry.setting, value));
            }
        }
        overrides
    }
}

fn store<T>(
    field: &mut Option<T>,
    value: &str,
    parse: fn(&str) -> Option<T>,
    expected: &str,
) -> Result<()> {
    let parsed = parse(&value.to_lowercase());
    if parsed.is_none() && !value.is_empty() {
        let found = excerpt(value);
        return Err(Error::usage(format!("expected {expected}, not {found}")));
    }
    *field = parsed;
    Ok(())
}

fn store_line(field: &mut LineChoice, value: &str) -> Result<()> {
    let parse = |text: &str| match text {
        NONE => Some(0),
        number => count(number),
    };
    let mut line = None;
    store(&mut line, value, parse, "a line number or none")?;
    *field = line.into();
    Ok(())
}

fn stored_line(choice: LineChoice) -> Vec<String> {
    match choice {
        LineChoice::Guess => Vec::new(),
        given => vec![line_or_none(given.line())],
    }
}

fn count(text: &str) -> Option<usize> {
    text.parse::<u32>().ok().map(|count| count as usize)
}

fn encoding_label(label: &str) -> Option<String> {
    encoding_rs::Encoding::for_label(label.as_bytes()).map(|_| label.to_owned())
}

fn listed(value: Option<impl ToString>) -> Vec<String> {
    Vec::from_iter(value.map(|value| value.to_string()))
}

fn line_or_none(line: Option<usize>) -> String {
    line.map_or(NONE.into(), |line| line.to_string())
}

fn text_or_none(text: &str) -> &str {
    if text.is_empty() { NONE } else { text }
}
