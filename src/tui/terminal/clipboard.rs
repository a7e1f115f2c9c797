//! Copying through the terminal, with xterm's OSC 52, which works over SSH.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// tmux takes the plain request under `set-clipboard on`, and hands on a wrapped one under `allow-passthrough on`.
pub fn sequence(text: &str, is_under_tmux: bool) -> String {
    let request = format!("\x1b]52;c;{}\x07", STANDARD.encode(text));
    if is_under_tmux {
        format!("{request}\x1bPtmux;\x1b{request}\x1b\\")
    } else {
        request
    }
}

#[cfg(test)]
mod tests {
    use super::sequence;

    #[test]
    fn the_text_cannot_end_the_request() {
        assert_eq!(sequence("a\x07", false), "\x1b]52;c;YQc=\x07");
        assert!(sequence("a\x07", true).ends_with("\x1bPtmux;\x1b\x1b]52;c;YQc=\x07\x1b\\"));
    }
}
