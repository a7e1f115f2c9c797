//! Moving about a list.

use std::ops::Range;

/// `index` moved by `step`, stopping at the ends of a list of `count`.
pub fn moved(index: usize, step: isize, count: usize) -> usize {
    clamped(index.saturating_add_signed(step), count)
}

/// `index`, or the last of a list of `count` if it lies past the end.
pub fn clamped(index: usize, count: usize) -> usize {
    index.min(count.saturating_sub(1))
}

/// `index` moved by `step`, round the ends of a list of `count`.
pub fn cycled(index: usize, step: isize, count: usize) -> usize {
    (index as isize + step).rem_euclid(count.max(1) as isize) as usize
}

/// The items of a list of `count` to show in `rows`, with `chosen` as near the middle as it can be.
pub fn scrolled(chosen: usize, count: usize, rows: u16) -> Range<usize> {
    let rows = usize::from(rows);
    let centred = chosen.saturating_sub(rows / 2);
    let first = centred.min(count.saturating_sub(rows));
    first..count.min(first + rows)
}
