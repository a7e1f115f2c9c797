//! What only a fit that is reported needs: its intervals and its derived values. One that is only ranked goes without.

use super::definition::{Definition, Derived};
use super::interval::{Interval, of_learned};
use super::whole::Fit;
use crate::error::{Error, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::math::distribution::LEVEL;

impl Fit {
    /// With an interval for each learned value. Those that were integrated over have theirs already, and those that were
    /// only held are at no peak to measure from.
    pub(crate) fn with_intervals(self, control: &Control) -> Result<Self> {
        let tuning = self.tuning();
        if tuning.chains.is_some() || tuning.optima.is_empty() || !self.has_evidence() {
            return Ok(self);
        }
        control.report("finding intervals", 0.0);
        let (intervals, warnings) = of_learned(&self.profiler(LEVEL), control)?;
        Ok(self
            .with_known_intervals(&intervals)
            .with_warnings(warnings))
    }

    /// `intervals` has one for each learned value.
    pub(crate) fn with_known_intervals(mut self, intervals: &[Interval]) -> Self {
        let learned = self.leading_model().learned_ids();
        for (&id, &interval) in learned.iter().zip(intervals) {
            self.summary.parameters.set_interval(id, interval);
        }
        self
    }

    /// One for each learned value.
    pub(crate) fn intervals(&self) -> Vec<Interval> {
        let learned = self.parameters().iter().filter(|estimate| !estimate.fixed);
        learned.map(|estimate| estimate.interval).collect()
    }

    pub(crate) fn derived(&self) -> &[Derived] {
        &self.derived
    }

    pub(crate) fn with_known_derived(mut self, derived: Vec<Derived>) -> Self {
        self.derived = derived;
        self
    }

    /// With these derived values in place of any that it had, after the measures of its peaks. Each may name the earlier ones.
    pub(crate) fn with_derived(
        self,
        definitions: &[Definition],
        control: &Control,
    ) -> Result<Self> {
        self.deriving(definitions, control, |_| false)
    }

    /// The same, but passing over any that names a parameter which this model lacks.
    pub(crate) fn with_derived_that_apply(
        self,
        definitions: &[Definition],
        control: &Control,
    ) -> Result<Self> {
        self.deriving(definitions, control, |error| !error.is_cancelled())
    }

    fn deriving(
        self,
        definitions: &[Definition],
        control: &Control,
        passes_over: fn(&Error) -> bool,
    ) -> Result<Self> {
        let mut fit = self.without_derived();
        let mut of_peaks = fit.peak_definitions();
        of_peaks.retain(|own| definitions.iter().all(|given| given.name != own.name));
        for definition in of_peaks.iter().chain(definitions) {
            match fit.next_derived(definition, control) {
                Ok((derived, warnings)) => {
                    fit.derived.extend(derived);
                    fit = fit.with_warnings(warnings);
                }
                Err(error) if passes_over(&error) => {}
                // A parameter may have taken its name.
                Err(error) if of_peaks.contains(definition) && !error.is_cancelled() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(fit)
    }

    fn without_derived(mut self) -> Self {
        self.derived.clear();
        (self.warnings).retain(|warning| warning.kind() != WarningKind::DerivedValue);
        self
    }

    /// The verdict stays last.
    fn with_warnings(mut self, warnings: Vec<Warning>) -> Self {
        self.warnings.extend(warnings);
        (self.warnings).sort_by_key(|warning| warning.kind().is_verdict());
        self
    }
}
