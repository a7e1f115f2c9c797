//! What one fit to several groups says of each of them.

use super::coefficients::Coefficient;
use super::definition::Derived;
use super::interval::{Interval, Profiler};
use super::parameters::Estimate;
use super::whole::Fit;
use crate::numerics::data::Slice;
use crate::numerics::data::categories;
use crate::numerics::data::rows_by_group;
use crate::numerics::inference::population::Individual;
use crate::numerics::math::distribution::LEVEL;
use crate::numerics::math::distribution::critical_value;
use crate::numerics::math::stats::rms_about;
use crate::numerics::model::{Expression, Model, Scope};

/// A parameter or a derived value, as it is in one group.
#[derive(Clone, Debug)]
pub struct GroupValue {
    /// With no label, such as `curve.vmax`.
    pub name: String,
    pub value: Option<f64>,
    pub sd: Option<f64>,
    pub interval: Interval,
    /// Whether it is the same in every group.
    pub is_shared: bool,
    /// It was given, and not learned.
    pub is_fixed: bool,
}

#[derive(Clone, Debug)]
pub struct GroupSummary {
    /// The index of its label.
    pub group: usize,
    pub rows: usize,
    /// Any coefficients, the parameters and then the derived values, under the same names in every group.
    pub values: Vec<GroupValue>,
    /// On the model's scale, with the group's share of the values that were fitted allowed for.
    pub residual_sd: f64,
}

impl Fit {
    /// The category by which it is drawn and tabulated: its formula's, or else the first that it tells apart, or else
    /// the first.
    pub(crate) fn main_category(&self) -> Option<usize> {
        let formula = self.leading_model().mean.as_ref();
        let own = formula.and_then(|formula| Some(formula.grouping.as_ref()?.input));
        let all = categories(&self.data().inputs);
        let told_apart = all.clone().find(|&it| self.predictor().tells_apart(it));
        own.or(told_apart).or(all.min())
    }

    /// Whether the groups of that category can have different curves.
    pub(crate) fn has_curves_of_groups(&self) -> bool {
        self.main_category()
            .is_some_and(|it| self.predictor().tells_apart(it))
    }

    /// Where the groups differ by covariance terms they have no parameters of their own, so each is given its curve at
    /// the mean of the inputs.
    fn level_of(&self, category: usize, group: usize, rows: &[usize]) -> Option<GroupValue> {
        let data = self.data();
        self.leading_model()
            .kernel
            .categories()
            .contains(&category)
            .then_some(())?;
        let slice = Slice::central(data, 0).through_rows(data, category, group, rows);
        let at = self
            .predictor()
            .predict_at(&slice.points(&slice.held[..1]), LEVEL)
            .ok()?[0];
        Some(GroupValue {
            name: "curve_at_mean_x".into(),
            value: Some(at.mean),
            sd: Some(at.sd_f),
            interval: Interval::between(at.lower_f, at.upper_f),
            is_shared: false,
            is_fixed: false,
        })
    }

    /// Of all its rows as one group.
    pub(crate) fn summary_of_all(&self) -> GroupSummary {
        let rows = Vec::from_iter(0..self.data().len());
        GroupSummary {
            group: 0,
            rows: rows.len(),
            values: self.values_in(None),
            residual_sd: self.residual_sd(&rows),
        }
    }

    /// NaN for counts and limits.
    fn residual_sd(&self, rows: &[usize]) -> f64 {
        if !self.data().has_plain_residuals() {
            return f64::NAN;
        }
        let inflation = (self.data().len() as f64 / self.summary().residual_dof).sqrt();
        let residuals = rows.iter().map(|&row| self.diagnostics().residuals[row]);
        inflation * rms_about(&residuals.collect::<Vec<f64>>(), 0.0)
    }

    /// One for each label of a category that has rows.
    pub(crate) fn group_summaries(&self, category: usize) -> Vec<GroupSummary> {
        let data = self.data();
        let labels = data.inputs[category].labels().cloned().unwrap_or_default();
        let profiler = self.profiler(LEVEL);
        let of_population = self.functions_of_population(category, &profiler);
        let has_own_values = self.leading_model().category_with_own_values() == Some(category);
        let summary = |(group, rows): (usize, Vec<usize>)| {
            let mut values = self.values_in(has_own_values.then(|| &*labels[group]));
            for (name, expression) in &of_population {
                if let Some(value) = values.iter_mut().find(|value| value.name == *name) {
                    *value =
                        self.in_individual(name, expression, &self.summary().individuals[group]);
                }
            }
            if let Some(level) = self.level_of(category, group, &rows) {
                // The hyperparameters of a model that nobody wrote say nothing of any group.
                if self.inferred().is_automatic {
                    values.retain(|value| self.parameters().iter().all(|it| it.name != value.name));
                }
                values.push(level);
            }
            GroupSummary {
                group,
                rows: rows.len(),
                values,
                residual_sd: self.residual_sd(&rows),
            }
        };
        rows_by_group(&data.x, category)
            .into_iter()
            .map(summary)
            .collect()
    }

    /// The shared values, and this group's among those that each group has.
    fn values_in(&self, label: Option<&str>) -> Vec<GroupValue> {
        let coefficients = self
            .telling_coefficients()
            .into_iter()
            .flat_map(|all| &all.plain);
        let estimates = self.parameters().iter().map(|it| self.of_estimate(it));
        let mut values = Vec::new();
        for (mut value, own_label) in coefficients
            .map(of_coefficient)
            .chain(estimates)
            .chain(self.derived().iter().map(of_derived))
        {
            match own_label.filter(|_| label.is_some()) {
                None => values.push(value),
                Some(own) if Some(own) == label => {
                    value
                        .name
                        .truncate(value.name.len() - own.len() - "[]".len());
                    value.is_shared = false;
                    values.push(value);
                }
                Some(_) => {}
            }
        }
        values
    }

    /// With its label, if it is one group's.
    fn of_estimate<'a>(&self, estimate: &'a Estimate) -> (GroupValue, Option<&'a str>) {
        let formula = self.leading_model().mean.as_ref();
        let owner = formula.map(|formula| formula.units.keyword());
        let own_name = owner.and_then(|owner| estimate.name.strip_prefix(owner));
        let label = own_name.and_then(|name| name.split_once('[')?.1.strip_suffix(']'));
        let value = GroupValue {
            name: estimate.name.clone(),
            value: Some(estimate.value),
            sd: estimate.sd,
            interval: estimate.interval,
            is_fixed: estimate.fixed,
            is_shared: true,
        };
        (value, label)
    }

    /// Each parameter that varies among this category's groups, and each derived value that reads one.
    fn functions_of_population(
        &self,
        category: usize,
        profiler: &Profiler,
    ) -> Vec<(String, Expression)> {
        let model = self.leading_model();
        let Some((_, grouping)) = model.population().filter(|(_, it)| it.input == category) else {
            return Vec::new();
        };
        let named = model.named_params();
        let varying = grouping.with_scope(Scope::Vary);
        let varying: Vec<_> = varying.map(|symbol| &named[symbol.params.start]).collect();
        let parameters = varying.iter().map(|it| (&it.name, &it.name));
        let derived = self.derived().iter().map(|it| (&it.name, &it.formula));
        let read = |(name, formula): (&String, &String)| {
            let (_, expression) = self.read(formula, None, profiler).ok()?;
            let varies = varying.iter().any(|it| expression.reads().contains(&it.id));
            varies.then(|| (name.clone(), expression))
        };
        parameters.chain(derived).filter_map(read).collect()
    }

    /// At the group's most probable parameters, with an error by the delta method.
    fn in_individual(
        &self,
        name: &str,
        expression: &Expression,
        individual: &Individual,
    ) -> GroupValue {
        let model = at_values(self.leading_model(), &individual.values);
        let value = expression.value(&model);
        let by_params = expression.gradient_in_formula(&model);
        let noise = self.summary().noise;
        let variance = individual.variance(&by_params, &self.summary().mean_root);
        let sd = Some(noise.inflate(variance).sqrt()).filter(|sd| sd.is_finite());
        let about = |sd: f64| Interval::about(value, critical_value(LEVEL, noise.dof) * sd);
        GroupValue {
            name: name.into(),
            value: value.is_finite().then_some(value),
            sd,
            interval: sd.map_or(Interval::UNKNOWN, about),
            is_fixed: false,
            is_shared: false,
        }
    }
}

fn of_coefficient(coefficient: &Coefficient) -> (GroupValue, Option<&str>) {
    let value = GroupValue {
        name: coefficient.name.clone(),
        value: Some(coefficient.value),
        sd: coefficient.sd,
        interval: coefficient.interval,
        is_shared: true,
        is_fixed: false,
    };
    (value, None)
}

fn of_derived(derived: &Derived) -> (GroupValue, Option<&str>) {
    let value = GroupValue {
        name: derived.name.clone(),
        value: derived.value,
        sd: derived.sd,
        interval: derived.interval,
        is_fixed: false,
        is_shared: true,
    };
    (value, derived.label())
}

/// The formula's parameters come first.
fn at_values(model: &Model, of_formula: &[f64]) -> Model {
    let mut model = model.clone();
    for (param, &value) in model.params_mut().zip(of_formula) {
        param.value = value;
    }
    model
}
