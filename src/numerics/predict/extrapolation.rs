//! Points at which the model, and not the data, decides the prediction.

use crate::error::{Message, Remedy, Setting, Warning, WarningKind};
use crate::numerics::data::{Data, Points};
use crate::text::{counted, printable};

/// A warning if any point lies outside the data's range.
pub fn extrapolation(data: &Data, points: &Points) -> Option<Warning> {
    let input_outside = |point: usize| {
        data.continuous().find(|&input| {
            let value = data.inputs[input].to_model(points[(point, input)]);
            !value.is_nan() && !data.extents[input].contains(value)
        })
    };
    let outside: Vec<usize> = (0..points.nrows()).filter_map(input_outside).collect();
    let input = &data.inputs[*outside.first()?];
    let (min, max) = data.span(outside[0]);
    let verb = if outside.len() == 1 { "lies" } else { "lie" };
    let statement = format!(
        "{} {verb} outside the data ({} runs from {} to {}), where the model's assumptions decide the answer",
        counted(outside.len(), "point"),
        printable(&input.name),
        input.show(min),
        input.show(max),
    );
    let message = Message::new(statement)
        .when("to test them")
        .remedy(Remedy::Enable(Setting::Holdout));
    Some(Warning::new(WarningKind::Extrapolation, message))
}
