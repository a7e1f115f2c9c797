//! Key bindings: the one table behind dispatch, the footer, the help, the palette and docs/keys.md.

use super::effect::Effect;

/// The keys for less, and the keys for more. Each is a list of names, set apart by spaces.
pub type Opposites = [&'static str; 2];

pub const LEFT_RIGHT: Opposites = ["← h", "→ l"];
pub const UP_DOWN: Opposites = ["↑ k", "↓ j"];
pub const DOWN_UP: Opposites = ["↓ j", "↑ k"];
pub const PAGES: Opposites = ["PgUp", "PgDn"];
pub const ZOOM_KEYS: Opposites = ["Z", "z"];
pub const PAN_KEYS: Opposites = ["H Shift-←", "L Shift-→"];
pub const TABS: Opposites = ["Shift-Tab", "Tab"];

/// Keys that have one effect.
struct Trigger {
    names: &'static str,
    effect: Effect,
}

impl Trigger {
    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split_whitespace()
    }
}

/// One command.
pub struct Binding {
    /// Its only direction, or the direction of more.
    forward: Trigger,
    backward: Option<Trigger>,
    /// Further keys, each with an effect of its own.
    others: Vec<Trigger>,
    pub help: &'static str,
    /// A word or two for the footer.
    pub hint: Option<&'static str>,
    /// Its hint gives way to the others in a narrow window.
    pub is_spare: bool,
    /// The keys that its hint stands for, if they are more than its own.
    hinted_keys: Option<&'static str>,
}

/// `names` are as [`name_of`](super::key_names::name_of) gives them, set apart by spaces.
pub fn key(names: &'static str, help: &'static str, effect: impl Into<Effect>) -> Binding {
    let effect = effect.into();
    Binding {
        forward: Trigger { names, effect },
        backward: None,
        others: Vec::new(),
        is_spare: false,
        help,
        hint: None,
        hinted_keys: None,
    }
}

/// A command that is reached through the palette.
pub fn unbound(help: &'static str, effect: impl Into<Effect>) -> Binding {
    key("", help, effect)
}

/// Keys for less and for more of one thing. `step` is given −1 and 1.
pub fn pair<E: Into<Effect>>(keys: Opposites, help: &'static str, step: fn(isize) -> E) -> Binding {
    let [less, more] = keys;
    Binding {
        backward: Some(Trigger {
            names: less,
            effect: step(-1).into(),
        }),
        ..key(more, help, step(1))
    }
}

/// A key for each of several alike. `effect` is given the key's index.
pub fn series(names: &[&'static str], help: &'static str, effect: fn(usize) -> Effect) -> Binding {
    let trigger = |index: usize| Trigger {
        names: names[index],
        effect: effect(index),
    };
    Binding {
        others: (1..names.len()).map(trigger).collect(),
        ..key(names[0], help, effect(0))
    }
}

impl Binding {
    /// Puts it in the footer, if there is room after the hints that are needed.
    pub fn spare_hint(self, hint: &'static str) -> Self {
        self.hint(hint).spare()
    }

    pub fn spare(self) -> Self {
        Self {
            is_spare: true,
            ..self
        }
    }

    /// Puts it in the footer.
    pub fn hint(self, hint: &'static str) -> Self {
        self.hint_if(true, hint)
    }

    /// Puts it in the footer, on behalf of all these keys.
    pub fn hint_for(mut self, keys: &'static str, hint: &'static str) -> Self {
        self.hinted_keys = Some(keys);
        self.hint(hint)
    }

    pub fn hint_if(mut self, is_wanted: bool, hint: &'static str) -> Self {
        if is_wanted {
            self.hint = Some(hint);
        }
        self
    }

    /// What choosing it from the palette does.
    pub fn effect(&self) -> &Effect {
        &self.forward.effect
    }

    fn effect_of(&self, name: &str) -> Option<&Effect> {
        let mut triggers = self
            .backward
            .iter()
            .chain([&self.forward])
            .chain(&self.others);
        let trigger = triggers.find(|trigger| trigger.names().any(|each| each == name))?;
        Some(&trigger.effect)
    }

    /// Its keys, with opposites side by side: `← → h l`.
    pub fn names(&self) -> Vec<&'static str> {
        let mut backward = self.backward.iter().flat_map(Trigger::names);
        let mut names = Vec::new();
        for name in self.forward.names() {
            names.extend(backward.next());
            names.push(name);
        }
        names.extend(self.others.iter().flat_map(Trigger::names));
        names
    }

    /// Its main keys, as briefly as the footer needs them.
    pub fn brief_names(&self) -> String {
        if let Some(keys) = self.hinted_keys {
            return keys.into();
        }
        let names = self.names();
        if self.backward.is_none() {
            return names.first().copied().unwrap_or_default().into();
        }
        match names[..] {
            ["←", "→", ..] => "←→".into(),
            ["↑" | "↓", ..] => "↑↓".into(),
            [_, "Tab", ..] => "Tab".into(),
            ["Z", "z"] => "z Z".into(),
            [less, more, ..] => format!("{less} {more}"),
            _ => String::new(),
        }
    }

    /// Whether it only moves along a list, which is of no use in the palette.
    pub fn only_scrolls(&self) -> bool {
        self.forward.names == UP_DOWN[1] || self.forward.names.starts_with(PAGES[1])
    }
}

/// Bindings that work in the same places.
pub struct Group {
    /// The screen that they belong to, for people.
    pub place: &'static str,
    /// The part of that screen, if they do not work on all of it.
    pub part: Option<&'static str>,
    /// Whether they work now.
    pub works: bool,
    /// Goes to where they work.
    pub enter: Effect,
    pub bindings: Vec<Binding>,
}

impl Group {
    /// Bindings that work all over a screen.
    pub fn new(place: &'static str, bindings: Vec<Binding>) -> Self {
        Self {
            place,
            part: None,
            works: true,
            enter: Effect::Nothing,
            bindings,
        }
    }

    /// Confines them to a part of the screen.
    pub fn within(self, part: &'static str, works: bool, enter: impl Into<Effect>) -> Self {
        Self {
            part: Some(part),
            works,
            enter: enter.into(),
            ..self
        }
    }

    pub fn title(&self) -> String {
        match self.part {
            Some(part) => format!("{}: {part}", self.place),
            None => self.place.into(),
        }
    }
}

/// Every group, the most particular first.
pub struct Keymap(pub Vec<Group>);

impl Keymap {
    pub fn working_groups(&self) -> impl Iterator<Item = &Group> {
        self.0.iter().filter(|group| group.works)
    }

    pub fn working(&self) -> impl Iterator<Item = &Binding> {
        self.working_groups().flat_map(|group| &group.bindings)
    }

    /// For a key that does nothing: the one that may have been meant, or else the way to find it.
    pub fn hint_after(&self, name: &str) -> String {
        let meant = match name {
            "+" | "-" => ZOOM_KEYS[1].to_owned(),
            _ if name == name.to_lowercase() => name.to_uppercase(),
            _ => name.to_lowercase(),
        };
        match self
            .working()
            .find(|binding| binding.effect_of(&meant).is_some())
        {
            Some(binding) => format!("{}: {}", binding.brief_names(), binding.help),
            None => "? lists the keys, and : searches every command".into(),
        }
    }

    /// What the key of this name does now.
    pub fn effect_of(&self, name: &str) -> Option<&Effect> {
        self.working().find_map(|binding| binding.effect_of(name))
    }
}
