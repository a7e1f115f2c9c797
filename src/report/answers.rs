//! Answers to questions, and Bayes' rule, in words.

use super::layout::{heads, percent, table};
use crate::numerics::bayes_rule::{POPULATION, Screening};
use crate::numerics::fit::{Answer, Fit};
use crate::text::{duration, grouped, in_time_unit, printable, rounded, to_within};

/// Such as `conc = 36.51, sd 0.42, 95% from 35.64 to 37.39`.
pub fn line(fit: &Fit, answer: &Answer, level: f64) -> String {
    let (answer, note) = in_readable_time(fit, answer);
    let dated = answer
        .input
        .map(|input| &fit.data().inputs[input])
        .filter(|input| input.is_time());
    let show = |value: f64| match (dated, answer.sd) {
        (Some(input), _) => input.show(value),
        (None, Some(sd)) => to_within(value, 0.1 * sd),
        (None, None) => rounded(value, 6),
    };
    let sd = answer.sd.map(|sd| {
        format!(
            ", sd {}",
            if dated.is_some() {
                duration(sd, 2)
            } else {
                rounded(sd, 2)
            }
        )
    });
    let interval = answer.lower.zip(answer.upper).map(|(lower, upper)| {
        format!(
            ", {} from {} to {}",
            percent(level),
            show(lower),
            show(upper)
        )
    });
    printable(&format!(
        "{} = {}{}{}{note}",
        answer.name,
        show(answer.value),
        sd.unwrap_or_default(),
        interval.unwrap_or_default()
    ))
    .into()
}

/// A slope or an area along a date, in a unit of time that suits the data, with the words that say so.
fn in_readable_time(fit: &Fit, answer: &Answer) -> (Answer, String) {
    match &fit.data().inputs[..] {
        inputs if answer.input.is_some() || inputs.iter().all(|input| !input.is_time()) => {
            (answer.clone(), String::new())
        }
        [_] => {
            let part = fit.data().extents[0].range() / 3.0;
            let (count, _, unit) = in_time_unit(part);
            let factor = if answer.name == "slope" {
                part / count
            } else {
                count / part
            };
            let [sd, lower, upper] =
                [answer.sd, answer.lower, answer.upper].map(|value| Some(value? * factor));
            (
                Answer {
                    value: answer.value * factor,
                    sd,
                    lower,
                    upper,
                    ..answer.clone()
                },
                format!(" (time counts in {unit})"),
            )
        }
        _ => (answer.clone(), " (time counts in seconds)".into()),
    }
}

/// The table of counts, and what a positive result means.
pub fn screening(result: &Screening) -> String {
    let row = |name: &str, positive: f64, negative: f64| {
        [name.to_owned()]
            .into_iter()
            .chain([positive, negative, positive + negative].map(|count| rounded(count, 4)))
            .collect()
    };
    let (positives, negatives) = (
        result.true_positives + result.false_positives,
        result.false_negatives + result.true_negatives,
    );
    let counts = [
        heads(&[
            &format!("of {}", grouped(POPULATION as usize)),
            "test positive",
            "test negative",
            "all",
        ]),
        row("have it", result.true_positives, result.false_negatives),
        row("do not", result.false_positives, result.true_negatives),
        row("all", positives, negatives),
    ];
    let (true_ones, all, chance) = (
        rounded(result.true_positives, 4),
        rounded(positives, 4),
        rounded(100.0 * result.posterior, 2),
    );
    format!(
        "{}\nOf {all} who test positive, {true_ones} have it: {chance}%.\n",
        table("lrrr", &counts)
    )
}
