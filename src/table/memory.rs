//! Large buffers, and the limit on them.

use super::ReadOptions;
use crate::{Error, Result, text};
use std::fs;
use std::path::{Path, PathBuf};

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
    let limit = options.max_memory.unwrap_or_else(|| {
        if needed < 1 << 24 {
            u64::MAX
        } else {
            default_memory_limit()
        }
    });
    if needed <= limit {
        return Ok(());
    }
    let [needed, limit] = [needed, limit].map(|size| text::byte_size(size as f64));
    Err(Error::failed(format!(
        "reading it needs at least {needed}, over the limit of {limit}; raise --max-memory"
    )))
}

/// Half of what the machine, this process's cgroup or its `ulimit` allows.
pub(crate) fn default_memory_limit() -> u64 {
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_default();
    let installed =
        first_number(&read(Path::new("/proc/meminfo"))).map(|kibibytes| kibibytes << 10);
    let grouped = cgroup_files(&read(Path::new("/proc/self/cgroup")))
        .into_iter()
        .map(|file| first_number(&read(&file)));
    let limits = read(Path::new("/proc/self/limits"));
    let capped = limits
        .lines()
        .filter(|line| line.starts_with("Max address space") || line.starts_with("Max data size"));
    grouped
        .chain(capped.map(first_number))
        .chain([installed])
        .flatten()
        .min()
        .unwrap_or(8 << 30)
        / 2
}

fn first_number(text: &str) -> Option<u64> {
    text.split_whitespace().find_map(|word| word.parse().ok())
}

/// The files that may hold a limit. A batch job's is set on a group above its own.
fn cgroup_files(memberships: &str) -> Vec<PathBuf> {
    let files = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, name) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        Some(
            Path::new(group)
                .ancestors()
                .map(|group| Path::new(root).join(group).join(name))
                .collect::<Vec<_>>(),
        )
    };
    memberships.lines().filter_map(files).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_enclosing_cgroup_is_asked() {
        let unified = ["slurm/job/memory.max", "slurm/memory.max", "memory.max"];
        assert_eq!(
            cgroup_files("0::/slurm/job\n"),
            unified.map(|file| Path::new("/sys/fs/cgroup").join(file))
        );
        assert_eq!(
            cgroup_files("5:cpu:/a\n4:memory:/\n"),
            [Path::new("/sys/fs/cgroup/memory/memory.limit_in_bytes")]
        );
    }
}
