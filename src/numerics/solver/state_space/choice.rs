//! Which layout a state takes: one of three fixed sizes, whose loops unroll into registers; one of any size, which
//! skips the zeros between the blocks of A; or the wide one, which alone takes blocks that have copies.

/// Calls a function that is generic over a layout with the one that suits the state of this kernel.
macro_rules! with_layout {
    ($kernel:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::numerics::solver::state_space::storage::{AnySize, Fixed};
        use $crate::numerics::solver::state_space::wide::Wide;
        let narrow = $kernel.state_shape().filter(|state| !state.has_copies());
        match narrow.map(|state| state.size) {
            Some(0..=2) => $function::<Fixed<2>>($($argument),*),
            Some(3) => $function::<Fixed<3>>($($argument),*),
            Some(4) => $function::<Fixed<4>>($($argument),*),
            Some(_) => $function::<AnySize>($($argument),*),
            None => $function::<Wide>($($argument),*),
        }
    }};
}
pub(super) use with_layout;
