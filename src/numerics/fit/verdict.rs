//! Whether to trust a fit: tests of its leave-one-out residuals, each with the step that would mend it.
//!
//! Each test fires on about one in two hundred data sets that the model really describes.

use super::Fit;
use crate::error::Warning;
use crate::error::WarningKind;
use crate::numerics::data::Transform;
use crate::numerics::likelihood::Departure;
use crate::numerics::math::column;
use crate::numerics::math::distribution::{chi_square_survival, critical_value, normal_quantile};
use crate::numerics::math::stats::{self, autocorrelation, order, quantile};
use crate::text::{counted, printable, rounded};

const FALSE_ALARM: f64 = 0.005;
const FEWEST_ROWS: usize = 10;
const NEIGHBOURS: usize = 15;
const MOST_TESTED_ROWS: usize = 20_000;

/// The codes of the warnings that make up the verdict.
pub const VERDICT_CODES: [&str; 6] = [
    "leftover_structure",
    "changing_scatter",
    "outliers",
    "narrow_bands",
    "excess_scatter",
    "loose_error_bars",
];

impl Fit {
    /// Each row's leave-one-out error in units of its predicted sd.
    pub(crate) fn standardised_residuals(&self) -> Option<Vec<f64>> {
        let left_out = self.left_out.as_ref()?;
        Some(
            left_out
                .residuals
                .iter()
                .zip(&left_out.variances)
                .map(|(residual, variance)| residual / variance.sqrt())
                .collect(),
        )
    }

    /// The places in the data of rows that lie implausibly far out, the farthest first.
    pub(crate) fn outliers(&self) -> Vec<usize> {
        let Some(z) = self
            .standardised_residuals()
            .filter(|z| z.len() >= FEWEST_ROWS && self.data.y_sd > 0.0)
        else {
            return Vec::new();
        };
        // Outliers inflate the fitted noise and hide behind it, so they are measured against the median size.
        // That yardstick is as uncertain as an sd from a third of the rows.
        let typical = |z: &[f64]| {
            let mut sizes: Vec<f64> = z
                .iter()
                .step_by(z.len() / MOST_TESTED_ROWS + 1)
                .map(|z| z.abs())
                .collect();
            (quantile(&mut sizes, 0.5) / normal_quantile(0.75)).max(0.2)
        };
        let limit = critical_value(1.0 - FALSE_ALARM / z.len() as f64, 0.37 * z.len() as f64);
        let overall = limit * typical(&z);
        // Where the scatter is wide, a row has to stand out from its neighbours too.
        let stands_out = |&i: &usize| {
            z[i].abs() > overall
                && z[i].abs()
                    > limit
                        * typical(&z[i.saturating_sub(NEIGHBOURS)..z.len().min(i + NEIGHBOURS + 1)])
        };
        let mut rows: Vec<usize> = (0..z.len()).filter(stands_out).collect();
        rows.sort_by(|&a, &b| z[b].abs().total_cmp(&z[a].abs()));
        rows
    }

    pub(super) fn verdict_findings(&self) -> impl Iterator<Item = &Warning> {
        self.warnings
            .iter()
            .filter(|warning| VERDICT_CODES.contains(&warning.code.as_str()))
    }

    /// Plain sentences: what speaks against the model, or that nothing does.
    pub(crate) fn verdict(&self) -> Vec<String> {
        let found: Vec<String> = self
            .verdict_findings()
            .map(|finding| finding.message.clone())
            .collect();
        match () {
            () if !found.is_empty() => found,
            () if self.left_out.is_none() || self.data.y_sd == 0.0 => {
                vec!["the residuals of this fit cannot be tested".into()]
            }
            () if self.data.len() < FEWEST_ROWS => {
                vec!["there are too few rows to test the residuals".into()]
            }
            () => vec!["the residuals show nothing that the model has missed".into()],
        }
    }
}

pub fn findings(fit: &Fit) -> Vec<Warning> {
    let mut found: Vec<Warning> = error_bars(fit).into_iter().collect();
    let noiseless = stats::rms_about(&fit.residuals, 0.0) <= 1e-7 * fit.data.y_sd;
    let Some(z) = fit
        .standardised_residuals()
        .filter(|z| z.len() >= FEWEST_ROWS && !noiseless && fit.data.y_sd > 0.0)
    else {
        return found;
    };
    let kind = fit.model.likelihood.family.expects();
    let strays = if kind == Some(Departure::Outliers) {
        Vec::new()
    } else {
        fit.outliers()
    };
    found.extend(outliers(fit, &strays));
    // Outliers that dominate drag the curve from their neighbours, which would pass for the other faults.
    if strays.iter().map(|&i| z[i] * z[i]).sum::<f64>() > 0.4 * z.iter().map(|z| z * z).sum::<f64>()
    {
        return found;
    }
    let (inputs, tested) = (fit.data.inputs.len(), z.len().min(MOST_TESTED_ROWS));
    let (alarm, mut structure, mut scatter) = (FALSE_ALARM / inputs as f64, None, None);
    let could_log =
        !(fit.data.output.transform == Transform::Log) && fit.data.y.iter().all(|y| *y > 0.0);
    for input in 0..inputs.min(30) {
        let rows: Vec<usize> = (0..tested).map(|k| k * z.len() / tested).collect();
        let x: Vec<f64> = rows
            .iter()
            .map(|&i| column(&fit.data.x, input)[i])
            .collect();
        let along: Vec<f64> = order(&x).into_iter().map(|k| z[rows[k]]).collect();
        let name = printable(&fit.data.inputs[input].name);
        structure = structure.or_else(|| leftover_structure(&along, &name, alarm));
        scatter = scatter.or_else(|| changing_scatter(&along, &name, alarm, could_log));
    }
    let scatter = scatter.filter(|_| kind != Some(Departure::ChangingScatter));
    found.extend(
        [structure, scatter, narrow_bands(fit)]
            .into_iter()
            .flatten(),
    );
    found
}

fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    order(values)
        .into_iter()
        .enumerate()
        .for_each(|(rank, i)| ranks[i] = rank as f64);
    ranks
}

/// Neighbours' errors are independent or opposed under the model; a missed shape makes them agree.
fn leftover_structure(along: &[f64], name: &str, alarm: f64) -> Option<Warning> {
    let correlation = autocorrelation(&ranks(along), 1);
    let message = format!(
        "neighbouring rows along {name} miss the curve on the same side (correlation {}), so there is structure left; add a term, or search",
        rounded(correlation, 2)
    );
    (correlation > (normal_quantile(1.0 - alarm) / (along.len() as f64).sqrt()).max(0.1))
        .then(|| Warning::new(WarningKind::LeftoverStructure, message))
}

/// Kruskal and Wallis's test on the errors' sizes, in up to five stretches.
fn changing_scatter(along: &[f64], name: &str, alarm: f64, could_log: bool) -> Option<Warning> {
    let (n, sizes) = (
        along.len(),
        along.iter().map(|z| z.abs()).collect::<Vec<_>>(),
    );
    let (groups, ranks) = ((n / 10).clamp(2, 5), ranks(&sizes));
    let stretch = |k: usize| k * n / groups..(k + 1) * n / groups;
    let shifts = (0..groups).map(|k| {
        stretch(k).len() as f64 * (stats::mean(&ranks[stretch(k)]) - 0.5 * (n - 1) as f64).powi(2)
    });
    let statistic = 12.0 * shifts.sum::<f64>() / (n * (n + 1)) as f64;
    let levels: Vec<f64> = (0..groups)
        .map(|k| stats::mean(&sizes[stretch(k)]))
        .collect();
    let (least, most) = stats::min_max(&levels);
    let side = match stats::argmax(levels.iter().copied()) {
        0 => "at low",
        k if k + 1 == groups => "at high",
        _ => "at middling",
    };
    let message = format!(
        "the scatter changes along {name}: it is widest {side} {name}, {} times its narrowest; use varying noise{}",
        rounded(most / least.max(1e-3 * most), 2),
        if could_log { ", or --log-y" } else { "" }
    );
    (chi_square_survival(statistic, groups - 1) < alarm && most > 1.5 * least)
        .then(|| Warning::new(WarningKind::ChangingScatter, message))
}

fn outliers(fit: &Fit, rows: &[usize]) -> Option<Warning> {
    let input = &fit.data.inputs[0];
    let place = input.show(input.to_natural(fit.data.x[*rows.first()?]));
    let verb = if rows.len() == 1 {
        "looks like an outlier,"
    } else {
        "look like outliers, the worst"
    };
    let message = format!(
        "{} {verb} at {} = {place}; use student noise, or exclude them",
        counted(rows.len(), "row"),
        printable(&input.name)
    );
    Some(Warning::new(WarningKind::Outliers, message))
}

fn narrow_bands(fit: &Fit) -> Option<Warning> {
    let (held, n) = (fit.loo?.coverage95, fit.data.len() as f64);
    let shortfall =
        (normal_quantile(1.0 - FALSE_ALARM) * (0.95 * 0.05 / n).sqrt() + 0.7 / n).max(0.03);
    let message = format!(
        "the 95% band holds only {:.0}% of the rows left out; let the noise be learned, or try student noise",
        100.0 * held
    );
    (held < 0.95 - shortfall).then(|| Warning::new(WarningKind::NarrowBands, message))
}

fn error_bars(fit: &Fit) -> Option<Warning> {
    let test = fit
        .chi_square
        .filter(|_| !fit.model.likelihood.adds_scatter())?;
    let figures = format!(
        "chi-square {} on {} degrees of freedom",
        rounded(test.chi2, 3),
        test.dof
    );
    match test.p_value? {
        p if p < 0.01 => Some(Warning::new(
            WarningKind::ExcessScatter,
            format!(
                "the scatter exceeds the error bars ({figures}); add + noise, or change the model"
            ),
        )),
        p if p > 0.999 => Some(Warning::new(
            WarningKind::LooseErrorBars,
            format!(
                "the error bars exceed the scatter ({figures}); check that they are standard deviations"
            ),
        )),
        _ => None,
    }
}
