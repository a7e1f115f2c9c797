//! The words of a column's name.

/// Words for a moment or for the time since a start.
const TIME_WORDS: &str = "time times timestamp datetime date elapsed epoch jd mjd bjd hjd utc \
    zeit datum temps tiempo fecha tijd";
/// Names that are a time only when they stand alone: `hours` is one, and `hours worked` is not.
const TIME_NAMES: &str = "ts sec secs second seconds ms millis minute minutes hour hours day days \
    week weeks month months quarter year years yr jahr";

/// In lower case, without numbers and what follows a bracket: `bodyMass_2 (g)` is `body`, `mass`.
#[derive(Clone, Debug)]
pub struct Name {
    written: String,
    words: Vec<String>,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let mut pieces = name.split(['(', '[']).map(str::trim);
        let stem = pieces.find(|piece| !piece.is_empty()).unwrap_or(name);
        let words = words(&stem.replace(char::is_numeric, " "));
        Self {
            written: stem.into(),
            words: words.iter().map(|word| word.to_lowercase()).collect(),
        }
    }

    /// Whether any of its words is in the list, which has blanks between its entries.
    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_listed(word, list))
    }

    /// Whether it is one word, from the list.
    pub fn is(&self, list: &str) -> bool {
        self.is_one_word() && self.has(list)
    }

    pub fn ends_in(&self, list: &str) -> bool {
        self.words.last().is_some_and(|word| is_listed(word, list))
    }

    pub fn is_one_word(&self) -> bool {
        self.words.len() == 1
    }

    /// Whether the reader or a program made it up.
    pub fn is_made_up(&self) -> bool {
        self.is("column unnamed")
    }

    /// Whether the two differ only in their numbers, as `CH1` and `CH2` do.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        self.words == other.words && !self.is_made_up()
    }

    /// Its letters and digits in lower case, without these words.
    pub fn joined_without(&self, list: &str) -> String {
        let letters = self.words.iter().filter(|word| !is_listed(word, list));
        let letters: String = letters.map(String::as_str).collect();
        letters + &self.written.replace(|c: char| !c.is_ascii_digit(), "")
    }

    /// A capital `T` is a temperature.
    pub fn is_of_time(&self) -> bool {
        let is_symbol = self.written == "t" || self.written.starts_with("t_");
        is_symbol || self.has(TIME_WORDS) || self.is(TIME_NAMES)
    }
}

pub fn is_listed(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// The runs of letters and digits, cut also before a capital that follows a small letter.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in text.chars() {
        if follows_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() {
            letter
        } else {
            ' '
        });
        follows_lower_case = letter.is_lowercase();
    }
    spaced.split_whitespace().map(String::from).collect()
}
