//! Says which of some patterns match a line, in linear time.

use crate::alphabet::Alphabet;
use crate::automaton::Automaton;
use crate::cues::{Cues, Patterns};
use crate::unit::Unit;
use regex_automata::MatchKind;
use regex_syntax::{ParserBuilder, hir::Hir};
use std::ops::Range;

struct Pattern {
    rule: usize,
    parsed: Hir,
    /// For this pattern alone, built when first needed.
    automaton: Option<Automaton>,
}

impl Pattern {
    fn automaton(&mut self) -> Result<&mut Automaton, String> {
        match &mut self.automaton {
            Some(built) => Ok(built),
            none => Ok(none.insert(Automaton::new(&[&self.parsed], MatchKind::LeftmostFirst)?)),
        }
    }

    fn end_of_match(&mut self, line: &[u8]) -> Option<usize> {
        let mut found = None;
        self.automaton().expect("rule files are checked when loaded").walk(line, |_, end| found = Some(end));
        found
    }
}

/// Patterns that start with `^` share one automaton, which gives up early on most lines. In it, the states of the
/// others would multiply, so each of those has its own, and runs only on a line that holds its cue.
pub struct Matcher {
    alphabet: Alphabet,
    anchored: Vec<Pattern>,
    together: Automaton,
    floating: Vec<Pattern>,
    cues: Cues,
    text: Vec<u8>,
    line: Range<usize>,
    /// The rules of the anchored patterns that match the line.
    hits: Vec<usize>,
    candidates: Option<Patterns>,
}

impl Matcher {
    /// Takes each pattern with the index of its rule, in ascending order.
    pub fn new<'a>(patterns: impl Iterator<Item = (usize, &'a str)>) -> Result<Self, String> {
        let mut alphabet = Alphabet::new();
        let (mut anchored, mut floating) = (Vec::new(), Vec::new());
        let mut syntax = ParserBuilder::new();
        syntax.unicode(false).utf8(false).dot_matches_new_line(true).multi_line(true);
        for (rule, pattern) in patterns {
            let source = alphabet.translate(pattern)?;
            let (list, source) = match source.strip_prefix('^') {
                Some(rest) => (&mut anchored, rest.into()),
                None => (&mut floating, format!(".*?(?:{source})")),
            };
            let parsed =
                syntax.build().parse(&source).map_err(|error| format!("a pattern is not supported ({error})"))?;
            list.push(Pattern { rule, parsed, automaton: None });
        }
        let together = Automaton::new(&anchored.iter().map(|one| &one.parsed).collect::<Vec<_>>(), MatchKind::All)?;
        let cues = Cues::new(floating.iter().map(|one| &one.parsed));
        let (text, hits) = (Vec::new(), Vec::new());
        Ok(Self { alphabet, anchored, together, floating, cues, text, line: 0..0, hits, candidates: None })
    }

    /// Builds now what would be built on first use, so that a bad pattern is refused before any output meets it.
    pub fn check(&mut self) -> Result<(), String> {
        self.floating.iter_mut().try_for_each(|pattern| pattern.automaton().map(drop))
    }

    pub fn set_text<U: Unit>(&mut self, text: &[U]) {
        self.alphabet.spell(text, &mut self.text);
    }

    /// Frees the copy of the text, if it is larger than is worth keeping for the next.
    pub fn drop_text(&mut self) {
        self.text.clear();
        self.text.shrink_to(1 << 20);
    }

    #[inline]
    pub fn set_line(&mut self, line: Range<usize>) {
        let Self { together, anchored, hits, text, .. } = self;
        hits.clear();
        together.walk(&text[line.clone()], |pattern, _| {
            if !hits.contains(&anchored[pattern].rule) {
                hits.push(anchored[pattern].rule);
            }
        });
        (self.line, self.candidates) = (line, None);
    }

    /// The first anchored rule that is `wanted` and matches the line.
    #[inline]
    pub fn first_anchored(&self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        self.hits.iter().copied().filter(|&rule| wanted(rule)).min()
    }

    /// The same among the other rules.
    #[inline]
    pub fn first_floating(&mut self, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let line = &self.text[self.line.clone()];
        let candidates = *self.candidates.get_or_insert_with(|| self.cues.candidates(line));
        if candidates == 0 {
            return None;
        }
        let cued = self.floating.iter_mut().enumerate().filter(|(index, _)| candidates >> (index % 64) & 1 == 1);
        cued.filter(|(_, one)| wanted(one.rule)).find_map(|(_, one)| one.end_of_match(line).map(|_| one.rule))
    }

    /// Where a rule's match ends in the line, as a backtracking engine would find it.
    pub fn end_of_match(&mut self, rule: usize) -> Option<usize> {
        let pattern = [&mut self.anchored, &mut self.floating]
            .into_iter()
            .find_map(|list| list.binary_search_by_key(&rule, |one| one.rule).ok().map(|at| &mut list[at]))?;
        pattern.end_of_match(&self.text[self.line.clone()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_first_pattern_of_each_sort() {
        let mut matcher = Matcher::new(["ok$", "^\\s✓", "错误", "^\\s"].into_iter().enumerate()).unwrap();
        let mut first = |text: &str| {
            let units: Vec<u16> = text.encode_utf16().collect();
            matcher.set_text(&units);
            matcher.set_line(0..units.len());
            (matcher.first_anchored(|_| true), matcher.first_floating(|_| true))
        };
        assert_eq!(
            [first(" ✓ 错误 ok"), first("\u{3000}错误"), first("有错")],
            [(Some(1), Some(0)), (Some(3), Some(2)), (None, None)]
        );
    }
}
