//! Random keys at random sizes.

use super::{Session, key_named};
use crate::numerics::math::random::random;
use crate::plot::{Palette, Theme};
use crate::tui::effect::Effect;
use crate::tui::widgets::Overlay;
use rand::seq::IndexedRandom;

/// These reach outside the program, or take long.
const AVOIDED: [&str; 8] = ["A", "w", "O", "Ctrl-O", ":", "Ctrl-P", "S", "I"];
const ANSWERS: [&str; 12] = [
    "",
    "0",
    "3",
    "-1e300",
    "1e-300",
    "0.5..2",
    "20%",
    "x > 1",
    "poly(2) + matern12",
    "rbf(",
    "a*log(x)",
    "横\u{301}",
];
const SIZES: [u16; 10] = [1, 2, 5, 12, 17, 24, 24, 45, 80, 130];

fn walk(source: &str, seed: u64, steps: usize) {
    let mut session = Session::open(source);
    let mut random = random(seed, 0);
    session.app.attempt(Effect::SetTheme(Theme {
        palette: Palette::Dark,
        ..Theme::default()
    }));
    for step in 0..steps {
        let mut names = match session.app.overlay() {
            None => Vec::from_iter(
                session
                    .app
                    .keymap()
                    .working()
                    .flat_map(|binding| binding.names()),
            ),
            Some(_) => vec!["↓", "↓", "↑", "Enter", "Enter", "Esc", "x"],
        };
        names.retain(|name| !AVOIDED.contains(name));
        // Left to chance, it would seldom get far along the views.
        names.extend(["Tab"; 6].into_iter().chain(["4"; 2]));
        if matches!(session.app.overlay(), Some(Overlay::Prompt(_))) && step % 3 > 0 {
            session.enter(ANSWERS.choose(&mut random).unwrap());
        } else {
            session.send(key_named(names.choose(&mut random).unwrap()));
        }
        if step % 4 == 0 {
            let [width, height] = [(); 2].map(|()| *SIZES.choose(&mut random).unwrap());
            session.terminal.backend_mut().resize(width, height.min(50));
            session.draw();
        } else {
            let screen = session.screen();
            assert!(
                !screen.contains("a fault in"),
                "{source}, seed {seed}, step {step}:\n{screen}"
            );
        }
    }
}

/// `KRIGE_WALKS=25` walks that many times as far.
#[test]
fn no_keys_at_any_size_panic() {
    let rounds = std::env::var("KRIGE_WALKS").map_or(1, |rounds| rounds.parse().unwrap());
    let sources = ["@seventeen", "@stackloss", "@decay", "@ten-points"];
    for (source, seed) in sources
        .into_iter()
        .cycle()
        .zip(0..rounds * sources.len() as u64)
    {
        walk(source, seed, 300);
    }
}
