//! Models that differ in one whole number, such as polynomials of several degrees.

use crate::numerics::data::Data;
use crate::numerics::fit::Ranked;
use crate::numerics::model::Model;
use crate::numerics::param::Role;

/// Fewer models make no curve.
const FEWEST: usize = 3;

pub struct Degree<'a> {
    /// The model's index in the ranking.
    pub rank: usize,
    pub value: f64,
    pub ranked: &'a Ranked,
}

pub struct Degrees<'a> {
    /// Of the parameter, such as `degree`.
    pub name: String,
    /// By rising value.
    pub models: Vec<Degree<'a>>,
}

impl<'a> Degrees<'a> {
    /// The largest such series in a ranking, if there is one.
    pub fn among(ranking: &[&'a Ranked], data: &Data) -> Option<Self> {
        let mut all: Vec<Self> = Vec::new();
        for (rank, ranked) in ranking.iter().enumerate() {
            let Some((name, value)) = first_count(ranked, data) else {
                continue;
            };
            let degree = Degree {
                rank,
                value,
                ranked,
            };
            match all.iter_mut().find(|series| series.name == name) {
                Some(series) => series.models.push(degree),
                None => all.push(Self {
                    name,
                    models: vec![degree],
                }),
            }
        }
        let mut largest = all.into_iter().max_by_key(|series| series.models.len())?;
        largest.models.sort_by(|a, b| a.value.total_cmp(&b.value));
        (largest.models.len() >= FEWEST).then_some(largest)
    }
}

/// The name and value of the kernel's first whole number.
fn first_count(ranked: &Ranked, data: &Data) -> Option<(String, f64)> {
    let model = Model::parse(&ranked.model, data).ok()?;
    let terms = model.kernel.terms();
    let mut params = terms.iter().flat_map(|term| &term.params);
    let count = params.find(|param| matches!(param.role, Role::Count { .. }))?;
    Some((count.name.to_string(), count.value))
}
