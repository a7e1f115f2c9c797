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
use crate::numerics::thresholds::{
    DEFAULT_MODEL_SHARE, LEAST_AVERAGED_WEIGHT, MOST_POOLED_LEADERS,
};

/// Otherwise the search gives its best model alone.
pub fn is_wanted(options: &Options) -> bool {
    !options.plug_in && !options.integrate
}

/// `models` ranks the fits, which have the best first, and of which one is the default model's.
pub fn pooled(fits: &[Fit], models: &[Ranked]) -> Result<Fit> {
    let mut kept = pooled_leaders(models);
    kept.extend(models.iter().position(|model| is_auto(&model.text)));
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
    let pooled = pooled_leaders(leaders).into_iter();
    let texts = pooled
        .map(|index| &*leaders[index].text)
        .chain([AUTO_MODEL]);
    let members = texts.map(member).collect();
    Average { members }.text()
}

/// The places of those that join the default model, in a ranking that has the best first.
fn pooled_leaders(models: &[Ranked]) -> Vec<usize> {
    let counts = |&index: &usize| {
        let weight = (1.0 - DEFAULT_MODEL_SHARE) * models[index].probability;
        weight >= LEAST_AVERAGED_WEIGHT && !is_auto(&models[index].text)
    };
    let counted = (0..models.len()).filter(counts);
    counted.take(MOST_POOLED_LEADERS).collect()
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
