//! Columns: a line for each, the figures of the highlighted one, and y against it.

use crate::plot::{Glyphs, Ink};
use crate::study::explore::Profile;
use crate::table::{Column, Kind};
use crate::text::{counted, shortened, whole_percent};
use crate::tui::bindings::Binding;
use crate::tui::list::scrolled;
use crate::tui::screens::data::pictures::Subject;
use crate::tui::screens::data::roles::role_letter;
use crate::tui::screens::data::statistics;
use crate::tui::screens::data::view::{LEAST_PLOT_WIDTH, Scene, View};
use crate::tui::screens::data::{grid, keys};
use crate::tui::widgets::{Surface, fitted, right_aligned};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

const LEAST_NAME_WIDTH: usize = 8;
const KIND_WIDTH: usize = 9;
const MISSING_WIDTH: usize = 4;
const SPREAD_WIDTH: usize = 10;
const ASSOCIATION_WIDTH: usize = 5;
/// The pointer, the role, the fields above with a space before each, and the sign of an oddity.
const WIDTH_BESIDE_NAME: usize =
    4 + KIND_WIDTH + MISSING_WIDTH + SPREAD_WIDTH + ASSOCIATION_WIDTH + 4 + 1;
const LANDMARK_WIDTH: usize = 11;
/// What the least value, the median and the greatest take, in a list that has room for them.
const LANDMARKS_WIDTH: usize = 3 * LANDMARK_WIDTH;
/// The list leaves this many rows to the figures of the highlighted column.
const STATISTICS_ROWS: u16 = 5;
/// Fewer rows than this are not worth a glimpse of the table.
const LEAST_GRID_ROWS: u16 = 4;
/// With this many rows, the column's own spread is plotted too.
const ROWS_FOR_TWO_PLOTS: u16 = 36;
/// A spread is flat if its lowest bar reaches this share of its tallest.
const FLAT: f64 = 0.75;

pub struct Columns;

impl View for Columns {
    fn name(&self) -> &'static str {
        "Columns"
    }

    fn keys(&self) -> Vec<Binding> {
        vec![
            keys::go_on().hint("model"),
            keys::next_column(),
            keys::page_of_columns(),
        ]
    }

    fn panel_width(&self, scene: &Scene, width: u16) -> u16 {
        let narrow = (name_width(scene) + WIDTH_BESIDE_NAME + 1) as u16;
        let wide = narrow + LANDMARKS_WIDTH as u16;
        let wanted = if wide <= width * 3 / 5 { wide } else { narrow };
        wanted.min(
            width
                .saturating_sub(LEAST_PLOT_WIDTH + 2)
                .max(width * 3 / 5),
        )
    }

    fn draw_panel(&self, scene: &Scene, surface: &mut Surface, mut area: Rect) {
        let Scene {
            context, cursor, ..
        } = *scene;
        let columns = context.table().columns();
        let rows = area
            .height
            .saturating_sub(STATISTICS_ROWS + 1)
            .max(area.height / 2);
        let shown = scrolled(cursor.column, columns.len(), rows.max(1));
        let profiles = statistics::profiles(shown.clone(), context);
        let fields = Fields::within(area.width, name_width(scene));

        let mut heading = String::from("column");
        if shown.len() < columns.len() {
            heading = format!("{}/{}", cursor.column + 1, columns.len());
        }
        surface.line(&mut area, surface.faint(fields.heading(&heading)));
        let group = context.document.study().group_column();
        for index in shown {
            let mut spans = vec![
                surface
                    .inked(Ink::Mean, role_letter(context, index, group))
                    .bold(),
                Span::raw(format!(" {}", fitted(columns[index].name(), fields.name))),
            ];
            if let Some(profile) = profiles.get(&index) {
                spans.extend(fields.spans(&columns[index], profile, context.theme.glyphs, surface));
                let mut oddities = scene.oddities.iter().flatten();
                if oddities.any(|oddity| oddity.column == Some(index)) {
                    spans.push(surface.inked(Ink::Alert, "!"));
                }
            }
            surface.item(&mut area, index == cursor.column, spans);
        }

        surface.blank_line(&mut area);
        let Some(profile) = profiles.get(&cursor.column) else {
            return;
        };
        let lines = statistics::lines(&columns[cursor.column], profile, surface, area.width);
        let taken = (lines.len() as u16 + 1).max(STATISTICS_ROWS - 1);
        let [_, below] =
            Layout::vertical([Constraint::Length(taken), Constraint::Fill(1)]).areas(area);
        statistics::draw(lines, surface, area);
        if below.height >= LEAST_GRID_ROWS {
            grid::draw(cursor, false, context, surface, below);
        }
    }

    fn draw_plot(&self, scene: &Scene, surface: &mut Surface, area: Rect) {
        let subject = scene.subject_with_y();
        let spread = Subject::Spread(worth_spreading(scene));
        if area.height < ROWS_FOR_TWO_PLOTS || subject == spread {
            return scene.plot(subject, &[], surface, area);
        }
        let halves = Layout::vertical([Constraint::Fill(2), Constraint::Fill(1)]);
        let [above, below] = halves.spacing(1).areas(area);
        scene.plot(subject, &[], surface, above);
        scene
            .plots
            .draw_second(spread, scene.context, surface, below);
    }
}

/// The highlighted column, or y if that one is flat, as the times of a log are.
fn worth_spreading(scene: &Scene) -> usize {
    let column = scene.cursor.column;
    let outline = scene.context.table().columns()[column].summary().outline;
    let tallest = outline.into_iter().fold(0.0, f64::max);
    let is_flat = outline.iter().all(|height| *height > FLAT * tallest);
    let roles = scene.context.document.roles().filter(|_| is_flat);
    roles.map_or(column, |roles| roles.y)
}

fn name_width(scene: &Scene) -> usize {
    let names = scene
        .context
        .table()
        .columns()
        .iter()
        .map(|column| column.name().width());
    names
        .fold(LEAST_NAME_WIDTH, usize::max)
        .min(grid::WIDEST_CELL)
}

/// The widths of the list's fields that depend on the room.
struct Fields {
    name: usize,
    /// Zero if there is no room for them.
    landmarks: usize,
}

impl Fields {
    fn within(width: u16, longest_name: usize) -> Self {
        let room = usize::from(width).saturating_sub(WIDTH_BESIDE_NAME);
        let has_landmarks = room >= longest_name + LANDMARKS_WIDTH;
        let landmarks = if has_landmarks { LANDMARKS_WIDTH } else { 0 };
        Self {
            name: (room - landmarks).max(LEAST_NAME_WIDTH),
            landmarks,
        }
    }

    fn heading(&self, first: &str) -> String {
        format!(
            "    {} {} {} {}{} {}",
            fitted(first, self.name),
            fitted("kind", KIND_WIDTH + MISSING_WIDTH - "missing".len()),
            "missing",
            fitted("spread", SPREAD_WIDTH),
            self.landmarks(["min", "median", "max"].map(|name| Some(name.into()))),
            right_aligned("r(y)", ASSOCIATION_WIDTH),
        )
    }

    fn landmarks(&self, values: [Option<String>; 3]) -> String {
        let field =
            |value: Option<String>| right_aligned(&value.unwrap_or_default(), self.landmarks / 3);
        values.map(field).concat()
    }

    fn spans(
        &self,
        column: &Column,
        profile: &Profile,
        glyphs: Glyphs,
        surface: &Surface,
    ) -> Vec<Span<'static>> {
        let missing = match profile.summary.missing {
            0 => String::new(),
            count => whole_percent(profile.share(count)),
        };
        let mut spans = vec![
            surface.faint(format!(" {}", fitted(&kind(column, profile), KIND_WIDTH))),
            surface.inked(
                Ink::Mean,
                format!(" {} ", right_aligned(&missing, MISSING_WIDTH)),
            ),
        ];
        if profile.categories.is_some() {
            spans.push(Span::raw(commonest(
                column,
                profile,
                SPREAD_WIDTH + self.landmarks,
            )));
        } else {
            let sparkline = glyphs.sparkline(&profile.summary.outline);
            spans.push(surface.inked(Ink::Series(0), sparkline));
            spans.push(Span::raw(
                self.landmarks(statistics::landmarks(column, profile)),
            ));
        }
        let association = profile.with_y.map(|association| association.text());
        let association = right_aligned(&association.unwrap_or_default(), ASSOCIATION_WIDTH);
        spans.push(Span::raw(format!(" {association}")));
        spans
    }
}

fn kind(column: &Column, profile: &Profile) -> String {
    match (column.kind(), profile.categories) {
        (Kind::Text, Some(count)) if counted(count, "kind").len() <= KIND_WIDTH => {
            counted(count, "kind")
        }
        (Kind::Text, _) => "text".into(),
        (Kind::Number, Some(count)) => counted(count, "value"),
        (Kind::Number, None) => "number".into(),
        (Kind::Datetime, _) => "date".into(),
        (Kind::Empty, _) => "empty".into(),
    }
}

/// As many of the commonest labels as fit in `width`, each with its share.
fn commonest(column: &Column, profile: &Profile, width: usize) -> String {
    // Two numbers side by side would read as one.
    let joint = if column.kind() == Kind::Text {
        " "
    } else {
        ": "
    };
    let entry = |(label, count): &(String, usize)| {
        let share = whole_percent(profile.share(*count));
        shortened(label, width - share.len() - joint.len()) + joint + &share
    };
    if let [(_, 1), _, ..] = profile.commonest[..] {
        return fitted("all differ", width);
    }
    let mut entries = profile.commonest.iter().map(entry);
    let mut text = entries.next().unwrap_or_default();
    for entry in entries {
        if text.width() + entry.width() + 2 > width {
            break;
        }
        text += &format!(", {entry}");
    }
    fitted(&text, width)
}
