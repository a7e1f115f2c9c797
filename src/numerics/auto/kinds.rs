//! What the bases are like, for a picture of them.

/// The name and the kernel of each kind that is tried on any data, the simplest first.
pub const KINDS_OF_CURVE: [(&str, &str); 3] = [
    ("a line", "linear"),
    ("smooth", "rbf"),
    ("rough", "matern32"),
];
