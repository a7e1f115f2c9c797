//! The limit on memory, and what the system says it should be.

use crate::error::{Cause, Error, Message, Remedy, Result, Setting};
use crate::text::byte_size;
use std::fs;
use std::path::{Path, PathBuf};

/// Below this many bytes, asking the system for its limit takes longer than the work.
const ALWAYS_AFFORDABLE: u64 = 16 << 20;
/// In bytes, where the system does not say.
const ASSUMED_MEMORY: u64 = 8 << 30;

/// Refuses a read that needs more bytes than `limit`, or else than the default limit.
pub fn check_memory(needed: u64, limit: Option<u64>) -> Result<()> {
    let limit = match limit {
        Some(limit) => limit,
        None if needed < ALWAYS_AFFORDABLE => return Ok(()),
        None => default_memory_limit(),
    };
    if needed <= limit {
        return Ok(());
    }
    let message = Message::new(format!(
        "reading it needs at least {}, over the limit of {}",
        byte_size(needed as f64),
        byte_size(limit as f64),
    ))
    .remedy(Remedy::Raise(Setting::MemoryLimit));
    Err(Error::new(Cause::OverMemoryLimit, message))
}

/// Half of what the machine, this process's cgroup or its `ulimit` allows.
pub fn default_memory_limit() -> u64 {
    let mut limits = Vec::new();
    if let Some(kibibytes) = first_number(&contents("/proc/meminfo")) {
        limits.push(kibibytes << 10);
    }
    for file in cgroup_files(&contents("/proc/self/cgroup")) {
        limits.extend(first_number(&contents(file)));
    }
    for line in contents("/proc/self/limits").lines() {
        if line.starts_with("Max address space") || line.starts_with("Max data size") {
            limits.extend(first_number(line));
        }
    }
    limits.into_iter().min().unwrap_or(ASSUMED_MEMORY) / 2
}

fn contents(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

fn first_number(text: &str) -> Option<u64> {
    text.split_whitespace().find_map(|word| word.parse().ok())
}

/// The files that may hold a limit. A batch job's is set on a group above its own.
fn cgroup_files(memberships: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for line in memberships.lines() {
        let fields: Vec<&str> = line.splitn(3, ':').collect();
        let (root, name) = match fields[..] {
            [_, "", _] => ("/sys/fs/cgroup", "memory.max"),
            [_, "memory", _] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => continue,
        };
        for group in Path::new(fields[2].trim_start_matches('/')).ancestors() {
            files.push(Path::new(root).join(group).join(name));
        }
    }
    files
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
