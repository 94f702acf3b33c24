//! Removes what only a terminal could use. Both steps work in place and keep every line feed, so line numbers hold.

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

/// Reduces each line that was redrawn with `\r` to its last state that shows anything, and returns the new length.
pub fn collapse_redraws<U: Unit>(text: &mut [U]) -> usize {
    let is_return = |unit: &U| *unit == U::from(b'\r');
    let (mut read, mut write) = (0, 0);
    while read < text.len() {
        let feed = U::find(&text[read..], b'\n').map_or(text.len(), |at| read + at);
        let end = feed - usize::from(feed > read && is_return(&text[feed - 1]));
        let next = text.len().min(feed + 1);
        let line = &text[read..end];
        let mut state = read..end;
        if U::find(line, b'\r').is_some() {
            let shown = line.iter().rposition(|unit| !matches!(unit.narrow(), b' ' | b'\r')).unwrap_or(0);
            let from = line[..shown].iter().rposition(is_return).map_or(0, |at| at + 1);
            let to = U::find(&line[shown..], b'\r').map_or(line.len(), |at| shown + at);
            state = read + from..read + to;
        }
        for part in [state, end..next] {
            text.copy_within(part.clone(), write);
            write += part.len();
        }
        read = next;
    }
    write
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
    fn a_link_keeps_its_text() {
        assert_eq!(through(strip_ansi, "\x1b]8;;http://a\x1b\\文档\x1b]8;;\x07 \x1b[1;31m!\x1b[0m"), "文档 !");
    }

    #[test]
    fn an_unterminated_sequence_swallows_nothing() {
        for text in ["\x1b]0;title\nerror\x07", "\x1b[31 error", "\x1b[错误", "\x1b[hello", "\x1b"] {
            assert_eq!(through(strip_ansi, text), text);
        }
    }

    #[test]
    fn a_redrawn_line_keeps_its_last_state_and_its_ending() {
        assert_eq!(through(collapse_redraws, "1%\r2%\r\n上\r\nok\r   \r\nend"), "2%\r\n上\r\nok\r\nend");
    }
}
