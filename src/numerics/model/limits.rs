//! How large a model may be. Each limit keeps a slip of the keyboard from exhausting the stack, memory or time.

/// Terms in a model, a written likelihood among them.
pub const MOST_TERMS: usize = 256;
/// Brackets within brackets. Parsing, printing and evaluating all recurse this deep.
pub const DEEPEST_NESTING: usize = 64;
/// The exponent of a kernel's power.
pub const HIGHEST_POWER: u32 = 64;
/// Basis functions in one term. The weights' covariance holds the square of this.
pub const MOST_WEIGHTS: usize = 5000;
/// Parameters in a formula.
pub const MOST_FORMULA_PARAMS: usize = 256;
/// Operations in an expression of the parameters, with those of the named ones that it uses.
pub const MOST_EXPRESSION_STEPS: usize = 100_000;
/// Models from the ranges in one text.
pub const MOST_EXPANDED_MODELS: usize = 1000;

pub fn too_many_terms() -> String {
    format!("the model is over the limit of {MOST_TERMS} terms")
}

pub fn nested_too_deep() -> String {
    format!("the model is nested over the limit of {DEEPEST_NESTING} brackets deep")
}

pub fn power_out_of_range() -> String {
    format!("a power must be a whole number from 1 to {HIGHEST_POWER}")
}
