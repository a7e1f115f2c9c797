//! The words that Tab completes in each kind of prompt.

use super::context::Context;
use super::widgets::Vocabulary;
use crate::numerics::fit::Fit;
use crate::numerics::model::{quote_name, words_of_formulas, words_of_models};
use crate::table::Kind;

/// A column with more labels than this holds names, which are too many to offer.
const MOST_LABELS: usize = 200;

/// Terms, their parameters, formulas by name, and the inputs.
pub fn of_models(context: &Context) -> Vocabulary {
    let mut words = words_of_models();
    words.extend(context.formulas.named.iter().map(|(name, _)| name.clone()));
    let inputs = context.data().into_iter().flat_map(|data| &data.inputs);
    words.extend(inputs.map(|input| quote_name(&input.name)));
    Vocabulary::Words(words)
}

/// The table's columns, the labels in them, and functions.
pub fn of_table(context: &Context) -> Vocabulary {
    let mut words = words_of_formulas();
    for column in context.table().columns() {
        words.push(quote_name(column.name()));
        let labels = (column.kind() == Kind::Text).then(|| column.ranked_labels(MOST_LABELS));
        words.extend(
            labels
                .flatten()
                .iter()
                .flatten()
                .map(|label| quote_name(label)),
        );
    }
    Vocabulary::Words(words)
}

/// A fit's parameters, and functions.
pub fn of_parameters(fit: &Fit) -> Vocabulary {
    let mut words = words_of_formulas();
    words.extend(
        fit.parameters()
            .iter()
            .map(|estimate| estimate.name.clone()),
    );
    let of_formula = fit
        .leading_model()
        .mean
        .iter()
        .flat_map(|mean| &mean.params);
    words.extend(of_formula.map(|param| param.name.to_string()));
    Vocabulary::Words(words)
}
