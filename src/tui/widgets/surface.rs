//! A buffer with its theme, and ways to put text on it that are safe at any size.
//!
//! A method that takes `&mut Rect` draws at its top, and takes the rows that it used off it.

use super::scroll::Scroll;
use super::targets::Targets;
use super::text::wrapped;
use crate::plot::{self, Figure, Glyphs, Ink, Multiples, Theme};
use crate::text::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use tui_input::Input;
use unicode_normalization::UnicodeNormalization;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const MOST_SCROLLED_ROWS: u16 = 400;
const FIELD_MARK: &str = "› ";

pub struct Surface<'a> {
    buffer: &'a mut Buffer,
    theme: Theme,
    /// The largest figure drawn so far, which is the one that the user would write to a file.
    main_figure: Option<Figure>,
    main_figure_cells: u32,
    pub targets: Targets,
    /// Of the main figure, if it is not of the study's own fit.
    pub residuals: Option<Figure>,
    /// What is written in place of the main figure, if several were drawn side by side.
    pub multiples: Option<Multiples>,
}

impl<'a> Surface<'a> {
    pub fn new(buffer: &'a mut Buffer, theme: Theme) -> Self {
        Self {
            buffer,
            theme,
            main_figure: None,
            main_figure_cells: 0,
            targets: Targets::default(),
            residuals: None,
            multiples: None,
        }
    }

    /// Ends the frame, and returns its main figure.
    pub fn finish(self) -> Option<Figure> {
        self.theme.glyphs.restrict(self.buffer);
        self.main_figure
    }

    /// `text` in the colour of `ink`.
    pub fn inked(&self, ink: Ink, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.palette.style(ink))
    }

    pub fn faint(&self, text: impl Into<String>) -> Span<'static> {
        self.inked(Ink::Faint, text)
    }

    pub fn line<'b>(&mut self, area: &mut Rect, line: impl Into<Line<'b>>) {
        self.put(area, line.into());
    }

    /// All text passes here, to be made safe.
    fn put(&mut self, area: &mut Rect, mut line: Line) {
        for span in &mut line.spans {
            let mut text = printable(&span.content).into_owned();
            // Terminals give a half-width voicing mark a column, and the width tables do not.
            if text.contains(['\u{ff9e}', '\u{ff9f}']) {
                text = text.nfkc().collect();
            }
            if self.theme.glyphs == Glyphs::Ascii {
                text = text.replace(" ± ", "+/-");
            }
            span.content = text.into();
        }
        let height = area.height.min(1);
        let row = Rect { height, ..*area };
        line.render(row.intersection(self.buffer.area), self.buffer);
        area.y += height;
        area.height -= height;
    }

    pub fn blank_line(&mut self, area: &mut Rect) {
        self.put(area, Line::default());
    }

    /// A line with `right` at the far end of its row, or of the next if it does not fit.
    pub fn spread<'b>(
        &mut self,
        area: &mut Rect,
        left: impl Into<Line<'b>>,
        right: impl Into<Line<'b>>,
    ) {
        self.put_apart(area, left.into(), right.into());
    }

    fn put_apart(&mut self, area: &mut Rect, left: Line, right: Line) {
        let top = *area;
        let share_a_row = left.width() + right.width() < usize::from(area.width);
        self.put(area, left);
        if share_a_row {
            *area = top;
        }
        self.put(area, right.right_aligned());
    }

    pub fn paragraph(&mut self, area: &mut Rect, ink: Ink, text: &str) {
        for row in wrapped(text, area.width) {
            self.line(area, self.inked(ink, row));
        }
    }

    /// A row of a list.
    pub fn item(&mut self, area: &mut Rect, is_highlighted: bool, spans: Vec<Span>) {
        self.targets.add_item(*area, is_highlighted);
        let pointer = if is_highlighted { "▸ " } else { "  " };
        let mut line = Line::from(self.inked(Ink::Accent, pointer));
        line.extend(spans);
        self.put(area, if is_highlighted { line.bold() } else { line });
    }

    /// One of several names that stand side by side, in brackets if it is the current one.
    pub fn tab(&self, name: &str, is_current: bool) -> Span<'static> {
        if is_current {
            self.inked(Ink::Accent, format!("[{name}]")).bold()
        } else {
            self.faint(format!(" {name} "))
        }
    }

    /// The [`tab`](Self::tab) of each of a screen's views.
    pub fn views(&mut self, area: &mut Rect, tabs: Line) {
        self.targets.add_views(*area, &tabs);
        self.put(area, tabs);
    }

    /// A line of typing, scrolled to keep its cursor in sight.
    pub fn field(&mut self, area: &mut Rect, input: &Input) {
        let room = usize::from(area.width).saturating_sub(FIELD_MARK.width() + 2);
        let mut symbols = input.value().chars();
        let before = Vec::from_iter(symbols.by_ref().take(input.cursor()));
        let under_cursor = symbols.next().unwrap_or(' ');
        let spans = vec![
            self.inked(Ink::Accent, FIELD_MARK),
            Span::raw(last_columns(&before, room)),
            under_cursor.to_string().reversed(),
            Span::raw(symbols.as_str()),
        ];
        self.line(area, spans);
    }

    pub fn figure(&mut self, area: Rect, figure: &Figure) {
        let cells = plot::draw(figure, area, self.buffer, self.theme);
        self.targets.add_plot(cells, figure);
        if self.main_figure.is_none() || area.area() > self.main_figure_cells {
            self.main_figure = Some(figure.clone());
            self.main_figure_cells = area.area();
        }
    }

    /// The layers alone, with no axes.
    pub fn thumbnail(&mut self, area: Rect, figure: &Figure) {
        plot::draw_bare(figure, area, self.buffer, self.theme);
    }

    /// Makes this the figure that is written, whatever is drawn.
    pub fn set_main_figure(&mut self, figure: &Figure) {
        self.main_figure = Some(figure.clone());
        self.main_figure_cells = u32::MAX;
    }

    /// Lets `draw` use as many rows as it likes, and shows those that `scroll` has in sight, with a sign of any others.
    pub fn scrolled(
        &mut self,
        area: Rect,
        scroll: &Scroll,
        draw: impl FnOnce(&mut Surface, &mut Rect),
    ) {
        let area = area.intersection(self.buffer.area);
        let mut sheet = Buffer::empty(Rect::new(0, 0, area.width, MOST_SCROLLED_ROWS));
        let mut rest = sheet.area;
        draw(&mut Surface::new(&mut sheet, self.theme), &mut rest);
        let top = scroll.settle(rest.y, area.height);
        for position in area.positions() {
            if let Some(cell) = sheet.cell((position.x - area.x, top + position.y - area.y)) {
                self.buffer[position] = cell.clone();
            }
        }
        let signs = [
            (top > 0, area.rows().next(), "↑ more: PgUp"),
            (
                top + area.height < rest.y,
                area.rows().next_back(),
                "↓ more: PgDn",
            ),
        ];
        for (is_wanted, row, sign) in signs {
            if let Some(mut row) = row.filter(|_| is_wanted) {
                Clear.render(row, self.buffer);
                self.line(&mut row, self.inked(Ink::Accent, sign));
            }
        }
    }

    /// Fills `area` with `symbol`, as a rule.
    pub fn rule(&mut self, area: Rect, symbol: char) {
        let style = self.theme.palette.style(Ink::Faint);
        for position in area.intersection(self.buffer.area).positions() {
            self.buffer[position].set_char(symbol).set_style(style);
        }
    }

    /// Divides `area` with an upright rule after `width` columns, joined to the rules above and below.
    pub fn divide(&mut self, area: Rect, width: u16) -> [Rect; 2] {
        let width = width.min(area.width);
        let x = area.x + width;
        self.rule(Rect::new(x, area.y, 1, area.height), '│');
        for (y, joint) in [(area.y.wrapping_sub(1), '┬'), (area.bottom(), '┴')] {
            if let Some(cell) = self.buffer.cell_mut((x, y))
                && cell.symbol() == "─"
            {
                cell.set_char(joint);
            }
        }
        let left = Rect {
            width: width.saturating_sub(1),
            ..area
        };
        let right = Rect {
            x: x + 2,
            width: area.right().saturating_sub(x + 2),
            ..area
        };
        [left, right]
    }

    /// Clears `area`, draws a titled box on it, and returns the inside. What lies about it takes no clicks.
    pub fn panel(&mut self, area: Rect, title: &str) -> Rect {
        let area = area.intersection(self.buffer.area);
        self.targets = Targets::default();
        Clear.render(area, self.buffer);
        let title = Span::styled(format!(" {} ", printable(title)), Style::reset().bold());
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.palette.style(Ink::Accent))
            .title(title)
            .render(area, self.buffer);
        area.inner(Margin::new(2, 1))
    }
}

/// As much of the end of `symbols` as fits in `room` columns.
fn last_columns(symbols: &[char], room: usize) -> String {
    let mut first = symbols.len();
    let mut used = 0;
    for symbol in symbols.iter().rev() {
        used += symbol.width().unwrap_or(1);
        if used > room {
            break;
        }
        first -= 1;
    }
    symbols[first..].iter().collect()
}
