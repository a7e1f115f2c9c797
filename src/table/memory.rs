//! Large buffers, and the limit on them.

use super::ReadOptions;
use crate::{Error, Result, text};
use std::fs;

/// A vector of zeros on huge pages where Linux offers them. Faulting in small ones takes a third of a read's time.
pub(super) fn zeros<T: Clone + Default>(length: usize) -> Vec<T> {
    let mut items = vec![T::default(); length];
    advise_huge_pages(&mut items);
    items
}

#[cfg(target_os = "linux")]
fn advise_huge_pages<T>(items: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = items.as_mut_ptr().cast::<u8>();
    let lead = start.align_offset(HUGE_PAGE);
    let length = size_of_val(items).saturating_sub(lead) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `items`, and this advice changes no contents. A refusal is harmless.
        unsafe { libc::madvise(start.add(lead).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages<T>(_: &mut [T]) {}

pub(super) fn check(needed: u64, options: &ReadOptions) -> Result<()> {
    // Asking the system takes longer than reading a small file.
    let limit = options.max_memory.unwrap_or_else(|| if needed < 1 << 24 { u64::MAX } else { default_memory_limit() });
    if needed <= limit {
        return Ok(());
    }
    let [needed, limit] = [needed, limit].map(|size| text::byte_size(size as f64));
    Err(Error::failed(format!("reading it needs at least {needed}, over the limit of {limit}; raise --max-memory")))
}

/// Half of what the machine or its cgroup allows.
pub(crate) fn default_memory_limit() -> u64 {
    let first_number =
        |path: &str| fs::read_to_string(path).ok()?.split_whitespace().find_map(|word| word.parse::<u64>().ok());
    let installed = first_number("/proc/meminfo").map(|kibibytes| kibibytes << 10);
    let allowed = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"].map(first_number);
    allowed.into_iter().flatten().chain(installed).min().unwrap_or(8 << 30) / 2
}
