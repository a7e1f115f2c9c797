//! What separates the cells of a line.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Delimiter {
    /// An ASCII character.
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
    /// Nothing does: each line is one cell.
    OneColumn,
}

impl Delimiter {
    pub const COMMA: Self = Self::Byte(b',');
    pub const SEMICOLON: Self = Self::Byte(b';');
    const TAB: Self = Self::Byte(b'\t');
    const PIPE: Self = Self::Byte(b'|');

    /// Those that the reader tries by itself. Of equals, it takes the earlier.
    pub const USUAL: [Self; 6] = [
        Self::TAB,
        Self::SEMICOLON,
        Self::PIPE,
        Self::COMMA,
        Self::Blanks,
        Self::OneColumn,
    ];

    pub fn named(name: &str) -> Option<Self> {
        let is_part_of_cells = |byte: &u8| b"\".+-".contains(byte);
        match name.as_bytes() {
            b"\\t" | b"\t" => Some(Self::TAB),
            b" " | b"space" | b"whitespace" => Some(Self::Blanks),
            [byte] if byte.is_ascii_punctuation() && !is_part_of_cells(byte) => {
                Some(Self::Byte(*byte))
            }
            _ => Self::USUAL.into_iter().find(|usual| usual.name() == name),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::TAB => "tab".into(),
            Self::SEMICOLON => "semicolon".into(),
            Self::PIPE => "pipe".into(),
            Self::COMMA => "comma".into(),
            Self::Byte(byte) => char::from(byte).into(),
            Self::Blanks => "blanks".into(),
            Self::OneColumn => "none".into(),
        }
    }
}

impl From<Delimiter> for String {
    fn from(delimiter: Delimiter) -> Self {
        delimiter.name()
    }
}

impl TryFrom<String> for Delimiter {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::named(&name).ok_or("unknown delimiter")
    }
}
