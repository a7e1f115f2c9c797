//! What the machine, the cgroup and `ulimit` allow this process.

use rustix::process::{Resource, getrlimit};
use std::collections::HashMap;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// In bytes, where the system does not say.
const ASSUMED_MEMORY: u64 = 8 << 30;
const ASSUMED_CACHE: u64 = 32 << 20;
/// The address space of the code, the libraries and a small fit.
const PROGRAM: u64 = 32 << 20;
/// The address space of a thread's stack, and of the arena that glibc's allocator gives it.
const STACK: u64 = 2 << 20;
const ARENA: u64 = 64 << 20;
/// Above this limit, the arenas of sixteen threads take under a quarter of the address space.
const ROOM_FOR_ARENAS: u64 = 4 * 16 * ARENA;
const MOST_ARENAS: &str = "MALLOC_ARENA_MAX";

#[cfg(not(target_os = "macos"))]
fn installed_memory() -> Option<u64> {
    first_number(&contents("/proc/meminfo")).map(|kibibytes| kibibytes << 10)
}

#[cfg(target_os = "macos")]
fn installed_memory() -> Option<u64> {
    let answer = std::process::Command::new("/usr/sbin/sysctl")
        .args(["-n", "hw.memsize"])
        .output();
    first_number(&String::from_utf8_lossy(&answer.ok()?.stdout))
}

/// Half of the least that is allowed. The program and its threads have the other half.
pub fn default_memory_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let mut limits = vec![installed_memory().unwrap_or(ASSUMED_MEMORY)];
        for file in cgroup_files(&contents("/proc/self/cgroup")) {
            limits.extend(first_number(&contents(file)));
        }
        limits.extend(address_space_limit());
        limits.into_iter().fold(u64::MAX, u64::min) / 2
    });
    *LIMIT
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// What the environment asks for, in the variable that rayon's users know.
pub fn threads_asked() -> Option<usize> {
    let count = std::env::var("RAYON_NUM_THREADS").ok()?;
    count.parse().ok().filter(|&count| count > 0)
}

/// Under a `ulimit` that is too low for this many threads to multiply matrices, the bytes that they would take.
pub fn address_space_lacking(threads: u64) -> Option<u64> {
    let limit = address_space_limit()?;
    Some(PROGRAM + threads * product_buffer()).filter(|&needed| needed > limit)
}

/// How many threads half of the address space holds. Each reserves far more than it touches.
pub fn affordable_threads() -> usize {
    let Some(limit) = address_space_limit() else {
        return usize::MAX;
    };
    (limit / 2 / (STACK + ARENA + product_buffer())) as usize
}

/// Under a low `ulimit -v`, starts this process over with one arena for all its threads. glibc takes that setting
/// only from the environment at a start, and would otherwise give the whole address space to threads that idle.
pub fn restart_if_arenas_do_not_fit() {
    let is_low = getrlimit(Resource::As)
        .current
        .is_some_and(|limit| limit < ROOM_FOR_ARENAS);
    if cfg!(target_env = "gnu")
        && is_low
        && std::env::var_os(MOST_ARENAS).is_none()
        && let Ok(program) = std::env::current_exe()
    {
        let mut restart = Command::new(program);
        restart
            .args(std::env::args_os().skip(1))
            .env(MOST_ARENAS, "1");
        // It returns only if it fails, and then this process goes on as it is.
        drop(restart.exec());
    }
}

/// The lower of `ulimit -v` and `ulimit -d`. Both count what is reserved, touched or not.
fn address_space_limit() -> Option<u64> {
    let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    limits.into_iter().flatten().min()
}

/// What faer reserves in each thread that multiplies matrices, to pack them into.
fn product_buffer() -> u64 {
    static BYTES: LazyLock<u64> = LazyLock::new(|| 2 * l3_caches());
    *BYTES
}

/// Their total size. Each is listed under every core that shares it.
fn l3_caches() -> u64 {
    let folders = glob::glob("/sys/devices/system/cpu/cpu*/cache/index3");
    let mut sizes = HashMap::new();
    for folder in folders.into_iter().flatten().flatten() {
        let kibibytes = first_number(&contents(folder.join("size")).replace('K', ""));
        sizes.insert(contents(folder.join("shared_cpu_list")), kibibytes);
    }
    let kibibytes: u64 = sizes.into_values().flatten().sum();
    (kibibytes << 10).max(ASSUMED_CACHE)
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
