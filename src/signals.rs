//! Putting off the signals that end a process, for a step that must not be left half done.

use nix::sys::signal::{SigSet, SigmaskHow, Signal};

/// Those that a terminal, a user, a batch system or `ulimit` sends.
const ENDING: [Signal; 9] = [
    Signal::SIGHUP,
    Signal::SIGINT,
    Signal::SIGQUIT,
    Signal::SIGTERM,
    Signal::SIGALRM,
    Signal::SIGUSR1,
    Signal::SIGUSR2,
    Signal::SIGXCPU,
    Signal::SIGXFSZ,
];

/// Keeps them from this thread until it is dropped, when any that came take their effect.
///
/// A signal goes to any thread that will take it. So helper threads are started under a hold, which they inherit for
/// good.
pub struct Hold {
    before: Option<SigSet>,
}

impl Hold {
    pub fn begin() -> Self {
        let ending = SigSet::from_iter(ENDING);
        Self {
            before: ending.thread_swap_mask(SigmaskHow::SIG_BLOCK).ok(),
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if let Some(before) = &self.before {
            before.thread_set_mask().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    #[test]
    fn a_signal_waits_for_the_end_of_the_hold() {
        let arrived = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(signal_hook::consts::SIGUSR2, arrived.clone()).unwrap();
        let hold = Hold::begin();
        nix::sys::signal::raise(Signal::SIGUSR2).unwrap();
        assert!(!arrived.load(SeqCst));
        drop(hold);
        assert!(arrived.load(SeqCst));
    }
}
