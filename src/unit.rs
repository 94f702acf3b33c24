//! A JavaScript string's code units, one or two bytes wide. Offsets into them are JavaScript's offsets.

use wide::u8x16;

pub trait Unit: Copy + Default + PartialEq + From<u8> + Into<u16> {
    /// U+FFFD, where units are wide enough to need it.
    const REPLACEMENT: Self;

    /// The offset of the first `ascii` in `text`.
    fn find(text: &[Self], ascii: u8) -> Option<usize>;

    /// Replaces `bytes` with the units, narrowed.
    #[inline]
    fn narrow_all(units: &[Self], bytes: &mut Vec<u8>) {
        bytes.clear();
        bytes.extend(units.iter().map(|unit| unit.narrow()));
    }

    /// A bit for each of up to 64 units that is `ascii`.
    #[inline(always)]
    fn mask(block: &[Self], ascii: u8) -> u64 {
        let Some(whole) = block.first_chunk::<64>() else {
            return block.iter().rev().fold(0, |mask, &unit| mask << 1 | u64::from(unit == Self::from(ascii)));
        };
        let of =
            |units: &[Self; 16]| u8x16::new(units.map(Self::narrow)).cmp_eq(u8x16::splat(ascii)).move_mask() as u16;
        whole.as_chunks().0.iter().rev().fold(0, |mask, units| mask << 16 | u64::from(of(units)))
    }

    /// The offset of the first unit for which `is_pair` holds with the next. Without branches, it compiles to vectors.
    #[inline]
    fn find_pair(text: &[Self], is_pair: impl Fn(Self, Self) -> bool) -> Option<usize> {
        let pairs = text.as_chunks::<32>().0.iter().zip(text.get(1..)?.as_chunks::<32>().0);
        let holds = |ones: &[Self; 32], nexts: &[Self; 32]| {
            ones.iter().zip(nexts).fold(false, |found, (&one, &next)| found | is_pair(one, next))
        };
        let skipped = pairs.take_while(|(ones, nexts)| !holds(ones, nexts)).count() * 32;
        text[skipped..].windows(2).position(|two| is_pair(two[0], two[1])).map(|at| skipped + at)
    }

    #[inline(always)]
    fn is_space(self) -> bool {
        self.into() <= u16::from(b' ')
    }

    /// The unit itself if it is ASCII, and some byte above 127 if not.
    #[inline(always)]
    fn narrow(self) -> u8 {
        let unit: u16 = self.into();
        (unit - unit.saturating_sub(255)) as u8
    }
}

impl Unit for u8 {
    const REPLACEMENT: u8 = b'?';

    #[inline]
    fn find(text: &[u8], ascii: u8) -> Option<usize> {
        memchr::memchr(ascii, text)
    }
}

impl Unit for u16 {
    const REPLACEMENT: u16 = 0xfffd;

    #[inline]
    fn find(text: &[u16], ascii: u8) -> Option<usize> {
        let wanted = u16::from(ascii);
        // A fold with no early exit compiles to vector compares.
        let holds = |chunk: &[u16; 16]| chunk.iter().fold(false, |found, &unit| found | (unit == wanted));
        let skipped = text.as_chunks().0.iter().take_while(|chunk| !holds(chunk)).count() * 16;
        text[skipped..].iter().position(|&unit| unit == wanted).map(|at| skipped + at)
    }
}

/// Each line's start and its units, without its LF or CRLF.
pub fn lines<U: Unit>(text: &[U]) -> impl Iterator<Item = (usize, &[U])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, text.get(next..).filter(|rest| !rest.is_empty())?);
        let line = &rest[..U::find(rest, b'\n').unwrap_or(rest.len())];
        next += line.len() + 1;
        Some((start, line.strip_suffix(&[U::from(b'\r')]).unwrap_or(line)))
    })
}

/// What a step that works in place leaves of a text.
#[cfg(test)]
pub fn through(step: fn(&mut [u16]) -> usize, text: &str) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let length = step(&mut units);
    String::from_utf16(&units[..length]).unwrap()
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
