//! Error bars that do not match the scatter: both tails of the χ² test.

use super::chi_square::ChiSquare;
use crate::error::{Message, Remedy, Warning, WarningKind};
use crate::text::rounded;

const EXCESS_P_VALUE: f64 = 0.01;
/// Cautious error bars are common and do less harm, so this tail is the stricter.
const LOOSE_P_VALUE: f64 = 0.999;

pub fn test(chi_square: ChiSquare) -> Option<Warning> {
    let p_value = chi_square.p_value?;
    let figures = format!(
        "chi-square {} on {} degrees of freedom",
        rounded(chi_square.chi2, 3),
        chi_square.dof
    );
    if p_value < EXCESS_P_VALUE {
        let message = Message::new(format!("the scatter exceeds the error bars ({figures})"))
            .remedy(Remedy::AddNoise)
            .advice("change the model");
        Some(Warning::new(WarningKind::ExcessScatter, message))
    } else if p_value > LOOSE_P_VALUE {
        let message = Message::new(format!("the error bars exceed the scatter ({figures})"))
            .advice("check that they are standard deviations");
        Some(Warning::new(WarningKind::LooseErrorBars, message))
    } else {
        None
    }
}
