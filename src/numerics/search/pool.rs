//! The average that a search ends with: a linear pool (Stone 1961) of its leaders and the default model.
//!
//! The leaders are the best of hundreds of models, each at its best values, so their scores flatter them and their
//! bands are too narrow. And the score measures how each row follows from those before it, which says little of a long
//! forecast. So the default model, which integrates over its values, keeps a share whatever the scores are. With a share
//! s, the pool gives any outcome at least s times the default's probability, and 1 − s times the leaders'.

use crate::error::Result;
use crate::numerics::fit::{Fit, Ranked, averaged, set_probabilities};
use crate::numerics::inference::Options;
use crate::numerics::model::{AUTO_MODEL, Average, Member, is_auto};
use crate::numerics::thresholds::{DEFAULT_MODEL_SHARE, LEAST_AVERAGED_WEIGHT};

/// Otherwise the search gives its best model alone.
pub fn is_wanted(options: &Options) -> bool {
    !options.plug_in && !options.integrate
}

/// `models` ranks the fits, of which one is the default model's.
pub fn pooled(fits: &[Fit], models: &[Ranked]) -> Result<Fit> {
    let kept: Vec<usize> = (0..fits.len())
        .filter(|&index| counts(&models[index]))
        .collect();
    if let [only] = kept[..] {
        return Ok(fits[only].clone());
    }
    let mut models: Vec<Ranked> = kept.iter().map(|&index| models[index].clone()).collect();
    set_probabilities(&mut models, &[]);
    let members = models.iter().map(|model| member(&model.text)).collect();
    averaged(&Average { members }, &models, |index| {
        Ok(fits[kept[index]].clone())
    })
}

/// The model text for a search that was stopped with this leaderboard, which is not empty.
pub fn leaders_text(leaders: &[Ranked], options: &Options) -> String {
    if !is_wanted(options) {
        return leaders[0].text.clone();
    }
    let counted = leaders.iter().filter(|model| counts(model));
    let texts = counted.map(|model| &*model.text).chain([AUTO_MODEL]);
    let members = texts.map(member).collect();
    Average { members }.text()
}

fn counts(model: &Ranked) -> bool {
    is_auto(&model.text) || (1.0 - DEFAULT_MODEL_SHARE) * model.probability >= LEAST_AVERAGED_WEIGHT
}

fn member(text: &str) -> Member {
    let share = if is_auto(text) {
        DEFAULT_MODEL_SHARE
    } else {
        0.0
    };
    Member {
        share,
        ..Member::of(text)
    }
}
