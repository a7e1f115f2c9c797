// TRANSITIONAL

use super::family::Term;
use crate::numerics::term::Declared;

pub struct Fields {
    pub features: Option<()>,
}

impl Term {
    pub fn covariance(&self) -> Option<Fields> {
        let features = self.family.basis().map(|_| ());
        Some(Fields { features })
    }
}

impl<F: Declared + ?Sized> crate::numerics::term::Term<F> {
    pub fn places(&self, name: &str) -> std::ops::Range<usize> {
        self.indices(name)
    }
}
