//! Rules out most patterns on most lines by the words that each needs, far quicker than their automata could.

use regex_syntax::hir::{Hir, HirKind};

const GRAM: usize = 4;
const TABLE_BITS: u32 = 15;
const ANY_CASE: u32 = 0x2020_2020;
/// Letters from common to rare in tools' output; anything else but a space counts as rarer still.
const BY_FREQUENCY: &[u8] = b" etsiaonrlcdpmugfbhvkywxjzq";

/// A set of patterns, as a bit for each by its index modulo 64.
pub type Patterns = u64;

/// Literals of which every match holds one.
fn needed(hir: &Hir) -> Option<Vec<&[u8]>> {
    let worth = |literal: &&[u8]| if literal.is_ascii() { literal.len() } else { GRAM };
    match hir.kind() {
        HirKind::Literal(literal) => Some(vec![&literal.0]),
        HirKind::Capture(group) => needed(&group.sub),
        HirKind::Repetition(repeat) if repeat.min > 0 => needed(&repeat.sub),
        HirKind::Alternation(choices) => choices.iter().map(needed).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        HirKind::Concat(parts) => parts.iter().rev().filter_map(needed).max_by_key(|one| one.iter().map(worth).min()),
        _ => None,
    }
}

#[inline(always)]
fn slot(gram: [u8; GRAM]) -> usize {
    ((u32::from_le_bytes(gram) | ANY_CASE).wrapping_mul(0x9e37_79b1) >> (32 - TABLE_BITS)) as usize
}

struct Cue {
    literal: Vec<u8>,
    /// Where in it the gram is by which it is found.
    offset: usize,
    pattern: Patterns,
}

pub struct Cues {
    /// By a gram's slot, one more than the index of its bucket.
    table: Box<[u8; 1 << TABLE_BITS]>,
    buckets: Vec<Vec<Cue>>,
    /// Patterns that may match any line, and any line that is not ASCII.
    always: Patterns,
    beyond_ascii: Patterns,
}

impl Cues {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Hir>) -> Self {
        let table = vec![0; 1 << TABLE_BITS].try_into().expect("the lengths are equal");
        let mut cues = Self { table, buckets: Vec::new(), always: 0, beyond_ascii: 0 };
        for (index, hir) in patterns.enumerate() {
            for literal in needed(hir).unwrap_or(vec![b""]) {
                cues.add(literal, 1 << (index % 64));
            }
        }
        cues
    }

    fn add(&mut self, literal: &[u8], pattern: Patterns) {
        let rarity = |byte: &u8| BY_FREQUENCY.iter().take_while(|&&other| other != byte.to_ascii_lowercase()).count();
        let rarest = literal.windows(GRAM).enumerate().max_by_key(|(_, gram)| gram.iter().map(rarity).sum::<usize>());
        match rarest {
            _ if !literal.is_ascii() => self.beyond_ascii |= pattern,
            Some((offset, gram)) if self.buckets.len() < usize::from(u8::MAX) => {
                let bucket = &mut self.table[slot(gram.try_into().expect("a window is a gram long"))];
                if *bucket == 0 {
                    self.buckets.push(Vec::new());
                    *bucket = self.buckets.len() as u8;
                }
                self.buckets[usize::from(*bucket) - 1].push(Cue { literal: literal.to_vec(), offset, pattern });
            }
            _ => self.always |= pattern,
        }
    }

    /// The patterns that may match a line.
    #[inline]
    pub fn candidates(&self, line: &[u8]) -> Patterns {
        let mut found = if line.is_ascii() { self.always } else { self.always | self.beyond_ascii };
        for (at, gram) in line.windows(GRAM).enumerate() {
            let bucket = self.table[slot(gram.try_into().expect("a window is a gram long"))];
            if bucket != 0 {
                found |= self.confirmed(bucket, line, at);
            }
        }
        found
    }

    #[cold]
    fn confirmed(&self, bucket: u8, line: &[u8], at: usize) -> Patterns {
        let is_here = |cue: &&Cue| at >= cue.offset && line[at - cue.offset..].starts_with(&cue.literal);
        self.buckets[usize::from(bucket) - 1].iter().filter(is_here).fold(0, |found, cue| found | cue.pattern)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_a_candidate_only_beside_one_of_its_words() {
        let patterns =
            [r"\d+ (passed|[Ff]ailed)", "timed out", "ok$", "错误"].map(|one| regex_syntax::parse(one).unwrap());
        let cues = Cues::new(patterns.iter());
        let lines = ["3 Failed", "it timed out", "timed", "有"];
        assert_eq!(lines.map(|line| cues.candidates(line.as_bytes())), [0b0101, 0b0110, 0b0100, 0b1100]);
    }
}
