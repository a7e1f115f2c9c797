//! A buffer with its theme, and ways to put text on it that are safe at any size.

use crate::plot::{self, Figure, Glyphs, Ink, Theme};
use crate::text::printable;
use crate::tui::advice::in_keys;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use tui_input::Input;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub struct Surface<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    /// The largest figure drawn so far, which is the one that the user would write to a file.
    pub main_figure: Option<(u32, Figure)>,
}

impl Surface<'_> {
    /// `text` in the colour of `ink`.
    pub fn inked(&self, ink: Ink, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.palette.style(ink))
    }

    pub fn faint(&self, text: impl Into<String>) -> Span<'static> {
        self.inked(Ink::Faint, text)
    }

    /// Draws `line` on the first row of `area`, and takes that row off it. All text passes here to be made safe.
    pub fn line<'a>(&mut self, area: &mut Rect, line: impl Into<Line<'a>>) {
        let mut line = line.into();
        for span in &mut line.spans {
            let plus_minus = if self.theme.glyphs == Glyphs::Ascii {
                "+/-"
            } else {
                " ± "
            };
            span.content = printable(&span.content).replace(" ± ", plus_minus).into();
        }
        line.render(
            Rect {
                height: area.height.min(1),
                ..*area
            }
            .intersection(self.buffer.area),
            self.buffer,
        );
        (area.y, area.height) = (area.y + area.height.min(1), area.height.saturating_sub(1));
    }

    /// Like [`Self::line`], with `right` at the far end of the row, or of the next if it does not fit.
    pub fn spread<'a>(
        &mut self,
        area: &mut Rect,
        left: impl Into<Line<'a>>,
        right: impl Into<Line<'a>>,
    ) {
        let (left, right) = (left.into(), right.into());
        let mut same_row = *area;
        let shared = left.width() + right.width() < usize::from(area.width);
        self.line(if shared { &mut same_row } else { area }, left);
        self.line(area, right.right_aligned());
    }

    /// Draws `text` wrapped, with keys in place of flags, and takes its rows off `area`.
    pub fn paragraph(&mut self, area: &mut Rect, ink: Ink, text: &str) {
        for row in wrapped(&in_keys(text), area.width) {
            self.line(area, self.inked(ink, row));
        }
    }

    /// A row of a list, pointed at if it is `chosen`.
    pub fn item(&mut self, area: &mut Rect, chosen: bool, spans: Vec<Span>) {
        let mut line = Line::from(self.inked(Ink::Accent, if chosen { "▸ " } else { "  " }));
        line.extend(spans);
        self.line(area, if chosen { line.bold() } else { line });
    }

    /// Names side by side, with the current one in brackets.
    pub fn tabs<'a>(&self, names: impl IntoIterator<Item = (&'a str, bool)>) -> Line<'static> {
        let tab = |(name, current)| match current {
            true => self.inked(Ink::Accent, format!("[{name}]")).bold(),
            false => self.faint(format!(" {name} ")),
        };
        names.into_iter().map(tab).collect()
    }

    /// A line of typing after `label`, scrolled to keep its cursor in sight.
    pub fn field(&mut self, area: &mut Rect, label: &str, input: &Input) {
        let mut room = usize::from(area.width).saturating_sub(label.width() + 2);
        let before = input
            .value()
            .chars()
            .take(input.cursor())
            .collect::<Vec<_>>();
        let fits = |symbol: &&char| {
            room.checked_sub(symbol.width().unwrap_or(1))
                .map(|left| room = left)
                .is_some()
        };
        let shown = before.iter().rev().take_while(fits).count();
        let mut after = input.value().chars().skip(input.cursor());
        let spans = vec![
            self.inked(Ink::Accent, label),
            Span::raw(String::from_iter(&before[before.len() - shown..])),
            after.next().unwrap_or(' ').to_string().reversed(),
            Span::raw(after.collect::<String>()),
        ];
        self.line(area, spans);
    }

    pub fn figure(&mut self, area: Rect, figure: &Figure) {
        plot::draw(figure, area, self.buffer, self.theme);
        if self
            .main_figure
            .as_ref()
            .is_none_or(|(size, _)| area.area() > *size)
        {
            self.main_figure = Some((area.area(), figure.clone()));
        }
    }

    /// Fills `area` with `symbol`, as a rule.
    pub fn rule(&mut self, area: Rect, symbol: char) {
        for position in area.intersection(self.buffer.area).positions() {
            self.buffer[position]
                .set_char(symbol)
                .set_style(self.theme.palette.style(Ink::Faint));
        }
    }

    /// Divides `area` with an upright rule after `width` columns, joined to the rules above and below.
    pub fn divide(&mut self, area: Rect, width: u16) -> [Rect; 2] {
        let x = area.x + width.min(area.width);
        self.rule(
            Rect {
                x,
                width: 1,
                ..area
            },
            '│',
        );
        for (y, joint) in [(area.y.wrapping_sub(1), '┬'), (area.bottom(), '┴')] {
            if let Some(cell) = self
                .buffer
                .cell_mut((x, y))
                .filter(|cell| cell.symbol() == "─")
            {
                cell.set_char(joint);
            }
        }
        let right = Rect {
            x: x + 2,
            width: area.right().saturating_sub(x + 2),
            ..area
        };
        [
            Rect {
                width: (x - area.x).saturating_sub(1),
                ..area
            },
            right,
        ]
    }

    /// Clears `area`, draws a titled box on it, and returns the inside.
    pub fn panel(&mut self, area: Rect, title: &str) -> Rect {
        let area = area.intersection(self.buffer.area);
        Clear.render(area, self.buffer);
        let title = Span::styled(format!(" {} ", printable(title)), Style::reset().bold());
        let border = self.theme.palette.style(Ink::Accent);
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(border)
            .title(title)
            .render(area, self.buffer);
        area.inner(Margin::new(2, 1))
    }
}

/// `text` cut short or padded to exactly `width` columns.
pub fn fitted(text: &str, width: usize) -> String {
    let text = printable(text);
    let mut kept = String::new();
    if text.width() <= width {
        kept += &text;
    } else if width > 0 {
        let mut used = 1;
        kept.extend(text.chars().take_while(|symbol| {
            used += symbol.width().unwrap_or(0);
            used <= width
        }));
        kept.push('…');
    }
    let padding = " ".repeat(width.saturating_sub(kept.width()));
    kept + &padding
}

/// `text` in rows of at most `width` columns, broken at spaces where it has them.
pub fn wrapped(text: &str, width: u16) -> Vec<String> {
    let mut rows = Vec::new();
    for line in text.lines() {
        let (mut row, mut used) = (String::new(), 0);
        for symbol in line.chars() {
            used += symbol.width().unwrap_or(1);
            if used > usize::from(width.max(1)) {
                let space = row.rfind(' ').filter(|_| symbol != ' ');
                let carried = space
                    .map(|space| row.split_off(space + 1))
                    .unwrap_or_default();
                rows.push(std::mem::replace(&mut row, carried));
                used = row.width();
                if symbol == ' ' {
                    continue;
                }
                used += symbol.width().unwrap_or(1);
            }
            row.push(symbol);
        }
        rows.push(row);
    }
    rows
}

/// The items of a list of `count` to show in `rows`, with `chosen` as near the middle as it can be.
pub fn scrolled(chosen: usize, count: usize, rows: u16) -> std::ops::Range<usize> {
    let rows = usize::from(rows);
    let first = chosen
        .saturating_sub(rows / 2)
        .min(count.saturating_sub(rows));
    first..count.min(first + rows)
}

/// A bar that fills `share` of `width` columns.
pub fn bar(share: f64, width: usize) -> String {
    let filled = ((share * width as f64).round() as usize)
        .max(usize::from(share >= 0.005))
        .min(width);
    "■".repeat(filled) + &"·".repeat(width - filled)
}
