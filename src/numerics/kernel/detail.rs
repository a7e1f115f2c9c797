//! How finely a kernel's curves must be sampled along one input, from what its families declare.

use super::family::Term;
use super::tree::Kernel;

/// A smooth term's detail is this over its bandwidth, which for an rbf is its length.
const BANDWIDTH_IN_DETAILS: f64 = 8.0;

/// A change that is sharp in one place only.
pub struct Edge {
    pub place: f64,
    pub detail: f64,
    pub is_learned: bool,
}

impl Kernel {
    /// The shortest distance over which the curve can change much, apart from at its [`Self::edges`].
    ///
    /// The spectra of factors are convolved, so within an addend the reciprocals add.
    pub fn detail(&self, input: usize) -> f64 {
        let of_addend = |addend: &Kernel| {
            let terms = addend.terms().into_iter();
            let everywhere = terms.filter(|term| term.family.switch().is_none());
            let rates = everywhere.map(|term| detail(term, input).recip());
            rates.sum::<f64>().abs().recip()
        };
        let details = self.addends().iter().map(of_addend);
        details.fold(f64::INFINITY, f64::min)
    }

    pub fn edges(&self, input: usize) -> Vec<Edge> {
        let mut edges = Vec::new();
        for term in self.terms() {
            if term.family.switch().is_none() || !term.inputs.contains(&input) {
                continue;
            }
            let places = term.params.iter().filter(|param| param.role.is_place());
            edges.extend(places.map(|param| Edge {
                place: param.value,
                detail: detail(term, input),
                is_learned: param.learned,
            }));
        }
        edges
    }
}

/// A rough term has no bandwidth, and gives its shortest distance.
fn detail(term: &Term, input: usize) -> f64 {
    let Some(term) = restricted(term, input) else {
        return f64::INFINITY;
    };
    let bandwidth = term.family.bandwidth(&term);
    if bandwidth.is_finite() {
        return BANDWIDTH_IN_DETAILS / bandwidth;
    }
    let distances = term.params.iter().filter(|param| param.role.is_distance());
    distances.fold(f64::INFINITY, |least, param| least.min(param.value))
}

/// The term on this input alone, if it reads it.
fn restricted(term: &Term, input: usize) -> Option<Term> {
    let k = term.inputs.iter().position(|&read| read == input)?;
    let mut restricted = term.clone();
    restricted.inputs = vec![input];
    restricted.params.clear();
    for descriptor in term.family.signature().params {
        let own = &term.params[term.index(descriptor.name, k)];
        restricted.params.push(own.clone());
    }
    Some(restricted)
}
