//! Reduces a line that redraws itself to its last state. A carriage return is also what CRLF files leave in the middle
//! of messages and columns, so a state goes only where it was erased, or a neighbour is evidently the same display.

use crate::unit::Unit;

/// Fewer states than this may be values that happen to look alike.
const MANY_STATES: usize = 5;

/// Rewrites, in place, each line in which a carriage return is followed by a unit that `follows` takes. A state stays
/// if it `counts`, unless the line's `judge` finds that the next such state replaces it. Returns the new length.
fn rewrite<U: Unit, IsReplaced: FnMut(&[U], &[U]) -> bool>(
    text: &mut [U],
    follows: impl Fn(U) -> bool,
    counts: impl Fn(&[U]) -> bool,
    judge: impl Fn(&[U]) -> IsReplaced,
) -> usize {
    let (feed, back) = (U::from(b'\n'), U::from(b'\r'));
    let (mut read, mut write) = (0, 0);
    let mut keep = |text: &mut [U], from: usize, to: usize| {
        text.copy_within(from..to, write);
        write += to - from;
    };
    while let Some(found) = U::find_pair(&text[read..], |one, next| (one == back) & follows(next)) {
        let start = text[read..read + found].iter().rposition(|&unit| unit == feed).map_or(read, |at| read + at + 1);
        let mut end = U::find(&text[start..], b'\n').map_or(text.len(), |at| start + at);
        end -= usize::from(text[end - 1] == back);
        let mut is_replaced = judge(&text[start..end]);
        keep(text, read, start);
        let (mut from, mut held) = (start, None);
        while from <= end {
            let to = text[from..end].iter().position(|&unit| unit == back).map_or(end, |at| from + at);
            if counts(&text[from..to])
                && let Some(before) = held.replace(from..to)
                && !is_replaced(&text[before.clone()], &text[from..to])
            {
                // With its carriage return.
                keep(text, before.start, before.end + 1);
            }
            from = to + 1;
        }
        if let Some(last) = held {
            keep(text, last.start, last.end);
        }
        read = end;
    }
    keep(text, read, text.len());
    write
}

/// Removes each state that an erase sequence follows.
pub fn drop_erased<U: Unit>(text: &mut [U]) -> usize {
    let erases = |state: &[U]| {
        let starts_with =
            |code: &&[u8]| state.iter().map(|unit| unit.narrow()).take(code.len()).eq(code.iter().copied());
        [&b"\x1b[K"[..], b"\x1b[0K", b"\x1b[2K"].iter().any(starts_with)
    };
    rewrite(text, |next| next == U::from(0x1b), |_| true, |_| |_: &[U], next: &[U]| erases(next))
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
    let is_written = |state: &[U]| state.iter().any(|&unit| unit != U::from(b' '));
    let judge = |line: &[U]| {
        let mut states = line.split(|&unit| unit == U::from(b'\r')).filter(|state| is_written(state));
        let is_one_of_many = states.nth(MANY_STATES - 1).is_some();
        let mut follows_its_like = false;
        move |state: &[U], next: &[U]| {
            let is_like_next = is_same_display(state, next, is_one_of_many);
            std::mem::replace(&mut follows_its_like, is_like_next) || is_like_next
        }
    };
    rewrite(text, |next| next != U::from(b'\n'), is_written, judge)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unit::through;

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
