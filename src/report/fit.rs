//! The report of one fit.

use super::estimates::derived_table;
use super::json::{json_line, merge, warning_list};
use super::layout::sentence;
use super::statistics::{Statistic, statistics};
use super::{fit_json, fit_text};
use crate::command::in_flags;
use crate::error::{Result, Warning, Wording};
use crate::numerics::fit::{Backtest, Fit};
use crate::plot::{FigureOptions, Glyphs};
use crate::saved::{self, Source};
use crate::study::Tested;
use crate::text::printable;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct FitReport<'a> {
    pub fit: &'a Fit,
    pub backtest: Option<&'a Backtest>,
    pub wording: Wording,
}

impl<'a> FitReport<'a> {
    pub fn of(fit: &'a Fit, wording: Wording) -> Self {
        Self {
            fit,
            backtest: None,
            wording,
        }
    }

    pub fn of_tested(tested: &'a Tested, wording: Wording) -> Self {
        Self {
            backtest: tested.backtest.as_ref(),
            ..Self::of(&tested.fit, wording)
        }
    }

    pub fn json(&self) -> Value {
        let mut warnings = self.fit.warnings().to_vec();
        warnings.extend(self.backtest_warning());
        let warnings = warning_list(&warnings, self.wording);
        let mut report = fit_json::fields(self.fit, self.backtest);
        merge(
            &mut report,
            json!({ "verdict": self.verdict(), "warnings": warnings, "derived": self.fit.derived() }),
        );
        if let Some(text) = self.fit.average_text() {
            merge(&mut report, json!({ "average": text }));
        }
        merge(&mut report, fit_json::effects(self.fit));
        report
    }

    /// The warnings that are not part of the verdict are left to the caller.
    pub fn text(&self, width: u16, glyphs: Glyphs) -> Result<String> {
        let fit = self.fit;
        let mut sections = vec![
            fit_text::heading(fit, width),
            fit_text::picture(fit, width, glyphs)?,
            fit_text::statistics(self.figures()),
        ];
        sections.extend(fit_text::structures(fit, width));
        sections.extend(fit_text::parameters(fit));
        sections.extend(fit_text::coefficients(fit));
        sections.extend(derived_table(fit));
        sections.extend(fit_text::effects(fit)?);
        let mut sentences = fit.description()?;
        for finding in self.verdict() {
            sentences.push(format!("Verdict: {}", sentence(&finding)));
        }
        sections.push(sentences.join("\n") + "\n");
        sections.push(format!("{}\n", printable(&fit.model())));
        sections.extend(
            fit.average_text()
                .map(|text| format!("{}\n", printable(&text))),
        );
        Ok(sections.join("\n"))
    }

    /// The statistics that apply to this fit, as (name, value).
    pub fn figures(&self) -> Vec<Statistic> {
        statistics(self.fit, self.backtest)
    }

    /// What the residuals and the back-test say about the model.
    pub fn verdict(&self) -> Vec<String> {
        let mut findings = self.fit.diagnostics().verdict.sentences(self.wording);
        if let Some(warning) = self.backtest_warning() {
            findings.push(warning.worded(self.wording).message);
        }
        findings
    }

    fn backtest_warning(&self) -> Option<Warning> {
        self.backtest?.warning()
    }
}

/// The saved form of a fit. It carries the report that `krige fit --json` prints, for scripts.
pub fn saved_json(fit: &Fit, figure: &FigureOptions, source: Option<Source>) -> String {
    let report = FitReport::of(fit, in_flags).json();
    json_line(&saved::contents(fit, figure, source, report))
}
