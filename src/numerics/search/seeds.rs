//! The models that the search starts from.

use crate::error::Result;
use crate::numerics::data::{Data, Logs};
use crate::numerics::fit::level_alone;
use crate::numerics::model::Model;
use crate::numerics::thresholds::SEARCH_SEEDS;

/// The leading structures of the default model, with their values as starts. Their priors go, since the score is of the
/// best likelihood and the new terms have none.
pub fn from_default(structures: &[Model]) -> Result<Vec<Model>> {
    let seed = |structure: &Model| {
        let mut model = structure.started();
        for param in model.learned_mut() {
            param.written.prior = None;
        }
        model.as_written()
    };
    structures.iter().take(SEARCH_SEEDS).map(seed).collect()
}

/// A constant under these logarithms, whose neighbours are the models of one addend. Beside error bars, it comes
/// without further noise and then with it.
pub fn constants(data: &Data, logs: &Logs) -> Result<Vec<Model>> {
    let mut models = vec![level_alone(data)?];
    if data.has_error_bars() {
        let noise = Model::noise_only(data).likelihood;
        models.push(models[0].with_likelihood(Some(noise))?);
    }
    for model in &mut models {
        model.take_logs(logs.clone(), data);
    }
    Ok(models)
}
