//! Removes what only a terminal could use. Each step works in place and keeps every line feed, so line numbers hold.

use crate::redraw::{drop_erased, drop_redrawn};
use crate::unit::Unit;

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// Text between escapes is mostly short, and a copy of fixed size needs no call.
const SHORT: usize = 32;

/// The length of the sequence that `text` starts with, if it is a whole one that we know.
#[inline(always)]
fn sequence_length<U: Unit>(text: &[U]) -> Option<usize> {
    // Nearly all sequences are short colour codes, which need no loop.
    if let Some(&[_, open, first, second, third]) = text.first_chunk::<5>() {
        let is_digit = |unit: U| unit.into().wrapping_sub(0x30) < 10;
        if open == U::from(b'[') && is_digit(first) {
            if second == U::from(b'm') {
                return Some(4);
            } else if is_digit(second) && third == U::from(b'm') {
                return Some(5);
            }
        }
    }
    let at = |index: usize| text.get(index).map(|unit| unit.narrow());
    match at(1)? {
        b'[' => {
            let mut end = 2;
            while matches!(at(end)?, b'0'..=b'?') {
                end += 1;
            }

            // Only final letters in real use count, so a sequence that was cut short rarely takes a letter with it.
            match at(end)? {
                b'A'..=b'H' | b'J'..=b'M' | b'P' | b'S' | b'T' | b'X' | b'm' | b's' | b'u' => Some(end + 1),
                b'd' | b'f' | b'h' | b'l' | b'n' | b'r' if end > 2 => Some(end + 1),
                _ => None,
            }
        }
        b']' if at(2)?.is_ascii_digit() => {
            let end = (3..text.len()).find(|&index| matches!(text[index].narrow(), BEL | ESC | b'\n' | b'\r'))?;
            match at(end)? {
                BEL => Some(end + 1),
                ESC if at(end + 1)? == b'\\' => Some(end + 2),
                _ => None,
            }
        }
        b'(' | b')' if matches!(at(2)?, b'B' | b'0') => Some(3),
        b'7' | b'8' | b'=' | b'>' => Some(2),
        _ => None,
    }
}

/// Removes colour, cursor, erase, title and hyperlink sequences, and returns the new length.
pub fn strip_ansi<U: Unit>(text: &mut [U]) -> usize {
    let (mut read, mut write) = (0, 0);
    // Finding a block's escapes at once lets the processor work on several, where a search would wait for each.
    for block in (0..text.len()).step_by(64) {
        let mut escapes = U::mask(&text[block..], ESC);
        while escapes != 0 {
            let at = block + escapes.trailing_zeros() as usize;
            escapes &= escapes - 1;
            let Some(length) = sequence_length(&text[at..]).filter(|_| at >= read) else { continue };
            // Half a character before it would otherwise join with one after it, into one that was never printed.
            if at > read && matches!(text[at - 1].into(), 0xd800..0xdc00) {
                text[at - 1] = U::REPLACEMENT;
            }
            match text[read..].first_chunk::<SHORT>() {
                Some(&short) if at - read <= SHORT && read - write >= SHORT => {
                    text[write..write + SHORT].copy_from_slice(&short)
                }
                _ => text.copy_within(read..at, write),
            }
            write += at - read;
            read = at + length;
        }
    }
    text.copy_within(read.., write);
    write + text.len() - read
}

/// Removes sequences and redrawn states. Returns the new length, and how many units those states had.
pub fn clean<U: Unit>(text: &mut [U]) -> (usize, usize) {
    let unerased = drop_erased(text);
    let stripped = strip_ansi(&mut text[..unerased]);
    let length = drop_redrawn(&mut text[..stripped]);
    (length, text.len() - unerased + stripped - length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unit::through;

    #[test]
    fn a_link_keeps_its_text() {
        assert_eq!(through(strip_ansi, "\x1b]8;;http://a\x1b\\文档\x1b]8;;\x07 \x1b[1;31m!\x1b[0m"), "文档 !");
    }

    #[test]
    fn an_unterminated_sequence_swallows_nothing() {
        for text in ["\x1b]0;title\nerror\x07", "\x1b[31 error", "\x1b[错误", "\x1b[hello", "\x1b"] {
            assert_eq!(through(strip_ansi, text), text);
        }
    }
}
