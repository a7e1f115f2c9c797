//! Thresholds for fitting.
