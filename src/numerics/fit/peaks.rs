//! The peaks of a fitted formula, whose measures are derived values that nobody has to ask for, and its other addends.

use super::definition::{Definition, Derived};
use super::whole::Fit;
use crate::numerics::data::Points;
use crate::numerics::model::{Formula, Peak, Units};

/// What is measured of each peak: its centre, its full width at half maximum, and its area.
pub const PEAK_MEASURES: [&str; 3] = ["centre", "fwhm", "area"];

/// The name of that derived value for the peak with this index.
pub fn measure_name(peak: usize, measure: &str) -> String {
    format!("peak{}_{measure}", peak + 1)
}

/// A curve taken apart, at some points.
pub struct Addends {
    /// Whether they are the formula's peaks, or else its terms that are not linear.
    pub are_peaks: bool,
    /// All that they leave of the curve.
    pub baseline: Vec<f64>,
    /// Each on the baseline.
    pub curves: Vec<Vec<f64>>,
}

impl Fit {
    /// Its formula, if that is in the columns' units and is not one model among several.
    fn sole_formula(&self) -> Option<&Formula> {
        let data = self.data();
        let mut variables = data.inputs.iter().chain([&data.output]);
        let is_untransformed = variables.all(|variable| variable.transform.is_linear());
        let formula = self.leading_model().mean.as_ref()?;
        let is_in_units = formula.units == Units::Columns || is_untransformed;
        (is_in_units && self.inferred().average.is_none()).then_some(formula)
    }

    /// In the order of the formula's text.
    pub(crate) fn peaks(&self) -> Vec<Peak> {
        let pooled = self.sole_formula().map(Formula::pooled);
        let addends = pooled.iter().flat_map(Formula::addends);
        addends.filter_map(|addend| addend.peak).collect()
    }

    /// A derived value is a plain number, so a centre that is a date is left to its parameter.
    pub(super) fn peak_definitions(&self) -> Vec<Definition> {
        let mut definitions = Vec::new();
        for (index, peak) in self.peaks().iter().enumerate() {
            let is_date = self.data().inputs[peak.input].is_time();
            let formulas = [peak.centre().into(), peak.fwhm(), peak.area()];
            let measures = PEAK_MEASURES.into_iter().zip(formulas);
            definitions.extend(measures.skip(is_date.into()).map(|(measure, formula)| {
                let name = measure_name(index, measure);
                Definition { name, formula }
            }));
        }
        definitions
    }

    /// Its derived values, less the measures of its peaks.
    pub(crate) fn derived_on_request(&self) -> Vec<&Derived> {
        let of_peaks = self.peak_definitions();
        let is_requested = |derived: &&Derived| !of_peaks.contains(&derived.definition());
        self.derived.iter().filter(is_requested).collect()
    }

    /// The text that asks for each of those, once for all its groups.
    pub(crate) fn requests(&self) -> Vec<String> {
        let requested = self.derived_on_request().into_iter();
        let mut texts = Vec::from_iter(requested.map(|derived| derived.definition().text()));
        texts.dedup();
        texts
    }

    /// `curve` is the fit's at these points, which are in one group; both are in the columns' units. None if it has no parts to show.
    pub(crate) fn addends(&self, points: &Points, curve: &[f64]) -> Option<Addends> {
        // A population's values are its means, and not those of any group's curve.
        let has_its_values = self.leading_model().population().is_none();
        let formula = self.sole_formula().filter(|_| has_its_values)?;
        let group = formula
            .grouping
            .as_ref()
            .and_then(|it| points.get((0, it.input)));
        let formula = formula.of_group(group.map_or(0, |&group| group as usize));
        let mut addends = formula.addends();
        let are_peaks = addends.iter().any(|addend| addend.peak.is_some());
        if are_peaks {
            addends.retain(|addend| addend.peak.is_some());
        } else if addends.len() < 2 {
            return None;
        }
        let values = |addend| formula.addend_values(addend, points);
        let mut curves: Vec<Vec<f64>> = addends.iter().map(values).collect();
        let mut baseline = curve.to_vec();
        for (point, level) in baseline.iter_mut().enumerate() {
            *level -= curves.iter().map(|own| own[point]).sum::<f64>();
            for own in &mut curves {
                own[point] += *level;
            }
        }
        Some(Addends {
            are_peaks,
            baseline,
            curves,
        })
    }
}
