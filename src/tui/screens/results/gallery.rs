//! Many groups as small multiples: a plot for each, all on the same axes.

use super::scene::Scene;
use crate::error::Result;
use crate::numerics::math::stats::min_max;
use crate::plot::{Axis, Figure, GROUP_MARKS, Ink, Scale};
use crate::report::groups::{Drawing, points};
use crate::study::explore::Strand;
use crate::text::{iso_time, rounded};
use crate::tui::pictures::{drawing, ready, shows_all_groups};
use crate::tui::widgets::Surface;
use ratatui::layout::{Constraint, Layout, Rect};

/// In cells, with the title. A smaller plot shows no shape.
const LEAST_WIDTH: u16 = 8;
const LEAST_HEIGHT: u16 = 4;
/// A cell is about this many times as high as it is wide, and a plot is best a little wider than high.
const CELLS_ACROSS_FOR_ONE_DOWN: f64 = 3.0;

/// The plots that fit an area, and the one figure of all the groups that is written to a file.
pub struct Gallery {
    plots: Vec<Figure>,
    pub together: Figure,
    caption: String,
}

/// How many plots an area holds, below its line of explanation.
pub fn capacity(area: Rect) -> usize {
    usize::from(area.width / LEAST_WIDTH)
        * usize::from(area.height.saturating_sub(1) / LEAST_HEIGHT)
}

impl Gallery {
    /// Of more strands than its `capacity`, an even spread.
    pub fn of(strands: &[Strand], drawing: &Drawing, capacity: usize) -> Result<Self> {
        let together = drawing.together(strands)?;
        let [x, y] = together.ranges();
        let shared = Drawing {
            x: drawing.x.clone().over(x),
            y: drawing.y.clone().over(y),
            ..*drawing
        };
        let count = strands.len().min(capacity);
        let plot = |place: usize| shared.alone(&strands[place * strands.len() / count]);
        Ok(Self {
            plots: (0..count).map(plot).collect::<Result<_>>()?,
            together,
            caption: caption(strands, drawing, count),
        })
    }

    pub fn draw(&self, surface: &mut Surface, mut area: Rect) {
        surface.line(&mut area, surface.faint(&self.caption));
        let columns = columns_for(self.plots.len(), area);
        let rows = self.plots.len().div_ceil(columns);
        let lines = Layout::vertical(vec![Constraint::Fill(1); rows]).split(area);
        let across = Layout::horizontal(vec![Constraint::Fill(1); columns]).spacing(1);
        for (line, plots) in lines.iter().zip(self.plots.chunks(columns)) {
            for (&cell, plot) in across.split(*line).iter().zip(plots) {
                let mut cell = cell;
                surface.line(&mut cell, surface.inked(Ink::Data, &plot.title));
                surface.thumbnail(cell, plot);
            }
        }
        surface.set_main_figure(&self.together);
    }
}

/// Such as `hours 0 to 24, od 0.01 to 1.3`, after how many are shown if not all are.
fn caption(strands: &[Strand], drawing: &Drawing, shown: usize) -> String {
    let rows = Vec::from_iter(strands.iter().flat_map(points));
    let span = |axis: &Axis, coordinate: usize| {
        let (from, to) = min_max(&Vec::from_iter(rows.iter().map(|row| row[coordinate])));
        let (from, to) = axis
            .range
            .map_or((from, to), |(left, right)| (from.max(left), to.min(right)));
        let [from, to] = [from, to].map(|end| match axis.scale {
            Scale::Time => iso_time(end.round()),
            _ => rounded(end, 3),
        });
        format!("{} {from} to {to}", axis.label)
    };
    let axes = format!("{}, {}", span(&drawing.x, 0), span(&drawing.y, 1));
    match strands.len() {
        all if shown < all => format!("{shown} of {all}; {axes}"),
        _ => axes,
    }
}

/// The count that makes the plots largest, among those that leave each its least size.
fn columns_for(plots: usize, area: Rect) -> usize {
    let size = |columns: &usize| {
        let width = f64::from(area.width) / *columns as f64;
        let height = f64::from(area.height) / plots.div_ceil(*columns).max(1) as f64;
        let fits = width >= f64::from(LEAST_WIDTH) && height >= f64::from(LEAST_HEIGHT);
        (
            fits,
            width.min(CELLS_ACROSS_FOR_ONE_DOWN * height.floor()) as usize,
        )
    };
    (1..=plots).max_by_key(size).unwrap_or(1)
}

/// Draws a joint fit's groups if they are too many for one plot, and says whether they are.
pub fn draw_of_fit(scene: &Scene, surface: &mut Surface, area: Rect) -> bool {
    let fit = scene.fit;
    let Ok(data) = scene.context.plotted_data() else {
        return false;
    };
    let category = fit.main_category().filter(|_| fit.has_curves_of_groups());
    let labels = category.and_then(|category| fit.data().inputs[category].labels());
    let are_many = labels.is_some_and(|labels| labels.len() > GROUP_MARKS);
    if !are_many || !shows_all_groups(scene.context, data) || scene.viewport.has_cursor() {
        return false;
    }
    let drawing = drawing(scene.context, data);
    let capacity = capacity(area);
    let slice = scene.viewport.line(data);
    let key = (drawing.clone(), slice.clone(), capacity, fit.data().len());
    let latest = scene.compute("gallery", &[&key], move |fit, _| {
        Gallery::of(&Strand::all_on(fit, slice, None), &drawing, capacity)
    });
    if let Some(gallery) = ready(surface, area, latest) {
        gallery.draw(surface, area);
    }
    true
}
