//! Finds the lines that a text shares, in order, with each of several earlier texts.
//!
//! This is patience diff with a bounded depth: lines that occur once on both sides anchor the match, and the gaps
//! between anchors are matched the same way. That takes O(n log n) on any input. The diff crates run Myers, which
//! is quadratic unless cut short by heuristics that a small JavaScript twin could not follow byte for byte.

use crate::unit::Unit;
use foldhash::HashMap;
use std::ops::Range;

/// How many times anchors are sought, each time within the gaps that the last search left.
const MAX_DEPTH: u32 = 3;
/// The number of a line that the text does not have.
const ABSENT: u32 = u32::MAX;

/// The text's line, the source's line, and how many lines are equal from there. Lines count from 0.
pub type Run = [u32; 3];

/// The pieces between line feeds, as JavaScript's `split` gives them.
fn split<U: Unit>(text: &[U]) -> impl Iterator<Item = &[U]> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let rest = text.get(next..)?;
        let line = &rest[..U::find(rest, b'\n').unwrap_or(rest.len())];
        next += line.len() + 1;
        Some(line)
    })
}

/// A text whose distinct lines are numbered, so that sources are compared with it as numbers.
pub struct Aligner<'text> {
    numbers: HashMap<&'text [u16], u32>,
    lines: Vec<u32>,
}

impl<'text> Aligner<'text> {
    pub fn new(text: &'text [u16]) -> Self {
        let mut numbers = HashMap::default();
        let number = |line| {
            let next = numbers.len() as u32;
            *numbers.entry(line).or_insert(next)
        };
        let lines = split(text).map(number).collect();
        Self { numbers, lines }
    }

    pub fn align(&self, source: &[u16]) -> Vec<Run> {
        let source: Vec<u32> = split(source).map(|line| self.numbers.get(line).copied().unwrap_or(ABSENT)).collect();
        let seen = vec![Seen::default(); self.numbers.len()];
        let mut pair = Pair { text: &self.lines, source: &source, seen, runs: Vec::new() };
        pair.align(0..self.lines.len(), 0..source.len(), 0);
        pair.runs
    }
}

#[derive(Clone, Copy, Default)]
struct Seen {
    in_text: u32,
    in_source: u32,
    source_line: u32,
}

struct Pair<'a> {
    text: &'a [u32],
    source: &'a [u32],
    /// By a line's number. All zero between searches for anchors.
    seen: Vec<Seen>,
    runs: Vec<Run>,
}

impl Pair<'_> {
    fn align(&mut self, text: Range<usize>, source: Range<usize>, depth: u32) {
        if text.is_empty() || source.is_empty() {
            return;
        }
        let anchors = if depth < MAX_DEPTH { self.anchors(text.clone(), source.clone()) } else { Vec::new() };
        let (mut at, mut from) = (text.start, source.start);
        for (index, &(end, source_end)) in anchors.iter().chain([&(text.end, source.end)]).enumerate() {
            let (left, right) = (&self.text[at..end], &self.source[from..source_end]);
            let most = left.len().min(right.len());
            let mut head = left.iter().zip(right).take_while(|(a, b)| a == b).count();
            let mut tail = left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| a == b).count();
            // A line that fits both ends goes to the end that has an anchor.
            if index == 0 && !anchors.is_empty() {
                head = head.min(most - tail);
            } else {
                tail = tail.min(most - head);
            }
            self.push(at, from, head);
            if !anchors.is_empty() || head + tail > 0 {
                self.align(at + head..end - tail, from + head..source_end - tail, depth + 1);
            }
            self.push(end - tail, source_end - tail, tail + usize::from(index < anchors.len()));
            (at, from) = (end + 1, source_end + 1);
        }
    }

    /// The longest chain, in order on both sides, of lines that occur once on each.
    fn anchors(&mut self, text: Range<usize>, source: Range<usize>) -> Vec<(usize, usize)> {
        for &line in &self.text[text.clone()] {
            self.seen[line as usize].in_text += 1;
        }
        for from in source {
            if let Some(seen) = self.seen.get_mut(self.source[from] as usize).filter(|seen| seen.in_text == 1) {
                seen.in_source += 1;
                seen.source_line = from as u32;
            }
        }
        let mut unique = Vec::new();
        for at in text {
            let seen = std::mem::take(&mut self.seen[self.text[at] as usize]);
            if seen.in_source == 1 {
                unique.push((at, seen.source_line as usize));
            }
        }
        // `ends[n]` is the last pair of the best chain of n + 1 pairs.
        let mut ends: Vec<usize> = Vec::new();
        let mut before = Vec::with_capacity(unique.len());
        for (index, &(_, from)) in unique.iter().enumerate() {
            let length = ends.partition_point(|&end| unique[end].1 < from);
            before.push(length.checked_sub(1).map(|last| ends[last]));
            match ends.get_mut(length) {
                Some(end) => *end = index,
                None => ends.push(index),
            }
        }
        let backwards = std::iter::successors(ends.last().copied(), |&index| before[index]);
        let mut chain: Vec<_> = backwards.map(|index| unique[index]).collect();
        chain.reverse();
        chain
    }

    fn push(&mut self, at: usize, from: usize, count: usize) {
        let run = [at as u32, from as u32, count as u32];
        match self.runs.last_mut() {
            _ if count == 0 => {}
            Some(last) if last[0] + last[2] == run[0] && last[1] + last[2] == run[1] => last[2] += run[2],
            _ => self.runs.push(run),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn align(text: &str, source: &str) -> Vec<Run> {
        let units = |letters: &str| letters.replace(' ', "\n").encode_utf16().collect::<Vec<_>>();
        Aligner::new(&units(text)).align(&units(source))
    }

    #[test]
    fn finds_what_lies_around_an_insertion_and_a_deletion() {
        assert_eq!(align("a b X c d f", "a b c d e f"), [[0, 0, 2], [3, 2, 2], [5, 5, 1]]);
    }

    #[test]
    fn a_moved_block_matches_once() {
        assert_eq!(align("c d e a b", "a b c d e"), [[0, 2, 3]]);
    }

    #[test]
    fn a_window_keeps_its_first_line_although_the_source_starts_alike() {
        assert_eq!(align("} c d", "} a b } c d e"), [[0, 3, 3]]);
    }

    #[test]
    fn lines_that_are_all_alike_match_from_the_start() {
        assert_eq!(align("a a a", "a a a a a"), [[0, 0, 3]]);
    }
}
