//! Whether the terminal's background is light, asked with xterm's OSC 11.
//!
//! The reply is picked out of the key events, whenever it comes. Waiting for it would delay the first frame on a
//! slow link, and swallow the keys that were typed ahead.

use crate::plot::Palette;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// The terminal replies `ESC ] 11;rgb:RRRR/GGGG/BBBB`, ended by BEL or `ESC \`.
pub const QUERY: &str = "\x1b]11;?\x07";

/// What a key event turned out to be.
#[derive(Debug, PartialEq)]
pub enum Decoded {
    Typed(KeyEvent),
    Background(Palette),
    /// A part of a reply, or a whole one that says nothing.
    Nothing,
}

/// Tells the reply from typing.
#[derive(Default)]
pub struct Decoder {
    state: State,
    /// The keys that have been typed, which a reply comes among the first of.
    typed: usize,
}

/// A slow link may split the reply after either ESC, which then arrives as a key of its own.
#[derive(Default)]
enum State {
    #[default]
    Typing,
    AfterEscape,
    /// What has come of a reply that is not yet ended.
    Reading(String),
    /// The reply was ended by the ESC of `ESC \`.
    Ending,
}

/// After this many keys, Esc and `]` are what the user pressed.
const MOST_KEYS_BEFORE_REPLY: usize = 4;

impl Decoder {
    pub fn decode(&mut self, key: KeyEvent) -> Decoded {
        let ended = |reply: &str| palette_for(reply).map_or(Decoded::Nothing, Decoded::Background);
        match (std::mem::take(&mut self.state), key.code, key.modifiers) {
            (State::AfterEscape, KeyCode::Char(']'), _)
            | (_, KeyCode::Char(']'), KeyModifiers::ALT) => {
                self.state = State::Reading(String::new());
                Decoded::Nothing
            }
            (State::Reading(reply), KeyCode::Char('g'), KeyModifiers::CONTROL)
            | (State::Reading(reply), KeyCode::Char('\\'), KeyModifiers::ALT) => ended(&reply),
            (State::Reading(reply), KeyCode::Esc, _) => {
                self.state = State::Ending;
                ended(&reply)
            }
            (State::Ending, KeyCode::Char('\\'), _) => Decoded::Nothing,
            (State::Reading(mut reply), KeyCode::Char(next), _) if may_be_in_reply(next) => {
                reply.push(next);
                self.state = State::Reading(reply);
                Decoded::Nothing
            }
            _ => {
                self.typed += 1;
                if key.code == KeyCode::Esc && self.typed <= MOST_KEYS_BEFORE_REPLY {
                    self.state = State::AfterEscape;
                }
                Decoded::Typed(key)
            }
        }
    }
}

fn may_be_in_reply(symbol: char) -> bool {
    symbol.is_ascii_hexdigit() || ";rg:/".contains(symbol)
}

/// Green carries most of a colour's brightness, and its first digit says which half of the range it is in.
fn palette_for(reply: &str) -> Option<Palette> {
    let green = reply.split('/').nth(1)?;
    match green.chars().next()?.to_digit(16)? {
        0..8 => Some(Palette::Dark),
        _ => Some(Palette::Light),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_typed_around_the_reply_are_kept() {
        let plain = |symbol| KeyEvent::from(KeyCode::Char(symbol));
        let alt = |symbol| KeyEvent::new(KeyCode::Char(symbol), KeyModifiers::ALT);
        let mut keys = vec![plain('4'), alt(']')];
        keys.extend("11;rgb:fdfd/f6f6/e3e3".chars().map(plain));
        keys.extend([alt('\\'), plain('b')]);

        let mut decoder = Decoder::default();
        let mut decoded: Vec<Decoded> = keys.into_iter().map(|key| decoder.decode(key)).collect();
        decoded.retain(|each| *each != Decoded::Nothing);

        let expected = [
            Decoded::Typed(plain('4')),
            Decoded::Background(Palette::Light),
            Decoded::Typed(plain('b')),
        ];
        assert_eq!(decoded, expected);
    }

    #[test]
    fn a_reply_that_is_split_after_each_escape_runs_no_other_key() {
        let mut decoder = Decoder::default();
        let key = |symbol| {
            KeyEvent::from(if symbol == '\x1b' {
                KeyCode::Esc
            } else {
                KeyCode::Char(symbol)
            })
        };
        let mut decoded = Vec::from_iter(
            "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"
                .chars()
                .map(|it| decoder.decode(key(it))),
        );
        decoded.retain(|it| *it != Decoded::Nothing);
        assert_eq!(
            decoded,
            [
                Decoded::Typed(key('\x1b')),
                Decoded::Background(Palette::Light)
            ]
        );
    }
}
