//! The figures of columns, in words.

use crate::plot::Ink;
use crate::report::overview;
use crate::study::explore::Profile;
use crate::table::{Column, Kind};
use crate::text::{DAY, duration, grouped, iso_time, rounded, shortened, whole_percent};
use crate::tui::context::Context;
use crate::tui::effect::Effect;
use crate::tui::widgets::{Reader, Surface};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

const DIGITS: usize = 4;
const WIDEST_LABEL: usize = 24;

/// Of these columns, by their indices. Until they are ready, they are those of the last frame.
pub fn profiles(columns: Range<usize>, context: &Context) -> Arc<HashMap<usize, Profile>> {
    let subset = context.document.selection().subset.clone();
    let y = context.document.roles().map(|roles| roles.y);
    let key = (context.document.data_revision(), columns.clone());
    let latest = context.memo.get("profiles", &[&key], move |control| {
        let profile = |index| control.check().map(|()| (index, subset.profile(index, y)));
        columns.map(profile).collect()
    });
    latest.and_then(Result::ok).unwrap_or_default()
}

/// The text of `describe`, for the rows in sight.
pub fn describe(context: &Context) -> Effect {
    let study = context.document.study().clone();
    let title = context.document.file_name().to_owned();
    let glyphs = context.theme.glyphs;
    Effect::run("Describing", move |_| {
        let text = overview::text(&study.overview()?, glyphs);
        Ok(Reader::new(title.clone(), text).unwrapped().into())
    })
}

/// The least value, the median and the greatest.
pub fn landmarks(column: &Column, profile: &Profile) -> [Option<String>; 3] {
    let summary = &profile.summary;
    let median = summary.quartiles.map(|[_, median, _]| median);
    let show = |value: f64| match column.kind() {
        Kind::Datetime => iso_time((value / DAY).floor() * DAY),
        _ => rounded(value, DIGITS),
    };
    [summary.min, median, summary.max].map(|value| value.map(show))
}

/// A column's name and figures, on as many lines of `width` as they take.
pub fn lines(
    column: &Column,
    profile: &Profile,
    surface: &Surface,
    width: u16,
) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut line = Line::from(format!("  {}", column.name()).bold());
    for (name, value) in figures(column, profile) {
        let entry = [surface.faint(format!("  {name} ")), Span::raw(value)];
        if line.width() + entry.iter().map(Span::width).sum::<usize>() > usize::from(width) {
            lines.push(std::mem::take(&mut line));
        }
        line.extend(entry);
    }
    lines.push(line);
    lines
}

/// Draws as many of the lines as fit, and says if there are more.
pub fn draw(mut lines: Vec<Line<'static>>, surface: &mut Surface, mut area: Rect) {
    if lines.len() > usize::from(area.height) {
        lines.truncate(area.height.into());
        if let Some(last) = lines.last_mut() {
            last.spans.truncate(last.spans.len().saturating_sub(2));
            last.push_span(surface.inked(Ink::Faint, "  …"));
        }
    }
    for line in lines {
        surface.line(&mut area, line);
    }
}

fn figures(column: &Column, profile: &Profile) -> Vec<(String, String)> {
    let summary = &profile.summary;
    let with_share = |count| {
        format!(
            "{} ({})",
            grouped(count),
            whole_percent(profile.share(count))
        )
    };
    let mut named = vec![
        ("unit", column.unit().map(str::to_owned)),
        (
            "missing",
            (summary.missing > 0).then(|| with_share(summary.missing)),
        ),
    ];
    let median = summary.quartiles.map(|[_, median, _]| median);
    let number = |value: f64| rounded(value, DIGITS);
    let date = |value: f64| iso_time(value.round());
    let middle_half =
        |[lower, _, upper]: [f64; 3]| format!("{} to {}", number(lower), number(upper));
    match column.kind() {
        Kind::Datetime => named.extend([
            ("min", summary.min.map(date)),
            ("max", summary.max.map(date)),
            (
                "span",
                summary
                    .min
                    .zip(summary.max)
                    .map(|(min, max)| duration(max - min, 3)),
            ),
        ]),
        Kind::Number => named.extend([
            ("min", summary.min.map(number)),
            ("median", median.map(number)),
            ("max", summary.max.map(number)),
            ("mean", summary.mean.map(number)),
            ("sd", summary.sd.map(|sd| rounded(sd, 3))),
            (
                "middle half",
                summary
                    .quartiles
                    .filter(|_| profile.categories.is_none())
                    .map(middle_half),
            ),
        ]),
        Kind::Text => named.push(("kinds", profile.categories.map(grouped))),
        Kind::Empty => {}
    }
    if let Some(association) = profile.with_y.filter(|association| !association.has_sign()) {
        named.push(("with y", Some(association.in_full())));
    }
    let present = |(name, value): (&str, Option<String>)| Some((name.to_owned(), value?));
    let mut figures = Vec::from_iter(named.into_iter().filter_map(present));
    for (label, count) in &profile.commonest {
        figures.push((
            format!("{}:", shortened(label, WIDEST_LABEL)),
            with_share(*count),
        ));
    }
    let unlisted = profile.categories.unwrap_or(0) - profile.commonest.len();
    if unlisted > 0 {
        figures.push(("and".into(), format!("{} more", grouped(unlisted))));
    }
    figures
}
