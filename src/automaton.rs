//! Runs patterns over a line's bytes in linear time.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, hybrid::LazyStateID};

const MAX_CACHE_BYTES: usize = 8 << 20;
const MAX_NFA_BYTES: usize = 1 << 20;
const NEVER_GIVES_UP: &str = "the automaton has no quit bytes and no limit on cache resets";

/// A pattern's index, and the end of its match.
pub type Found = (usize, usize);

/// Some of a matcher's patterns, as an automaton that is built state by state as lines need it.
pub struct Automaton {
    pub patterns: Vec<usize>,
    dfa: DFA,
    cache: Cache,
    /// The start state, and the count of cache resets for which it holds.
    start: Option<(LazyStateID, usize)>,
}

impl Automaton {
    pub fn new(patterns: Vec<(usize, String)>) -> Result<Option<Self>, String> {
        if patterns.is_empty() {
            return Ok(None);
        }
        let (patterns, sources): (Vec<_>, Vec<_>) = patterns.into_iter().unzip();
        let nfa = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let dfa = DFA::builder()
            .configure(DFA::config().cache_capacity(MAX_CACHE_BYTES).skip_cache_capacity_check(true))
            .syntax(syntax::Config::new().unicode(false).utf8(false).dot_matches_new_line(true).multi_line(true))
            .thompson(nfa.nfa_size_limit(Some(MAX_NFA_BYTES)))
            .build_many(&sources)
            .map_err(|error| format!("a pattern is too large or not supported ({error})"))?;
        Ok(Some(Self { patterns, cache: dfa.create_cache(), dfa, start: None }))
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

    /// A quick no for patterns that may match anywhere. Each step waits on the one before, so this walks stretches of
    /// the line side by side. They overlap: one that is in the state in which the one before it ended has caught up.
    #[inline(always)]
    pub fn surely_misses(&mut self, line: &[u8]) -> bool {
        const LANES: usize = 4;
        const OVERLAP: usize = 6;
        let Some(stride) = line.len().checked_sub(OVERLAP).map(|rest| rest / LANES).filter(|&stride| stride >= OVERLAP)
        else {
            return false;
        };
        let start = self.start();
        let Self { dfa, cache, .. } = self;
        let resets = cache.clear_count();
        // None at a match, or if building a new state has reset the cache, which voids the other states.
        let mut step = |state, byte| {
            let next = dfa.next_state_untagged(cache, state, byte);
            if next.is_tagged() {
                build_state(dfa, cache, state, byte).filter(|_| cache.clear_count() == resets)
            } else {
                Some(next)
            }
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

    #[inline(always)]
    pub fn first<const ANCHORED: bool>(&mut self, line: &[u8]) -> Option<Found> {
        let mut state = self.start();
        let Self { patterns, dfa, cache, .. } = self;
        let (mut found, mut at) = (None, 0);
        while at < line.len() {
            if ANCHORED && !state.is_tagged() {
                // Within `.*` or `\S+` the state stays the same, and such steps need not wait on each other.
                let stays = |&&byte: &&u8| dfa.next_state_untagged(cache, state, byte) == state;
                at += line[at..line.len() - 1].iter().take_while(stays).count();
            }
            state = dfa.next_state(cache, state, line[at]).expect(NEVER_GIVES_UP);
            if state.is_tagged() {
                if state.is_dead() {
                    return found;
                }
                // Only patterns earlier in the list stay alive after a match, so a later match is a better one.
                found = Some((patterns[dfa.match_pattern(cache, state, 0)], at));
            }
            at += 1;
        }
        state = dfa.next_eoi_state(cache, state).expect(NEVER_GIVES_UP);
        if state.is_match() { Some((patterns[dfa.match_pattern(cache, state, 0)], line.len())) } else { found }
    }
}

/// The state after `byte`, built if need be, unless it is a match.
#[cold]
#[inline(never)]
fn build_state(dfa: &DFA, cache: &mut Cache, state: LazyStateID, byte: u8) -> Option<LazyStateID> {
    dfa.next_state(cache, state, byte).ok().filter(|next| !next.is_tagged())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_stay_right_when_the_cache_of_states_overflows() {
        let pattern = "a[ab]{19}c";
        let mut automaton = Automaton::new(vec![(0, format!(".*?{pattern}"))]).unwrap().unwrap();
        let oracle = regex::bytes::Regex::new(pattern).unwrap();
        let mut seed = 1u32;
        let mut next = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if seed >> 24 == 0 { b'c' } else { b'a' + (seed >> 23 & 1) as u8 }
        };
        while automaton.cache.clear_count() < 2 {
            let line: Vec<u8> = (0..120).map(|_| next()).collect();
            let matches = !automaton.surely_misses(&line) && automaton.first::<false>(&line).is_some();
            assert_eq!(matches, oracle.is_match(&line));
        }
    }
}
