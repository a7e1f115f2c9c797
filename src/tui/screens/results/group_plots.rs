//! Many groups as small multiples: a plot for each, all on the same axes.

use super::scene::Scene;
use crate::error::Result;
use crate::numerics::math::stats::min_max;
use crate::plot::{Axis, Figure, GROUP_MARKS, Multiples};
use crate::report::groups::{Drawing, points};
use crate::study::explore::Strand;
use crate::tui::pictures::{
    capacity, columns_for, draw_multiples, drawing, ready, shows_all_groups, span_text,
};
use crate::tui::widgets::Surface;
use ratatui::layout::Rect;

/// The plots that fit an area, and the one figure of all the groups that is written to a file.
pub struct GroupPlots {
    plots: Vec<Figure>,
    pub together: Figure,
    caption: String,
}

impl GroupPlots {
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
        let multiples = Multiples {
            figures: self.plots.clone(),
            columns: columns_for(self.plots.len(), area),
        };
        draw_multiples(multiples, None, surface, area);
        surface.multiples = None;
        surface.set_main_figure(&self.together);
    }
}

/// Such as `hours 0 to 24, od 0.01 to 1.3`, after how many are shown if not all are.
fn caption(strands: &[Strand], drawing: &Drawing, shown: usize) -> String {
    let rows = Vec::from_iter(strands.iter().flat_map(points));
    let span = |axis: &Axis, coordinate: usize| {
        let (from, to) = min_max(&Vec::from_iter(rows.iter().map(|row| row[coordinate])));
        span_text(
            axis,
            axis.range
                .map_or((from, to), |(left, right)| (from.max(left), to.min(right))),
        )
    };
    let axes = format!("{}, {}", span(&drawing.x, 0), span(&drawing.y, 1));
    match strands.len() {
        all if shown < all => format!("{shown} of {all}; {axes}"),
        _ => axes,
    }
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
    let latest = scene.compute("plots", &[&key], move |fit, _| {
        GroupPlots::of(&Strand::all_on(fit, slice, None), &drawing, capacity)
    });
    if let Some(plots) = ready(surface, area, latest) {
        plots.draw(surface, area);
    }
    true
}
