//! Warnings: whatever was guessed, dropped, approximated or left unconverged.

use super::message::Message;
use super::remedy::{Remedy, Wording};
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use strum::{EnumString, IntoStaticStr};

/// What a warning is about. Its name in snake case is the warning's code, which scripts rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[cfg_attr(test, derive(strum::EnumIter))]
#[strum(serialize_all = "snake_case")]
pub enum WarningKind {
    LinesSkipped,
    RaggedRow,
    Header,
    StrayText,
    Sentinel,
    DecimalMark,
    Notation,
    DateOrder,
    ClockTime,
    TimeZone,
    Encoding,
    Sheet,
    ComputedValue,
    RowsDropped,
    RowsAdded,
    NothingExcluded,
    ColumnsGuessed,
    ParameterNamedAsColumn,
    SuspectName,
    FormulaInLogs,
    ConstantX,
    ConstantY,
    FewRows,
    AtBound,
    NotConverged,
    SecondOptimum,
    WidePrior,
    RoughInterval,
    DerivedValue,
    RankDeficient,
    NoResidual,
    Jitter,
    IllConditioned,
    Approximate,
    FewAccepted,
    OutOfTime,
    Overfit,
    ModelFailed,
    AssumedValues,
    LeftoverStructure,
    Clustered,
    ChangingScatter,
    Outliers,
    NarrowBands,
    ExcessScatter,
    LooseErrorBars,
    ImpossibleBand,
    Overdispersed,
    MixedLikelihoods,
    Limits,
    Surprise,
    Extrapolation,
    NewGroup,
    ForecastBand,
    ForecastError,
    ForecastUntested,
    OutOfRange,
    Ambiguous,
    NoInterval,
    Slice,
    MissingGlyph,
    LogAxis,
    /// Read from a file, with a code that this release does not know.
    #[strum(disabled)]
    Unknown,
}

impl WarningKind {
    /// Whether it is a test of the residuals that failed, and so a part of the verdict.
    pub fn is_verdict(self) -> bool {
        matches!(
            self,
            Self::LeftoverStructure
                | Self::Clustered
                | Self::ChangingScatter
                | Self::Outliers
                | Self::NarrowBands
                | Self::ExcessScatter
                | Self::LooseErrorBars
                | Self::ImpossibleBand
                | Self::Overdispersed
        )
    }

    /// Whether it should be repeated beside anything that is predicted from the fit.
    pub fn bears_on_answers(self) -> bool {
        matches!(
            self,
            Self::Approximate
                | Self::NotConverged
                | Self::RankDeficient
                | Self::NoResidual
                | Self::FewAccepted
                | Self::ConstantY
                | Self::FewRows
                | Self::AtBound
                | Self::NarrowBands
                | Self::Overdispersed
                | Self::Clustered
                | Self::RowsAdded
        )
    }

    /// Whether it puts the fit's log evidence, and so its place in a ranking, in doubt.
    pub fn doubts_evidence(self) -> bool {
        matches!(
            self,
            Self::NotConverged
                | Self::RankDeficient
                | Self::FewAccepted
                | Self::Jitter
                | Self::NoResidual
        )
    }
}

/// Something that was guessed, dropped, approximated or left unconverged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Printed")]
#[non_exhaustive]
pub struct Warning {
    /// A stable name for scripts, such as `rows_dropped` or `at_bound`.
    pub code: String,
    /// What happened and what to do about it, in plain words.
    pub message: String,
    #[serde(skip)]
    kind: WarningKind,
    #[serde(skip)]
    parts: Message,
}

/// A warning as JSON shows it.
#[derive(Deserialize)]
struct Printed {
    code: String,
    message: String,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, message: impl Into<Message>) -> Self {
        Self::with_code(<&str>::from(kind), message.into())
    }

    /// For a warning that was saved under its code.
    pub(crate) fn with_code(code: &str, parts: Message) -> Self {
        Self {
            code: code.into(),
            message: parts.worded(Remedy::in_plain_words),
            kind: code.parse().unwrap_or(WarningKind::Unknown),
            parts,
        }
    }

    pub(crate) fn kind(&self) -> WarningKind {
        self.kind
    }

    pub(crate) fn parts(&self) -> &Message {
        &self.parts
    }

    /// Puts `place: ` before the message.
    pub(crate) fn within(&self, place: impl Display) -> Self {
        Self::with_code(&self.code, self.parts.clone().within(place))
    }

    /// This warning with its remedies in a front end's words.
    pub(crate) fn worded(&self, wording: Wording) -> Self {
        Self {
            message: self.parts.worded(wording),
            ..self.clone()
        }
    }
}

impl From<Printed> for Warning {
    fn from(printed: Printed) -> Self {
        Self::with_code(&printed.code, printed.message.into())
    }
}

/// By what a caller can see, so that a warning equals itself after a trip through JSON.
impl PartialEq for Warning {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code && self.message == other.message
    }
}

impl Eq for Warning {}

#[cfg(test)]
mod tests {
    use super::*;
    use strum::IntoEnumIterator;

    #[test]
    fn every_kind_is_documented_and_survives_json() {
        let docs = [
            include_str!("../../docs/command-line.md"),
            include_str!("../../docs/reading-files.md"),
        ]
        .concat();
        for kind in WarningKind::iter() {
            let warning = Warning::new(kind, Message::new("odd").remedy(Remedy::Search));
            assert!(docs.contains(&format!("`{}`", warning.code)), "{kind:?}");
            let json = serde_json::to_string(&warning).unwrap();
            let read: Warning = serde_json::from_str(&json).unwrap();
            assert_eq!(read.kind(), kind);
            assert_eq!(read, warning);
        }
    }
}
