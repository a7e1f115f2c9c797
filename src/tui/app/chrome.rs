//! Drawing a frame: the screen, and the tabs, the status line and the footer around it.

use super::notice::Notice;
use super::state::App;
use crate::plot::Ink;
use crate::text::counted;
use crate::tui::jobs::Job;
use crate::tui::navigation::ScreenId;
use crate::tui::widgets::{Surface, bar, fitted, wrapped};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Line;
use std::collections::VecDeque;
use unicode_width::UnicodeWidthStr;

/// These keep their place at the end of the footer, however many others are dropped.
const ALWAYS: [(&str, &str); 3] = [(":", "menu"), ("?", "help"), ("q", "quit")];
const MOST_STATUS_ROWS: usize = 4;
const LEAST_HEIGHT_FOR_RULES: u16 = 16;
const LEAST_HEIGHT_FOR_TWO_FOOTERS: u16 = 22;
const PROGRESS_WIDTH: usize = 12;

impl App {
    /// Returns whether the frame is final, with nothing on its way.
    pub fn draw(&mut self, buffer: &mut Buffer) -> bool {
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
            Constraint::Length(footer.len() as u16),
        ]);
        let [header, above, body, below, status_area, footer_area] = layout.areas(area);

        self.draw_header(&mut surface, header);
        surface.rule(above, '─');
        surface.rule(below, '─');
        self.screens.draw(&self.context, &mut surface, body);
        draw_lines(status, &mut surface, status_area);
        draw_lines(footer, &mut surface, footer_area);
        if let Some(overlay) = &mut self.overlay {
            overlay.draw(&mut surface, above.union(status_area));
        }
        self.targets = std::mem::take(&mut surface.targets);
        self.context.residuals = surface.residuals.take();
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
        let room = usize::from(area.width).saturating_sub(tabs.width() + 2);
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
                    lines.extend(rows(Ink::Data, &mend.offer()));
                }
                lines
            }
            (_, Some(job)) => vec![progress(job, surface, room)],
            (Some(Notice::News(news)), None) => rows(Ink::Data, news),
            (None, None) => vec![self.screen_status(surface, room)],
        }
    }

    fn screen_status(&self, surface: &Surface, room: u16) -> Line<'static> {
        let warnings = match self.screens.warnings(&self.context).len() {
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

    /// A second row takes the keys that the first has no room for, if the window is tall enough.
    fn footer(&self, surface: &Surface, area: Rect) -> Vec<Line<'static>> {
        let mut hints = VecDeque::new();
        for binding in self.keymap().working() {
            if let Some(hint) = binding.hint {
                hints.push_back(hint_line(&[(&binding.brief_names(), hint)], surface));
            }
        }
        let always = hint_line(&ALWAYS, surface);
        // The space that ends a row's last hint may fall off the edge.
        let whole_row = usize::from(area.width) + 1;
        let last_row = whole_row.saturating_sub(always.width());
        let is_crowded = hints.iter().map(Line::width).sum::<usize>() > last_row;

        let mut rows = Vec::new();
        // The Data screen puts its hints in the order of need.
        let may_spill = self.context.screen != ScreenId::Data;
        if is_crowded && may_spill && area.height >= LEAST_HEIGHT_FOR_TWO_FOOTERS {
            rows.push(fill_row(&mut hints, whole_row));
        }
        let mut last = fill_row(&mut hints, last_row);
        last.extend(always);
        rows.push(last);
        if let Some(overlay) = &self.overlay {
            // The footer keeps its height, so that the screen under the overlay does not move.
            rows.fill(Line::default());
            rows[0] = hint_line(&overlay.hints(), surface);
        }
        rows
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
fn hint_line(hints: &[(&str, &str)], surface: &Surface) -> Line<'static> {
    let mut line = Line::default();
    for (keys, hint) in hints {
        line.push_span(format!(" {keys}").bold());
        line.push_span(surface.faint(format!(" {hint} ")));
    }
    line
}

/// Takes the first hints that fit, and pads them to `width`.
fn fill_row(hints: &mut VecDeque<Line<'static>>, width: usize) -> Line<'static> {
    let mut row = Line::default();
    while let Some(hint) = hints.pop_front_if(|hint| row.width() + hint.width() <= width) {
        row.extend(hint);
    }
    row.push_span(" ".repeat(width - row.width()));
    row
}
