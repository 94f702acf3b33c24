//! Finds the first of a list of patterns that matches a line, in one linear pass over its code units.

use crate::unit::Unit;
use regex_automata::Anchored;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::{start, syntax};
use std::fmt::Write;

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
        let mut translated = String::from(if pattern.starts_with('^') { "(?:" } else { ".*?(?:" });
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
        Ok(translated + ")")
    }
}

/// A pattern's index, and the end of its match.
pub type Found = (usize, usize);

pub struct Matcher {
    alphabet: Alphabet,
    dfa: DFA,
    cache: Cache,
}

impl Matcher {
    pub fn new<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let mut alphabet = Alphabet::new();
        let patterns = patterns.map(|pattern| alphabet.translate(pattern)).collect::<Result<Vec<_>, _>>()?;
        let nfa = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let dfa = DFA::builder()
            .configure(DFA::config().skip_cache_capacity_check(true))
            .syntax(syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true))
            .thompson(nfa.nfa_size_limit(Some(MAX_NFA_BYTES)))
            .build_many(&patterns)
            .map_err(|error| format!("a pattern is too large or not supported ({error})"))?;
        Ok(Self { alphabet, cache: dfa.create_cache(), dfa })
    }

    pub fn first<U: Unit>(&mut self, line: &[U]) -> Option<Found> {
        const NEVER_GIVES_UP: &str = "the automaton has no quit bytes and no limit on cache resets";
        let Self { alphabet, dfa, cache } = self;
        let mut state = dfa.start_state(cache, &start::Config::new().anchored(Anchored::Yes)).expect(NEVER_GIVES_UP);
        let mut found = None;
        for (at, &unit) in line.iter().enumerate() {
            state = dfa.next_state(cache, state, alphabet.byte(unit.into())).expect(NEVER_GIVES_UP);
            if state.is_tagged() {
                if state.is_dead() {
                    return found;
                }
                // Only patterns earlier in the list stay alive after a match, so a later match is a better one.
                found = Some((dfa.match_pattern(cache, state, 0).as_usize(), at));
            }
        }
        state = dfa.next_eoi_state(cache, state).expect(NEVER_GIVES_UP);
        if state.is_match() { Some((dfa.match_pattern(cache, state, 0).as_usize(), line.len())) } else { found }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pattern_wins_wherever_it_matches() {
        let mut matcher = Matcher::new(["ok$", "^\\s✓", "错误"].into_iter()).unwrap();
        let mut first = |line: &str| matcher.first(&line.encode_utf16().collect::<Vec<_>>()).map(|found| found.0);
        assert_eq!(
            [first(" ✓ 错误 ok"), first("\u{3000}✓ 错误"), first("有错误"), first("有错")],
            [Some(0), Some(1), Some(2), None]
        );
    }
}
