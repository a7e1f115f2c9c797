//! Files as typed columns.
