//! The words of the language, for whoever offers to complete them.

use super::formula::{FUNCTIONS, READY_FORMULAS, Scope, Units};
use super::terms::signatures;

pub fn words_of_formulas() -> Vec<String> {
    FUNCTIONS
        .iter()
        .map(|(name, _)| format!("{name}("))
        .collect()
}

pub fn words_of_models() -> Vec<String> {
    let mut words = words_of_formulas();
    for signature in signatures() {
        words.push(signature.names[0].into());
        words.extend(signature.params.iter().map(|param| param.name.into()));
    }
    words.extend(Units::ALL.map(|units| format!("{}(", units.keyword())));
    words.extend(
        Scope::ALL
            .iter()
            .filter_map(|scope| Some(format!("{}=[", scope.keyword()?))),
    );
    let as_typed = |name: &str| {
        name.to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), "_")
    };
    words.extend(READY_FORMULAS.iter().map(|(name, _)| as_typed(name)));
    words
}
