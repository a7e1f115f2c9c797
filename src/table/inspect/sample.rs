//! A few rows that stand for a long table.

/// 1/φ. Its multiples fall evenly on the unit interval, and in step with no cycle.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// At most `most` of the rows, in order: one from each of that many equal stretches. The place within a stretch
/// varies, so that the sample of a table with a repeating pattern holds all of the pattern.
pub fn spread_rows(rows: usize, most: usize) -> Vec<usize> {
    if rows <= most {
        return (0..rows).collect();
    }
    let start = |stretch: usize| (stretch as u64 * rows as u64 / most as u64) as usize;
    let pick = |stretch: usize| {
        let length = start(stretch + 1) - start(stretch);
        let place = (stretch as f64 * GOLDEN_STEP).fract();
        start(stretch) + (place * length as f64) as usize
    };
    (0..most).map(pick).collect()
}
