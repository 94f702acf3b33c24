//! A JavaScript string's code units, one or two bytes wide. Offsets into them are JavaScript's offsets.

pub trait Unit: Copy + Default + PartialEq + From<u8> + Into<u16> {
    /// The offset of the first `ascii` in `text`.
    fn find(text: &[Self], ascii: u8) -> Option<usize>;

    /// How many units of `block` come before its first `ascii`.
    #[inline(always)]
    fn leading_other_than(block: &[Self; 16], ascii: u8) -> usize {
        let marks = block.map(|unit| if unit == Self::from(ascii) { 0xff } else { 0 });
        u128::from_le_bytes(marks).trailing_zeros() as usize / 8
    }

    /// The unit itself if it is ASCII, and some byte above 127 if not.
    #[inline(always)]
    fn narrow(self) -> u8 {
        self.into().min(255) as u8
    }
}

impl Unit for u8 {
    #[inline]
    fn find(text: &[u8], ascii: u8) -> Option<usize> {
        memchr::memchr(ascii, text)
    }
}

impl Unit for u16 {
    #[inline]
    fn find(text: &[u16], ascii: u8) -> Option<usize> {
        let wanted = u16::from(ascii);
        // A fold with no early exit compiles to vector compares.
        let holds = |chunk: &[u16; 16]| chunk.iter().fold(false, |found, &unit| found | (unit == wanted));
        let skipped = text.as_chunks().0.iter().take_while(|chunk| !holds(chunk)).count() * 16;
        text[skipped..].iter().position(|&unit| unit == wanted).map(|at| skipped + at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn wide_find_equals_a_plain_scan(text in proptest::collection::vec(proptest::sample::select(vec![0x4e0au16, 0x0a00, 97, 97, 97, 97, 10]), 0..80)) {
            assert_eq!(u16::find(&text, b'\n'), text.iter().position(|&unit| unit == 10));
        }
    }
}
