//! Tells JSON from other text, and finds the members of a container without building them.

use crate::unit::Unit;
use serde::de::IgnoredAny;
use simd_json::{Buffers, Tape};
use std::cell::RefCell;

/// simd-json needs eight times the input in memory.
const MAX_SIMD_BYTES: usize = 1 << 20;
const SAMPLE_BYTES: usize = 4096;

/// Whether `JSON.parse` would accept the text, given as narrowed units.
pub fn is_json(text: &[u8]) -> bool {
    // simd-json refuses a few valid texts, such as `[1e999]`, so serde_json has the last word on a refusal.
    (text.len() <= MAX_SIMD_BYTES && is_mostly_spaces(text) && simd_accepts(text))
        || serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

/// simd-json is the faster only where it has deep indentation to skip.
fn is_mostly_spaces(text: &[u8]) -> bool {
    let sample = &text[..text.len().min(SAMPLE_BYTES)];
    memchr::memchr_iter(b' ', sample).count() * 5 > sample.len() * 2
}

fn simd_accepts(text: &[u8]) -> bool {
    thread_local!(static SCRATCH: RefCell<(Vec<u8>, Buffers, Option<Tape<'static>>)> = RefCell::default());
    SCRATCH.with_borrow_mut(|(ascii, buffers, spare)| {
        ascii.clear();
        ascii.extend(text.iter().map(|&byte| byte.min(0x7f)));
        let mut tape = spare.take().unwrap_or_else(Tape::null).reset();
        let accepted = simd_json::fill_tape(ascii, buffers, &mut tape).is_ok();
        *spare = Some(tape.reset());
        accepted
    })
}

/// The offsets of the outermost container's brackets, and of the commas and colons directly inside it.
pub fn outline<U: Unit>(text: &[U]) -> Vec<u32> {
    let mut marks = Vec::new();
    let (mut depth, mut in_string, mut escaped) = (0i32, false, false);
    for (at, unit) in text.iter().enumerate() {
        let byte = unit.narrow();
        if in_string {
            in_string = escaped || byte != b'"';
            escaped = !escaped && byte == b'\\';
            continue;
        }
        in_string = byte == b'"';
        depth += i32::from(matches!(byte, b'[' | b'{'));
        if depth == 1 && matches!(byte, b'[' | b'{' | b',' | b':' | b']' | b'}') {
            marks.push(at as u32);
        }
        depth -= i32::from(matches!(byte, b']' | b'}'));
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_what_strict_parsers_refuse_but_javascript_does_not() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        for text in [r#""\ud800""#, "[\n1e999]", "[\n        1e999]", "123456789012345678901234567890", &deep] {
            assert!(is_json(text.as_bytes()));
        }
        for text in ["", "[1,]", "{} x", "[01]", "[\n        1,]"] {
            assert!(!is_json(text.as_bytes()));
        }
    }

    #[test]
    fn outline_ignores_strings_and_nested_containers() {
        assert_eq!(outline(br#"{"a,\"":[1,2],"b":3}"#), [0, 7, 13, 17, 19]);
    }
}
