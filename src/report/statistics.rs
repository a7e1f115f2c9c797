//! The statistics that apply to a fit, each as a name and a value.

use super::layout::percent;
use crate::numerics::fit::{Backtest, Fit, LeastSquares, Sampling};
use crate::text::{counted, grouped, rounded};

pub type Statistic = (&'static str, String);

pub fn statistics(fit: &Fit, backtest: Option<&Backtest>) -> Vec<Statistic> {
    let summary = fit.summary();
    let mut all = match (summary.least_squares, summary.sampling) {
        (Some(least_squares), _) => of_least_squares(least_squares),
        (None, Some(sampling)) => of_sampling(fit.log_evidence(), sampling),
        (None, None) if fit.has_evidence() => vec![
            ("log evidence", format!("{:.2}", fit.log_evidence())),
            ("score", format!("{:.2}", fit.score())),
        ],
        (None, None) => Vec::new(),
    };
    if let Some(test) = summary.chi_square {
        let ratio = format!("{} / {}", rounded(test.chi2, 4), test.dof);
        all.push(("chi-square / dof", ratio));
        all.extend(test.p_value.map(|p| ("p-value", rounded(p, 2))));
    }
    if let Some(loo) = fit.diagnostics().loo {
        all.push(("leave-one-out RMSE", rounded(loo.rmse, 4)));
        all.push(("95% band holds", percent(loo.coverage95)));
    }
    if let Some(backtest) = backtest {
        let rows = counted(backtest.rows, "row");
        all.push(("held out", format!("{rows} ({})", backtest.part)));
        all.push(("held-out RMSE", rounded(backtest.rmse, 4)));
        all.push(("held out in band", percent(backtest.coverage95)));
    }
    all
}

/// What a statistic says, for one whose name does not.
pub fn meaning(name: &str) -> Option<&'static str> {
    Some(match name {
        "log evidence" => "how well it foresaw the data",
        "log likelihood" => "how near the best curve is",
        "score" => "that, less a tuning penalty",
        "chi-square / dof" => "near 1 if error bars suffice",
        "leave-one-out RMSE" => "typical error on a new row",
        "95% band holds" => "of rows left out in turn",
        _ => return None,
    })
}

fn of_least_squares(least_squares: LeastSquares) -> Vec<Statistic> {
    let values = [
        ("log likelihood", least_squares.log_likelihood),
        ("SSE", Some(least_squares.sse).filter(|sse| sse.is_finite())),
        ("residual sd", least_squares.residual_sd),
        ("R-squared", least_squares.r_squared),
    ];
    let known = |(name, value): (_, Option<f64>)| Some((name, rounded(value?, 6)));
    values.into_iter().filter_map(known).collect()
}

fn of_sampling(log_evidence: f64, sampling: Sampling) -> Vec<Statistic> {
    let error = rounded(sampling.log_evidence_se, 2);
    let accepted = grouped(sampling.accepted);
    let samples = grouped(sampling.samples);
    vec![
        ("log evidence", format!("{log_evidence:.3} +/- {error}")),
        ("accepted", format!("{accepted} of {samples}")),
    ]
}
