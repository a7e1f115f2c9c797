//! Thresholds for optimising.
