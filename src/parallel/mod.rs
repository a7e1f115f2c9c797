//! Work shared among threads.

mod pool;

mod tasks;

pub use pool::{is_nested, start_pool, threads};
pub use tasks::{find_first, for_each, map, map_items, map_with, sort_by, try_map, try_map_with};
