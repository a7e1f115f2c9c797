//! Words that a shell reads back as they are.

use crate::text::printable;

/// Control characters cannot be shown, so a word with any is written with `$'…'` escapes.
pub fn shell_word(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if printable(word) == word => quoted.into(),
        _ => {
            let escapes: Vec<String> = word.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
            format!("$'{}'", escapes.concat())
        }
    }
}
