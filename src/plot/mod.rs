//! Figures, and their rendering to terminal cells, SVG and PNG.
