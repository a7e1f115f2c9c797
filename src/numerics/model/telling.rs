//! Short names for models that are shown together.

use super::draft::{as_call, split};
use super::formula::Units;

/// Each name less the terms that all of them have, and less a formula that all of them share.
pub fn telling_names(names: &[&str]) -> Vec<String> {
    let terms = Vec::from_iter(names.iter().map(|name| split(name, "+")));
    let formula_of = |own: &[&str]| {
        own.iter()
            .find_map(|term| Some(arguments_of_formula(term)?[0].to_owned()))
    };
    let share_a_formula = terms
        .windows(2)
        .all(|pair| formula_of(&pair[0]) == formula_of(&pair[1]));
    let shortened = |term: &&str| match arguments_of_formula(term).filter(|_| share_a_formula) {
        Some(arguments) if arguments.len() == 1 => "all shared".into(),
        Some(arguments) => arguments[1..].join(", "),
        None => (*term).to_owned(),
    };
    let name = |own: &Vec<&str>| {
        let telling = own
            .iter()
            .filter(|term| !terms.iter().all(|others| others.contains(term)));
        match Vec::from_iter(telling.map(shortened)) {
            telling if telling.is_empty() => own.join(" + "),
            telling => telling.join(" + "),
        }
    };
    terms.iter().map(name).collect()
}

fn arguments_of_formula(term: &str) -> Option<Vec<&str>> {
    let (keyword, arguments) = as_call(term)?;
    Units::of_keyword(keyword).map(|_| arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_models_share_is_left_out() {
        let names = [
            "curve(v*x/(k + x)) + noise",
            "curve(v*x/(k + x), each=[v]) + noise",
        ];
        assert_eq!(telling_names(&names), ["all shared", "each=[v]"]);
        let names = ["curve(a + b*x) + noise", "rbf + noise"];
        assert_eq!(telling_names(&names), ["curve(a + b*x)", "rbf"]);
    }
}
