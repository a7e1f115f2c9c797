//! Starting rayon's pool, with as many threads as the system gives.
//!
//! Rayon has one try at its pool, and panics at every use if a thread did not start. So the threads are started
//! first, and the pool is built of those that did.

use crate::machine;
use crate::signals::Hold;
use rayon::{ThreadBuilder, ThreadPoolBuilder};
use std::io;
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

static THREADS: OnceLock<usize> = OnceLock::new();

/// Starts up to `wanted` threads, and leaves room for `others` that the caller will start. Only the first call counts.
pub fn start_pool(wanted: usize, others: usize) {
    THREADS.get_or_init(|| start(wanted, others));
}

/// How many threads share work. If it is one, there may be no pool, and rayon must not be called.
pub fn threads() -> usize {
    if is_nested() {
        return rayon::current_num_threads();
    }
    *THREADS.get_or_init(|| start(machine::threads_asked().unwrap_or_else(machine::cores), 0))
}

/// Whether the caller is itself one of several parallel tasks.
pub fn is_nested() -> bool {
    rayon::current_thread_index().is_some()
}

fn start(wanted: usize, others: usize) -> usize {
    let affordable = machine::affordable_threads().saturating_sub(1 + others);
    let wanted = wanted.min(affordable);
    if wanted <= 1 {
        return 1;
    }
    let mut recruits: Vec<Recruit> = (0..wanted + others)
        .map_while(|_| Recruit::start().ok())
        .collect();
    let count = match recruits.len().saturating_sub(others) {
        1 => 0,
        count => count,
    };
    recruits.drain(count..).for_each(Recruit::dismiss);
    if count == 0 {
        return 1;
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(count)
        .spawn_handler(|worker| recruits[worker.index()].employ(worker));
    // A program that uses the library may have built the pool already.
    pool.build_global().ok();
    rayon::current_num_threads()
}

/// A thread that waits to be made one of the pool's.
struct Recruit {
    post: Sender<ThreadBuilder>,
    thread: JoinHandle<()>,
}

impl Recruit {
    fn start() -> io::Result<Self> {
        let (post, offer) = channel::<ThreadBuilder>();
        let _inherited = Hold::begin();
        let thread = thread::Builder::new().spawn(move || {
            if let Ok(worker) = offer.recv() {
                worker.run();
            }
        })?;
        Ok(Self { post, thread })
    }

    fn employ(&self, worker: ThreadBuilder) -> io::Result<()> {
        self.post
            .send(worker)
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// Waits for its end, so that another thread can have its place.
    fn dismiss(self) {
        drop(self.post);
        self.thread.join().ok();
    }
}
