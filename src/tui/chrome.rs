//! What surrounds every screen: the tabs, the status line and the footer.

use super::advice::in_keys;
use super::app::App;
use super::keys;
use super::screens::Screen;
use super::widgets::{Surface, bar, fitted, wrapped};
use crate::plot::{Figure, Ink};
use crate::text::counted;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

/// These keep their place at the end of the footer, however many others are dropped.
const ALWAYS: [(&str, &str); 3] = [(":", "menu"), ("?", "help"), ("q", "quit")];
const MOST_STATUS_ROWS: usize = 4;

/// Returns the screen's main figure.
pub fn draw(app: &App, buffer: &mut Buffer) -> Option<Figure> {
    let area = buffer.area;
    let surface = &mut Surface {
        buffer,
        theme: app.theme,
        main_figure: None,
    };
    let status = status(app, surface, area.width);
    let footer = footer(app, surface, area);
    let ruled = u16::from(area.height >= 16);
    let heights =
        [1, ruled, 0, ruled, status.len() as u16, footer.len() as u16].map(Constraint::Length);
    let layout = Layout::vertical([
        heights[0],
        heights[1],
        Constraint::Fill(1),
        heights[3],
        heights[4],
        heights[5],
    ]);
    let [header, above, body, below, mut status_area, mut footer_area] = layout.areas(area);

    draw_header(app, surface, header);
    surface.rule(above, '─');
    surface.rule(below, '─');
    app.screen.draw(app, surface, body);
    status
        .into_iter()
        .for_each(|line| surface.line(&mut status_area, line));
    footer
        .into_iter()
        .for_each(|line| surface.line(&mut footer_area, line));
    if let Some(overlay) = &app.overlay {
        overlay.draw(surface, above.union(status_area));
    }
    app.theme.glyphs.restrict(surface.buffer);
    surface.main_figure.take().map(|(_, figure)| figure)
}

fn draw_header(app: &App, surface: &mut Surface, mut area: Rect) {
    let names = Screen::ALL.map(|screen| format!("{} {}", screen as usize + 1, screen.name()));
    let tabs = surface.tabs(
        names
            .iter()
            .zip(Screen::ALL)
            .map(|(name, screen)| (name.as_str(), screen == app.screen)),
    );
    let room = usize::from(area.width).saturating_sub(tabs.width() + 2);
    let (file, roles) = (app.file_name(), app.roles_in_brief());
    let whole = format!("{file} · {roles}");
    let title = if whole.width() <= room {
        whole
    } else {
        fitted(&file, room).trim_end().to_owned()
    };
    surface.spread(&mut area, tabs, surface.faint(title));
}

/// The running job, or else what just happened, or else what the screen has to say.
fn status(app: &App, surface: &Surface, width: u16) -> Vec<Line<'static>> {
    let room = width.saturating_sub(2);
    let rows = |ink: Ink, text: &str| -> Vec<Line> {
        let rows = wrapped(text, room).into_iter().take(MOST_STATUS_ROWS);
        rows.map(|row| surface.inked(ink, format!(" {row}")).into())
            .collect()
    };
    match (&app.message, &app.jobs.current) {
        (Some((Ink::Alert, message)), _) => rows(Ink::Alert, &in_keys(message)),
        (_, Some(job)) => {
            let progress = job
                .progress
                .as_ref()
                .map(|now| format!(" {} {}", bar(now.fraction, 12), now.stage));
            let text = format!(" {}…{}", job.title, progress.unwrap_or_default());
            let text = fitted(&text, usize::from(room).saturating_sub(8));
            vec![Line::from(vec![
                surface.inked(Ink::Accent, text),
                " c".bold(),
                surface.faint(" stops"),
            ])]
        }
        (Some((ink, message)), None) => rows(*ink, message),
        (None, None) => {
            let count = app.warnings().len();
            let warnings = if count == 0 {
                String::new()
            } else {
                format!(" ! {}", counted(count, "warning"))
            };
            let text = fitted(
                &app.screen.status(app),
                usize::from(room).saturating_sub(warnings.width()),
            );
            vec![Line::from(vec![
                surface.faint(format!(" {text}")),
                surface.inked(Ink::Alert, warnings),
            ])]
        }
    }
}

/// A second row takes the keys that the first has no room for, if the window is tall enough.
fn footer(app: &App, surface: &Surface, area: Rect) -> Vec<Line<'static>> {
    let entry = |(keys, hint): (&str, &str)| {
        [
            format!(" {keys}").bold(),
            surface.faint(format!(" {hint} ")),
        ]
    };
    let always: Line = ALWAYS.into_iter().flat_map(entry).collect();
    let hints = Vec::from_iter(
        keys::hints(app)
            .iter()
            .map(|(keys, hint)| Line::from_iter(entry((keys, hint)))),
    );
    let width = usize::from(area.width) + 1;
    let last = width.saturating_sub(always.width());
    let crowded = area.height >= 22 && hints.iter().map(Line::width).sum::<usize>() > last;
    let mut hints = hints.into_iter().peekable();
    let mut row = |room: usize| {
        let mut line = Line::default();
        while let Some(hint) = hints.next_if(|hint| line.width() + hint.width() <= room) {
            line.extend(hint);
        }
        line.push_span(" ".repeat(room - line.width()));
        line
    };
    let mut rows = Vec::from_iter(crowded.then(|| row(width)));
    rows.push(row(last).into_iter().chain(always).collect());
    if let Some(overlay) = &app.overlay {
        rows.fill(Line::default());
        rows[0] = overlay.hints().into_iter().flat_map(entry).collect();
    }
    rows
}
