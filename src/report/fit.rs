//! The report of one fit, for people and for programs.

use super::figure;
use super::layout::{heads, percent, sentence, table};
use crate::error::Result;
use crate::numerics::data::Transform;
use crate::numerics::fit::{Backtest, Coefficient, Estimate, Fit};
use crate::numerics::math::Matrix;
use crate::numerics::model::Style;
use crate::plot::{self, Glyphs};
use crate::text::{counted, grouped, printable, rounded, to_within};
use serde::Serialize;
use serde_json::{Value, json};

const PLOT_HEIGHT: u16 = 18;
const MOST_CORRELATIONS: usize = 8;

/// One line of JSON. Characters that could steer a terminal are escaped, beyond those that JSON demands.
pub fn json_line(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).unwrap_or_else(|_| "null".into());
    if printable(&text) == text {
        return text + "\n";
    }
    let escaped = |c: char| {
        if printable(&c.to_string()) == c.to_string() {
            c.to_string()
        } else {
            format!("\\u{:04x}", u32::from(c))
        }
    };
    text.chars().map(escaped).collect::<String>() + "\n"
}

/// Adds the fields of `more`, if it is an object.
pub fn merge(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn rows_of(matrix: &Matrix) -> Vec<Vec<f64>> {
    matrix
        .row_iter()
        .map(|row| row.iter().copied().collect())
        .collect()
}

pub fn json(fit: &Fit, backtest: Option<&Backtest>) -> Value {
    let mut report = json!({
        "model": fit.model(),
        "model_free": fit.model_free(),
        "x": fit.data().inputs.iter().map(|input| &input.name).collect::<Vec<_>>(),
        "y": fit.data().output.name,
        "n": fit.data().len(),
        "method": fit.options().method,
        "solver": fit.summary().solver,
        "exact": fit.summary().exact,
        "log_evidence": fit.has_evidence().then(|| fit.log_evidence()),
        "score": fit.has_evidence().then(|| fit.score()),
        "parameters": fit.parameters(),
        "parameter_correlations": rows_of(&fit.summary().correlations),
        "train_rmse": fit.training_rmse(),
        "loo": fit.diagnostics().loo,
        "holdout": backtest,
    });
    [
        json!(fit.summary().least_squares),
        json!(fit.summary().chi_square),
        json!(fit.summary().sampling),
    ]
    .into_iter()
    .for_each(|more| merge(&mut report, more));
    if let Some(coefficients) = &fit.summary().coefficients {
        let centred = coefficients
            .centred
            .as_ref()
            .map(|(terms, variables)| json!({ "variables": variables, "coefficients": terms }));
        let correlations =
            (coefficients.plain.len() <= 100).then(|| rows_of(&coefficients.correlations));
        merge(
            &mut report,
            json!({ "coefficients": coefficients.plain, "coefficient_correlations": correlations, "centred": centred }),
        );
    }
    let warnings: Vec<_> = fit
        .warnings()
        .iter()
        .cloned()
        .chain(backtest.and_then(Backtest::warning))
        .collect();
    merge(
        &mut report,
        json!({ "verdict": verdict(fit, backtest), "warnings": warnings }),
    );
    report
}

pub fn verdict(fit: &Fit, backtest: Option<&Backtest>) -> Vec<String> {
    fit.verdict()
        .into_iter()
        .chain(
            backtest
                .and_then(Backtest::warning)
                .map(|warning| warning.message),
        )
        .collect()
}

/// The figures that apply to this fit, as (name, value).
pub fn figures(fit: &Fit, backtest: Option<&Backtest>) -> Vec<(&'static str, String)> {
    let mut figures = Vec::new();
    match (fit.summary().least_squares, fit.summary().sampling) {
        (Some(least), _) => {
            let known = [
                ("log likelihood", least.log_likelihood),
                ("SSE", Some(least.sse)),
                ("residual sd", least.residual_sd),
                ("R-squared", least.r_squared),
            ];
            figures.extend(
                known
                    .into_iter()
                    .filter_map(|(name, value)| Some((name, rounded(value?, 6)))),
            );
        }
        (_, Some(sampling)) => figures.extend([
            (
                "log evidence",
                format!(
                    "{:.3} +/- {}",
                    fit.log_evidence(),
                    rounded(sampling.log_evidence_se, 2)
                ),
            ),
            (
                "accepted",
                format!(
                    "{} of {}",
                    grouped(sampling.accepted),
                    grouped(sampling.samples)
                ),
            ),
        ]),
        _ => figures.extend([
            ("log evidence", format!("{:.2}", fit.log_evidence())),
            ("score", format!("{:.2}", fit.score())),
        ]),
    }
    if let Some(test) = fit.summary().chi_square {
        figures.push((
            "chi-square / dof",
            format!("{} / {}", rounded(test.chi2, 4), test.dof),
        ));
        figures.extend(test.p_value.map(|p| ("p-value", rounded(p, 2))));
    }
    if let Some(loo) = fit.diagnostics().loo {
        figures.extend([
            ("leave-one-out RMSE", rounded(loo.rmse, 4)),
            ("95% band holds", percent(loo.coverage95)),
        ]);
    }
    if let Some(backtest) = backtest {
        let rows = format!("{} ({})", counted(backtest.rows, "row"), backtest.part);
        figures.extend([
            ("held out", rows),
            ("held-out RMSE", rounded(backtest.rmse, 4)),
            ("held out in band", percent(backtest.coverage95)),
        ]);
    }
    figures
}

/// A parameter's value and standard error, with durations and dates where the input is a time.
pub fn shown_estimate(fit: &Fit, estimate: &Estimate) -> (String, Option<String>) {
    let param = fit
        .leading_model()
        .params()
        .nth(estimate.id.index())
        .filter(|param| {
            param
                .input
                .is_some_and(|input| fit.data().inputs[input].is_time())
        });
    match (
        param.filter(|param| param.role.is_place() || param.role.is_distance()),
        estimate.sd,
    ) {
        (Some(param), sd) => (
            param.show(estimate.value, &fit.data().inputs, 5),
            sd.map(|sd| crate::text::duration(sd, 2)),
        ),
        (None, Some(sd)) => (to_within(estimate.value, 0.1 * sd), Some(rounded(sd, 2))),
        (None, None) => (rounded(estimate.value, 6), None),
    }
}

fn parameters(fit: &Fit) -> String {
    let row = |estimate: &Estimate| {
        let (value, error) = shown_estimate(fit, estimate);
        let show = |value: f64| {
            shown_estimate(
                fit,
                &Estimate {
                    value,
                    ..estimate.clone()
                },
            )
            .0
        };
        let sampled = estimate.marginal.map(|m| {
            [
                format!("{} to {}", show(m.lower), show(m.upper)),
                format!("{:.3}", m.r_hat),
                format!("{:.0}", m.effective_draws),
            ]
        });
        let error =
            error.unwrap_or_else(|| if estimate.fixed { "fixed" } else { "unknown" }.into());
        [estimate.name.clone(), value, error]
            .into_iter()
            .chain(sampled.into_iter().flatten())
            .collect()
    };
    let head = heads(&[
        "parameter",
        "value",
        "sd",
        "95% interval",
        "R-hat",
        "effective draws",
    ]);
    table(
        "lrrrrr",
        &[head]
            .into_iter()
            .chain(fit.parameters().iter().map(row))
            .collect::<Vec<_>>(),
    )
}

fn coefficients(title: &str, terms: &[Coefficient]) -> String {
    let row = |term: &Coefficient| {
        vec![
            term.name.clone(),
            rounded(term.value, 12),
            term.sd.map_or(String::new(), |sd| rounded(sd, 4)),
        ]
    };
    table(
        "lrr",
        &[heads(&[title, "value", "sd"])]
            .into_iter()
            .chain(terms.iter().map(row))
            .collect::<Vec<_>>(),
    )
}

/// The lower triangle, if it is small enough to read.
fn correlations(names: Vec<String>, matrix: &Matrix) -> Option<String> {
    let count = Some(names.len()).filter(|count| (2..=MOST_CORRELATIONS).contains(count))?;
    let head = ["correlation".to_owned()]
        .into_iter()
        .chain(names.iter().cloned())
        .collect();
    let row = |i: usize| {
        [names[i].clone()]
            .into_iter()
            .chain((0..i).map(|j| format!("{:.3}", matrix[(i, j)])))
            .collect()
    };
    Some(table(
        &format!("l{}", "r".repeat(count)),
        &[head]
            .into_iter()
            .chain((1..count).map(row))
            .collect::<Vec<_>>(),
    ))
}

/// The warnings that are not part of the verdict are left to the caller.
pub fn text(fit: &Fit, backtest: Option<&Backtest>, width: u16, glyphs: Glyphs) -> Result<String> {
    let data = fit.data();
    let inputs: Vec<String> = data.inputs.iter().map(|input| input.label()).collect();
    let (outline, exactness) = (
        fit.leading_model().text(Style::Outline),
        if fit.summary().exact {
            "exact"
        } else {
            "approximate"
        },
    );
    let (rows, method) = (counted(data.len(), "row"), fit.options().method.name());
    let mut parts = vec![
        format!(
            "{} against {}, {rows}\n{} ({method}; {} solver, {exactness})\n",
            data.output.label(),
            inputs.join(", "),
            printable(&outline),
            fit.summary().solver
        ),
        plot::to_text(&figure::overview(fit)?, width, PLOT_HEIGHT, glyphs)
            .trim_end()
            .to_owned()
            + "\n",
        table(
            "lr",
            &figures(fit, backtest)
                .into_iter()
                .map(|(name, value)| vec![name.into(), value])
                .collect::<Vec<_>>(),
        ),
        parameters(fit),
    ];
    let in_mean = fit
        .leading_model()
        .learned()
        .take(fit.leading_model().learned_in_mean())
        .map(|param| param.name.to_string());
    parts.extend(correlations(in_mean.collect(), &fit.summary().correlations));
    if let Some(found) = &fit.summary().coefficients {
        parts.push(coefficients(
            if (data.output.transform == Transform::Log) {
                "coefficient of log(y)"
            } else {
                "coefficient"
            },
            &found.plain,
        ));
        parts.extend(correlations(
            found.plain.iter().map(|term| term.name.clone()).collect(),
            &found.correlations,
        ));
        parts.extend(found.centred.iter().map(|(terms, meaning)| {
            format!(
                "with {}:\n{}",
                printable(&meaning.join(", ")),
                coefficients("centred", terms)
            )
        }));
    }
    if data.inputs.len() > 1 {
        let shares = inputs
            .iter()
            .zip(fit.relevance()?)
            .map(|(name, share)| vec![name.clone(), format!("{:.1}%", 100.0 * share)]);
        parts.push(table(
            "lr",
            &[heads(&["input", "relevance"])]
                .into_iter()
                .chain(shares)
                .collect::<Vec<_>>(),
        ));
    }
    let sentences = fit.description()?.into_iter().chain(
        verdict(fit, backtest)
            .into_iter()
            .map(|finding| format!("Verdict: {}", sentence(&finding))),
    );
    parts.push(sentences.map(|line| line + "\n").collect());
    parts.push(format!("{}\n", printable(&fit.model())));
    Ok(parts.join("\n"))
}
