//! A few rows that stand for all, where trying many things on all would cost too much.

use super::rows::Data;
use super::ties::Ties;
use super::variable::{categories, rows_by_group};
use crate::numerics::math::random::{low_discrepancy, shuffled};

/// Each window is at most this many times denser than the last.
const DENSITY_RATIO: f64 = 8.0;
/// With replicates, up to this share of a sample goes to distinct locations. The rest repeats them, and shows the noise.
const SHARE_OF_SITES: f64 = 0.75;

impl Data {
    /// About `count` rows, with the scales of the whole.
    pub fn thinned(&self, count: usize) -> Self {
        if self.len() <= count {
            return self.clone();
        }
        if let Some(rows) = self.rows_of_some_groups(count) {
            return self.subset(&rows).thinned_within_groups(count);
        }
        self.thinned_within_groups(count)
    }

    /// All the rows of a few groups, since a row or two from each of many would show no group's curve. None if there
    /// are too few groups to leave any out.
    fn rows_of_some_groups(&self, count: usize) -> Option<Vec<usize>> {
        let groups = rows_by_group(&self.x, categories(&self.inputs).next()?);
        let enough_to_fill = (count * groups.len()).div_ceil(self.len());
        let kept = enough_to_fill.max(count.isqrt());
        let chosen = shuffled(groups.len(), 1);
        let chosen = chosen.get(..kept)?.iter();
        let mut rows: Vec<usize> = chosen
            .flat_map(|&group| &groups[group].1)
            .copied()
            .collect();
        rows.sort_unstable();
        Some(rows)
    }

    fn thinned_within_groups(&self, count: usize) -> Self {
        let n = self.len();
        let inputs: Vec<usize> = (0..self.inputs.len()).collect();
        let mut rows = match Ties::among(&self.x, &inputs).filter(Ties::are_replicates) {
            Some(ties) => {
                let locations = (SHARE_OF_SITES * count as f64).ceil() as usize;
                rows_of_locations(&ties, &self.spread(ties.len(), locations), count)
            }
            None => self.spread(n, count),
        };
        rows.sort_unstable();
        self.subset(&rows)
    }

    /// About `count` of `n` things that are in the order of the first input.
    fn spread(&self, n: usize, count: usize) -> Vec<usize> {
        let mut chosen = match self.axis() {
            _ if n <= count => (0..n).collect(),
            Some(_) => at_every_scale(n, count),
            None => shuffled(n, 1)[..count].to_vec(),
        };
        chosen.retain(|&index| index < n);
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }
}

/// Up to `count` rows, dealt to these locations in turn, so that one which was measured very often crowds out no other.
fn rows_of_locations(ties: &Ties, locations: &[usize], count: usize) -> Vec<usize> {
    let mut rows = Vec::new();
    let mut left = count;
    let mut by_size: Vec<&[usize]> = locations
        .iter()
        .map(|&location| ties.location(location))
        .collect();
    by_size.sort_by_key(|tied| tied.len());
    for (done, tied) in by_size.iter().enumerate() {
        let taken = (left / (locations.len() - done)).min(tied.len());
        // From the middles of equal strata, since a location's rows may be in order of time or of size.
        rows.extend((0..taken).map(|k| tied[(2 * k + 1) * tied.len() / (2 * taken)]));
        left -= taken;
    }
    rows
}

/// Half of the rows cover the whole axis. The rest lie in windows from the densest up, so that fine detail survives.
fn at_every_scale(n: usize, count: usize) -> Vec<usize> {
    let half = count / 2;
    let widest_stride = n as f64 / half as f64;
    // One row from each stratum, at an offset that no period keeps step with.
    let stratified = |k: usize| ((k as f64 + low_discrepancy(k, 0)) * widest_stride) as usize;
    let mut rows: Vec<usize> = (0..half).map(stratified).collect();

    let windows = (widest_stride.ln() / DENSITY_RATIO.ln()).ceil().max(1.0) as usize;
    let length = half / windows;
    for window in 0..windows {
        let stride = widest_stride.powf(window as f64 / windows as f64);
        let first = (n as f64 - stride * length as f64) * low_discrepancy(window, 1);
        rows.extend((0..length).map(|k| (first + stride * k as f64) as usize));
    }
    rows
}

#[cfg(test)]
mod tests {
    use crate::numerics::data::{Data, Points, Variable, count_locations};

    #[test]
    fn a_location_with_most_of_the_rows_crowds_out_no_other() {
        let x = Points::from_fn(5000, 1, |row, _| row.min(100) as f64);
        let data = Data::placeholder(vec![Variable::named("x")], x).unwrap();
        let sample = data.thinned(200);
        assert_eq!(sample.len(), 200);
        assert_eq!(count_locations(&sample.x, &[0]), 101);
    }
}
