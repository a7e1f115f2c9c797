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
    /// What has come of a reply that is not yet ended.
    reply: Option<String>,
}

impl Decoder {
    pub fn decode(&mut self, key: KeyEvent) -> Decoded {
        match (self.reply.take(), key.code, key.modifiers) {
            (None, KeyCode::Char(']'), KeyModifiers::ALT) => {
                self.reply = Some(String::new());
                Decoded::Nothing
            }
            (Some(reply), KeyCode::Char('g'), KeyModifiers::CONTROL)
            | (Some(reply), KeyCode::Char('\\'), KeyModifiers::ALT) => {
                palette_for(&reply).map_or(Decoded::Nothing, Decoded::Background)
            }
            (Some(mut reply), KeyCode::Char(next), _) if may_be_in_reply(next) => {
                reply.push(next);
                self.reply = Some(reply);
                Decoded::Nothing
            }
            _ => Decoded::Typed(key),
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
}
