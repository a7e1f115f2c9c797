//! The places that a key can lead to.

use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum ScreenId {
    Data,
    Model,
    Hyperparameters,
    Results,
}

impl ScreenId {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        match self {
            Self::Data => "Data",
            Self::Model => "Model",
            Self::Hyperparameters => "Hyperparameters",
            Self::Results => "Results",
        }
    }

    /// The digit that leads to it.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    /// The one before it. The first is its own.
    pub fn previous(self) -> Self {
        Self::ALL[(self as usize).saturating_sub(1)]
    }

    /// A fit is made only while such a screen is in sight, or a command waits for one.
    pub fn shows_fit(self) -> bool {
        matches!(self, Self::Hyperparameters | Self::Results)
    }
}

/// Something to see on the Results screen. Its table of views says which of them show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// What to see first.
    Overview,
    /// The curve with its bands.
    Curve,
    /// The fit over two inputs.
    Map,
    /// The answer to a question.
    Answer,
    /// The models that were tried.
    Ranking,
    /// A row for each group.
    Table,
    /// The curves of a batch.
    Fits,
}
