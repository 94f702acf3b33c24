//! Finds the first of a list of patterns that matches a line, in one linear pass over its code units.

use crate::automaton::{Automaton, Found};
use crate::unit::{Unit, lines};
use std::fmt::Write;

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

    /// The text as one byte a unit: itself if it is that already, and otherwise written into `scratch`.
    #[inline(always)]
    fn spell<'a, U: Unit>(&self, text: &'a [U], scratch: &'a mut Vec<u8>) -> &'a [u8] {
        if let Some(bytes) = U::as_bytes(text).filter(|bytes| bytes.is_ascii()) {
            return bytes;
        }
        U::narrow_all(text, scratch);
        let mut at = 0;
        while !scratch[at..].is_ascii() {
            at += scratch[at..].iter().take_while(|byte| byte.is_ascii()).count();
            while let Some(byte) = scratch.get_mut(at).filter(|byte| !byte.is_ascii()) {
                *byte = self.byte(text[at].into());
                at += 1;
            }
        }
        scratch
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

/// Patterns that start with `^` and those that do not run apart: together, their states would multiply.
pub struct Matcher {
    alphabet: Alphabet,
    anchored: Option<Automaton>,
    floating: Option<Automaton>,
    matched_last: bool,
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
        Ok(Self {
            alphabet,
            anchored: Automaton::new(anchored)?,
            floating: Automaton::new(floating)?,
            matched_last: false,
        })
    }

    #[inline]
    pub fn first<U: Unit>(&mut self, line: &[U], scratch: &mut Vec<u8>) -> Option<Found> {
        let bytes = self.alphabet.spell(line, scratch);
        let at_start = self.anchored.as_mut().and_then(|automaton| automaton.first::<true>(bytes));
        let may_win = |automaton: &&mut Automaton| at_start.is_none_or(|found| automaton.patterns[0] < found.0);
        let anywhere = self.floating.as_mut().filter(may_win).and_then(|automaton| {
            // Matches come in runs, and the quick no is wasted on a line that matches.
            let found = if !self.matched_last && automaton.surely_misses(bytes) {
                None
            } else {
                automaton.first::<false>(bytes)
            };
            self.matched_last = found.is_some();
            found
        });
        at_start.into_iter().chain(anywhere).min()
    }

    /// Whether any line of at most `max_units` matches.
    pub fn matches_any_line<U: Unit>(&mut self, text: &[U], max_units: usize) -> bool {
        let mut scratch = Vec::new();
        let bytes = self.alphabet.spell(text, &mut scratch);
        // One walk over all the lines is quicker than one for each, but its `$` does not know CRLF.
        let mut floating = self.floating.as_mut();
        floating.take_if(|automaton| u8::find(bytes, b'\r').is_none() && automaton.surely_misses(bytes));
        lines(bytes).filter(|(_, line)| line.len() <= max_units).any(|(_, line)| {
            self.anchored.as_mut().is_some_and(|automaton| automaton.first::<true>(line).is_some())
                || floating.as_mut().is_some_and(|automaton| automaton.first::<false>(line).is_some())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_pattern_wins_wherever_it_matches() {
        let mut matcher = Matcher::new(["ok$", "^\\s✓", "错误"].into_iter()).unwrap();
        let mut first =
            |text: &str| matcher.first(&text.encode_utf16().collect::<Vec<_>>(), &mut Vec::new()).map(|found| found.0);
        assert_eq!(
            [first(" ✓ 错误 ok"), first("\u{3000}✓ 错误"), first("有错误"), first("有错")],
            [Some(0), Some(1), Some(2), None]
        );
    }
}
