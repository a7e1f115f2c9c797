//! Remedies and methods in the screens' words.

use crate::error::{Error, Remedy, Setting, Warning};
use crate::numerics::inference::Method;

/// The [`Wording`](crate::error::Wording) of the screens: the step, and then the keys that take it.
pub fn in_keys(remedy: &Remedy) -> String {
    let step = step_of(remedy);
    match way_to(remedy) {
        Some(way) => format!("{step} ({way})"),
        None => step,
    }
}

pub fn error_text(error: &Error) -> String {
    error.worded(in_keys)
}

pub fn warning_text(warning: &Warning) -> String {
    warning.parts().worded(in_keys)
}

pub fn method_name(method: Method) -> &'static str {
    match method {
        Method::Bayes => "Bayes",
        Method::Map => "MAP",
        Method::LeastSquares => "least squares",
    }
}

/// The remedy without its keys, in the names that the menus use.
pub fn step_of(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Set(Setting::Method, name) => match Method::from_name(name) {
            Ok(method) => format!("use {}", method_name(method)),
            Err(_) => remedy.in_plain_words(),
        },
        Remedy::Enable(Setting::LogX) => "use log x".into(),
        Remedy::Enable(Setting::LogY) => "use log y".into(),
        _ => remedy.in_plain_words(),
    }
}

fn way_to(remedy: &Remedy) -> Option<&'static str> {
    match remedy {
        Remedy::Set(setting, _)
        | Remedy::Choose(setting)
        | Remedy::Raise(setting)
        | Remedy::Enable(setting)
        | Remedy::Disable(setting) => Some(way_to_set(*setting)),
        Remedy::SetAll(choices) if choices.iter().any(|(it, _)| *it == Setting::Model) => {
            Some("on screens 1 and 2")
        }
        Remedy::SetAll(_) => Some("on screen 1"),
        Remedy::AddInput(_) | Remedy::DropInput(_) => Some("press 1, then Space"),
        Remedy::UseLikelihood(_)
        | Remedy::UseCounts(_)
        | Remedy::AddNoise
        | Remedy::UseModel(_) => Some("on screen 2"),
        Remedy::Inspect => Some("press 1, then i"),
        Remedy::Search => Some("press S"),
        Remedy::Advice(_) => None,
    }
}

fn way_to_set(setting: Setting) -> &'static str {
    match setting {
        Setting::Delimiter
        | Setting::Decimal
        | Setting::Header
        | Setting::Units
        | Setting::Skip
        | Setting::Footer
        | Setting::Comment
        | Setting::Missing
        | Setting::DateOrder
        | Setting::Encoding
        | Setting::Sheet
        | Setting::Block
        | Setting::Transpose => "press 1, then T",
        Setting::MemoryLimit => "--max-memory when starting krige",
        Setting::Computed => "press 1, then =",
        Setting::Inputs => "press 1, then x",
        Setting::Output => "press 1, then y",
        Setting::ErrorBars => "press 1, then E",
        Setting::XErrorBars => "press 1, then Ctrl-E",
        Setting::Group => "press 1, then g",
        Setting::Split => "press B",
        Setting::LogX => "press 1, then X",
        Setting::LogY => "press 1, then Y",
        Setting::Filter => "press 1, then f",
        Setting::Exclusions => "press 1, Tab, then d",
        Setting::Model => "on screen 2",
        Setting::Method => "press M",
        Setting::Solver => "type :solver",
        Setting::Integration => "press I",
        Setting::PlugIn => "press I",
        Setting::Samples => "type :samples",
        Setting::Budget => "type :budget",
        Setting::Holdout => "press 4, then t",
        Setting::Slice => "press x, y and ↑↓",
        Setting::Points | Setting::Saving | Setting::Overwriting => "press w",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Message;

    #[test]
    fn a_remedy_names_its_keys_and_the_statement_is_left_alone() {
        let message = Message::new("the column '--log-y' is odd")
            .remedy(Remedy::set(Setting::Method, "ls"))
            .remedy(Remedy::Enable(Setting::LogY))
            .advice("measure again");
        assert_eq!(
            error_text(&Error::usage(message)),
            "the column '--log-y' is odd; use least squares (press M), \
             or use log y (press 1, then Y), or measure again"
        );
    }
}
