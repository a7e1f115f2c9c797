//! Tasks for the pool, with results in order.
//!
//! Each function puts its tasks in a queue, and every thread of rayon's pool takes from the queue until it is
//! empty. Only [`run_workers`] touches the pool, and it is not generic: rayon's own iterators compile to about
//! 30 kB for each call site. Results do not depend on the number of threads, and a lone task runs on the
//! calling thread.

use super::pool::threads;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Indices are shared out in at most this many batches: enough to keep the threads evenly loaded, and few enough
/// that the queue costs nothing. Up to this count, each index is a task of its own.
const MAX_BATCHES: usize = 256;

/// Calls `work` on each item. Takes `iter_mut()`, `chunks_mut(n).enumerate()`, a `Vec` and the like.
///
/// Each item passes through a lock, so it should be worth a microsecond or more.
pub fn for_each<I>(items: I, work: impl Fn(I::Item) + Sync)
where
    I: IntoIterator<IntoIter: ExactSizeIterator + Send>,
{
    drain(items.into_iter(), || (), |(), item| work(item));
}

/// `work(item)` for each item, in order. For owned or mutable items: [`map`] suits the rest, and cheap ones.
pub fn map_items<I, T: Send>(items: I, work: impl Fn(I::Item) -> T + Sync) -> Vec<T>
where
    I: IntoIterator<IntoIter: ExactSizeIterator + Send>,
{
    collect(items.into_iter(), || (), |(), item| work(item))
}

/// `work(index)` for each index below `count`, in order.
pub fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    map_with(count, || (), |(), index| work(index))
}

/// Like [`map`], with scratch state that `init` makes once for each thread.
pub fn map_with<S, T: Send>(
    count: usize,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    let parts = collect(batches(count), init, |state, batch| {
        batch.map(|index| work(state, index)).collect::<Vec<T>>()
    });
    let mut results = Vec::with_capacity(count);
    for mut part in parts {
        results.append(&mut part);
    }
    results
}

/// Like [`map`], but stops early at an error. The error returned is the one with the lowest index.
pub fn try_map<T: Send, E: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    try_map_with(count, || (), |(), index| work(index))
}

/// Like [`try_map`], with scratch state that `init` makes once for each thread.
pub fn try_map_with<S, T: Send, E: Send>(
    count: usize,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let failed = AtomicBool::new(false);
    // Batches leave the queue in order, so all those before a failed one are under way, and will finish.
    let queue = batches(count).map(|batch| if failed.load(Relaxed) { 0..0 } else { batch });
    let parts = collect(queue, init, |state, batch| {
        let mut part = Vec::with_capacity(batch.len());
        for index in batch {
            part.push(work(state, index).inspect_err(|_| failed.store(true, Relaxed))?);
        }
        Ok(part)
    });
    let mut results = Vec::with_capacity(count);
    for part in parts {
        results.append(&mut part?);
    }
    Ok(results)
}

/// What `test` finds at the lowest index below `count` where it finds anything.
pub fn find_first<T: Send>(count: usize, test: impl Fn(usize) -> Option<T> + Sync) -> Option<T> {
    try_map(count, |index| test(index).map_or(Ok(()), Err)).err()
}

/// A stable sort. Each thread sorts a run, and the standard sort, which detects runs, merges them.
pub fn sort_by<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
    let sort = |run: &mut [T]| run.sort_by(&compare);
    let run_length = items.len().div_ceil(threads());
    for_each(items.chunks_mut(run_length.max(1)), sort);
    sort(items);
}

fn batches(count: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    let length = count.div_ceil(MAX_BATCHES).max(1);
    (0..count)
        .step_by(length)
        .map(move |start| start..count.min(start + length))
}

/// Runs the tasks and returns their results in order.
fn collect<I: ExactSizeIterator + Send, S, T: Send>(
    tasks: I,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, I::Item) -> T + Sync,
) -> Vec<T> {
    let mut slots: Vec<Option<T>> = Vec::new();
    slots.resize_with(tasks.len(), || None);
    drain(tasks.zip(&mut slots), init, |state, (task, slot)| {
        *slot = Some(work(state, task));
    });
    slots.into_iter().flatten().collect()
}

/// Runs the tasks. A thread makes its state when it takes its first task.
fn drain<I: ExactSizeIterator + Send, S>(
    tasks: I,
    init: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, I::Item) + Sync,
) {
    let count = tasks.len();
    let queue = Mutex::new(tasks);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    run_workers(count, &|| {
        let mut state = None;
        while let Some(task) = next() {
            work(state.get_or_insert_with(&init), task);
        }
    });
}

/// Runs `worker` on as many threads as there are tasks for, and waits for them all.
fn run_workers(tasks: usize, worker: &(dyn Fn() + Sync)) {
    if tasks <= 1 || threads() == 1 {
        return worker();
    }
    rayon::scope(|scope| {
        for _ in 1..tasks.min(threads()) {
            scope.spawn(|_| worker());
        }
        worker();
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel::is_nested;
    use std::sync::atomic::AtomicUsize;

    #[test]
    fn results_are_in_order_at_every_size() {
        for count in [0, 1, 2, MAX_BATCHES, MAX_BATCHES + 1, 10_007] {
            let squares: Vec<usize> = (0..count).map(|index| index * index).collect();
            assert_eq!(map(count, |index| index * index), squares);
            assert_eq!(map_items(0..count, |index| index * index), squares);
            assert_eq!(
                try_map(count, |index| Ok::<_, ()>(index * index)),
                Ok(squares)
            );
        }
    }

    #[test]
    fn state_is_made_at_most_once_for_each_thread() {
        let made = AtomicUsize::new(0);
        map_with(1000, || made.fetch_add(1, Relaxed), |_, index| index);
        assert!((1..=threads()).contains(&made.into_inner()));
    }

    #[test]
    fn the_first_error_and_the_first_match_win() {
        let work = |index| if index >= 700 { Err(index) } else { Ok(()) };
        assert_eq!(try_map(10_000, work), Err(700));
        assert_eq!(find_first(10_000, |index| work(index).err()), Some(700));
        assert_eq!(find_first(700, |index| work(index).err()), None);
    }

    #[test]
    fn chunks_are_filled_in_place() {
        let mut values = [0; 5];
        for_each(values.chunks_mut(2).enumerate(), |(index, chunk)| {
            chunk.fill(index);
        });
        assert_eq!(values, [0, 0, 1, 1, 2]);
    }

    #[test]
    fn the_sort_is_stable() {
        let mut sorted: Vec<usize> = (0..1000).collect();
        let mut expected = sorted.clone();
        expected.sort_by_key(|value| value % 7);
        sort_by(&mut sorted, |a, b| (a % 7).cmp(&(b % 7)));
        assert_eq!(sorted, expected);
    }

    #[test]
    fn only_one_of_several_tasks_is_nested() {
        assert_eq!(map(1, |_| is_nested()), [false]);
        assert_eq!(map(2, |_| is_nested()), [threads() > 1; 2]);
    }
}
