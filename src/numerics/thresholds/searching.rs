//! Thresholds for searching.
