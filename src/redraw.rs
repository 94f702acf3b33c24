//! Reduces a line that redraws itself to its last state. A carriage return is also what CRLF files leave in the middle
//! of messages and columns, so a state goes only where it was erased, or a neighbour is evidently the same display.

use crate::unit::Unit;
use std::ops::Range;

/// Fewer states than this may be values that happen to look alike.
const MANY_STATES: usize = 5;

/// Rewrites, in place, each line in which a carriage return is followed by a unit that `follows` takes. `keep` gets
/// the line and its states, and leaves those that stay. Returns the new length.
fn rewrite<U: Unit>(text: &mut [U], follows: impl Fn(U) -> bool, keep: impl Fn(&[U], &mut Vec<Range<usize>>)) -> usize {
    let (feed, back) = (U::from(b'\n'), U::from(b'\r'));
    let (mut read, mut write, mut states) = (0, 0, Vec::new());
    while let Some(found) = U::find_pair(&text[read..], |one, next| (one == back) & follows(next)) {
        let start = text[read..read + found].iter().rposition(|&unit| unit == feed).map_or(read, |at| read + at + 1);
        let mut end = U::find(&text[start..], b'\n').map_or(text.len(), |at| start + at);
        end -= usize::from(text[end - 1] == back);
        states.clear();
        states.extend(text[start..end].split(|&unit| unit == back).scan(start, |at, state| {
            *at += state.len() + 1;
            Some(*at - state.len() - 1..*at - 1)
        }));
        keep(text, &mut states);
        // Each state but the last takes its carriage return along.
        let kept = states.iter().enumerate().map(|(at, one)| one.start..one.end + usize::from(at + 1 < states.len()));
        for part in std::iter::once(read..start).chain(kept) {
            text.copy_within(part.clone(), write);
            write += part.len();
        }
        read = end;
    }
    text.copy_within(read.., write);
    write + text.len() - read
}

/// Removes the states for which `is_replaced` holds, given the next.
fn drop_replaced(states: &mut Vec<Range<usize>>, mut is_replaced: impl FnMut(Range<usize>, Range<usize>) -> bool) {
    let mut kept = 0;
    for at in 0..states.len() {
        if !states.get(at + 1).is_some_and(|next| is_replaced(states[at].clone(), next.clone())) {
            states[kept] = states[at].clone();
            kept += 1;
        }
    }
    states.truncate(kept);
}

/// Removes each state that an erase sequence follows.
pub fn drop_erased<U: Unit>(text: &mut [U]) -> usize {
    let erases = |state: &[U]| {
        let starts_with =
            |code: &&[u8]| state.iter().map(|unit| unit.narrow()).take(code.len()).eq(code.iter().copied());
        [&b"\x1b[K"[..], b"\x1b[0K", b"\x1b[2K"].iter().any(starts_with)
    };
    rewrite(text, |next| next == U::from(0x1b), |text, states| drop_replaced(states, |_, next| erases(&text[next])))
}

fn is_digit<U: Unit>(unit: &U) -> bool {
    unit.narrow().is_ascii_digit()
}

/// In any script, but not the symbols of which bars and spinners are drawn.
fn letters<U: Unit>(state: &[U]) -> impl Iterator<Item = u16> {
    let units = state.iter().map(|&unit| unit.into());
    units.filter(|&unit: &u16| matches!(unit, 0x41..=0x5a | 0x61..=0x7a | 0xc0..0x2000 | 0x2c00..))
}

/// Whether a state shows how far something has got: `5%`, `3/9`, `2 MB/s` or `--:--`.
fn has_gauge<U: Unit>(state: &[U]) -> bool {
    let at = |index: usize| state.get(index).map_or(0, |unit| unit.narrow());
    (0..state.len()).any(|index| {
        matches!(
            [at(index), at(index + 1), at(index + 2)],
            [b'0'..=b'9', b'%', _] | [b'0'..=b'9', b'/', b'0'..=b'9'] | [b'B', b'/', b's'] | [b'-', b':', b'-']
        )
    })
}

fn is_same_display<U: Unit>(state: &[U], next: &[U], is_one_of_many: bool) -> bool {
    let lead = |state| letters(<[U]>::split(state, is_digit).next().unwrap_or_default());
    let numbers = state.split(|unit| !is_digit(unit)).filter(|digits| !digits.is_empty());
    if next.contains(&U::from(b'\t')) {
        false
    } else if has_gauge(state) {
        next.iter().any(is_digit) && lead(state).eq(lead(next))
    } else {
        is_one_of_many && numbers.count() <= 1 && letters(state).next().is_some() && letters(state).eq(letters(next))
    }
}

/// Removes blank states, and each state of a progress display that something was written over.
pub fn drop_redrawn<U: Unit>(text: &mut [U]) -> usize {
    let keep = |text: &[U], states: &mut Vec<Range<usize>>| {
        states.retain(|state| text[state.clone()].iter().any(|&unit| unit != U::from(b' ')));
        let is_one_of_many = states.len() >= MANY_STATES;
        let mut follows_its_like = false;
        drop_replaced(states, |state, next| {
            let is_like_next = is_same_display(&text[state], &text[next], is_one_of_many);
            std::mem::replace(&mut follows_its_like, is_like_next) || is_like_next
        });
    };
    rewrite(text, |next| next != U::from(b'\n'), keep)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through(step: fn(&mut [u16]) -> usize, text: &str) -> String {
        let mut units: Vec<u16> = text.encode_utf16().collect();
        let length = step(&mut units);
        String::from_utf16(&units[..length]).unwrap()
    }

    #[test]
    fn a_progress_display_keeps_its_last_state_and_its_ending() {
        assert_eq!(through(drop_redrawn, "1%\r2%\r\n上\r\nok\r   \r\n\r下 1/2\r下 2/2"), "2%\r\n上\r\nok\r\n下 2/2");
        assert_eq!(through(drop_erased, "a\nworking\r\x1b[Kdone\r\x1b[0m\n"), "a\n\x1b[Kdone\r\x1b[0m\n");
    }

    #[test]
    fn any_other_carriage_return_costs_no_text() {
        for text in ["set: pipefail\r: invalid option\n", "5%\r\t7%\n", "a,1\rb,2\rc,3\rd,4\re,5", "get 9%\rerror 5"] {
            assert_eq!(through(drop_redrawn, text), text);
        }
    }
}
