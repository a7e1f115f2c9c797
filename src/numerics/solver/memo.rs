//! What solvers keep from one evaluation to the next on the same rows.

use crate::numerics::data::Points;
use crate::numerics::kernel::Kernel;
use std::any::Any;

/// Something that a solver keeps. Its type is its key.
pub trait Kept: Any + Send + Sync {
    /// Drops all that could change a result, and says whether anything is left, which only saves time.
    fn forget(&mut self) -> bool {
        false
    }

    /// Rebuilds what the kernel's values have outgrown, and says whether it did.
    fn refresh(&mut self, _kernel: &Kernel, _x: &Points) -> bool {
        false
    }
}

#[derive(Default)]
pub struct Memo {
    entries: Vec<Box<dyn Kept>>,
}

impl Memo {
    /// Drops all that could change a result, and keeps what only saves time.
    pub fn forget(&mut self) {
        self.entries.retain_mut(|entry| entry.forget());
    }

    /// Rebuilds what the kernel's values have outgrown. If it says that it did, the evidence has moved a little.
    pub fn refresh(&mut self, kernel: &Kernel, x: &Points) -> bool {
        let mut has_changed = false;
        for entry in &mut self.entries {
            has_changed |= entry.refresh(kernel, x);
        }
        has_changed
    }

    /// Takes out the entry of this type. [`Self::keep`] puts it back.
    pub fn take<T: Kept>(&mut self) -> Option<T> {
        let mut entries = self.entries.iter().map(|entry| &**entry as &dyn Any);
        let index = entries.position(|entry| entry.is::<T>())?;
        let entry: Box<dyn Any> = self.entries.swap_remove(index);
        entry.downcast().ok().map(|entry| *entry)
    }

    pub fn keep(&mut self, entry: impl Kept) {
        self.entries.push(Box::new(entry));
    }
}
