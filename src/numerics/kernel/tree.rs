//! Sums, products, powers and changes of terms, and what follows for them from their families' claims.

use super::ends::Ends;
use super::family::Term;
use crate::numerics::math::Jet;
use crate::numerics::param::{Param, Role};

#[derive(Clone, Debug)]
pub enum Kernel {
    Term(Term),
    /// With no addends, the zero covariance.
    Sum(Vec<Kernel>),
    Product(Vec<Kernel>),
    Power(Box<Kernel>, u32),
    /// A term whose family is a switch, and the kernels before and after it.
    Change(Term, Box<[Kernel; 2]>),
}

impl Kernel {
    /// The sum, with nested sums flattened and a lone addend unwrapped.
    pub fn sum(addends: Vec<Kernel>) -> Self {
        let mut flat = Vec::new();
        for addend in addends {
            match addend {
                Kernel::Sum(inner) => flat.extend(inner),
                other => flat.push(other),
            }
        }
        Self::unwrapped(flat, Kernel::Sum)
    }

    /// The product, likewise.
    pub fn product(factors: Vec<Kernel>) -> Self {
        let mut flat = Vec::new();
        for factor in factors {
            match factor {
                Kernel::Product(inner) => flat.extend(inner),
                other => flat.push(other),
            }
        }
        Self::unwrapped(flat, Kernel::Product)
    }

    fn unwrapped(mut children: Vec<Kernel>, node: fn(Vec<Kernel>) -> Kernel) -> Self {
        if children.len() == 1 {
            children.remove(0)
        } else {
            node(children)
        }
    }

    /// The additive components.
    pub fn addends(&self) -> &[Kernel] {
        match self {
            Kernel::Sum(addends) => addends,
            other => std::slice::from_ref(other),
        }
    }

    pub fn factors(&self) -> &[Kernel] {
        match self {
            Kernel::Product(factors) => factors,
            other => std::slice::from_ref(other),
        }
    }

    /// One additive component, or the whole.
    pub fn part(&self, part: Option<usize>) -> &Kernel {
        part.map_or(self, |part| &self.addends()[part])
    }

    pub fn is_zero(&self) -> bool {
        self.addends().is_empty()
    }

    pub fn children(&self) -> &[Kernel] {
        match self {
            Kernel::Term(_) => &[],
            Kernel::Sum(children) | Kernel::Product(children) => children,
            Kernel::Power(base, _) => std::slice::from_ref(base),
            Kernel::Change(_, sides) => &sides[..],
        }
    }

    /// The node's own term, if it has one, and its children.
    pub fn split_mut(&mut self) -> (Option<&mut Term>, &mut [Kernel]) {
        match self {
            Kernel::Term(term) => (Some(term), &mut []),
            Kernel::Sum(children) | Kernel::Product(children) => (None, children),
            Kernel::Power(base, _) => (None, std::slice::from_mut(base)),
            Kernel::Change(term, sides) => (Some(term), &mut sides[..]),
        }
    }

    /// Every term, in the order of the text.
    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = Vec::new();
        if let Kernel::Term(term) | Kernel::Change(term, _) = self {
            terms.push(term);
        }
        terms.extend(self.children().iter().flat_map(Kernel::terms));
        terms
    }

    pub fn terms_mut(&mut self) -> Vec<&mut Term> {
        let (own, children) = self.split_mut();
        let mut terms = Vec::from_iter(own);
        terms.extend(children.iter_mut().flat_map(Kernel::terms_mut));
        terms
    }

    pub fn params(&self) -> impl Iterator<Item = &Param> {
        self.terms().into_iter().flat_map(|term| &term.params)
    }

    /// The inputs that its value depends on, in rising order.
    pub fn inputs(&self) -> Vec<usize> {
        let mut inputs = Vec::new();
        for term in self.terms() {
            if !term.family.is_constant() {
                inputs.extend(&term.inputs);
            }
        }
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }

    /// How many parameters are learned.
    pub fn learned(&self) -> usize {
        self.params().filter(|param| param.learned).count()
    }
}

/// The factors of a product cannot each learn an amplitude: only the product of the amplitudes has any effect.
impl Kernel {
    /// Gives each product one scale: the first omitted sd is learned, unless another factor carries a scale.
    pub fn settle_scales(&mut self) {
        let (_, children) = self.split_mut();
        for child in children {
            child.settle_scales();
        }
        let Kernel::Product(factors) = self else {
            return;
        };
        let mut is_carried = factors.iter().any(Kernel::carries_scale);
        for term in factors.iter_mut().filter_map(Kernel::lone_term_mut) {
            let learns = !is_carried;
            for param in &mut term.params {
                if is_scale(param) && param.written.is_omitted() {
                    param.learned = learns;
                    param.value = 1.0;
                    is_carried = true;
                }
            }
        }
    }

    /// Whether it sets the amplitude whatever the other factors do.
    fn carries_scale(&self) -> bool {
        match self {
            Kernel::Term(term) => {
                let mut scales = term.params.iter().filter(|param| is_scale(param));
                let suffices_if_fixed = term.family.scales_products();
                scales.any(|sd| sd.written.learn || (suffices_if_fixed && !sd.written.is_omitted()))
            }
            Kernel::Power(base, _) => base.carries_scale(),
            Kernel::Sum(_) | Kernel::Product(_) | Kernel::Change(..) => true,
        }
    }

    fn lone_term_mut(&mut self) -> Option<&mut Term> {
        match self {
            Kernel::Term(term) => Some(term),
            Kernel::Power(base, _) => base.lone_term_mut(),
            Kernel::Sum(_) | Kernel::Product(_) | Kernel::Change(..) => None,
        }
    }
}

fn is_scale(param: &Param) -> bool {
    matches!(param.role, Role::Scale)
}

/// See the methods of the same names in [`super::family::Family`].
impl Kernel {
    pub fn is_stationary(&self) -> bool {
        self.terms().iter().all(|term| term.family.is_stationary())
    }

    pub fn has_switch(&self) -> bool {
        let terms = self.terms();
        terms.iter().any(|term| term.family.switch().is_some())
    }

    pub fn jet(&self, ends: &Ends) -> Option<Jet> {
        let children = self.children().iter().map(|child| child.jet(ends));
        match self {
            Kernel::Term(term) => term.family.jet(term, ends),
            Kernel::Sum(_) => children.sum(),
            Kernel::Product(_) => children.product(),
            Kernel::Power(base, power) => Some(base.jet(ends)?.pow(*power)),
            Kernel::Change(term, sides) => {
                let [before, after] = sides.each_ref().map(|side| side.jet(ends));
                let switch = term.family.switch()?;
                Some(switch.blend_jets(term, ends, before?, after?))
            }
        }
    }

    /// The spectra of factors are convolved, so their bandwidths add.
    pub fn bandwidth(&self) -> f64 {
        let children = self.children().iter().map(Kernel::bandwidth);
        match self {
            Kernel::Term(term) => term.family.bandwidth(term),
            Kernel::Sum(_) => children.fold(0.0, f64::max),
            Kernel::Product(_) => children.sum(),
            Kernel::Power(base, power) => base.bandwidth() * f64::from(*power),
            Kernel::Change(term, _) => children.fold(0.0, f64::max) + term.family.bandwidth(term),
        }
    }

    pub fn reach(&self) -> f64 {
        let children = self.children().iter().map(Kernel::reach);
        match self {
            Kernel::Term(term) => term.family.reach(term),
            Kernel::Product(_) => children.fold(f64::INFINITY, f64::min),
            Kernel::Sum(_) | Kernel::Power(..) | Kernel::Change(..) => children.fold(0.0, f64::max),
        }
    }

    /// A term that leaves the curve with no derivative along this input.
    pub fn term_without_slope(&self, input: usize) -> Option<&Term> {
        let mut terms = self.terms().into_iter();
        terms.find(|term| term.inputs.contains(&input) && !term.family.smoothness().has_slope())
    }

    /// The shortest length scale that any term has along this input.
    pub fn shortest_length(&self, input: usize) -> Option<f64> {
        let mut lengths = Vec::new();
        for term in self.terms() {
            let Some(k) = term.inputs.iter().position(|&seen| seen == input) else {
                continue;
            };
            for descriptor in term.family.signature().params {
                if matches!(descriptor.role, Role::Length) {
                    lengths.push(term.value_along(descriptor.name, k));
                }
            }
        }
        lengths.into_iter().reduce(f64::min)
    }
}
