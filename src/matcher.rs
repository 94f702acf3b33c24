//! Finds the first of a list of patterns that matches a line, in linear time.

use crate::automaton::Automaton;
use crate::cues::Cues;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Dot, Hir, Repetition};

/// A pattern's index, and the end of its match.
pub type Found = (usize, usize);

/// Patterns that start with `^` share one automaton, which gives up early on most lines. In it, the states of the
/// others would multiply, so each of those has its own, and runs only on a line that holds its cue.
pub struct Matcher {
    anchored: Vec<usize>,
    together: Automaton,
    floating: Vec<(usize, Automaton)>,
    cues: Option<Cues>,
}

impl Matcher {
    /// Takes patterns over an alphabet's bytes.
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let mut syntax = ParserBuilder::new();
        syntax.unicode(false).utf8(false).dot_matches_new_line(true).multi_line(true);
        let (mut anchored, mut floating) = (Vec::<(usize, Hir)>::new(), Vec::new());
        for (index, pattern) in patterns.enumerate() {
            let (list, source) =
                pattern.strip_prefix('^').map_or((&mut floating, pattern), |rest| (&mut anchored, rest));
            let parsed = syntax.build().parse(source);
            list.push((index, parsed.map_err(|error| format!("a pattern is not supported ({error})"))?));
        }
        let (anchored, parsed): (Vec<_>, Vec<_>) = anchored.into_iter().unzip();
        let cues = (!floating.is_empty()).then(|| Cues::new(floating.iter().map(|one| &one.1)));
        let skip =
            Hir::repetition(Repetition { min: 0, max: None, greedy: false, sub: Box::new(Hir::dot(Dot::AnyByte)) });
        let anywhere = |one| Automaton::new(&[Hir::concat(vec![skip.clone(), one])]);
        let floating = floating.into_iter().map(|(index, one)| Ok((index, anywhere(one)?)));
        Ok(Self {
            anchored,
            together: Automaton::new(&parsed)?,
            floating: floating.collect::<Result<_, String>>()?,
            cues,
        })
    }

    #[inline]
    pub fn first(&mut self, line: &[u8]) -> Option<Found> {
        let at_start = self.together.first(line, 0).map(|(pattern, end)| (self.anchored[pattern], end));
        let best = at_start.map_or(usize::MAX, |found| found.0);
        let Some(cues) = self.cues.as_ref().filter(|_| self.floating[0].0 < best) else { return at_start };
        let (candidates, from) = cues.candidates(line);
        if candidates == 0 {
            return at_start;
        }
        let cued = self.floating.iter_mut().enumerate().filter(|(at, _)| candidates >> (at % 64) & 1 == 1);
        let mut earlier = cued.map(|(_, one)| one).take_while(|one| one.0 < best);
        earlier.find_map(|(index, automaton)| Some((*index, automaton.first(line, from)?.1))).or(at_start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pattern_wins_wherever_it_matches() {
        let mut matcher = Matcher::new(["ok$", "^ +-", r"\berror\b"].into_iter()).unwrap();
        let lines = [" - error ok", " - error", "an error", "terror"];
        assert_eq!(lines.map(|line| matcher.first(line.as_bytes())), [Some((0, 11)), Some((1, 2)), Some((2, 8)), None]);
    }
}
