//! What a kernel does with the groups of a category.

use super::families::CONSTANT;
use super::tree::Kernel;

impl Kernel {
    /// The categories that it reads, in rising order.
    pub fn categories(&self) -> Vec<usize> {
        let terms = self.terms().into_iter();
        let grouped = terms.filter(|term| term.family.reads_category());
        let mut categories: Vec<usize> = grouped.map(|term| term.inputs[0]).collect();
        categories.sort_unstable();
        categories.dedup();
        categories
    }

    /// Whether it is zero between any two groups of this category.
    pub fn separates(&self, category: usize) -> bool {
        let mut children = self.children().iter();
        let separates = |child: &Kernel| child.separates(category);
        match self {
            Kernel::Term(term) => term.family.reads_category() && term.inputs == [category],
            Kernel::Product(_) | Kernel::Power(..) => children.any(separates),
            Kernel::Sum(_) | Kernel::Change(..) => children.all(separates),
        }
    }

    /// What it is among the points of one group, with the same parameters. It no longer reads the category.
    pub fn within_group(&self, category: usize) -> Kernel {
        let mut within = self.clone();
        for term in within.terms_mut() {
            if term.family.reads_category() && term.inputs == [category] {
                term.family = CONSTANT;
            }
        }
        within
    }
}
