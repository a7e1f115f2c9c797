//! The points that fall in one cell, and how to show their density.

/// Once a cell holds more points than this, all its dots are likely lit, and they no longer show density.
const SATURATED: usize = 24;
/// The order in which a crowded cell's dots are kept, spread so that any number of them looks even.
const THINNING: [u8; 8] = [0x02, 0x80, 0x08, 0x04, 0x10, 0x40, 0x01, 0x20];
/// The dots of up to this many points are lighter than the lightest shading.
const FRINGE: usize = 4;
const SHADINGS: [char; 4] = ['░', '▒', '▓', '█'];

/// The points of a cloud that fall in one cell. `max_count` is always that of the plot's fullest cell.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub dots: u8,
    pub count: usize,
}

impl Tally {
    /// In a saturated plot a cell keeps ⌈8 √(count / max_count)⌉ dots, so a lone outlier keeps its own.
    pub fn thinned_dots(self, max_count: usize) -> u8 {
        if max_count <= SATURATED {
            return self.dots;
        }
        let share = (self.count as f64 / max_count as f64).sqrt();
        let kept = (THINNING.len() as f64 * share).ceil() as usize;
        let lit = THINNING.iter().filter(|bit| self.dots & **bit != 0);
        lit.take(kept).sum()
    }

    /// Whether it is one of the thin cells of a saturated plot.
    pub fn is_fringe(self, max_count: usize) -> bool {
        max_count > SATURATED && self.count <= FRINGE
    }

    /// In a saturated plot, beyond the fringe. The steps are even in the logarithm of the count.
    pub fn shading(self, max_count: usize) -> Option<char> {
        if max_count <= SATURATED || self.is_fringe(max_count) {
            return None;
        }
        let height = |count: usize| (count as f64 / FRINGE as f64).ln();
        let step = (SHADINGS.len() as f64 * height(self.count) / height(max_count)) as usize;
        Some(SHADINGS[step.min(SHADINGS.len() - 1)])
    }
}

/// The points of several groups that fall in one cell.
#[derive(Clone, Copy, Default)]
pub struct SharedCell {
    pub all: Tally,
    /// The index of the group that it shows.
    pub owner: Option<usize>,
}

/// Deals the cells out by error diffusion, so that a group shows in as many as its shares of them add up to. Each cell
/// credits every group with its share, and goes to the one present that has the most credit, which pays 1 for it.
pub fn shared_cells(groups: &[Vec<Tally>]) -> Vec<SharedCell> {
    let mut cells = vec![SharedCell::default(); groups.first().map_or(0, Vec::len)];
    let mut credits = vec![0.0; groups.len()];
    for (index, cell) in cells.iter_mut().enumerate() {
        let present = (0..groups.len()).filter(|group| groups[*group][index].count > 0);
        for group in present.clone() {
            cell.all.dots |= groups[group][index].dots;
            cell.all.count += groups[group][index].count;
        }
        for group in present.clone() {
            credits[group] += groups[group][index].count as f64 / cell.all.count as f64;
        }
        cell.owner = present.max_by(|a, b| credits[*a].total_cmp(&credits[*b]));
        if let Some(owner) = cell.owner {
            credits[owner] -= 1.0;
        }
    }
    cells
}

/// A cell with up to this many points shows their dots and no mark. Where marks would hide a third of the points or
/// more, they are kept for the fuller cells, and so still tell those from the thin ones.
pub fn most_dotted(cells: &[SharedCell]) -> usize {
    const THIN: usize = 2;
    let points: usize = cells.iter().map(|cell| cell.all.count).sum();
    let marks = cells.iter().filter(|cell| cell.all.count > 0).count();
    if 3 * marks <= 2 * points { THIN } else { 0 }
}

/// Whether the points trace a line, which dots draw more finely than shades or marks do. Such points overlap, leave
/// many dots of their cells unlit, and make one unbroken run in most of the columns.
pub fn is_trace(tallies: &[Tally], columns: usize) -> bool {
    const MOST_DOTS_PER_CELL: usize = 5;
    const LEAST_POINTS_PER_CELL: usize = 2;
    const UNBROKEN: f64 = 0.9;
    let is_filled = |index: usize| tallies[index].count > 0;
    let mut runs = vec![0; columns];
    let mut cells = 0;
    let mut dots = 0;
    let mut points = 0;
    for index in (0..tallies.len()).filter(|index| is_filled(*index)) {
        runs[index % columns] += usize::from(!index.checked_sub(columns).is_some_and(is_filled));
        cells += 1;
        dots += tallies[index].dots.count_ones() as usize;
        points += tallies[index].count;
    }
    let filled = runs.iter().filter(|runs| **runs > 0).count();
    let unbroken = runs.iter().filter(|runs| **runs == 1).count();
    2 * filled > columns
        && unbroken as f64 >= UNBROKEN * filled as f64
        && dots <= MOST_DOTS_PER_CELL * cells
        && points >= LEAST_POINTS_PER_CELL * cells
}
