//! What a family offers to those who choose models: the search and the comparison.

/// Where an offer is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// The search adds it to a model.
    Addend,
    /// The search multiplies an addend by it.
    Factor,
    /// It is one of the kernels that a comparison suggests.
    Compare,
}

/// The data for which an offer holds. Data has an axis if it has one continuous input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scope {
    Always,
    WithAxis,
    WithoutAxis,
}

#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub usage: Use,
    /// Lower ranks are tried first, and win ties.
    pub rank: u32,
    /// In the model language.
    pub text: &'static str,
    /// It stands for one term of its family on each input in turn.
    pub per_input: bool,
    /// A second such addend would add nothing.
    pub unique: bool,
    scope: Scope,
}

impl Offer {
    pub const fn new(usage: Use, rank: u32, text: &'static str) -> Self {
        Self {
            usage,
            rank,
            text,
            per_input: matches!(usage, Use::Factor),
            unique: false,
            scope: Scope::Always,
        }
    }

    /// Only for data with an axis.
    pub const fn on_axis(mut self) -> Self {
        self.scope = Scope::WithAxis;
        self
    }

    /// Only for data with several inputs, on each in turn.
    pub const fn on_each_input(mut self) -> Self {
        self.scope = Scope::WithoutAxis;
        self.per_input = true;
        self
    }

    pub const fn once(mut self) -> Self {
        self.unique = true;
        self
    }

    pub fn applies(&self, usage: Use, has_axis: bool) -> bool {
        let in_scope = match self.scope {
            Scope::Always => true,
            Scope::WithAxis => has_axis,
            Scope::WithoutAxis => !has_axis,
        };
        in_scope && self.usage == usage
    }
}
