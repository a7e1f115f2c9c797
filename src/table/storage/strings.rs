//! Many short strings in one allocation.

use crate::text::composed;

/// The cells of one column as text, end to end.
#[derive(Clone, Debug, Default)]
pub struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub fn append(&mut self, more: &Self) {
        let shift = self.text.len();
        self.ends.extend(more.ends.iter().map(|end| end + shift));
        self.text.push_str(&more.text);
    }

    pub fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }

    /// The same cells, each [`composed`].
    pub fn into_composed(self) -> Self {
        if composed(&self.text) == self.text {
            return self;
        }
        self.iter().map(composed).collect()
    }

    /// The cells of these rows.
    pub fn among(&self, rows: &[usize]) -> Self {
        rows.iter().map(|&row| self.get(row)).collect()
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }

    pub fn get(&self, row: usize) -> &str {
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        &self.text[start..self.ends[row]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let mut strings = Self::default();
        for cell in cells {
            strings.push(cell.as_ref());
        }
        strings
    }
}
