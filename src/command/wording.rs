//! Remedies in the command line's words.

use super::arguments::typed_flags;
use super::flag::flag;
use super::quote::shell_word;
use crate::error::{Remedy, Setting};
use crate::table::OVERRIDES;

/// The [`Wording`](crate::error::Wording) that names flags.
pub fn in_flags(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Set(setting, value) => format!("use {} {}", flag(*setting), shell_word(value)),
        Remedy::SetAll(choices) => format!("use {}", typed_flags(choices).join(" ")),
        Remedy::Choose(setting) => choose(*setting),
        Remedy::Raise(setting) => format!("raise {}", flag(*setting)),
        Remedy::Enable(Setting::Saving) => "use `krige fit FILE --save FIT`".into(),
        Remedy::Enable(setting) => format!("use {}", flag(*setting)),
        Remedy::Disable(setting) => format!("drop {}", flag(*setting)),
        Remedy::AddInput(column) => format!("add {} to -x", shell_word(column)),
        Remedy::DropInput(column) => format!("leave {} out of -x", shell_word(column)),
        Remedy::Inspect => "`krige describe` shows how the file was read".into(),
        Remedy::Search => "try `krige search`".into(),
        Remedy::UseLikelihood(_)
        | Remedy::UseCounts(_)
        | Remedy::AddNoise
        | Remedy::UseModel(_)
        | Remedy::Advice(_) => remedy.in_plain_words(),
    }
}

fn choose(setting: Setting) -> String {
    if let Some(entry) = OVERRIDES.iter().find(|entry| entry.setting == setting) {
        return format!("set {} {}", flag(setting), entry.value_name);
    }
    match setting {
        Setting::Slice => "choose with --along and --hold".into(),
        Setting::Points => "give one --grid for each input, or a file with --at".into(),
        _ => format!("choose with {}", flag(setting)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remedy_can_be_typed_as_it_is_worded() {
        let cases = [
            (Remedy::set(Setting::Missing, "-999"), "use --na -999"),
            (Remedy::set(Setting::Sheet, "run 2"), "use --sheet 'run 2'"),
            (Remedy::Choose(Setting::Header), "set --header LINE"),
            (Remedy::Raise(Setting::MemoryLimit), "raise --max-memory"),
            (Remedy::AddInput("T (K)".into()), "add 'T (K)' to -x"),
        ];
        for (remedy, words) in cases {
            assert_eq!(in_flags(&remedy), words);
        }
    }
}
