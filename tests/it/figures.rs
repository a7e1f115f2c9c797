//! The flags of a figure, and what a saved fit keeps of them.

use crate::harness::Folder;

#[test]
fn a_saved_fit_keeps_its_figure_until_a_flag_changes_it() {
    let folder = Folder::new();
    let flags = "--title 'Run 7' --x-label Time --y-label Level --size 85x70 --residuals";
    folder
        .run(&format!(
            "fit made.csv -m 'poly(2)' {flags} --plot a.svg --save a.json"
        ))
        .done();
    let first = folder.read("a.svg");
    for part in [
        ">Run 7<",
        ">Time<",
        ">Level<",
        r#"width="85mm""#,
        ">residual<",
    ] {
        assert!(first.contains(part), "{part}");
    }
    folder.run("fit a.json --plot b.svg").done();
    assert_eq!(folder.read("b.svg"), first);

    folder
        .run("fit a.json --plot c.svg --title '' --size '' --no-residuals")
        .done();
    let changed = folder.read("c.svg");
    assert!(changed.contains(">Time<") && changed.contains(r#"width="720""#));
    assert!(!changed.contains("Run 7") && !changed.contains("residual"));

    folder
        .run("fit made.csv --size 85 --plot d.svg")
        .refused(2, "WIDTHxHEIGHT");
    folder.write(
        "bad.json",
        folder.read("a.json").replace("85x70", "85x7000"),
    );
    folder
        .run("fit bad.json --plot d.png")
        .refused(1, "damaged");
}

#[test]
fn a_png_warns_of_characters_that_its_font_lacks() {
    let folder = Folder::new();
    let outcome = folder
        .run("fit made.csv -m linear --title 温度 --plot a.png")
        .done();
    assert!(outcome.err.contains("its font lacks"), "{}", outcome.err);
}
