//! Groups on every screen.

use super::Session;

#[test]
fn the_groups_are_drawn_together_and_stepped_through() {
    let mut session = Session::open("@enzyme");
    session
        .press("4")
        .shows("untreated")
        .shows("activated")
        .shows("2 groups");
    session
        .press("]")
        .shows("state=untreated")
        .shows("new reading");
    session.press("]").shows("state=activated");
    assert_eq!(session.press("]").app.context().viewport.group(1), None);
}

#[test]
fn one_key_moves_a_parameter_among_its_scopes() {
    let mut session = Session::open("@enzyme");
    session.press("3 ↓");
    for scope in ["vary=[vmax]", "(km + x))", "each=[vmax]"] {
        let model = &session.press("g").app.context().settings().model;
        assert!(model.contains(scope), "{model}");
    }
}

#[test]
fn the_table_sorts_and_opens_a_group() {
    let mut session = Session::open("@enzyme");
    session.press("4 Tab").shows("[Table]").shows("vmax");
    session.press("→ s s").shows("vmax of activated: 95%");
    session
        .press("Enter")
        .shows("[Fit]")
        .shows("state=activated");
}

#[test]
fn the_difference_names_what_differs() {
    let mut session = Session::open("@enzyme");
    session
        .press("4 Tab Tab")
        .shows("activated − untreated")
        .shows("vmax");
    session
        .press("Space")
        .enter("activated")
        .shows("untreated − activated");
}

#[test]
fn many_groups_are_small_multiples_and_can_be_fitted_apart() {
    let mut session = Session::open("@plate");
    session.press("4").shows("A1").shows("D6");
    session.press("2 e Ctrl-U").enter("poly(3)");
    session
        .press("4 B")
        .shows("24 separate fits")
        .shows("[Table]");
    assert!(session.app.context().command().ends_with("--by column"));
    session.press("↓ Enter").shows("[Fits]").shows("A2");
}

#[test]
fn a_what_if_point_belongs_to_the_group_in_sight() {
    let mut session = Session::open("@enzyme");
    assert_eq!(session.press("4 ] ] p").fit().data().len(), 25);
    assert!(session.app.context().command().contains(",activated,"));
}

#[test]
fn a_figure_of_all_the_groups_holds_none_of_them() {
    let mut session = Session::open("@enzyme");
    let mut note = |keys| {
        session
            .press(keys)
            .app
            .context()
            .figure
            .clone()
            .unwrap()
            .note
    };
    assert_eq!(note("4"), "");
    assert!(note("]").contains("state=untreated"));
}

#[test]
fn the_ways_to_differ_are_told_apart_and_tested() {
    let mut session = Session::open("@enzyme");
    session
        .press("4 M")
        .enter("least")
        .press(":")
        .enter("add models compare")
        .enter("groups");
    session
        .shows("each=[vmax])")
        .shows("each=[km])")
        .shows("F(1, 21) =");
}

#[test]
fn a_derived_value_joins_the_table_of_separate_fits() {
    let mut session = Session::with_model("@enzyme", "vmax*x/(km + x)");
    session.press("4 B D").enter("ratio = vmax/km");
    session
        .shows("2 separate fits")
        .press("→ → → →")
        .shows("ratio");
}
