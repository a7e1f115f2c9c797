//! Settings as the arguments that give them.

use super::flag::flag;
use super::quote::shell_word;
use crate::error::Setting;

/// Unquoted, for a program to pass on. A value that starts with a dash is joined to its flag.
pub fn arguments(choices: &[(Setting, String)]) -> Vec<String> {
    let mut words = Vec::new();
    for (setting, value) in choices {
        if value.starts_with('-') {
            words.push(format!("{}={value}", flag(*setting)));
        } else {
            words.extend([flag(*setting).into(), value.clone()]);
        }
    }
    words
}

/// Each flag with its value, quoted for a shell.
pub fn typed_flags(choices: &[(Setting, String)]) -> Vec<String> {
    let typed = |(setting, value): &(Setting, String)| {
        let separator = if value.starts_with('-') { '=' } else { ' ' };
        format!("{}{separator}{}", flag(*setting), shell_word(value))
    };
    choices.iter().map(typed).collect()
}
