//! Writing files: the plot, predictions, draws, reports and the saved fit.

use super::app::App;
use super::open::expanded;
use super::screens::{curve, results};
use super::widgets::{Choice, Picker, Prompt};
use crate::numerics::data::Points;
use crate::numerics::fit::{Fit, prior_draws};
use crate::numerics::inference::Options;
use crate::plot::{Ink, Shape, to_image};
use crate::report::csv::Sheet;
use crate::report::{self, write_atomically};
use crate::saved;
use crate::study::{grid_points, points_from};
use crate::table::{ReadOptions, Table};
use crate::{Error, Result};
use std::path::Path;
use std::sync::Arc;

const DRAWS: usize = 10;

/// Makes a file's bytes, given its path.
type Contents = Arc<dyn Fn(&Path) -> Result<Vec<u8>> + Send + Sync>;

pub fn menu(app: &mut App) -> Result<()> {
    let file = |name, detail, suffix: &'static str, contents: Contents| {
        Choice::new(name, detail, move |app| {
            ask_path(app, suffix, contents.clone())
        })
    };
    let mut choices = Vec::new();
    if let Some(batch) = &app.batch {
        let (text, lines) = (batch.text(), batch.json_lines.clone());
        choices.extend([
            file(
                "all the fits",
                "of each group or file, as text",
                "fits.txt",
                Arc::new(move |_| Ok(text.clone().into())),
            ),
            file(
                "all the fits as JSON",
                "one line each",
                "fits.jsonl",
                Arc::new(move |_| Ok(lines.clone().into())),
            ),
        ]);
    }
    if let Some(mut figure) = app.figure.clone() {
        figure
            .layers
            .retain(|layer| !matches!((layer.ink, &layer.shape), (Ink::Accent, Shape::Upright(_))));
        // The screen has no room to name the points, and a paper does.
        let rows = figure
            .layers
            .iter_mut()
            .find(|layer| matches!((layer.ink, &layer.shape), (Ink::Data, Shape::Points(_))));
        rows.into_iter()
            .filter(|layer| layer.label.is_empty())
            .for_each(|layer| layer.label = "data".into());
        let image: Contents = Arc::new(move |path| to_image(&figure, path));
        choices.extend(["svg", "png"].map(|format| {
            let image = image.clone();
            let name = format!("plot as {}", format.to_uppercase());
            Choice::new(name, "this screen's plot, fit for a paper", move |app| {
                ask_path(app, &format!("plot.{format}"), image.clone())
            })
        }));
    }
    if app.screen.shows_fit() {
        let fit = app.fit()?;
        let (text, json) = results::reports(app, &fit);
        let saved: Contents = Arc::new(move |_| Ok(saved::to_json(&fit).into_bytes()));
        choices.extend([
            Choice::new("predictions", "CSV of the mean and both bands", |app| {
                ask_points(app, Rows::Predictions)
            }),
            Choice::new(
                "components",
                "CSV of predictions with each component",
                |app| ask_points(app, Rows::Components),
            ),
            Choice::new("draws", "CSV of sample curves from the posterior", |app| {
                ask_points(app, Rows::Draws)
            }),
            Choice::new(
                "prior draws",
                "CSV of sample curves before the data",
                |app| ask_points(app, Rows::PriorDraws),
            ),
            file(
                "saved fit",
                "to reopen, or for krige predict and ask",
                "fit.json",
                saved,
            ),
            file(
                "report",
                "as text",
                "report.txt",
                Arc::new(move |_| text().map(String::into_bytes)),
            ),
            file(
                "report as JSON",
                "for programs",
                "report.json",
                Arc::new(move |_| Ok(report::fit::json_line(&json()).into_bytes())),
            ),
        ]);
    } else {
        choices.push(Choice::new(
            "the fit…",
            "predictions, draws, the report or the saved fit",
            |app| {
                results::enter(app, results::View::Fit);
                app.press(crossterm::event::KeyCode::Char('w').into());
                Ok(())
            },
        ));
    }
    Picker::new("Write", choices).open(app)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rows {
    Predictions,
    Components,
    Draws,
    PriorDraws,
}

/// A grid along the current slice, or the rows of a file.
fn points(app: &App, fit: &Fit, text: &str) -> Result<Points> {
    let (path, slice) = (expanded(text), app.curve.slice(fit.data()));
    if path.is_file() {
        return Ok(points_from(
            &Table::open(path, &ReadOptions::default())?,
            &fit.data().inputs,
        )?
        .0);
    }
    let along = grid_points(
        &[text.into()],
        &fit.data().inputs[slice.along..=slice.along],
        fit.options().max_memory,
    )?;
    Ok(slice.points(along.as_slice()))
}

fn ask_points(app: &mut App, rows: Rows) -> Result<()> {
    let prompt = Prompt::new(
        "At which x",
        "FROM..TO..COUNT, or the name of a file that holds the inputs",
        move |app, text| {
            let (fit, level) = (app.fit()?, app.curve.level);
            let points = points(app, &fit, text)?;
            let contents = move |_: &Path| {
                let Options {
                    seed, max_memory, ..
                } = *fit.options();
                let of_draws = |draws| Sheet::of_draws(&fit.data().inputs, &points, draws);
                let sheet = match rows {
                    Rows::Draws => of_draws(fit.predictor().draws_at(&points, DRAWS, seed)?),
                    Rows::PriorDraws => of_draws(prior_draws(
                        fit.leading_model(),
                        fit.data(),
                        &points,
                        DRAWS,
                        seed,
                        max_memory,
                    )?),
                    _ => Sheet::of_predictions(&fit, &points, level, rows == Rows::Components)?,
                };
                let mut bytes = Vec::new();
                sheet
                    .write(&mut bytes)
                    .map(|()| bytes)
                    .map_err(|error| Error::failed(error.to_string()))
            };
            ask_path(
                app,
                [
                    "predictions.csv",
                    "components.csv",
                    "draws.csv",
                    "prior.csv",
                ][rows as usize],
                Arc::new(contents),
            )
        },
    );
    prompt
        .holding(format!("{}..200", curve::window_text(app)?))
        .open(app)
}

fn ask_path(app: &mut App, suffix: &str, contents: Contents) -> Result<()> {
    let stem = app
        .file_name()
        .trim_start_matches('@')
        .split('.')
        .next()
        .unwrap_or_default()
        .replace(' ', "-");
    let folder = std::env::current_dir()
        .map(|folder| format!("in {}, unless you give a folder", folder.display()));
    let prompt = Prompt::new("Write to", folder.unwrap_or_default(), move |app, name| {
        let (path, contents) = (expanded(name), contents.clone());
        let real = |path: &Path| path.canonicalize().ok();
        if name.is_empty() || (path.exists() && !path.is_file()) {
            return Err(Error::usage("give the name of an ordinary file"));
        }
        if !path.exists() {
            return write(app, &path, contents);
        }
        let source = Path::new(&app.study().settings.source);
        if real(&path) == real(source) && !saved::is_saved_fit(source) {
            return Err(Error::usage(
                "that is the data file, which is never written to",
            ));
        }
        let yes = Choice::new("Yes", "overwrite it", move |app| {
            write(app, &path, contents.clone())
        });
        Picker::confirm(format!("{name} exists. Overwrite it?"), yes).open(app)
    });
    prompt.holding(format!("{stem}-{suffix}")).open(app)
}

/// On a thread of its own, so that no later key cancels it.
fn write(app: &mut App, path: &Path, contents: Contents) -> Result<()> {
    let (path, post) = (path.to_owned(), app.post.clone());
    app.writing.push(std::thread::spawn(move || {
        let outcome = super::worker::contained(|| write_atomically(&path, &contents(&path)?));
        post.call(move |app| {
            app.attempt(|app| outcome.and_then(|()| app.say(format!("Wrote {}", path.display()))))
        });
    }));
    app.say("Writing…")
}
