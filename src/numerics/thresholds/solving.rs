//! Thresholds for solving.
