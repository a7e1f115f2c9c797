//! The way to a node of a model's kernel.

use crate::numerics::kernel::Kernel;

/// An addend, and then a child of each node on the way down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    addend: usize,
    children: Vec<usize>,
}

impl Path {
    pub fn addend(index: usize) -> Self {
        Self {
            addend: index,
            children: Vec::new(),
        }
    }

    /// On to a factor, an inner addend, the base of a power, or a side of a switch.
    pub fn child(&self, index: usize) -> Self {
        let mut path = self.clone();
        path.children.push(index);
        path
    }

    /// The node at the end of the way, if the kernel has one.
    pub(super) fn follow<'a>(&self, kernel: &'a mut Kernel) -> Option<&'a mut Kernel> {
        let addends = match kernel {
            Kernel::Sum(addends) => &mut addends[..],
            only => std::slice::from_mut(only),
        };
        let mut node = addends.get_mut(self.addend)?;
        for &index in &self.children {
            let (_, children) = node.split_mut();
            node = children.get_mut(index)?;
        }
        Some(node)
    }
}
