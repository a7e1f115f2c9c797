//! Drawing a frame: the screen, and the tabs, the status line and the footer around it.

use super::notice::Notice;
use super::state::App;
use crate::plot::Ink;
use crate::text::counted;
use crate::tui::jobs::Job;
use crate::tui::mending::ADVICE_KEYS;
use crate::tui::navigation::ScreenId;
use crate::tui::widgets::{Surface, bar, fitted, wrapped};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use std::fmt::Display;
use unicode_width::UnicodeWidthStr;

/// These keep their place at the end of the footer, however many others are dropped.
const ALWAYS: [(&str, &str); 3] = [(":", "menu"), ("?", "help"), ("q", "quit")];
const MOST_STATUS_ROWS: usize = 4;
const LEAST_HEIGHT_FOR_RULES: u16 = 16;
/// No text touches the sides of the window.
const MARGIN: Margin = Margin::new(1, 0);
const PROGRESS_WIDTH: usize = 12;

impl App {
    /// Returns whether the frame is final, with nothing on its way.
    pub fn draw(&mut self, buffer: &mut Buffer) -> bool {
        self.renew_advice();
        let area = buffer.area;
        let mut surface = Surface::new(buffer, self.context.theme);
        let status = self.status(&surface, area.width.saturating_sub(2));
        let footer = self.footer(&surface, area);
        let rule = Constraint::Length(u16::from(area.height >= LEAST_HEIGHT_FOR_RULES));
        let layout = Layout::vertical([
            Constraint::Length(1),
            rule,
            Constraint::Fill(1),
            rule,
            Constraint::Length(status.len() as u16),
            Constraint::Length(1),
        ]);
        let [header, above, body, below, status_area, footer_area] = layout.areas(area);

        self.draw_header(&mut surface, header.inner(MARGIN));
        surface.rule(above, '─');
        surface.rule(below, '─');
        self.screens
            .draw(&self.context, &mut surface, body.inner(MARGIN));
        draw_lines(status, &mut surface, status_area);
        draw_lines(vec![footer], &mut surface, footer_area);
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(&mut surface, above.union(status_area));
        }
        self.targets = std::mem::take(&mut surface.targets);
        self.context.residuals = surface.residuals.take();
        self.context.multiples = surface.multiples.take();
        self.context.figure = surface.finish();
        self.context.memo.end_frame() && self.jobs.running().is_none()
    }

    fn draw_header(&self, surface: &mut Surface, mut area: Rect) {
        let mut tabs = Line::default();
        for &screen in ScreenId::ALL {
            let name = format!("{} {}", screen.number(), screen.name());
            tabs.push_span(surface.tab(&name, screen == self.context.screen));
        }
        surface.targets.add_screens(area, &tabs);
        let room = usize::from(area.width).saturating_sub(tabs.width() + 1);
        let document = &self.context.document;
        let mut title = format!("{} · {}", document.file_name(), document.selection().brief);
        if title.width() > room {
            title = fitted(&document.selection().brief, room).trim_end().into();
        }
        surface.spread(&mut area, tabs, surface.faint(title));
    }

    /// An error, or else the running job, or else what just happened, or else what the screen has to say.
    fn status(&self, surface: &Surface, room: u16) -> Vec<Line<'static>> {
        let rows = |ink: Ink, text: &str| -> Vec<Line> {
            let rows = wrapped(text, room).into_iter().take(MOST_STATUS_ROWS);
            rows.map(|row| surface.inked(ink, format!(" {row}")).into())
                .collect()
        };
        match (&self.notice, self.jobs.running()) {
            (Some(Notice::Alert { text, mend }), _) => {
                let mut lines = rows(Ink::Alert, text);
                if let Some(mend) = mend {
                    lines.extend(rows(Ink::Data, &mend.offer(ADVICE_KEYS[0])));
                }
                lines
            }
            (_, Some(job)) => vec![progress(job, surface, room)],
            (Some(Notice::News(news)), None) => rows(Ink::Data, news),
            (None, None) => vec![self.screen_status(surface, room)],
        }
    }

    fn screen_status(&self, surface: &Surface, room: u16) -> Line<'static> {
        let warnings = match self.context.advice.len() {
            0 => String::new(),
            count => format!(" ! {}", counted(count, "warning")),
        };
        let room = usize::from(room).saturating_sub(warnings.width());
        let text = fitted(&self.screens.status(&self.context), room);
        Line::from(vec![
            surface.faint(format!(" {text}")),
            surface.inked(Ink::Alert, warnings),
        ])
    }

    /// The hints that fit: first those that are needed, and then the spare ones.
    fn footer(&self, surface: &Surface, area: Rect) -> Line<'static> {
        if let Some(overlay) = &self.overlay {
            return hint_line(&overlay.hints(), surface);
        }
        let keymap = self.keymap();
        let mut bindings = Vec::from_iter(keymap.working());
        bindings.sort_by_key(|binding| binding.is_spare);
        let always = hint_line(&ALWAYS, surface);
        let room = usize::from(area.width).saturating_sub(always.width());
        let mut row = Line::default();
        for binding in bindings {
            let hints = Vec::from_iter(binding.hint.map(|hint| (binding.brief_names(), hint)));
            let hint = hint_line(&hints, surface);
            if row.width() + hint.width() <= room {
                row.extend(hint);
            }
        }
        row.push_span(" ".repeat(room - row.width()));
        row.extend(always);
        row
    }
}

fn draw_lines(lines: Vec<Line>, surface: &mut Surface, mut area: Rect) {
    for line in lines {
        surface.line(&mut area, line);
    }
}

fn progress(job: &Job, surface: &Surface, room: u16) -> Line<'static> {
    let mut text = format!(" {}…", job.title);
    if let Some(progress) = &job.progress {
        text += &format!(
            " {} {}",
            bar(progress.fraction, PROGRESS_WIDTH),
            progress.stage
        );
    }
    let room = usize::from(room).saturating_sub(" c stops".len());
    Line::from(vec![
        surface.inked(Ink::Accent, fitted(&text, room)),
        " c".bold(),
        surface.faint(" stops"),
    ])
}

/// Each pair is some keys, and what they do.
fn hint_line(hints: &[(impl Display, &str)], surface: &Surface) -> Line<'static> {
    let mut line = Line::default();
    for (keys, hint) in hints {
        line.push_span(format!(" {keys}").bold());
        line.push_span(surface.faint(format!(" {hint} ")));
    }
    line
}
