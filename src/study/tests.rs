//! The workflows that both front ends share.

use super::*;
use crate::error::{Remedy, Setting, WarningKind};
use crate::numerics::control::Control;
use crate::numerics::data::Points;
use crate::numerics::fit::Fit;
use crate::numerics::inference::Method;
use crate::numerics::math::random::normals;
use crate::numerics::model::Model;
use crate::numerics::predict::Predictor;
use crate::table::{Column, Table};
use std::fs;
use std::path::Path;

/// y = 1 + 2 x with noise of sd 0.1, at x = 0, 0.1, …; `site` alternates, and `z` is idle.
fn line(rows: usize) -> Study {
    let noise = normals(rows, 1, 3);
    let x = |row: usize| row as f64 / 10.0;
    let y = |row: usize| 1.0 + 2.0 * x(row) + 0.1 * noise[row];
    let columns = [
        Column::text("site", (0..rows).map(|row| ["north", "south"][row % 2])),
        Column::numbers("z", (0..rows).map(|row| (row * row % 7) as f64)),
        Column::numbers("time (s)", (0..rows).map(x)),
        Column::numbers("y", (0..rows).map(y)),
    ];
    Study::new(Table::from_columns("line", columns).unwrap()).x(["time"])
}

fn kinds(fit: &Fit) -> Vec<WarningKind> {
    fit.warnings()
        .iter()
        .map(|warning| warning.kind())
        .collect()
}

fn outcomes(batch: Batch) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    batch
        .run(&Control::default(), &mut |outcome| outcomes.push(outcome))
        .unwrap();
    outcomes
}

#[test]
fn every_kind_of_fit_starts_with_the_warnings_of_its_rows_once() {
    let mut study = line(40).model("mean(a*time + z)");
    study.settings.excluded = [99].into();
    let control = Control::default();
    let learned = study.fit().unwrap();
    let held = study
        .hold(learned.data(), learned.leading_model(), &control)
        .unwrap();
    let wanted = [
        WarningKind::NothingExcluded,
        WarningKind::ParameterNamedAsColumn,
    ];
    assert_eq!(kinds(&learned), wanted);
    assert_eq!(kinds(&held), wanted);
    assert_eq!(kinds(&study.model("auto").fit().unwrap()), wanted[..1]);
}

#[test]
fn a_refit_starts_warm_until_the_rows_have_grown_by_a_quarter() {
    let fit = line(40).model("mean(a*time + b)").fit().unwrap();
    let mut starts = WarmStarts::default();
    assert_eq!(starts.next(None, 40), None);
    assert_eq!(starts.next(Some(&fit), 41), Some(fit.model_free()));
    assert_eq!(starts.next(Some(&fit), 49), Some(fit.model_free()));
    assert_eq!(starts.next(Some(&fit), 50), None);
    assert_eq!(starts.next(Some(&fit), 51), Some(fit.model_free()));
}

#[test]
fn a_model_that_is_laid_over_the_range_of_its_rows_never_starts_warm() {
    for model in [
        "mean(a*time + b) + bumps(4, width=1, sd=0.01)",
        "mean(a*time + b) + varying(2, sd=[0.1, 0.1])",
    ] {
        let fit = line(40).model(model).fit().unwrap();
        assert!(fit.is_settled(), "{model}: {:?}", fit.warnings());
        let mut starts = WarmStarts::default();
        starts.next(None, 40);
        assert_eq!(starts.next(Some(&fit), 41), None, "{model}");
    }
}

#[test]
fn following_waits_for_enough_rows_and_notices_a_replaced_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings = Settings::for_source(file.path().to_str().unwrap()).with_new_model("poly(1)");
    let mut follow = Follow::open(settings).unwrap();
    let control = Control::default();
    let mut rows_fitted_after = |text: &str| {
        fs::write(&file, text).unwrap();
        let refit = follow.next_refit(&control).unwrap().unwrap();
        match follow.run(refit, None, &control).unwrap() {
            Update::Fitted { tested, .. } => Some(tested.fit.data().len()),
            Update::Waiting(_) => None,
        }
    };
    assert_eq!(rows_fitted_after("x,y\n1,2\n2,5\n"), None);
    assert_eq!(rows_fitted_after("x,y\n1,2\n2,5\n3,6\n4,9\n5,"), Some(4));
    assert_eq!(rows_fitted_after("x,y\n7,1\n8,3\n9,4\n"), Some(3));
}

#[test]
fn a_batch_of_groups_labels_each_and_skips_those_with_no_chosen_rows() {
    let mut study = line(21).model("linear");
    study.settings.source = "runs.csv".into();
    let all = outcomes(Batch::of_groups(&study, Some("site")).unwrap());
    assert_eq!(all[1].label.title(), "runs.csv [south]");
    let rows = |outcome: &Outcome| outcome.result.as_ref().unwrap().fit.data().len();
    assert_eq!(all.iter().map(rows).collect::<Vec<_>>(), [11, 10]);

    study.settings.condition = Some("site == south".into());
    let chosen = outcomes(Batch::of_groups(&study, Some("site")).unwrap());
    assert_eq!(chosen.len(), 1);
    assert_eq!(chosen[0].label.name(), "south");
}

#[test]
fn a_batch_of_files_goes_on_after_a_failure_and_shares_no_exclusions() {
    let folder = tempfile::Builder::new().prefix("[runs]").tempdir().unwrap();
    for name in ["b.csv", ".hidden.csv", "picture.png"] {
        fs::write(folder.path().join(name), "x,y\n1,2\n2,5\n3,6\n4,9\n").unwrap();
    }
    fs::write(folder.path().join("a.CSV"), "").unwrap();
    let files = matching_files(folder.path()).unwrap();
    assert_eq!(
        matching_files(&folder.path().join("b*")).unwrap(),
        files[1..]
    );
    assert!(matching_files(&folder.path().join("c*")).is_err());
    assert!(
        data_files(Path::new("."))
            .iter()
            .all(|path| !path.starts_with("."))
    );

    let mut settings = Settings::default().with_new_model("linear");
    settings.excluded = [2].into();
    let [empty, good] = &outcomes(Batch::of_files_like(&settings, files))[..] else {
        panic!("there are two data files");
    };
    assert!(empty.result.is_err());
    assert_eq!(good.result.as_ref().unwrap().fit.data().len(), 4);
}

#[test]
fn a_comparison_weighs_scores_by_priors_and_keeps_least_squares_apart() {
    let fits = ["poly(2)", "poly(1)"].map(|model| line(30).model(model).fit().unwrap());
    let mut comparison = Comparison::default();
    for fit in fits.iter().chain(&fits) {
        comparison.record_fit(fit);
    }
    let least_squares = line(30).model("poly(1)").method(Method::LeastSquares);
    comparison.record_fit(&least_squares.fit().unwrap());
    assert_eq!(comparison.ranking(Method::LeastSquares).len(), 1);

    let even = comparison.ranking(Method::Map);
    assert_eq!(even.len(), 2);
    assert_eq!(even[0].ranked.model, fits[1].model());
    let odds = (fits[1].score() - fits[0].score()).exp();
    comparison
        .set_prior(&even[1].ranked.name, Method::Bayes, 3.0 * odds)
        .unwrap();
    let weighted = comparison.ranking(Method::Bayes);
    assert_eq!(weighted[0].ranked.model, fits[0].model());
    assert!((weighted[0].ranked.probability - 0.75).abs() < 1e-12);
}

#[test]
fn a_reopened_fit_has_the_same_rows_even_if_its_names_clash() {
    let columns = [
        Column::numbers("row", [2.0, 3.5, 3.0, 6.0, 8.5]).with_unit("m"),
        Column::numbers("e", [0.1, 0.2, 0.3, 0.4, 0.5]),
    ];
    let table = Table::from_columns("made", columns).unwrap();
    let mut study = Study::new(table)
        .x(["0"])
        .y("row")
        .yerr("e")
        .model("linear");
    study.settings.log_y = true;
    let fit = study.fit().unwrap();
    let again = Study::from_fit(&fit, "fit.json").unwrap().fit().unwrap();
    assert_eq!(again.data().x, fit.data().x);
    assert_eq!(again.data().output.unit.as_deref(), Some("m"));
    assert!((again.log_evidence() / fit.log_evidence() - 1.0).abs() < 1e-6);
}

#[test]
fn a_remedy_changes_the_setting_that_it_names() {
    let study = line(30).model("poly(1)");
    let applied = |remedy: Remedy| study.apply(&remedy).unwrap();
    assert!(applied(Remedy::Enable(Setting::LogY)).unwrap().log_y);
    assert_eq!(
        applied(Remedy::set(Setting::Method, "ls")).unwrap().method,
        Method::LeastSquares
    );
    assert_eq!(
        applied(Remedy::Raise(Setting::Samples)).unwrap().samples,
        10_000_000
    );
    let read = applied(Remedy::set(Setting::Missing, "-999")).unwrap().read;
    assert_eq!(read.overrides(), [(Setting::Missing, "-999".into())]);
    assert_eq!(
        applied(Remedy::AddInput("z".into())).unwrap().x.unwrap(),
        ["time (s)", "z"]
    );
    assert_eq!(
        applied(Remedy::UseLikelihood("student".into()))
            .unwrap()
            .model,
        "poly(1) + student"
    );
    assert_eq!(applied(Remedy::Choose(Setting::Header)), None);
    assert_eq!(applied(Remedy::Search), None);
    assert!(
        study
            .apply(&Remedy::set(Setting::Solver, "abacus"))
            .is_err()
    );
}

#[test]
fn uniform_noise_is_completed_with_the_values_that_its_refusal_suggests() {
    let study = line(30).model("linear + uniform");
    let data = study.data().unwrap();
    let completed = completed_model("linear + uniform", &data);
    assert_eq!(
        Model::parse(&completed, &data).unwrap().learned().count(),
        0
    );
    let refusal = study.fit().err().unwrap().to_string();
    assert!(
        refusal.contains(&completed),
        "{completed} is not in: {refusal}"
    );
    assert_eq!(completed_model("linear", &data), "linear");
}

#[test]
fn lines_read_back_from_their_ranges() {
    let lines = parse_lines("7..9, 3,12-13").unwrap();
    assert_eq!(line_ranges(&lines), "3,7-9,12-13");
}

#[test]
fn an_average_weighs_the_models_and_adds_their_disagreement() {
    let fits = [
        "linear + noise(0.1)",
        "mean(0) + linear(origin=0) + noise(0.1)",
    ]
    .map(|model| line(30).model(model).fit().unwrap());
    // These priors make the probabilities 3/4 and 1/4, and leave the third model none to speak of.
    let odds = (fits[1].score() - fits[0].score()).exp();
    let [first, second] = fits.each_ref().map(Fit::model_free);
    let text = format!(
        "average(prior {}: {first}; {second}; noise(0.01))",
        3.0 * odds
    );
    let averaged = line(30).model(text).fit().unwrap();
    assert_eq!(averaged.structures().len(), 2);

    let at = |predictor: &Predictor| {
        predictor
            .predict_at(&Points::from_element(1, 1, 0.5), 0.95)
            .unwrap()[0]
    };
    let [first, second] = fits.each_ref().map(|fit| at(fit.predictor()));
    let within = 0.75 * first.sd_f.powi(2) + 0.25 * second.sd_f.powi(2);
    let between = 0.75 * 0.25 * (first.mean - second.mean).powi(2);
    let found = at(averaged.predictor());
    assert!((found.mean - (0.75 * first.mean + 0.25 * second.mean)).abs() < 1e-6);
    assert!((found.sd_f.powi(2) / (within + between) - 1.0).abs() < 1e-4);
}

#[test]
fn a_comparison_calls_its_models_by_name_and_warns_once() {
    let models = ["linear + student".into(), "linear".into()];
    let ranking = line(30).compare(&models, &[], &Control::default()).unwrap();
    let mut comparison = Comparison::default();
    comparison.record_ranking(ranking, Method::Bayes);
    let mut warnings = comparison.warnings(Method::Bayes);
    warnings.retain(|warning| warning.kind() == WarningKind::Approximate);
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(
        warnings[0].message.contains("linear + student"),
        "{warnings:?}"
    );
}

#[test]
fn error_bars_that_are_dropped_do_not_become_an_input() {
    let columns = ["x", "y", "e"].map(|name| Column::numbers(name, [1.0, 2.0, 4.0]));
    let table = Table::from_columns("bars", columns).unwrap();
    let study = Study::new(table).y("y").yerr("e");
    let dropped = study.apply(&Remedy::Disable(Setting::ErrorBars));
    let settings = dropped.unwrap().unwrap();
    assert_eq!((settings.x, settings.yerr), (Some(vec!["x".into()]), None));
}
