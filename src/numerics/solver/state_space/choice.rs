//! How a state is filtered. A small one takes a row at a time, in one of three fixed sizes, whose loops unroll into
//! registers, or in a layout of any size, which skips the zeros between the blocks of A. A wide one takes chunks.

use crate::numerics::kernel::StateShape;
use crate::numerics::thresholds::LARGEST_SMALL_STATE;

/// Only the wide layout takes blocks that have copies.
pub fn is_wide(state: StateShape) -> bool {
    state.has_copies() || state.size > LARGEST_SMALL_STATE
}

/// Calls a function that is generic over a layout with the one that suits the state of this kernel.
macro_rules! with_layout {
    ($kernel:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::numerics::solver::state_space::storage::{AnySize, Fixed};
        use $crate::numerics::solver::state_space::wide::Wide;
        let narrow = $kernel.state_shape(1).filter(|state| !state.has_copies());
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
