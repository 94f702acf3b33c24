//! Runs patterns over a line's bytes in linear time, on an automaton that is built state by state as lines need it.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, hybrid::LazyStateID};
use regex_syntax::hir::Hir;

const MAX_CACHE_BYTES: usize = 8 << 20;
const MAX_NFA_BYTES: usize = 2 << 20;
const NEVER_GIVES_UP: &str = "the automaton has no quit bytes and no limit on cache resets";

pub struct Automaton {
    dfa: DFA,
    cache: Cache,
    /// The start state, and the count of cache resets for which it holds.
    start: Option<(LazyStateID, usize)>,
}

impl Automaton {
    pub fn new(patterns: &[Hir]) -> Result<Self, String> {
        let refused = |error: &dyn std::fmt::Display| format!("a pattern is too large or not supported ({error})");
        let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new()
            .configure(config.nfa_size_limit(Some(MAX_NFA_BYTES)))
            .build_many_from_hir(patterns)
            .map_err(|error| refused(&error))?;
        let dfa = DFA::builder()
            .configure(DFA::config().cache_capacity(MAX_CACHE_BYTES).skip_cache_capacity_check(true))
            .build_from_nfa(nfa)
            .map_err(|error| refused(&error))?;
        Ok(Self { cache: dfa.create_cache(), dfa, start: None })
    }

    #[inline(always)]
    fn start(&mut self, before: Option<u8>) -> LazyStateID {
        let Self { dfa, cache, start } = self;
        if let Some((state, _)) = start.filter(|start| before.is_none() && start.1 == cache.clear_count()) {
            return state;
        }
        let config = start::Config::new().anchored(Anchored::Yes).look_behind(before);
        let state = dfa.start_state(cache, &config).expect(NEVER_GIVES_UP);
        if before.is_none() {
            *start = Some((state, cache.clear_count()));
        }
        state
    }

    /// The first pattern that matches from an offset in a line, and where its match ends.
    #[inline(always)]
    pub fn first(&mut self, line: &[u8], from: usize) -> Option<(usize, usize)> {
        let mut state = self.start(line[..from].last().copied());
        let Self { dfa, cache, .. } = self;
        let (mut found, mut at) = (None, from);
        while at < line.len() {
            // Most steps are known and lead to no match, and those need no checks.
            while at + 1 < line.len() && !state.is_tagged() {
                let next = dfa.next_state_untagged(cache, state, line[at]);
                if next.is_dead() {
                    return found;
                } else if next.is_tagged() {
                    break;
                }
                at += 1;
                if next == state {
                    // Within `.*` or `\S+` the state stays the same, and such steps need not wait on each other.
                    let stays = |&&byte: &&u8| dfa.next_state_untagged(cache, state, byte) == state;
                    at += line[at..line.len() - 1].iter().take_while(stays).count();
                }
                state = next;
            }
            state = dfa.next_state(cache, state, line[at]).expect(NEVER_GIVES_UP);
            if state.is_dead() {
                return found;
            } else if state.is_match() {
                // Only patterns earlier in the list stay alive after a match, so a later match is a better one.
                found = Some((dfa.match_pattern(cache, state, 0).as_usize(), at));
            }
            at += 1;
        }
        state = dfa.next_eoi_state(cache, state).expect(NEVER_GIVES_UP);
        if state.is_match() { Some((dfa.match_pattern(cache, state, 0).as_usize(), line.len())) } else { found }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_stay_right_when_the_cache_of_states_overflows() {
        let pattern = "a[ab]{19}c";
        let parsed = regex_syntax::parse(&format!("[abc]*?{pattern}")).unwrap();
        let mut automaton = Automaton::new(&[parsed]).unwrap();
        let oracle = regex::bytes::Regex::new(pattern).unwrap();
        let mut seed = 1u32;
        let mut next = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if seed >> 24 == 0 { b'c' } else { b'a' + (seed >> 23 & 1) as u8 }
        };
        while automaton.cache.clear_count() < 2 {
            let line: Vec<u8> = (0..120).map(|_| next()).collect();
            assert_eq!(automaton.first(&line, 0).map(|found| found.1), oracle.find(&line).map(|hit| hit.end()));
        }
    }
}
