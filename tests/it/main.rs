//! Tests of the built program. One binary, so that it links once.
