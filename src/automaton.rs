//! Runs patterns over a line's bytes in linear time, on an automaton that is built state by state as lines need it.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind, hybrid::LazyStateID};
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
    /// Each pattern is matched from the line's start.
    pub fn new(patterns: &[&Hir], kind: MatchKind) -> Result<Self, String> {
        let refused = |error: &dyn std::fmt::Display| format!("a pattern is too large or not supported ({error})");
        let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new()
            .configure(config.nfa_size_limit(Some(MAX_NFA_BYTES)))
            .build_many_from_hir(patterns)
            .map_err(|error| refused(&error))?;
        let dfa = DFA::builder()
            .configure(DFA::config().match_kind(kind).cache_capacity(MAX_CACHE_BYTES).skip_cache_capacity_check(true))
            .build_from_nfa(nfa)
            .map_err(|error| refused(&error))?;
        Ok(Self { cache: dfa.create_cache(), dfa, start: None })
    }

    #[inline(always)]
    fn start(&mut self) -> LazyStateID {
        if let Some((state, _)) = self.start.filter(|start| start.1 == self.cache.clear_count()) {
            return state;
        }
        let state =
            self.dfa.start_state(&mut self.cache, &start::Config::new().anchored(Anchored::Yes)).expect(NEVER_GIVES_UP);
        self.start.insert((state, self.cache.clear_count())).0
    }

    /// Tells `on_match` of each pattern that matches, and where that match ends.
    #[inline(always)]
    pub fn walk(&mut self, line: &[u8], mut on_match: impl FnMut(usize, usize)) {
        let mut state = self.start();
        let Self { dfa, cache, .. } = self;
        let mut report = |cache: &Cache, state, end| {
            (0..dfa.match_len(cache, state))
                .for_each(|at| on_match(dfa.match_pattern(cache, state, at).as_usize(), end))
        };
        let mut at = 0;
        while at < line.len() {
            if !state.is_tagged() {
                // Within `.*` or `\S+` the state stays the same, and such steps need not wait on each other.
                let stays = |&&byte: &&u8| dfa.next_state_untagged(cache, state, byte) == state;
                at += line[at..line.len() - 1].iter().take_while(stays).count();
            }
            state = dfa.next_state(cache, state, line[at]).expect(NEVER_GIVES_UP);
            if state.is_tagged() {
                if state.is_dead() {
                    return;
                }
                report(cache, state, at);
            }
            at += 1;
        }
        state = dfa.next_eoi_state(cache, state).expect(NEVER_GIVES_UP);
        if state.is_match() {
            report(cache, state, line.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_stay_right_when_the_cache_of_states_overflows() {
        let pattern = "a[ab]{19}c";
        let parsed = regex_syntax::parse(&format!("[abc]*?{pattern}")).unwrap();
        let mut automaton = Automaton::new(&[&parsed], MatchKind::LeftmostFirst).unwrap();
        let oracle = regex::bytes::Regex::new(pattern).unwrap();
        let mut seed = 1u32;
        let mut next = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if seed >> 24 == 0 { b'c' } else { b'a' + (seed >> 23 & 1) as u8 }
        };
        while automaton.cache.clear_count() < 2 {
            let line: Vec<u8> = (0..120).map(|_| next()).collect();
            let mut found = None;
            automaton.walk(&line, |_, end| found = Some(end));
            assert_eq!(found, oracle.find(&line).map(|hit| hit.end()));
        }
    }
}
