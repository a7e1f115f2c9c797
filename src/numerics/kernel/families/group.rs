//! The group kernel: k = sd² for two points with one label, and otherwise 0.
//!
//! Alone it is a random intercept. As a factor it gives each group its own draw of another kernel, which makes the
//! hierarchical Gaussian process of Hensman, Lawrence and Rattray (2013).

use crate::numerics::kernel::block::{Derivatives, Pairs};
use crate::numerics::kernel::ends::Ends;
use crate::numerics::kernel::family::{Family, SD, Smoothness, Term};
use crate::numerics::kernel::sde::{
    Block, Dynamics, Form, Markov, Parameters, Quantity, Real, StateSpace, Step, Table,
};
use crate::numerics::kernel::words::Words;
use crate::numerics::math::Jet;
use crate::numerics::term::{Declared, Signature};

#[derive(Debug)]
pub struct Group;

static SIGNATURE: Signature = Signature {
    names: &["group"],
    summary: "an offset for each group",
    about: "An offset for each group; as a factor, it gives each group its own copy of another term.",
    example: "group",
    params: &[SD],
};

impl Declared for Group {
    fn signature(&self) -> &Signature {
        &SIGNATURE
    }

    fn reads_category(&self) -> bool {
        true
    }
}

impl Family for Group {
    fn covariance(
        &self,
        term: &Term,
        pairs: &Pairs,
        out: &mut [f64],
        derivatives: &mut Derivatives,
    ) {
        let variance = term.value("sd").powi(2);
        for (entry, (a, b)) in out.iter_mut().zip(pairs.along(term.inputs[0])) {
            *entry = if a == b { variance } else { 0.0 };
        }
        derivatives.of_scale(term.param("sd"), out);
    }

    /// Along every input that has distances, it is constant.
    fn smoothness(&self) -> Smoothness {
        Smoothness::Infinite
    }

    fn jet(&self, term: &Term, ends: &Ends) -> Option<Jet> {
        let category = term.inputs[0];
        let is_one_group = ends.left[category] == ends.right[category];
        Some((f64::from(is_one_group) * term.value("sd").powi(2)).into())
    }

    fn is_stationary(&self) -> bool {
        true
    }

    fn scales_products(&self) -> bool {
        true
    }

    fn bandwidth(&self, _: &Term) -> f64 {
        0.0
    }

    fn state_space(&self) -> Option<&(dyn StateSpace + 'static)> {
        Some(self)
    }

    fn describe(&self, term: &Term, words: &Words) -> String {
        format!("an offset for each {}", words.name(term.inputs[0]))
    }

    fn describe_as_factor(&self, term: &Term, words: &Words) -> Option<String> {
        Some(format!("for each {}", words.name(term.inputs[0])))
    }
}

impl<T: Real> Markov<T> for Group {
    fn form(&self, params: &Parameters<T>) -> Form<T> {
        Form::of_block(Offsets {
            sd: params.get("sd"),
            groups: params.support.groups,
        })
    }
}

/// A constant state with an offset for each group of the rows, and a last one for any other. h picks one.
struct Offsets<T> {
    sd: T,
    groups: usize,
}

impl<T: Real> Block<T> for Offsets<T> {
    fn order(&self) -> usize {
        1
    }

    fn copies(&self) -> usize {
        self.groups + 1
    }

    fn dynamics(&self) -> Dynamics {
        Dynamics::Constant
    }

    fn tabulate(&self, quantity: Quantity, steps: &[Step], mut out: Table<T>) {
        for (k, step) in steps.iter().enumerate() {
            match quantity {
                Quantity::Transition | Quantity::Covariance => out.row(k, 0, 1)[0] = T::ONE,
                Quantity::ProcessNoise => out.row(k, 0, 1)[0] = T::ZERO,
                Quantity::Observation => {
                    let h = out.row(k, 0, self.size());
                    h.fill(T::ZERO);
                    h[step.group.min(self.groups)] = self.sd;
                }
            }
        }
    }
}
