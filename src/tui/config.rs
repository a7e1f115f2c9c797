//! The user's standing choices, from `krige/config.txt` in their config folder.

use crate::error::{Error, Result};
use crate::plot::{Glyphs, Palette};
use crate::study::{config_file, statements};
use crate::text::printable;

const FILE: &str = "config.txt";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config {
    /// None leaves the choice to the locale,
    pub glyphs: Option<Glyphs>,
    /// and to the terminal.
    pub palette: Option<Palette>,
    pub mouse: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            glyphs: None,
            palette: None,
            mouse: true,
        }
    }
}

impl Config {
    /// With no file, the defaults.
    pub fn in_config_folder() -> Result<Self> {
        config_file(FILE, Self::parse).map(Option::unwrap_or_default)
    }

    /// Lines of `NAME = VALUE`, and comments from `#` on.
    fn parse(text: &str) -> Result<Self> {
        let mut config = Self::default();
        for (number, line) in statements(text) {
            config
                .set(line)
                .map_err(|error| error.within(format!("line {number}")))?;
        }
        Ok(config)
    }

    fn set(&mut self, line: &str) -> Result<()> {
        let (name, value) = line.split_once('=').unwrap_or((line, ""));
        let value = value.trim().trim_matches(['"', '\'']);
        match &*name.trim().to_lowercase() {
            "glyphs" => {
                let choices = [
                    ("auto", None),
                    ("braille", Some(Glyphs::Braille)),
                    ("block", Some(Glyphs::Block)),
                    ("ascii", Some(Glyphs::Ascii)),
                ];
                self.glyphs = one_of(value, &choices)?;
            }
            "colours" | "colors" => {
                let choices = [
                    ("auto", None),
                    ("dark", Some(Palette::Dark)),
                    ("light", Some(Palette::Light)),
                    ("none", Some(Palette::Plain)),
                ];
                self.palette = one_of(value, &choices)?;
            }
            "mouse" => {
                let choices = [
                    ("on", true),
                    ("off", false),
                    ("true", true),
                    ("false", false),
                ];
                self.mouse = one_of(value, &choices)?;
            }
            other => {
                let statement = format!(
                    "there is no setting '{}'; write glyphs, colours or mouse, then =",
                    printable(other)
                );
                return Err(Error::usage(statement));
            }
        }
        Ok(())
    }
}

fn one_of<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(value));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
        Error::usage(format!("'{}' is not one of {names}", printable(value)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_read_as_people_type_it_and_a_slip_names_its_line() {
        let config =
            Config::parse("# mine\r\nColors = \"Light\"\r\n\r\nmouse=off # for selecting\r\n")
                .unwrap();
        let wanted = Config {
            glyphs: None,
            palette: Some(Palette::Light),
            mouse: false,
        };
        assert_eq!(config, wanted);
        let error = Config::parse("mouse = on\nglyphs = dots")
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("line 2: 'dots' is not one of auto, braille"),
            "{error}"
        );
    }
}
