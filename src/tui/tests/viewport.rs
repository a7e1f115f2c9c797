//! The window, the cursor and the slice.

use crate::numerics::data::Data;
use crate::study::Study;
use crate::table::{ReadOptions, Table};
use crate::tui::viewport::Viewport;
use std::sync::Arc;

/// Each input runs from 0 to 100.
fn data(inputs: &[&str]) -> Arc<Data> {
    let csv = "a,b,c,y\n0,100,50,1\n50,0,100,2\n100,50,0,4\n";
    let table = Table::from_bytes("test", csv.as_bytes(), &ReadOptions::default()).unwrap();
    let study = Study::new(table).x(inputs.iter().copied()).y("y");
    study.data().unwrap()
}

#[test]
fn the_cursor_takes_round_steps_and_pushes_the_window_along() {
    let data = data(&["a"]);
    let mut viewport = Viewport::default();
    assert_eq!(viewport.window(&data).range, (-2.0, 102.0));
    viewport.move_cursor(&data, 1);
    assert!((viewport.position(&data) - 52.1).abs() < 1e-9);
    for _ in 0..40 {
        viewport.move_cursor(&data, 1);
    }
    let (from, to) = viewport.window(&data).range;
    assert!((to - from - 104.0).abs() < 1e-9);
    assert!((130.0..to).contains(&viewport.position(&data)));
}

#[test]
fn zooming_leaves_the_cursor_where_it_is_on_the_screen() {
    let data = data(&["a"]);
    let mut viewport = Viewport::default();
    viewport.point_at(&data, 24.0);
    viewport.zoom(&data, 0.5);
    assert_eq!(viewport.window(&data).range, (11.0, 63.0));
}

#[test]
fn the_second_input_is_never_the_one_across() {
    assert!(Viewport::default().second(&data(&["a"])).is_err());
    let data = data(&["a", "b", "c"]);
    let mut viewport = Viewport::default();
    for along in 0..3 {
        for wanted in 0..3 {
            viewport.set_along(along);
            viewport.set_second(&data, wanted);
            assert_eq!(viewport.second(&data).unwrap(), wanted);
            assert_ne!(viewport.along(&data), wanted);
        }
    }
}

#[test]
fn a_log_axis_is_refused_where_a_value_is_not_above_zero() {
    let data = data(&["a"]);
    let mut viewport = Viewport::default();
    assert!(viewport.flip_x(&data).is_err());
    assert!(viewport.flip_y(&data).is_ok());
}
