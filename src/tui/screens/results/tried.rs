//! Every model tried on the current rows, ranked.

use super::{View, on};
use crate::numerics::inference::Method;
use crate::numerics::search::{Ranked, Ranking, set_probabilities};
use crate::tui::app::App;
use crate::{Result, Warning};

#[derive(Clone)]
pub struct Entry {
    pub ranked: Ranked,
    pub method: Method,
    /// Its weight before the data.
    pub prior: f64,
}

#[derive(Default)]
pub struct Tried {
    entries: Vec<Entry>,
    /// The leaderboard while a search runs, the best first.
    pub leaders: Vec<Ranked>,
    /// About the latest comparison or search.
    pub warnings: Vec<Warning>,
    /// The revision of the fit that was last recorded.
    recorded: Option<u64>,
    /// The methods for which an example's own comparison has been started.
    preset_run: Vec<Method>,
}

impl Tried {
    /// The best first. Least squares scores a likelihood and not the evidence, so it is ranked apart.
    pub fn ranking(&self, method: Method) -> Vec<Entry> {
        if !self.leaders.is_empty() {
            return self
                .leaders
                .iter()
                .map(|ranked| Entry {
                    ranked: ranked.clone(),
                    method,
                    prior: 1.0,
                })
                .collect();
        }
        let mut entries = Vec::from_iter(
            self.entries
                .iter()
                .filter(|entry| alike(entry.method, method))
                .cloned(),
        );
        let (mut models, prior): (Vec<_>, Vec<_>) = entries
            .iter()
            .map(|entry| (entry.ranked.clone(), entry.prior))
            .unzip();
        set_probabilities(&mut models, &prior);
        entries
            .iter_mut()
            .zip(models)
            .for_each(|(entry, ranked)| entry.ranked = ranked);
        let weight =
            |entry: &Entry| entry.ranked.score.unwrap_or(f64::NEG_INFINITY) + entry.prior.ln();
        entries.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        entries
    }

    pub fn find(&mut self, name: &str, method: Method) -> Option<&mut Entry> {
        self.entries
            .iter_mut()
            .find(|entry| entry.ranked.name == name && alike(entry.method, method))
    }
}

fn alike(a: Method, b: Method) -> bool {
    (a == Method::LeastSquares) == (b == Method::LeastSquares)
}

/// A model with the same terms as an earlier one takes its place.
pub fn record(app: &mut App, models: Vec<Ranked>) {
    let (method, tried) = (app.study().settings.method, &mut app.results_screen.tried);
    for ranked in models {
        match tried.find(&ranked.name, method) {
            Some(entry) => (entry.ranked, entry.method) = (ranked, method),
            None => tried.entries.push(Entry {
                ranked,
                method,
                prior: 1.0,
            }),
        }
    }
}

pub fn record_ranking(
    app: &mut App,
    Ranking {
        models,
        mut warnings,
    }: Ranking,
) {
    // The table is sorted and has no numbers, so the warnings go by name.
    for warning in &mut warnings {
        if warning
            .message
            .starts_with("the evidence is approximate for")
        {
            warning.message =
                "the evidence marked ~ is approximate; do not trust a small difference".into();
        }
        for (index, model) in models.iter().enumerate().rev() {
            warning.message = warning
                .message
                .replace(&format!("model {}", index + 1), &model.name);
        }
    }
    app.results_screen.tried.warnings = warnings;
    record(app, models);
}

/// Records the current fit, and runs an example's own comparison when its view is first seen.
pub fn prepare(app: &mut App) {
    let fresh =
        app.results_screen.tried.recorded.replace(app.revisions.fit) != Some(app.revisions.fit);
    if let Some(fit) = app
        .shown
        .as_ref()
        .filter(|_| fresh && app.version.by_hand.is_none())
    {
        let ranked = Ranked::of(fit);
        record(
            app,
            vec![if fit.has_evidence() {
                ranked
            } else {
                Ranked {
                    log_evidence: None,
                    score: None,
                    ..ranked
                }
            }],
        );
    }
    let (method, preset) = (app.study().settings.method, preset(app));
    let unseen = !preset.is_empty() && !app.results_screen.tried.preset_run.contains(&method);
    if unseen && on(app, View::Compare) && app.jobs.current.is_none() {
        app.results_screen.tried.preset_run.push(method);
        app.attempt(|app| compare(app, preset));
    }
}

fn preset(app: &App) -> Vec<String> {
    let example = app.study().settings.example();
    example
        .iter()
        .flat_map(|example| example.flags.compare)
        .map(|text| text.to_string())
        .collect()
}

pub fn compare(app: &mut App, texts: Vec<String>) -> Result<()> {
    let (study, before) = (app.study().clone(), app.revisions.study);
    app.run_aside(
        "Comparing",
        move |control| study.compare(&texts, &[], control),
        move |app, ranking| {
            if app.revisions.study == before {
                record_ranking(app, ranking);
            }
            Ok(())
        },
    );
    Ok(())
}
