//! Gives each non-ASCII unit that some patterns name a byte of its own, so an automaton takes one step a unit.

use crate::unit::Unit;
use std::fmt::Write;

/// What JavaScript's `\s` matches beyond ASCII.
const WIDE_SPACES: &str = "\u{a0}\u{1680}\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\u{2007}\u{2008}\u{2009}\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}\u{feff}";
const UNNAMED: u8 = 0x80;

/// Bytes are stored XOR `UNNAMED`: the table then starts as zero pages, which cost nothing until read.
pub struct Alphabet {
    bytes: Box<[u8; 0x10000]>,
    last: u8,
}

impl Alphabet {
    pub fn new() -> Self {
        let mut bytes: Box<[u8; 0x10000]> = vec![0; 0x10000].try_into().expect("the lengths are equal");
        (0..UNNAMED).for_each(|ascii| bytes[usize::from(ascii)] = ascii ^ UNNAMED);
        WIDE_SPACES.chars().for_each(|space| bytes[space as usize] = b'\x0b' ^ UNNAMED);
        Self { bytes, last: UNNAMED }
    }

    #[inline(always)]
    fn byte(&self, unit: u16) -> u8 {
        self.bytes[usize::from(unit)] ^ UNNAMED
    }

    /// Replaces `bytes` with the text, one byte a unit.
    pub fn spell<U: Unit>(&self, text: &[U], bytes: &mut Vec<u8>) {
        const BLOCK: usize = 32;
        U::narrow_all(text, bytes);
        for (block, units) in bytes.chunks_mut(BLOCK).zip(text.chunks(BLOCK)).filter(|(block, _)| !block.is_ascii()) {
            block.iter_mut().zip(units).for_each(|(byte, &unit)| *byte = self.byte(unit.into()));
        }
    }

    /// The pattern, over those bytes.
    pub fn translate(&mut self, pattern: &str) -> Result<String, String> {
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
