//! A parameter as something to turn: its scale, its window and its steps.

use crate::numerics::fit::Fit;
use crate::numerics::model::Model;
use crate::numerics::param::{Param, Role};
use crate::plot::{Axis, Range, Scale};
use crate::text::{in_time_unit, to_digits};

/// Key presses from one end of a window to the other.
const STEPS: f64 = 60.0;
/// A positive value's window reaches this factor either way.
const REACH: f64 = 20.0;

#[derive(Clone)]
pub struct Dial {
    pub name: String,
    /// Among the model's parameters.
    pub place: usize,
    pub param: Param,
    /// The value, for people.
    pub shown: String,
    pub scale: Scale,
    pub window: Range,
    /// What values are divided by on an axis, and what that adds to its label.
    unit: (f64, String),
}

/// One for each parameter that the method of `fit` uses, at the values of `model`.
pub fn dials(model: &Model, fit: &Fit, optimum: Option<&Fit>) -> Vec<Dial> {
    let used = |place: &usize| {
        fit.parameters()
            .iter()
            .any(|estimate| estimate.id.index() == *place)
    };
    let all = model.params().zip(model.param_names()).enumerate();
    let turnable = all.filter(|(place, (param, _))| match param.role {
        Role::Count { .. } => true,
        Role::Noise if !fit.has_evidence() => false,
        role => role.is_learnable() && used(place),
    });
    turnable
        .map(|(place, (param, name))| Dial::new(name, place, param, optimum.unwrap_or(fit)))
        .collect()
}

/// The values that a parameter has in lists of learned values, such as the optima or the path of `fit`.
pub fn values_in<'a>(
    fit: &Fit,
    place: usize,
    lists: impl Iterator<Item = &'a Vec<f64>>,
) -> Vec<f64> {
    let index = fit
        .leading_model()
        .params()
        .take(place)
        .filter(|param| param.learned)
        .count();
    let param = fit.leading_model().params().nth(place);
    lists
        .filter_map(|values| {
            param.and_then(|param| {
                if param.learned {
                    values.get(index).copied()
                } else {
                    Some(param.value)
                }
            })
        })
        .collect()
}

impl Dial {
    /// The window is set by `anchor`, so that it stays put while the value moves.
    fn new(name: String, place: usize, param: &Param, anchor: &Fit) -> Self {
        let dated = param
            .input
            .is_some_and(|input| anchor.data().inputs[input].is_time());
        let scale = match param.role.floor() {
            Some(_) => Scale::Log,
            None if dated && param.role.is_place() => Scale::Time,
            None => Scale::Linear,
        };
        let centre = anchor
            .leading_model()
            .params()
            .nth(place)
            .map_or(param.value, |anchor| anchor.value);
        let centre = if scale.holds(centre) {
            centre
        } else {
            anchor.data().y_sd.max(1e-9) / REACH
        };
        let sd = anchor
            .parameters()
            .iter()
            .find(|estimate| estimate.id.index() == place)
            .and_then(|estimate| estimate.sd);
        let around = |reach: f64| {
            if scale == Scale::Log {
                (centre / reach.exp(), centre * reach.exp())
            } else {
                (centre - reach, centre + reach)
            }
        };
        let mut window = scale.drawable(around(match (param.role, sd) {
            (Role::Period, _) => sd.map_or(0.3, |sd| (40.0 * sd / centre).clamp(0.01, 0.7)),
            (Role::Count { .. }, _) => 10.0,
            _ if scale == Scale::Log => REACH.ln(),
            (_, Some(sd)) if sd > 0.0 => 12.0 * sd,
            _ => param.scale,
        }));
        let optima = &anchor.tuning().optima;
        let rivals = optima
            .iter()
            .filter(|rival| rival.log_evidence > optima[0].log_evidence - 10.0);
        let wanted = values_in(anchor, place, rivals.map(|rival| &rival.values))
            .into_iter()
            .chain([param.value]);
        for value in wanted.filter(|value| scale.holds(*value)) {
            // It grows by quarters, so that it seldom has to.
            let quarters = (4.0 * scale.fraction(window, value)).floor();
            window = scale.drawable(scale.part(
                window,
                (quarters / 4.0).min(0.0),
                ((quarters + 1.0) / 4.0).max(1.0),
            ));
        }
        // Enough digits for one step to show.
        let step = (scale.value(window, 0.5 + 1.0 / STEPS) / scale.value(window, 0.5) - 1.0).abs();
        let digits = if param.role.is_place() {
            3
        } else {
            (1.0 - step.log10()).ceil().clamp(3.0, 7.0) as usize
        };
        let (count, _, units) = in_time_unit(centre);
        let unit = if dated && param.role.is_distance() {
            (centre / count, format!(" ({units})"))
        } else {
            (1.0, String::new())
        };
        Self {
            name,
            place,
            shown: param.show(param.value, &anchor.data().inputs, digits),
            param: param.clone(),
            scale,
            window,
            unit,
        }
    }

    pub fn is_count(&self) -> bool {
        matches!(self.param.role, Role::Count { .. })
    }

    /// Where the value stands in the window, from 0 to 1.
    pub fn position(&self) -> f64 {
        self.scale
            .fraction(self.window, self.param.value)
            .clamp(0.0, 1.0)
    }

    /// The value after `steps`, with no more digits than a fine step needs.
    pub fn turned(&self, steps: f64) -> f64 {
        let at = |steps: f64| {
            self.scale
                .value(self.window, self.position() + steps / STEPS)
        };
        let (value, grain) = (at(steps), at(steps + 0.02) - at(steps));
        let digits = (value.abs() / grain).log10().ceil().clamp(3.0, 15.0);
        to_digits(value, digits as usize)
    }

    pub fn axis(&self) -> Axis {
        let range = (self.on_axis(self.window.0), self.on_axis(self.window.1));
        Axis {
            scale: self.scale,
            ..Axis::named(self.name.clone() + &self.unit.1).over(range)
        }
    }

    pub fn on_axis(&self, value: f64) -> f64 {
        value / self.unit.0
    }
}
