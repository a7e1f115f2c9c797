//! Points that belong to no group of the data.

use super::member::MOST_LISTED_LABELS;
use super::predictor::Predictor;
use crate::error::{Message, Warning, WarningKind};
use crate::numerics::data::{Data, Points, categories};
use crate::numerics::math::column;
use crate::text::{counted, name_list, printable};

/// A warning if any point is for a new group, of a category whose groups have different curves.
pub fn new_groups(data: &Data, predictor: &Predictor, points: &Points) -> Option<Warning> {
    let mut told_apart = categories(&data.inputs).filter(|&it| predictor.tells_apart(it));
    told_apart.find_map(|category| {
        let variable = &data.inputs[category];
        let labels = variable.labels()?;
        let groups = column(points, category).iter();
        let count = groups
            .filter(|&&group| group as usize >= labels.len())
            .count();
        let name = printable(&variable.name);
        let known = name_list(labels.iter().map(String::as_str), MOST_LISTED_LABELS);
        let statement = format!(
            "the answer at {} is for a new '{name}', so its band holds the spread among the groups",
            counted(count, "point")
        );
        let message = Message::new(statement)
            .when("for one that was fitted")
            .advice(format!("give its label: {known}"));
        (count > 0).then(|| Warning::new(WarningKind::NewGroup, message))
    })
}
