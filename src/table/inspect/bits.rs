//! A set of hashes in one bit each. Two hashes may share a bit.

const WORD: usize = u64::BITS as usize;

pub struct Bits {
    /// As many as a power of two.
    words: Vec<u64>,
}

impl Bits {
    pub fn at_least(bits: usize) -> Self {
        Self {
            words: vec![0; bits.div_ceil(WORD).next_power_of_two()],
        }
    }

    pub fn len(&self) -> usize {
        self.words.len() * WORD
    }

    #[inline]
    pub fn insert(&mut self, hash: u64) {
        let (word, bit) = self.place(hash);
        self.words[word] |= bit;
    }

    #[inline]
    pub fn contains(&self, hash: u64) -> bool {
        let (word, bit) = self.place(hash);
        self.words[word] & bit != 0
    }

    pub fn clear_share(&self) -> f64 {
        let clear: u64 = self
            .words
            .iter()
            .map(|word| u64::from(word.count_zeros()))
            .sum();
        clear as f64 / self.len() as f64
    }

    #[inline]
    fn place(&self, hash: u64) -> (usize, u64) {
        let position = hash as usize & (self.words.len() * WORD - 1);
        (position / WORD, 1 << (position % WORD))
    }
}
