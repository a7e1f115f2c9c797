// TRANSITIONAL: the fields that a family had as a struct.

use super::families::FAMILIES;
use super::family::{Family, Term};
use crate::numerics::term::Signature;
use std::sync::LazyLock;

pub enum Form {
    Covariance,
    Changepoint,
}

pub struct Fields {
    pub signature: Signature,
    pub form: Form,
    pub features: Option<()>,
    pub markov_order: Option<usize>,
}

static FIELDS: LazyLock<Vec<Fields>> = LazyLock::new(|| {
    let fields = |family: &&dyn Family| Fields {
        signature: Signature {
            ..*family.signature()
        },
        form: match family.switch() {
            Some(_) => Form::Changepoint,
            None => Form::Covariance,
        },
        features: family.basis().map(|_| ()),
        markov_order: ["matern12", "matern32", "matern52"]
            .iter()
            .position(|name| family.signature().is_named(name))
            .map(|index| index + 1),
    };
    FAMILIES.iter().map(fields).collect()
});

impl std::ops::Deref for dyn Family {
    type Target = Fields;

    fn deref(&self) -> &Fields {
        let names = self.signature().names;
        let mut all = FIELDS.iter();
        all.find(|fields| fields.signature.names == names).unwrap()
    }
}

impl Term {
    pub fn covariance(&self) -> Option<&'static Fields> {
        Some(&**self.family)
    }
}
