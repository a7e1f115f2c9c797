//! How a family declares a parameter.

use super::role::Role;

/// How many numbers a parameter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    PerInput,
    /// As many as the term's first parameter says.
    PerKnot,
}

#[derive(Clone, Copy, Debug)]
pub struct Descriptor {
    pub name: &'static str,
    pub role: Role,
    pub arity: Arity,
    /// One plain sentence.
    pub about: &'static str,
}

impl Descriptor {
    pub const fn one(name: &'static str, role: Role, about: &'static str) -> Self {
        Self {
            name,
            role,
            arity: Arity::One,
            about,
        }
    }

    pub const fn per_input(name: &'static str, role: Role, about: &'static str) -> Self {
        Self {
            arity: Arity::PerInput,
            ..Self::one(name, role, about)
        }
    }
}
