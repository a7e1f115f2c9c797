//! A snapshot of every screen and view at 80×24.

use super::Session;

/// Each step is a snapshot's name and the keys that lead to it from the one before.
pub fn tour(session: &mut Session, steps: &[(&str, &str)]) {
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for (name, keys) in steps {
        let screen = session.press(keys).screen();
        settings.bind(|| insta::assert_snapshot!(*name, screen));
    }
}

#[test]
fn a_gaussian_process() {
    let steps = [
        ("data", ""),
        ("data_rows", "Tab ↓ ↓ m ↓"),
        ("model", "Enter"),
        ("model_covariance", "Tab"),
        ("tune", "Enter"),
        ("tune_draws_by_hand", "Tab ← ← ← ← ←"),
        ("tune_covariance", "o Tab Tab"),
        ("results_fit", "Enter → →"),
        ("results_samples", "Tab"),
        ("results_residuals", "Tab"),
        ("results_joint", "v j o Enter"),
        ("help", "?"),
        ("palette", "Esc : z o o m"),
        ("ascii", "Esc Tab V V"),
    ];
    tour(&mut Session::with_model("@wave", "rbf"), &steps);
}

#[test]
fn polynomials() {
    let steps = [
        ("polynomial_errors", "4 P 1"),
        ("polynomial_methods", "> > > > > > > > P 2"),
        ("results_compare", "M ↓ Enter v c o m p a Enter"),
        ("results_average", "Space"),
        ("results_gallery", "Tab"),
        ("results_weights", "Tab"),
    ];
    tour(&mut Session::open("@seventeen"), &steps);
}

#[test]
fn two_optima() {
    tour(
        &mut Session::open("@two-optima"),
        &[("tune_landscape", "3 v 3")],
    );
}

#[test]
fn rejection_sampling() {
    tour(
        &mut Session::open("@three-points"),
        &[
            ("accepted_curves", "4 Tab"),
            ("gallery_of_stages", "v g a l Enter"),
        ],
    );
}

#[test]
fn a_formula_with_error_bars() {
    tour(
        &mut Session::open("@decay"),
        &[("formula", "4"), ("answer", "a i n v Enter 9 0 0 Enter")],
    );
}

#[test]
fn several_inputs() {
    let steps = [
        ("results_inputs", "4"),
        ("slice", "Enter → ↑"),
        ("results_map", "v 3"),
    ];
    tour(&mut Session::with_model("@stackloss", "poly(1)"), &steps);
}

#[test]
fn a_sum_of_terms() {
    let steps = [("results_components", "4 v c o m p o Enter")];
    tour(&mut Session::with_model("@wave", "linear + rbf"), &steps);
}
