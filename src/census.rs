//! Counts what a text has shown so far, which is what makes a line a repeat or the odd one out.

use rustc_hash::FxHashMap;

/// Past this many different keys, a table counts only those it knows.
const MAX_KEYS: usize = 50_000;
/// A word position with more different words than this is a name, and a new word there is no surprise.
const FEW_WORDS: u32 = 8;
const FEW_LINES: u32 = 3;
const MOST_LINES: u32 = 40;

pub struct Tally(FxHashMap<u32, u32>);

impl Tally {
    pub fn new() -> Self {
        Self(FxHashMap::with_capacity_and_hasher(100, Default::default()))
    }

    /// Counts `key`, and returns how often it was seen before.
    pub fn add(&mut self, key: u32) -> u32 {
        if let Some(count) = self.0.get_mut(&key) {
            *count += 1;
            return *count - 1;
        }
        if self.0.len() < MAX_KEYS {
            self.0.insert(key, 1);
        }
        0
    }

    pub fn get(&self, key: u32) -> u32 {
        self.0.get(&key).copied().unwrap_or(0)
    }

    /// Counts a line's shape. The keys `marks + 1` and `marks + 2` count the different words at each end.
    pub fn add_shape(&mut self, shape: [u32; 3]) {
        self.add(shape[0]);
        for side in 1..3 {
            let variety = shape[0].wrapping_add(side as u32);
            if self.get(variety) <= FEW_WORDS && self.add(shape[side]) == 0 {
                self.add(variety);
            }
        }
    }

    /// A rare word stands out only among many lines that have other words in its place.
    pub fn is_odd(&self, shape: [u32; 3]) -> bool {
        self.may_be_odd(shape) && !(FEW_LINES + 1..=FEW_WORDS * FEW_LINES).contains(&self.get(shape[0]))
    }

    pub fn is_everywhere(&self, shape: [u32; 3]) -> bool {
        self.get(shape[0]) > MOST_LINES
    }

    /// Odd so far, which the lines still to come may change.
    pub fn may_be_odd(&self, shape: [u32; 3]) -> bool {
        let is_rare_word = |side: usize| {
            self.get(shape[0].wrapping_add(side as u32)) <= FEW_WORDS && self.get(shape[side]) <= FEW_LINES
        };
        self.get(shape[0]) <= FEW_LINES || is_rare_word(1) || is_rare_word(2)
    }
}
