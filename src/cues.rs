//! Rules out most patterns on most lines by the words that each needs, far quicker than their automata could.

use regex_syntax::hir::{Hir, HirKind, literal::Extractor};
use std::cmp::Reverse;

const GRAM: usize = 4;
/// A class of up to this many bytes, as in `[Ff]ail`, is spelled out in literals of up to this length.
const MAX_CLASS: usize = 3;
const MAX_LITERAL: usize = 12;
/// Among literals as rare as this, the fewer the better.
const RARE_ENOUGH: usize = 30;
const TABLE_BITS: u32 = 15;
/// Bytes from common to rare in tools' output; any other counts as rarer still.
const BY_FREQUENCY: &[u8] = b" etsiaonrlcd./pm-012ugfbh:v_3456789kywTESACRI[]()x,=jzq\t";

/// A set of patterns, as a bit for each by its index modulo 64.
pub type Patterns = u64;

struct Cue {
    literal: Vec<u8>,
    /// How far before it a match may start.
    reach: usize,
    /// Where in it the gram is by which it is found.
    offset: usize,
    pattern: Patterns,
}

fn rarity(bytes: &[u8]) -> usize {
    bytes.iter().map(|byte| BY_FREQUENCY.iter().take_while(|&other| other != byte).count()).sum()
}

/// How seldom a literal would make a line a candidate.
fn worth(literal: &[u8]) -> (bool, usize) {
    match literal.len() >= GRAM || !literal.is_ascii() {
        true => (true, (rarity(literal) + literal.len()).min(RARE_ENOUGH)),
        false => (false, literal.chunks(1).map(rarity).max().unwrap_or(0)),
    }
}

/// Literals of which every match holds one, each with how far before it the match may start.
fn needed(hir: &Hir) -> Option<Vec<(Vec<u8>, usize)>> {
    let openings = |hir: &Hir| {
        let mut found = Extractor::new().limit_class(MAX_CLASS).limit_literal_len(MAX_LITERAL).extract(hir);
        // Sorted, this drops each literal that starts with another.
        found.sort();
        found.minimize_by_preference();
        Some(found.literals()?.iter().map(|literal| (literal.as_bytes().to_vec(), 0)).collect::<Vec<_>>())
    };
    match hir.kind() {
        HirKind::Capture(group) => needed(&group.sub),
        HirKind::Alternation(choices) => choices.iter().map(needed).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        HirKind::Concat(parts) => {
            let from_part = |at: usize| {
                let lengths = parts[..at].iter().map(|part| part.properties().maximum_len().unwrap_or(usize::MAX));
                let before = lengths.fold(0, usize::saturating_add);
                let choices = [needed(&parts[at]), openings(&Hir::concat(parts[at..].to_vec()))].into_iter().flatten();
                choices
                    .map(move |all| all.into_iter().map(|(one, reach)| (one, reach.saturating_add(before))).collect())
            };
            let rank = |all: &Vec<(Vec<u8>, usize)>| (all.iter().map(|one| worth(&one.0)).min(), Reverse(all.len()));
            (0..parts.len()).flat_map(from_part).max_by_key(rank)
        }
        _ => openings(hir),
    }
}

#[inline(always)]
fn slot(gram: &[u8]) -> usize {
    let gram = u32::from_le_bytes(gram.try_into().expect("it is a gram long"));
    (gram.wrapping_mul(0x9e37_79b1) >> (32 - TABLE_BITS)) as usize
}

pub struct Cues {
    /// By a gram's slot, one more than the index of its bucket.
    table: Box<[u8; 1 << TABLE_BITS]>,
    buckets: Vec<Vec<Cue>>,
    /// By a byte, the patterns that may match any line that holds it: those with a cue that has no gram.
    by_byte: Box<[Patterns; 256]>,
    always: Patterns,
}

impl Cues {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a Hir>) -> Self {
        let table = vec![0; 1 << TABLE_BITS].try_into().expect("the lengths are equal");
        let mut cues = Self { table, buckets: Vec::new(), by_byte: Box::new([0; 256]), always: 0 };
        for (index, hir) in patterns.enumerate() {
            for (literal, reach) in needed(hir).unwrap_or(vec![(vec![], 0)]) {
                cues.add(&literal, reach, 1 << (index % 64));
            }
        }
        cues
    }

    fn add(&mut self, literal: &[u8], reach: usize, pattern: Patterns) {
        let gram = literal.windows(GRAM).enumerate().max_by_key(|(_, gram)| rarity(gram));
        match (gram, literal.iter().max_by_key(|&&byte| rarity(&[byte]))) {
            (Some((offset, gram)), _) if self.buckets.len() < usize::from(u8::MAX) => {
                let bucket = &mut self.table[slot(gram)];
                if *bucket == 0 {
                    self.buckets.push(Vec::new());
                    *bucket = self.buckets.len() as u8;
                }
                self.buckets[usize::from(*bucket) - 1].push(Cue { literal: literal.to_vec(), reach, offset, pattern });
            }
            (_, Some(&byte)) => self.by_byte[usize::from(byte)] |= pattern,
            _ => self.always |= pattern,
        }
    }

    /// The patterns that may match a line, and the offset before which none of their matches starts.
    #[inline]
    pub fn candidates(&self, line: &[u8]) -> (Patterns, usize) {
        let (mut by_gram, mut by_byte) = ((0, line.len()), self.always);
        for (at, gram) in line.windows(GRAM).enumerate() {
            by_byte |= self.by_byte[usize::from(gram[0])];
            let bucket = self.table[slot(gram)];
            if bucket != 0 {
                self.confirm(bucket, line, at, &mut by_gram);
            }
        }
        line.iter().rev().take(GRAM - 1).for_each(|&byte| by_byte |= self.by_byte[usize::from(byte)]);
        (by_gram.0 | by_byte, if by_byte == 0 { by_gram.1 } else { 0 })
    }

    #[cold]
    fn confirm(&self, bucket: u8, line: &[u8], at: usize, (found, from): &mut (Patterns, usize)) {
        for Cue { literal, reach, offset, pattern } in &self.buckets[usize::from(bucket) - 1] {
            let Some(start) = at.checked_sub(*offset).filter(|start| start + literal.len() <= line.len()) else {
                continue;
            };
            if literal.iter().zip(&line[start..]).all(|(one, other)| one == other) {
                (*found, *from) = (*found | pattern, start.saturating_sub(*reach).min(*from));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_a_candidate_only_beside_one_of_its_words() {
        let patterns = [r"\d{1,3} (passed|[Ff]ailed)", "timed out", r"\d%", "误"];
        let patterns =
            patterns.map(|one| regex_syntax::ParserBuilder::new().unicode(!one.is_ascii()).build().parse(one).unwrap());
        let cues = Cues::new(patterns.iter());
        let found =
            ["so far 3 Failed", "it timed out", "timed 5%", "有误"].map(|line| cues.candidates(line.as_bytes()));
        assert_eq!(found, [(0b0001, 5), (0b0010, 3), (0b0100, 0), (0b1000, 0)]);
    }
}
