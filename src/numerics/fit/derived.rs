//! Derived values: functions of a fit's parameters and coefficients, each with its error.
//!
//! The standard error is the delta method's, √(∇gᵀ Σ ∇g). The interval is from the profile likelihood. Where that is
//! quadratic, or costs too much, it is the profile of the normal approximation, which still follows g exactly: for a
//! ratio it is Fieller's interval. Where the values were integrated over, both are from the draws.

use super::definition::{Definition, Derived};
use super::interval::{Draw, Draws, End, Interval, Profiler, failed_profile, unprofiled};
use super::symbols::Symbols;
use super::whole::Fit;
use crate::error::{Cause, Error, Result, Warning, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::inference::WeightedModel;
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::math::stats::min_max;
use crate::numerics::math::{Vector, spaced};
use crate::numerics::model::{Expression, Formula, Scope, Style, subscripted};
use crate::numerics::param::Role;
use crate::parallel;
use crate::text::printable;

/// A function of one value counts as monotonic if it is so at this many points of that value's interval.
const MONOTONIC_CHECKS: usize = 65;

/// What a fit says of one function of its parameters.
#[derive(Clone, Debug)]
pub struct Derivation {
    pub value: f64,
    /// None if it depends on nothing that was learned, or on a value that has no error.
    pub sd: Option<f64>,
    pub interval: Interval,
    pub warnings: Vec<Warning>,
}

impl Fit {
    /// The formula may name the parameters, the coefficients, and the fit's derived values.
    ///
    /// It has one value or, if it names something that has one for each group, one for each label.
    pub(crate) fn derive(
        &self,
        formula: &str,
        level: f64,
    ) -> Result<Vec<(Option<&str>, Derivation)>> {
        let profiler = self.profiler(level);
        let mut derivations = Vec::new();
        for label in self.labels_of(formula, &profiler) {
            let control = &Control::default();
            derivations.push((
                label,
                self.derivation(formula, label, "the value", &profiler, control)?,
            ));
        }
        Ok(derivations)
    }

    /// Every label if the formula can be read only within a group, and otherwise one None.
    fn labels_of(&self, formula: &str, profiler: &Profiler) -> Vec<Option<&str>> {
        let mean = self.leading_model().mean.as_ref();
        match mean.and_then(|mean| mean.grouping_with(Scope::Each)) {
            Some(grouping) if self.read(formula, None, profiler).is_err() => {
                grouping.labels.iter().map(|label| Some(&**label)).collect()
            }
            _ => vec![None],
        }
    }

    /// Fails if it cannot be read.
    pub(crate) fn check_formula(&self, formula: &str) -> Result<()> {
        let profiler = self.profiler(LEVEL);
        let label = self.labels_of(formula, &profiler)[0];
        self.read(formula, label, &profiler).map(drop)
    }

    /// What a formula may name, for people.
    pub(crate) fn symbols_in_brief(&self) -> String {
        let mut names = Vec::new();
        if let Some(coefficients) = &self.summary().coefficients {
            let named = coefficients.symbols().zip(&coefficients.plain);
            names.extend(named.map(|(symbol, of)| format!("{symbol} ({})", of.name)));
        }
        let model = self.leading_model();
        let symbols = model.mean.iter().flat_map(Formula::symbols);
        names.extend(symbols.map(|symbol| symbol.name));
        for named in model.named_params() {
            if named.param.learned && !matches!(named.param.role, Role::Free) {
                names.push(named.name);
            }
        }
        names.extend(self.definitions().into_iter().map(|it| it.name));
        names.join(", ")
    }

    /// Those of its derived values.
    pub(crate) fn definitions(&self) -> Vec<Definition> {
        let mut definitions: Vec<Definition> =
            self.derived.iter().map(Derived::definition).collect();
        definitions.dedup();
        definitions
    }

    /// One more derived value, or one for each group, with their warnings.
    pub(super) fn next_derived(
        &self,
        definition: &Definition,
        control: &Control,
    ) -> Result<(Vec<Derived>, Vec<Warning>)> {
        let Definition { name, formula } = definition;
        if self
            .definitions()
            .iter()
            .any(|earlier| earlier.name == *name)
        {
            return Err(Error::usage(format!("{name} is derived twice")));
        }
        let is_own_name = name.trim() == formula.trim();
        if !is_own_name && self.names_a_value(name) {
            let message =
                format!("{name} already names a value of this model; choose another name");
            return Err(Error::usage(printable(&message)));
        }
        let profiler = self.profiler(LEVEL);
        let labels = self.labels_of(formula, &profiler);
        let found = parallel::try_map(labels.len(), |group| {
            self.derived_in(labels[group], definition, &profiler, control)
        })?;
        let (derived, warnings): (Vec<Derived>, Vec<Vec<Warning>>) = found.into_iter().unzip();
        let mut warnings = warnings.concat();
        warnings.dedup();
        Ok((derived, warnings))
    }

    /// That it has no value for these rows is a warning.
    fn derived_in(
        &self,
        label: Option<&str>,
        definition: &Definition,
        profiler: &Profiler,
        control: &Control,
    ) -> Result<(Derived, Vec<Warning>)> {
        let Definition { name, formula } = definition;
        let mut derived = Derived {
            name: definition.name_in(label),
            value: None,
            sd: None,
            interval: Interval::UNKNOWN,
            formula: formula.clone(),
        };
        match self.derivation(formula, label, name, profiler, control) {
            Ok(found) => {
                derived.value = Some(found.value);
                derived.sd = found.sd;
                derived.interval = found.interval;
                Ok((derived, found.warnings))
            }
            Err(error) if error.cause() == Cause::NotFinite => {
                let message = error.message().clone().within(printable(&derived.name));
                Ok((
                    derived,
                    vec![Warning::new(WarningKind::DerivedValue, message)],
                ))
            }
            Err(error) if error.is_cancelled() => Err(error),
            Err(error) => Err(error.within(name)),
        }
    }

    /// Only a formula's parameters and the coefficients count: the others keep their full names, such as `rbf.length`.
    fn names_a_value(&self, name: &str) -> bool {
        let mut params = self.leading_model().mean.iter().flat_map(Formula::symbols);
        let coefficients = self.summary().coefficients.iter();
        let mut symbols =
            coefficients.flat_map(|coefficients| coefficients.symbols().zip(&coefficients.plain));
        params.any(|param| param.name == name) || symbols.any(|(symbol, _)| symbol == name)
    }

    fn derivation(
        &self,
        formula: &str,
        label: Option<&str>,
        name: &str,
        profiler: &Profiler,
        control: &Control,
    ) -> Result<Derivation> {
        let level = profiler.level;
        let (symbols, expression) = self.read(formula, label, profiler)?;
        let value = expression.value(&symbols.model);
        if !value.is_finite() {
            let statement = format!("{} has no value for this fit", printable(formula));
            return Err(Error::new(Cause::NotFinite, statement));
        }
        let mut derivation = Derivation {
            value,
            sd: None,
            interval: Interval::between(value, value),
            warnings: Vec::new(),
        };
        let read = symbols.learned_in(&expression);
        if read.is_empty() {
            return Ok(derivation);
        }
        if self.tuning().chains.is_some() && !symbols.has_coefficients {
            derivation = self.by_draws(&expression, name, level, derivation);
            let own = self.through_one_value(&expression, &read, level);
            derivation.interval = own.unwrap_or(derivation.interval);
            return Ok(derivation);
        }
        derivation.interval = Interval::UNKNOWN;
        if !self.summary().noise.exists() {
            return Ok(derivation);
        }
        derivation.sd = symbols.sd(&expression, &read);
        let own =
            (!symbols.has_coefficients).then(|| self.through_one_value(&expression, &read, level));
        if let Some(interval) = own.flatten() {
            derivation.interval = interval;
            return Ok(derivation);
        }
        let profiler = profiler.about(&read);
        let in_mean = profiler.model.learned_in_mean();
        let is_of_formula = read.iter().all(|&index| index < in_mean);
        let is_exact = is_of_formula && profiler.is_quadratic() && derivation.sd.is_some();
        let can_profile = profiler.affords_formula()
            && (is_of_formula || profiler.affords_hyperparameters())
            && !symbols.has_coefficients;
        if can_profile && !is_exact {
            derivation.interval = profile(&expression, &profiler, control)?;
        } else if derivation.sd.is_some() {
            derivation.interval = symbols.normal_interval(&expression, &read, &profiler)?;
            if !profiler.is_nearly_linear() {
                derivation.warnings.push(of_derived(&unprofiled(name)));
            }
        }
        if derivation.interval.has(End::Unknown) {
            derivation.warnings.push(of_derived(&failed_profile(name)));
        }
        Ok(derivation)
    }

    /// For a monotonic function of one learned value, the image of that value's own interval, so that the two agree.
    /// An end that is missing carries over only to the value itself.
    fn through_one_value(
        &self,
        expression: &Expression,
        read: &[usize],
        level: f64,
    ) -> Option<Interval> {
        let &[index] = read else {
            return None;
        };
        let model = self.leading_model();
        let id = model.learned_ids()[index];
        let estimate = self.summary().parameters.estimate(id)?;
        if level != LEVEL || estimate.interval.has(End::Unknown) {
            return None;
        }
        let image = |value: f64| {
            let mut moved = model.clone();
            moved.param_mut(id)?.value = value;
            Some(expression.value(&moved)).filter(|image| image.is_finite())
        };
        let Interval { lower, upper } = estimate.interval;
        let [from, to] = [lower, upper].map(|end| end.value().unwrap_or(estimate.value));
        let values = spaced(from, to, MONOTONIC_CHECKS);
        let images: Vec<f64> = values.iter().copied().map(image).collect::<Option<_>>()?;
        if images == values && from < to {
            return Some(estimate.interval);
        }
        let is_monotonic = images.is_sorted() || images.iter().rev().is_sorted();
        let (least, most) = min_max(&images);
        (is_monotonic && !estimate.interval.has(End::Open)).then(|| Interval::between(least, most))
    }

    /// The coefficients are symbols only where the formula cannot be read without them.
    pub(super) fn read(
        &self,
        formula: &str,
        label: Option<&str>,
        profiler: &Profiler,
    ) -> Result<(Symbols, Expression)> {
        let mut symbols = Symbols::of_parameters(profiler);
        let mut expression = self.read_with(formula, label, &symbols);
        if let (Err(_), Some(coefficients)) = (&expression, &self.summary().coefficients) {
            symbols = Symbols::with_coefficients(profiler, coefficients);
            expression = self.read_with(formula, label, &symbols);
        }
        Ok((symbols, expression?))
    }

    /// An earlier derived value that these symbols cannot express is no name here.
    fn read_with(
        &self,
        formula: &str,
        label: Option<&str>,
        symbols: &Symbols,
    ) -> Result<Expression> {
        let parse = |formula: &str, label, earlier: &[(&str, Expression)]| {
            let earlier: Vec<_> = earlier.iter().map(|(name, known)| (*name, known)).collect();
            Expression::parse(formula, &symbols.model, &earlier, label)
        };
        let mut earlier = Vec::new();
        // Reading every group's values for each group would take the square of their number.
        let mut formulas: Vec<&str> = self.derived.iter().map(|it| &*it.formula).collect();
        formulas.push(formula);
        formulas.dedup();
        let may_be_named = |own: &str| {
            let subscript = subscripted("", own);
            label == Some(own) || formulas.iter().any(|text| text.contains(&subscript))
        };
        for derived in &self.derived {
            if derived.label().is_none_or(may_be_named)
                && let Ok(expression) = parse(&derived.formula, derived.label(), &earlier)
            {
                earlier.push((&*derived.name, expression));
            }
        }
        parse(formula, label, &earlier)
    }

    fn by_draws(
        &self,
        expression: &Expression,
        name: &str,
        level: f64,
        mut derivation: Derivation,
    ) -> Derivation {
        // In an average, the members of other structures have other parameters.
        let outline = self.leading_model().text(Style::Outline);
        let is_leading = |member: &&WeightedModel| member.model.text(Style::Outline) == outline;
        let members = self.inferred().ensemble.iter().filter(is_leading);
        let draw = |member: &WeightedModel| Draw {
            value: expression.value(&member.model),
            weight: member.weight,
        };
        let mut draws: Vec<Draw> = members.map(draw).collect();
        let total: f64 = draws.iter().map(|draw| draw.weight).sum();
        draws.retain(|draw| draw.value.is_finite());
        if draws.iter().map(|draw| draw.weight).sum::<f64>() < level * total {
            let statement = format!("{name} has no value in many of the draws, and so no interval");
            (derivation.warnings).push(Warning::new(WarningKind::DerivedValue, statement));
            derivation.interval = Interval::UNKNOWN;
            return derivation;
        }
        let draws = Draws::new(draws);
        derivation.sd = Some(draws.sd());
        derivation.interval = draws.interval(level);
        if derivation.interval.has(End::Unknown) {
            let statement =
                format!("the fit keeps too few draws to give {name} so wide an interval");
            (derivation.warnings).push(Warning::new(WarningKind::DerivedValue, statement));
        }
        derivation
    }
}

fn profile(expression: &Expression, profiler: &Profiler, control: &Control) -> Result<Interval> {
    let quantity = |theta: &Vector| {
        let model = profiler.model.with_unconstrained(theta);
        let rates = Vector::from_iterator(theta.len(), model.learned().map(|param| param.rate()));
        let gradient = expression.gradient(&model).component_mul(&rates);
        (expression.value(&model), gradient)
    };
    let limits = (f64::NEG_INFINITY, f64::INFINITY);
    Ok(profiler
        .profile(&quantity, limits, &profiler.rivals, control)?
        .interval)
}

/// Under the code that goes with the derived values, and is dropped with them.
fn of_derived(warning: &Warning) -> Warning {
    Warning::new(WarningKind::DerivedValue, warning.parts().clone())
}
