//! What the TUI computes to draw its views.
