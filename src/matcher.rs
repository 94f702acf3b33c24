//! Finds the first of a list of patterns that matches a line, in one linear pass over its code units.

use crate::unit::Unit;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, Input};
use std::fmt::Write;

const MAX_CACHE_BYTES: usize = 8 << 20;
const MAX_NFA_BYTES: usize = 1 << 20;
/// What JavaScript's `\s` matches beyond ASCII.
const WIDE_SPACES: &str = "\u{a0}\u{1680}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\u{2007}\u{2008}\u{2009}\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}\u{feff}";
const UNNAMED: u8 = 0x80;

/// Gives each non-ASCII unit that the patterns name a byte of its own, so the automaton takes one step a unit.
/// Bytes are stored XOR `UNNAMED`: the table then starts as zero pages, which cost nothing until read.
struct Alphabet {
    bytes: Box<[u8; 0x10000]>,
    last: u8,
}

impl Alphabet {
    fn new() -> Self {
        let mut bytes: Box<[u8; 0x10000]> = vec![0; 0x10000].try_into().expect("the lengths are equal");
        (0..UNNAMED).for_each(|ascii| bytes[usize::from(ascii)] = ascii ^ UNNAMED);
        WIDE_SPACES.chars().for_each(|space| bytes[space as usize] = b'\x0b' ^ UNNAMED);
        Self { bytes, last: UNNAMED }
    }

    #[inline(always)]
    fn byte(&self, unit: u16) -> u8 {
        self.bytes[usize::from(unit)] ^ UNNAMED
    }

    fn translate(&mut self, pattern: &str) -> Result<String, String> {
        let mut translated = String::new();
        for unit in pattern.encode_utf16() {
            if unit < 0x80 {
                translated.push(char::from(unit as u8));
                continue;
            }
            if self.byte(unit) == UNNAMED {
                self.last = self.last.checked_add(1).ok_or("more than 127 different non-ASCII characters")?;
                self.bytes[usize::from(unit)] = self.last ^ UNNAMED;
            }
            let _ = write!(translated, "\\x{:02x}", self.byte(unit));
        }
        Ok(translated)
    }
}

/// A line as one byte a unit. Each matcher writes its own bytes for the units beyond ASCII.
#[derive(Default)]
pub struct Line {
    bytes: Vec<u8>,
    beyond_ascii: Vec<(usize, u16)>,
}

impl Line {
    #[inline]
    pub fn set<U: Unit>(&mut self, units: &[U]) {
        self.bytes.clear();
        self.bytes.extend(units.iter().map(|unit| unit.narrow()));
        self.beyond_ascii.clear();
        let mut at = 0;
        while !self.bytes[at..].is_ascii() {
            at += self.bytes[at..].iter().take_while(|byte| byte.is_ascii()).count();
            while self.bytes.get(at).is_some_and(|byte| !byte.is_ascii()) {
                self.beyond_ascii.push((at, units[at].into()));
                at += 1;
            }
        }
    }
}

/// A pattern's index, and the end of its match.
pub type Found = (usize, usize);

/// Some of a matcher's patterns, as an automaton that is built state by state as lines need it.
struct Automaton {
    patterns: Vec<usize>,
    dfa: DFA,
    cache: Cache,
}

impl Automaton {
    fn new(patterns: Vec<(usize, String)>) -> Result<Option<Self>, String> {
        if patterns.is_empty() {
            return Ok(None);
        }
        let (patterns, sources): (Vec<_>, Vec<_>) = patterns.into_iter().unzip();
        let nfa = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let dfa = DFA::builder()
            .configure(DFA::config().cache_capacity(MAX_CACHE_BYTES).skip_cache_capacity_check(true))
            .syntax(syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true))
            .thompson(nfa.nfa_size_limit(Some(MAX_NFA_BYTES)))
            .build_many(&sources)
            .map_err(|error| format!("a pattern is too large or not supported ({error})"))?;
        Ok(Some(Self { patterns, cache: dfa.create_cache(), dfa }))
    }

    /// A quick no for patterns that may match anywhere. Each step waits on the one before, so this walks stretches of
    /// the line side by side. They overlap: one that is in the state in which the one before it ended has caught up.
    #[inline]
    fn surely_misses(&mut self, line: &[u8]) -> bool {
        const LANES: usize = 4;
        const OVERLAP: usize = 6;
        let Some(stride) = line.len().checked_sub(OVERLAP).map(|rest| rest / LANES).filter(|&stride| stride >= OVERLAP)
        else {
            return false;
        };
        let Self { dfa, cache, .. } = self;
        let Ok(start) = dfa.start_state(cache, &start::Config::new().anchored(Anchored::Yes)) else { return false };
        let resets = cache.clear_count();
        // None at a match, or if building a new state has reset the cache, which voids the other states.
        let mut step = |state, byte| {
            let next = dfa.next_state_untagged(cache, state, byte);
            if !next.is_tagged() {
                return Some(next);
            }
            dfa.next_state(cache, state, byte).ok().filter(|next| !next.is_tagged() && cache.clear_count() == resets)
        };
        let lanes: [&[u8]; LANES] = std::array::from_fn(|lane| &line[lane * stride..][..stride + OVERLAP]);
        let (mut states, mut joins) = ([start; LANES], [start; LANES]);
        for at in 0..stride + OVERLAP {
            if at == OVERLAP {
                joins = states;
            }
            for (state, lane) in states.iter_mut().zip(lanes) {
                let Some(next) = step(*state, lane[at]) else { return false };
                *state = next;
            }
        }
        let last =
            line[LANES * stride + OVERLAP..].iter().try_fold(states[LANES - 1], |state, &byte| step(state, byte));
        states[..LANES - 1] == joins[1..]
            && last.is_some_and(|last| dfa.next_eoi_state(cache, last).is_ok_and(|end| !end.is_match()))
    }

    #[inline]
    fn first(&mut self, line: &[u8]) -> Option<Found> {
        let found = self.dfa.try_search_fwd(&mut self.cache, &Input::new(line).anchored(Anchored::Yes));
        let found = found.expect("the automaton has no quit bytes and no limit on cache resets")?;
        Some((self.patterns[found.pattern()], found.offset()))
    }
}

/// Patterns that start with `^` and those that do not run apart: together, their states would multiply.
pub struct Matcher {
    alphabet: Alphabet,
    anchored: Option<Automaton>,
    floating: Option<Automaton>,
}

impl Matcher {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let mut alphabet = Alphabet::new();
        let (mut anchored, mut floating) = (Vec::new(), Vec::new());
        for (index, pattern) in patterns.enumerate() {
            let source = alphabet.translate(pattern)?;
            match source.strip_prefix('^') {
                Some(rest) => anchored.push((index, rest.into())),
                None => floating.push((index, format!(".*?(?:{source})"))),
            }
        }
        Ok(Self { alphabet, anchored: Automaton::new(anchored)?, floating: Automaton::new(floating)? })
    }

    #[inline]
    pub fn first(&mut self, line: &mut Line) -> Option<Found> {
        for &(at, unit) in &line.beyond_ascii {
            line.bytes[at] = self.alphabet.byte(unit);
        }
        let bytes = &line.bytes;
        let at_start = self.anchored.as_mut().and_then(|automaton| automaton.first(bytes));
        let may_win = |automaton: &&mut Automaton| at_start.is_none_or(|found| automaton.patterns[0] < found.0);
        let anywhere = self
            .floating
            .as_mut()
            .filter(may_win)
            .and_then(|automaton| if automaton.surely_misses(bytes) { None } else { automaton.first(bytes) });
        at_start.into_iter().chain(anywhere).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pattern_wins_wherever_it_matches() {
        let mut matcher = Matcher::new(["ok$", "^\\s✓", "错误"].into_iter()).unwrap();
        let mut first = |text: &str| {
            let mut line = Line::default();
            line.set(&text.encode_utf16().collect::<Vec<_>>());
            matcher.first(&mut line).map(|found| found.0)
        };
        assert_eq!(
            [first(" ✓ 错误 ok"), first("\u{3000}✓ 错误"), first("有错误"), first("有错")],
            [Some(0), Some(1), Some(2), None]
        );
    }
}
