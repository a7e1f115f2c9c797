//! The limit on memory, and how much of it a read holds.

use crate::error::{Cause, Error, Message, Remedy, Result, Setting};
use crate::machine::default_memory_limit;
use crate::text::byte_size;

/// Memory is counted here before it is taken. A step whose memory does not outlast it counts on a copy.
#[derive(Clone, Copy)]
pub struct Budget {
    limit: u64,
    held: u64,
}

impl Budget {
    /// `limit` is in bytes; none is the default.
    pub fn new(limit: Option<u64>) -> Self {
        Self {
            limit: limit.unwrap_or_else(default_memory_limit),
            held: 0,
        }
    }

    pub fn left(self) -> u64 {
        self.limit - self.held
    }

    /// Refuses more bytes than are left.
    pub fn check(self, bytes: u64) -> Result<()> {
        if bytes > self.left() {
            return Err(self.refusal(bytes));
        }
        Ok(())
    }

    #[inline]
    pub fn take(&mut self, bytes: u64) -> Result<()> {
        self.check(bytes)?;
        self.held += bytes;
        Ok(())
    }

    #[cold]
    pub fn refusal(self, bytes: u64) -> Error {
        let needed = byte_size(self.held.saturating_add(bytes) as f64);
        let limit = byte_size(self.limit as f64);
        let statement = if needed == limit {
            format!("reading it needs more memory than the limit of {limit}")
        } else {
            format!("reading it needs at least {needed}, over the limit of {limit}")
        };
        let message = Message::new(statement).remedy(Remedy::Raise(Setting::MemoryLimit));
        Error::new(Cause::OverMemoryLimit, message)
    }
}
